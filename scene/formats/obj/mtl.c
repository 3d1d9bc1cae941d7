#include "scene/formats/obj/mtl.h"

#include "scene/formats/texture_files.h"
#include "scene/formats/vertices.h"
#include "scene/util/paths.h"

typedef struct mtl_reader {
    const mtl_request *request;
    mtl_entry *entries; // one for each requested name
    texture_files images;
    key_set libraries; // the files that have been read, and the statements that named them
    bool lacks_library;
    model *loaded;
    failure *why;
    // The place being read.
    const char *path;
    size_t line_number;
    mtl_entry *entry; // NULL in a material that nothing uses
} mtl_reader;

static void warn_about(const mtl_reader *reader, span word, const char *cause) {
    warn(&reader->loaded->warnings, "%s: line %zu: '%s' %s", reader->path, reader->line_number,
         excerpt(word).text, cause);
}

// Reads up to `most` numbers, and gives how many.
static int take_floats(span *line, int most, float *values) {
    int count = 0;
    double value;
    for (span rest = *line; count < most && take_number(&rest, &value) && is_coordinate(value);) {
        values[count++] = (float)value;
        *line = rest;
    }
    return count;
}

static void read_value(mtl_reader *reader, mtl_key key, span keyword, span line) {
    span rest = line, form = take_word(&rest);
    if (word_is_any(form, "spectral xyz -halo")) {
        warn_about(reader, form, "is not supported; the line is ignored");
        return;
    }
    float values[3];
    int count = take_floats(&line, key <= MTL_TF ? 3 : 1, values);
    if (count == 0 || count == 2 || (count == 1 && key <= MTL_TF && has_more(&line))) {
        failure why;
        fail_number(line, &why);
        warn(&reader->loaded->warnings, "%s: line %zu: %s is ignored: %s", reader->path,
             reader->line_number, excerpt(keyword).text, why.message);
        return;
    }
    vec3 value = count == 3 ? v3(values[0], values[1], values[2]) : v3_all(values[0]);
    reader->entry->values[key] = v3_max(value, v3_all(0.0f));
    reader->entry->has[key] = true;
}

static bool is_map_option(span word) {
    return word_is_any(word, "-s -o -t -mm -bm -clamp -imfchan -blendu -blendv -boost -cc -texres "
                             "-type -colorspace");
}

static void read_map_option(mtl_reader *reader, span option, span *line, texture *map) {
    float(*rows)[3] = map->uv_transform;
    if (word_is_any(option, "-s -o")) {
        int is_scale = word_is(option, "-s");
        float values[3] = {(float)is_scale, (float)is_scale};
        take_floats(line, 3, values);
        rows[0][is_scale ? 0 : 2] = values[0];
        rows[1][is_scale ? 1 : 2] = values[1];
    } else if (word_is_any(option, "-t -mm")) {
        float neutral = word_is(option, "-mm"), values[3] = {0.0f, neutral};
        take_floats(line, 3, values);
        if (values[0] != 0.0f || values[1] != neutral)
            warn_about(reader, option, "is not supported; the texture is used without it");
    } else if (word_is(option, "-bm")) {
        take_floats(line, 1, &map->strength);
    } else {
        span value = take_word(line);
        if (word_is(option, "-clamp"))
            map->wrap_u = map->wrap_v = word_is(value, "on") ? WRAP_CLAMP : WRAP_REPEAT;
        if (word_is(option, "-colorspace"))
            map->srgb = word_is(value, "srgb");
        if (word_is(option, "-imfchan") && word_is_any(value, "r g b m"))
            map->channel = (uint8_t)strcspn("rgbm", (char[]){(char)ascii_lower(*value.at), 0});
    }
}

// Options may stand on either side of the file's name, which may hold spaces.
static bool read_map(mtl_reader *reader, texture_slot slot, span line) {
    texture map = texture_default(NO_INDEX);
    map.channel = MTL_ANY_CHANNEL;
    map.srgb = slot == TEXTURE_COLOR || slot == TEXTURE_EMISSION || slot == TEXTURE_SPECULAR_COLOR;
    line = take_name(&line);
    span name = {line.end, line.end};
    while (line.at < line.end) {
        span word = take_word(&line);
        if (!span_length(word)) // the comment is gone, so this sign is part of the name
            word.end = ++line.at;
        if (is_map_option(word))
            read_map_option(reader, word, &line, &map);
        else
            name = (span){span_length(name) ? name.at : word.at, word.end};
    }
    name = take_name(&name);
    if (!span_length(name))
        return true;
    // The options are for a v that runs up the image.
    map.uv_transform[1][2] = 1.0f - map.uv_transform[1][1] - map.uv_transform[1][2];
    bool ok = texture_files_add(&reader->images, reader->path, name, &map.image, reader->loaded,
                                reader->why);
    reader->entry->maps[slot] = map;
    reader->entry->names_color_map |= slot == TEXTURE_COLOR;
    return ok;
}

static bool read_statement(mtl_reader *reader, span keyword, span line) {
    static const char *const values[MTL_KEY_COUNT] = {
        "Ka", "Kd", "Ks", "Ke", "Tf Kt", "Ns", "Ni", "d", "Tr", "illum", "Pr", "Pm", "Pc", "Pcr"};
    static const char *const maps[TEXTURE_SLOT_COUNT] = {[TEXTURE_COLOR] = "map_Kd",
                                                         [TEXTURE_OPACITY] = "map_d map_opacity",
                                                         [TEXTURE_METALLIC] = "map_Pm",
                                                         [TEXTURE_ROUGHNESS] = "map_Pr",
                                                         [TEXTURE_EMISSION] = "map_Ke map_emissive",
                                                         [TEXTURE_SPECULAR_COLOR] = "map_Ks",
                                                         [TEXTURE_CLEARCOAT] = "map_Pc",
                                                         [TEXTURE_CLEARCOAT_ROUGHNESS] = "map_Pcr",
                                                         [TEXTURE_NORMAL] =
                                                             "norm map_norm map_normal map_Kn",
                                                         [TEXTURE_BUMP] = "bump map_bump"};
    for (mtl_key key = 0; key < MTL_KEY_COUNT; key++) {
        if (word_is_any(keyword, values[key])) {
            read_value(reader, key, keyword, line);
            return true;
        }
    }
    for (texture_slot slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
        if (maps[slot] && word_is_any(keyword, maps[slot]))
            return read_map(reader, slot, line);
    if (reader->entry->is_from_blender && word_is_any(keyword, "map_Ns map_refl refl"))
        return read_map(reader, word_is(keyword, "map_Ns") ? TEXTURE_ROUGHNESS : TEXTURE_METALLIC,
                        line);

    // Path tracing takes the place of ambient light, and a feature set to 0 is off.
    float amount = 1.0f;
    take_floats(&line, 1, &amount);
    if (amount != 0.0f && !word_is_any(keyword, "map_Ka sharpness map_aat anisor Km"))
        warn(&reader->loaded->warnings, "%s: '%s' is not supported, and is ignored", reader->path,
             excerpt(keyword).text);
    return true;
}

static void start_material(mtl_reader *reader, span name, bool is_from_blender) {
    uint32_t index = key_set_find(&reader->request->keys, key_of_name(name));
    reader->entry = index == NO_INDEX ? NULL : &reader->entries[index];
    if (reader->entry && reader->entry->is_defined) {
        warn_about(reader, name, "is defined again; the first definition is used");
        reader->entry = NULL;
    } else if (reader->entry) {
        reader->entry->is_defined = true;
        reader->entry->is_from_blender = is_from_blender;
    }
}

static bool read_text(mtl_reader *reader, span text) {
    bool is_from_blender = strncmp(text.at, "# Blender", 9) == 0;
    reader->entry = NULL;
    for (reader->line_number = 1; text.at < text.end; reader->line_number++) {
        span line = take_line(&text), keyword = take_word(&line);
        if (word_is(keyword, "newmtl"))
            start_material(reader, take_name(&line), is_from_blender);
        else if (reader->entry && span_length(keyword) && !read_statement(reader, keyword, line))
            return false;
    }
    return true;
}

static bool read_file(mtl_reader *reader, const char *path) {
    file_contents file;
    failure problem;
    bool ok = true;
    if (!file_read(path, &file, &problem)) {
        ok = !side_file_failure_is_fatal(&problem) ||
             FAIL_AS(problem.kind, reader->why, "%s", problem.message);
        warn(&reader->loaded->warnings, "%s", problem.message);
    } else if (!file_check_not_impostor(file, &problem)) {
        warn(&reader->loaded->warnings, "%s: %s", path, problem.message);
        reader->lacks_library = true;
    } else {
        text_file text;
        reader->path = path;
        reader->images.search.referrer_place = reader->images.search.last_place;
        ok = text_open(file, true, &text, reader->why) && read_text(reader, text.all);
        reader->path = NULL;
        reader->images.search.referrer_place.text[0] = '\0';
        text_close(&text);
    }
    file_contents_free(&file);
    return ok;
}

static bool read_library(mtl_reader *reader, const char *obj_path, span name, bool is_needed,
                         bool *found) {
    char path[PATH_MAX];
    side_search *search = &reader->images.search;
    if (!side_file_find(search, reader->loaded, obj_path, name, path) ||
        (!path[0] && !side_file_note_absent(search, reader->loaded, obj_path, name, is_needed)))
        return FAIL_OUT_OF_MEMORY(reader->why);
    *found = path[0];
    return !*found || !key_set_is_new(&reader->libraries, key_of_file(path)) ||
           read_file(reader, path);
}

// `names` is one name with spaces in it, or several names.
static bool read_libraries(mtl_reader *reader, const char *obj_path, span names) {
    bool found = !span_length(names) || !key_set_is_new(&reader->libraries, key_of_name(names));
    if (!found && !read_library(reader, obj_path, names, false, &found))
        return false;
    for (span rest = names, name = {NULL, NULL}; !found && has_more(&rest);) {
        span word = take_word(&rest);
        name = (span){name.at ? name.at : word.at, word.end};
        word.end -= word.end[-1] == '"';
        bool ends_name = span_length(word) >= 4 && word_is((span){word.end - 4, word.end}, ".mtl");
        if (!ends_name && has_more(&rest))
            continue;
        bool found_one;
        name = take_name(&name);
        if (!read_library(reader, obj_path, name, true, &found_one))
            return false;
        if (!found_one)
            warn(&reader->loaded->warnings, "%s: material library '%s' " SIDE_FILE_MISSING,
                 obj_path, excerpt(name).text);
        reader->lacks_library |= !found_one;
        name.at = NULL;
    }
    return true;
}

static bool read_all_libraries(mtl_reader *reader, const char *obj_path) {
    const mtl_request *request = reader->request;
    for (uint32_t i = 0; i < request->libraries.count; i++)
        if (!read_libraries(reader, obj_path, request->libraries.items[i]))
            return false;
    if (!request->names.count || (request->libraries.count && !reader->lacks_library))
        return true;
    // People rename the two files together, and the name inside goes stale.
    const char *base = path_file_name(obj_path);
    char twin[NAME_MAX + 1];
    snprintf(twin, sizeof twin, "%.*s.mtl", (int)path_stem_length(base), base);
    bool found;
    return read_library(reader, obj_path, span_of(twin), false, &found);
}

static bool add_material(mtl_reader *reader, const char *obj_path, uint32_t index, model *loaded) {
    mtl_entry entry = reader->entries[index];
    span name = reader->request->names.items[index];
    if (!entry.is_defined && !reader->lacks_library)
        warn(&reader->loaded->warnings, "%s: material '%s' is not defined in any library", obj_path,
             excerpt(name).text);
    if (mtl_has_inverted_tr(&entry))
        warn(&reader->loaded->warnings,
             "%s: material '%s': 'Tr 1' is read as opaque; 'd 0' would hide it", obj_path,
             excerpt(name).text);
    // Such a black only made way for the map, which may be lost.
    if (entry.names_color_map && v3_largest(entry.values[MTL_KD]) == 0.0f)
        entry.has[MTL_KD] = false;
    for (texture *map = entry.maps; map < entry.maps + TEXTURE_SLOT_COUNT; map++)
        if (map->image < reader->images.files.count)
            map->image = reader->images.files.items[map->image].image;
    model_material added = {.name = span_copy_utf8(name)};
    if (added.name && mtl_convert(entry, loaded, &added.values) &&
        ARRAY_PUSH(loaded->materials, added))
        return true;
    free(added.name);
    return FAIL_OUT_OF_MEMORY(reader->why);
}

// Some exporters write `d` as if it were transparency. Nobody means a whole model to be unseen.
static void mend_inverted_opacity(mtl_reader *reader, const char *obj_path) {
    mtl_entry *end = reader->entries + reader->request->names.count;
    for (const mtl_entry *entry = reader->entries; entry < end; entry++)
        if (!entry->has[MTL_D] || entry->values[MTL_D].x > 0.0f)
            return;
    for (mtl_entry *entry = reader->entries; entry < end; entry++) {
        if (mtl_is_glass(entry))
            continue;
        entry->values[MTL_D] = v3_all(1.0f);
        warn(&reader->loaded->warnings, "%s: every material has 'd 0', which is read as opaque",
             obj_path);
    }
}

bool mtl_load(const char *obj_path, const mtl_request *request, model *loaded, failure *why) {
    uint32_t count = request->names.count;
    mtl_reader reader = {.request = request, .loaded = loaded, .why = why};
    reader.entries = calloc((size_t)count + 1, sizeof *reader.entries);
    if (!reader.entries)
        return FAIL_OUT_OF_MEMORY(why);
    for (uint32_t i = 0; i < count; i++)
        for (int slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
            reader.entries[i].maps[slot].image = NO_INDEX;
    bool ok =
        read_all_libraries(&reader, obj_path) && texture_files_load(&reader.images, loaded, why);
    if (ok)
        mend_inverted_opacity(&reader, obj_path);
    for (uint32_t i = 0; ok && i < count; i++)
        ok = add_material(&reader, obj_path, i, loaded);
    free(reader.entries);
    texture_files_free(&reader.images);
    key_set_free(&reader.libraries);
    return ok;
}
