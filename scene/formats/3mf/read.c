// 3MF: a part for each mesh that the build shows, through any depth of components.
#include "scene/expansion.h"
#include "scene/formats/3mf/document.h"
#include "scene/formats/parts.h"
#include "scene/formats/readers.h"
#include "scene/formats/texture_files.h"
#include "scene/formats/vertices.h"

typedef ARRAY(char) byte_list;

// What has been made of a resource.
typedef struct resource_use {
    bool is_made, is_open;
    uint32_t first_mesh, mesh_count; // each mesh has the material of the same index
    uint32_t height;                 // of its tree of components
    double bytes;                    // that its parts take, with those of its components
    uint32_t texture;
    byte_list image_file;
} resource_use;

typedef struct mf_reader {
    const char *path;
    mf_document document;
    resource_use *uses; // by resource
    texture_files images;
    model *out;
    failure *why;
} mf_reader;

static bool append_block(void *context, const char *bytes, size_t size, failure *why) {
    byte_list *list = context;
    if (!ARRAY_RESERVE(*list, list->count + size + 1))
        return FAIL_OUT_OF_MEMORY(why);
    memcpy(list->items + list->count, bytes, size);
    list->count += (uint32_t)size;
    return true;
}

static bool make_texture(mf_reader *reader, uint32_t index) {
    const mf_resource *source = &reader->document.resources.items[index];
    resource_use *use = &reader->uses[index];
    use->is_made = true;
    use->texture = NO_INDEX;
    if (!source->name || !mf_archive_has(&reader->document.archive, source->name)) {
        warn(&reader->out->warnings, "%s: texture %u is not in the archive", reader->path,
             source->id);
        return true;
    }
    if (!mf_archive_read(&reader->document.archive, source->name, append_block, &use->image_file,
                         reader->why))
        return false;
    char place[PATH_MAX];
    snprintf(place, sizeof place, "%s: %s", reader->path, source->name);
    texture map = source->mapping;
    map.image =
        texture_files_insert(&reader->images, (texture_file){.path = place,
                                                             .bytes = use->image_file.items,
                                                             .size = use->image_file.count});
    use->texture = reader->out->textures.count;
    return (map.image != NO_INDEX && ARRAY_PUSH(reader->out->textures, map)) ||
           FAIL_OUT_OF_MEMORY(reader->why);
}

// Takes over the piece's mesh.
static bool add_piece(mf_reader *reader, mf_piece *piece) {
    model_material look = {.values = material_default()};
    look.values.color = piece->color;
    if (piece->image != NO_INDEX) {
        if (reader->document.resources.items[piece->image].kind != RESOURCE_IMAGE)
            return FAIL(reader->why, STATUS_INPUT, "its \"texid\" names no texture");
        if (!reader->uses[piece->image].is_made && !make_texture(reader, piece->image))
            return false;
        look.values.textures[TEXTURE_COLOR] = reader->uses[piece->image].texture;
    }
    if (!mesh_close_gaps(&piece->geometry, reader->path, &reader->out->warnings, reader->why))
        return false;
    if (!ARRAY_PUSH(reader->out->materials, look) ||
        !ARRAY_PUSH(reader->out->meshes, piece->geometry))
        return FAIL_OUT_OF_MEMORY(reader->why);
    piece->geometry = (mesh){0};
    return true;
}

static bool make_meshes(mf_reader *reader, mf_resource *object, resource_use *use) {
    mf_piece_list pieces = {0};
    bool ok = mf_make_pieces(&reader->document, object, &pieces, reader->why);
    use->first_mesh = reader->out->meshes.count;
    use->mesh_count = pieces.count;
    use->bytes =
        pieces.count * (double)(sizeof(model_part) + (object->name ? strlen(object->name) : 0));
    for (uint32_t i = 0; i < pieces.count; i++) {
        ok = ok && add_piece(reader, &pieces.items[i]);
        mesh_free(&pieces.items[i].geometry);
    }
    ARRAY_FREE(pieces);
    return ok || FAIL_IN(reader->why, "object %u", object->id);
}

// Makes the meshes of an object and its components, once, and finds what placing it will take.
static bool make_object(mf_reader *reader, uint32_t index, uint32_t depth) {
    mf_resource *object = &reader->document.resources.items[index];
    resource_use *use = &reader->uses[index];
    if (object->kind != RESOURCE_OBJECT)
        return FAIL(reader->why, STATUS_INPUT, "object %u is used, but is not defined", object->id);
    if (use->is_open || depth + use->height > MAX_GROUP_DEPTH)
        return FAIL(reader->why, STATUS_INPUT,
                    "object %u: components form a cycle, or are nested more than %d deep",
                    object->id, MAX_GROUP_DEPTH);
    if (use->is_made)
        return true;
    use->is_made = use->is_open = true;
    if (!make_meshes(reader, object, use))
        return false;
    for (uint32_t i = 0; i < object->components.count; i++) {
        uint32_t inner = object->components.items[i].object;
        if (!make_object(reader, inner, depth + 1))
            return false;
        use->bytes += reader->uses[inner].bytes + sizeof(mf_component); // which bounds the time too
        use->height = maxu(use->height, reader->uses[inner].height + 1);
    }
    use->is_open = false;
    return true;
}

static bool place_object(mf_reader *reader, mf_component placed, affine outer) {
    const mf_resource *object = &reader->document.resources.items[placed.object];
    const resource_use *use = &reader->uses[placed.object];
    affine world = affine_multiply(outer, placed.transform);
    if (!affine_is_finite(world))
        return FAIL(reader->why, STATUS_INPUT, "object %u: its transform is not finite",
                    object->id);
    for (uint32_t i = use->first_mesh; i < use->first_mesh + use->mesh_count; i++) {
        model_part part = {.mesh = i, .material = i, .transform = world};
        if ((object->name && !(part.name = strdup(object->name))) ||
            !ARRAY_PUSH(reader->out->parts, part)) {
            free(part.name);
            return FAIL_OUT_OF_MEMORY(reader->why);
        }
    }
    for (uint32_t i = 0; i < object->components.count; i++)
        if (!place_object(reader, object->components.items[i], world))
            return false;
    return true;
}

static bool make_build(mf_reader *reader) {
    const mf_document *document = &reader->document;
    if (!(reader->uses = calloc((size_t)document->resources.count + 1, sizeof *reader->uses)))
        return FAIL_OUT_OF_MEMORY(reader->why);
    double bytes = 0;
    for (uint32_t i = 0; i < document->build.count; i++) {
        if (!make_object(reader, document->build.items[i].object, 0))
            return false;
        bytes += reader->uses[document->build.items[i].object].bytes;
    }
    bool ok = check_expansion("the model", GEOMETRY_BASE_BYTES, document->archive.packed_bytes,
                              bytes, reader->why);
    for (uint32_t i = 0; ok && i < document->build.count; i++)
        ok = place_object(reader, document->build.items[i], affine_z_up_to_y_up());
    return ok;
}

static void report_flaws(const mf_reader *reader) {
    warning_list *warnings = &reader->out->warnings;
    if (reader->document.has_beams)
        warn(warnings, "%s: the beams of a lattice are not drawn", reader->path);
    for (uint32_t i = 0; i < reader->document.resources.count; i++) {
        const mf_resource *resource = &reader->document.resources.items[i];
        if (resource->kind == RESOURCE_UNDEFINED)
            warn(warnings, "%s: resource %u is used, but is not defined", reader->path,
                 resource->id);
        if (resource->kind == RESOURCE_OTHER)
            warn(warnings, "%s: mixed materials are drawn grey", reader->path);
        if (resource->kind == RESOURCE_LAYERS)
            warn(warnings, "%s: of layered materials, only the first layer is drawn", reader->path);
    }
}

bool three_mf_read(const char *path, file_contents file, model *loaded, failure *why) {
    mf_reader reader = {
        .path = path, .images = {.embedding_bytes = file.size}, .out = loaded, .why = why};
    bool ok = mf_archive_open(path, file.size, &reader.document.archive, why) &&
              mf_parse(&reader.document, why) && make_build(&reader) &&
              texture_files_load_and_bind(&reader.images, loaded, why);
    if (ok) {
        model_whiten_textured(loaded);
        report_flaws(&reader);
    }
    for (uint32_t i = 0; reader.uses && i < reader.document.resources.count; i++)
        ARRAY_FREE(reader.uses[i].image_file);
    free(reader.uses);
    texture_files_free(&reader.images);
    mf_document_free(&reader.document);
    return ok;
}
