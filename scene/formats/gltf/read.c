// glTF 2.0, as JSON text or in the GLB container.
#include "scene/formats/gltf/mesh.h"
#include "scene/formats/gltf/scene.h"
#include "scene/formats/isolate.h"
#include "scene/formats/readers.h"
#include "scene/util/encoding.h"
#include "scene/util/json_parse.h"
#include "scene/util/memory.h"
#include "scene/util/text.h"

enum {
    GLB_HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8
};

static const char *const supported_extensions[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_texture_basisu", // its textures have a warning of their own
    "KHR_texture_transform",
    NULL,
};

static bool split_glb(byte_span glb, byte_span *text, byte_span *binary, failure *why) {
    if (glb.size < GLB_HEADER_SIZE)
        return FAIL(why, STATUS_INPUT, "GLB header: cut short");
    uint32_t version = load_u32(glb.bytes + 4), size = load_u32(glb.bytes + 8);
    if (version != 2)
        return FAIL(why, STATUS_INPUT, "GLB header: version %u is not supported, only 2", version);
    if (size > glb.size)
        return FAIL(why, STATUS_INPUT, "cut short: %zu bytes of %u", glb.size, size);
    *text = (byte_span){0};
    for (size_t at = GLB_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= size;) {
        byte_span chunk = {glb.bytes + at + CHUNK_HEADER_SIZE, load_u32(glb.bytes + at)};
        if (at + CHUNK_HEADER_SIZE + chunk.size > glb.size)
            return FAIL(why, STATUS_INPUT, "byte %zu: cut short: a chunk of %zu bytes does not fit",
                        at, chunk.size);
        if (!text->bytes && memcmp(glb.bytes + at + 4, "JSON", 4) == 0)
            *text = chunk;
        if (!binary->bytes && memcmp(glb.bytes + at + 4, "BIN", 4) == 0)
            *binary = chunk;
        at += CHUNK_HEADER_SIZE + chunk.size;
    }
    return text->bytes || FAIL(why, STATUS_INPUT, "the GLB has no JSON chunk");
}

// Python writes these words into the bounds of an accessor that has one such vertex. They become
// empty arrays of the same length, which are an error wherever a number is read.
static void blank_out_non_numbers(char *text) {
    static const char *const words[] = {"NaN", "Infinity", "-Infinity"};
    for (bool in_string = false; *text; text++) {
        in_string ^= *text == '"';
        text += in_string && *text == '\\' && text[1];
        for (size_t i = 0; !in_string && i < COUNT_OF(words); i++)
            if (strncmp(text, words[i], strlen(words[i])) == 0)
                memcpy(text, "[]       ", strlen(words[i]));
    }
}

// Like json_parse.
static bool parse_with_non_numbers(byte_span text, json_t **root, json_error_t *error,
                                   failure *why) {
    char *copy = calloc(text.size + 1, 1);
    if (!copy)
        return FAIL_OUT_OF_MEMORY(why);
    blank_out_non_numbers(memcpy(copy, text.bytes, text.size));
    bool ok = json_check_brackets(copy, text.size, why) &&
              json_parse(copy, text.size, JSON_ALLOW_NUL, root, error, why);
    free(copy);
    return ok;
}

// Against the specification, some writers start with a byte order mark or pad with zeros.
static json_t *parse_json(byte_span text, failure *why) {
    if (text.size >= 3 && utf8_mark_size((const char *)text.bytes))
        text = (byte_span){text.bytes + 3, text.size - 3};
    while (text.size > 0 && text.bytes[text.size - 1] == '\0')
        text.size--;
    json_error_t error;
    json_t *root = NULL;
    if (json_check_brackets((const char *)text.bytes, text.size, why) &&
        json_parse((const char *)text.bytes, text.size, JSON_ALLOW_NUL, &root, &error, why) &&
        !root && parse_with_non_numbers(text, &root, &error, why) && !root)
        failure_set(why, STATUS_INPUT, "line %d, column %d: %s: %s", error.line, error.column,
                    json_error_code(&error) == json_error_premature_end_of_input ? "cut short"
                                                                                 : "not valid JSON",
                    error.text);
    return root;
}

static void check_version(gltf_value root) {
    gltf_value asset = gltf_object(root, "asset");
    const char *version = gltf_text(asset, "version", NULL);
    const char *least = gltf_text(asset, "minVersion", "2.0");
    if (!version)
        gltf_fail(root, "is not glTF: \"asset\" or its \"version\" is missing");
    else if (strtol(version, NULL, 10) != 2)
        gltf_fail(root, "glTF version %.20s is not supported, only 2", version);
    else if (strverscmp(least, "2.0") > 0)
        gltf_fail(root, "needs a reader of glTF %.20s, and this one reads 2.0", least);
}

// By the second word of its name, as in KHR_materials_sheen. The model is whole without it.
static bool changes_only_looks(const char *extension) {
    static const char *const subjects[] = {"_materials_", "_texture_", "_packing_", "_technique",
                                           "_lights_"};
    for (size_t i = 0; i < COUNT_OF(subjects); i++)
        if (strstr(extension, subjects[i]))
            return true;
    return false;
}

static void check_extensions(gltf_value root, bool required) {
    gltf_value names = gltf_array(root, required ? "extensionsRequired" : "extensionsUsed");
    for (uint32_t i = 0; i < gltf_count(names); i++) {
        const char *name = json_string_value(gltf_element(names, i).json);
        if (!name) {
            gltf_fail(root, "the names of extensions must be strings");
            return;
        }
        bool supported = word_index(supported_extensions, name) >= 0;
        if (!supported && required && !changes_only_looks(name))
            gltf_fail(root, "requires the extension %.100s, which is not supported", name);
        else if (!supported)
            gltf_warn(root, "the extension %.100s is not supported, and is ignored", name);
    }
}

static bool read_geometry(void *context) {
    gltf *file = context;
    return gltf_read_scene(file) &&
           (!file->has_lines || file->out->meshes.count ||
            GLTF_FAIL(gltf_root(file),
                      "holds no geometry but lines, which have no surface to draw"));
}

static bool read_images(void *context) {
    gltf *file = context;
    file->images.embedding_bytes = file->input_bytes;
    return texture_files_load_and_bind(&file->images, file->out, file->why);
}

static bool read_document(gltf *file) {
    gltf_value root = gltf_root(file);
    check_version(root);
    check_extensions(root, true);
    check_extensions(root, false);
    file->buffers = gltf_scratch(file, gltf_list_count(file, "buffers"), sizeof *file->buffers);
    file->decoded_views =
        gltf_scratch(file, gltf_list_count(file, "bufferViews"), sizeof(byte_span));
    file->embedded_images = gltf_scratch(file, gltf_list_count(file, "images"), sizeof(byte_span));
    file->materials = gltf_scratch(file, gltf_list_count(file, "materials") + 1, sizeof(uint32_t));
    if (file->failed || !gltf_needs_draco(file))
        return !file->failed && read_geometry(file) && read_images(file);
    isolated_work work = {.library = "Draco",
                          .input_bytes = file->input_bytes,
                          .opens_files = true,
                          .decode = read_geometry,
                          .finish = read_images,
                          .context = file,
                          .made = file->out};
    return run_isolated(&work, file->why);
}

bool gltf_read(const char *path, file_contents contents, model *loaded, failure *why) {
    gltf file = {.path = path, .out = loaded, .why = why, .input_bytes = contents.size};
    byte_span text = {(const uint8_t *)contents.bytes, contents.size};
    if (strncmp(contents.bytes, "glTF", 4) == 0 && !split_glb(text, &text, &file.binary_chunk, why))
        return false;
    file.root = parse_json(text, why);
    bool ok = file.root && read_document(&file);

    texture_files_free(&file.images);
    for (uint32_t i = 0; i < file.side_files.count; i++)
        file_contents_free(&file.side_files.items[i]);
    for (uint32_t i = 0; i < file.blocks.count; i++)
        free(file.blocks.items[i]);
    key_set_free(&file.side_keys);
    ARRAY_FREE(file.side_files);
    ARRAY_FREE(file.blocks);
    json_decref(file.root);
    return ok;
}
