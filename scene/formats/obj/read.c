// Wavefront OBJ: one mesh and part for each combination of object, group and material.
#include "scene/formats/obj/obj.h"

#include <stdio.h>

#include "scene/formats/obj/mtl.h"
#include "scene/formats/parts.h"
#include "scene/formats/polygon.h"
#include "scene/formats/readers.h"
#include "scene/formats/vertices.h"
#include "scene/util/parallel.h"

typedef struct obj_part {
    span object, group;
    uint32_t material; // NO_INDEX if its faces name none
    uint32_t first_run, last_run;
    mesh geometry;
    bool is_built;
} obj_part;

// The statements in force.
typedef struct obj_state {
    span object, group, material;
    set_key object_key, group_key, material_key;
    uint32_t smoothing;
} obj_state;

typedef struct obj_reader {
    const char *path;
    obj_file obj;
    key_set names; // of objects, groups and smoothing groups
    key_set part_keys;
    ARRAY(obj_part) parts;
    ARRAY(obj_run) runs;
    mtl_request materials;
} obj_reader;

// The functions down to sort_faces are false when out of memory.
static bool apply_statement(obj_reader *reader, obj_statement statement, obj_state *state) {
    span name = statement.argument;
    switch (statement.keyword) {
    case OBJ_LIBRARY:
        return ARRAY_PUSH(reader->materials.libraries, name);
    case OBJ_SMOOTHING:
        state->smoothing = 0;
        if (!span_length(name) || word_is_any(name, "0 off null"))
            return true;
        state->smoothing = key_set_add(&reader->names, key_of_name(name)) + 1;
        return state->smoothing != 0;
    case OBJ_MATERIAL:
        state->material = name;
        state->material_key = key_of_name(name);
        return true;
    case OBJ_OBJECT:
        state->object = name;
        state->object_key = key_of_name(name);
        name.end = name.at; // an object starts in no group
        break;
    default:
        break;
    }
    state->group = name;
    state->group_key = key_of_name(name);
    return true;
}

static bool find_material(mtl_request *request, const obj_state *state, uint32_t *index) {
    *index = NO_INDEX;
    if (!span_length(state->material) || word_is(state->material, "(null)"))
        return true;
    *index = key_set_add(&request->keys, state->material_key);
    return *index != NO_INDEX &&
           (*index < request->names.count || ARRAY_PUSH(request->names, state->material));
}

static bool add_run(obj_reader *reader, const obj_state *state, obj_chunk *chunk, uint32_t first,
                    uint32_t end) {
    if (first == end)
        return true;
    obj_run run = {chunk->corners.items + first, end - first, state->smoothing, NO_INDEX};
    uint32_t run_index = reader->runs.count;
    obj_part part = {.object = state->object, .group = state->group, .first_run = run_index};
    uint32_t object = key_set_add(&reader->names, state->object_key);
    uint32_t group = key_set_add(&reader->names, state->group_key);
    if (object == NO_INDEX || group == NO_INDEX || !ARRAY_PUSH(reader->runs, run) ||
        !find_material(&reader->materials, state, &part.material))
        return false;
    uint32_t index = key_set_add(&reader->part_keys, (set_key){object, group, part.material});
    if (index < reader->parts.count)
        reader->runs.items[reader->parts.items[index].last_run].next = run_index;
    else if (index == NO_INDEX || !ARRAY_PUSH(reader->parts, part))
        return false;
    reader->parts.items[index].last_run = run_index;
    return true;
}

static bool sort_faces(obj_reader *reader) {
    span none = span_of("");
    set_key no_key = key_of_name(none);
    obj_state state = {none, none, none, no_key, no_key, no_key, 0};
    for (size_t i = 0; i < reader->obj.chunk_count; i++) {
        obj_chunk *chunk = &reader->obj.chunks[i];
        uint32_t done = 0;
        for (uint32_t j = 0; j < chunk->statements.count; j++) {
            obj_statement statement = chunk->statements.items[j];
            if (!add_run(reader, &state, chunk, done, statement.first_corner) ||
                !apply_statement(reader, statement, &state))
                return false;
            done = statement.first_corner;
        }
        if (!add_run(reader, &state, chunk, done, chunk->corners.count))
            return false;
    }
    return true;
}

static void build_part(void *context, size_t index) {
    obj_reader *reader = context;
    obj_file *obj = &reader->obj;
    obj_part *part = &reader->parts.items[index];
    float blank = part->material == NO_INDEX ? material_default().color.x : 1.0f;
    if (reader->parts.count == 1 && !obj->count[OBJ_UV] && !obj->count[OBJ_NORMAL] &&
        !obj->has_gaps)
        part->is_built = obj_take_whole_mesh(obj, reader->runs.items, blank, &part->geometry);
    else
        part->is_built =
            obj_build_mesh(obj, reader->runs.items, part->first_run, blank, &part->geometry);
}

// "object/group", or whichever of them there is, or else the material's name.
static span name_part(const obj_reader *reader, const obj_part *part, char *room, size_t size) {
    bool has_object = span_length(part->object), has_group = span_length(part->group);
    if (has_object && has_group) {
        snprintf(room, size, "%s/%s", excerpt(part->object).text, excerpt(part->group).text);
    } else {
        span name = has_object ? part->object : part->group;
        if (!has_object && !has_group && part->material != NO_INDEX)
            name = reader->materials.names.items[part->material];
        snprintf(room, size, "%s", excerpt(name).text);
    }
    return span_of(room);
}

static bool add_parts(obj_reader *reader, model *loaded, failure *why) {
    if (!obj_smooth(&reader->obj, reader->runs.items, reader->runs.count))
        return FAIL_OUT_OF_MEMORY(why);
    parallel_for(reader->parts.count, build_part, reader);
    if (!mtl_load(reader->path, &reader->materials, loaded, why))
        return false;
    uint32_t plain[2] = {NO_INDEX, NO_INDEX}; // without and with vertex colours
    for (uint32_t i = 0; i < reader->parts.count; i++) {
        obj_part *part = &reader->parts.items[i];
        if (!part->is_built)
            return FAIL_OUT_OF_MEMORY(why);
        bool has_colors = part->geometry.colors;
        uint32_t *index = part->material == NO_INDEX ? &plain[has_colors] : &part->material;
        if (*index == NO_INDEX) {
            *index = loaded->materials.count;
            if (!model_add_plain_material(loaded, has_colors, why))
                return false;
        }
        char room[2 * sizeof(span_excerpt)];
        span name = name_part(reader, part, room, sizeof room);
        if (!model_add_part(loaded, &part->geometry, name, *index, reader->obj.origin, why))
            return false;
    }
    return true;
}

static bool add_point_cloud(obj_reader *reader, model *loaded, failure *why) {
    obj_file *obj = &reader->obj;
    if (!obj->count[OBJ_POSITION])
        return FAIL(why, STATUS_INPUT, "holds no geometry: it has no OBJ vertices or faces");
    if (!obj->flaws[FLAW_POINTS] && (obj->flaws[FLAW_LINES] || obj->flaws[FLAW_CURVES]))
        return FAIL(why, STATUS_INPUT,
                    "holds no geometry but lines or curves; export it as polygons");
    if (!obj->flaws[FLAW_POINTS])
        warn(&loaded->warnings, "%s: has no faces; its vertices are drawn as points", reader->path);
    obj->flaws[FLAW_POINTS] = NULL;
    if (!model_add_plain_material(loaded, obj->colors, why))
        return false;
    mesh cloud = {0};
    obj_take_whole_mesh(obj, NULL, material_default().color.x, &cloud);
    obj->flaws[FLAW_GAP] = NULL;
    return model_add_part(loaded, &cloud, span_of(""), 0, obj->origin, why) &&
           mesh_close_gaps(loaded->meshes.items, reader->path, &loaded->warnings, why);
}

static void report_flaws(const obj_reader *reader, warning_list *warnings) {
    static const char *const causes[FLAW_COUNT] = {
        [FLAW_POINTS] = "points are not drawn in a file that has faces",
        [FLAW_SPARE_VALUES] = "two values after a position are no colour, and are ignored",
        [FLAW_GAP] = GAPS_LEFT_OUT,
        [FLAW_ALPHA] = ALPHA_IGNORED,
        [FLAW_POLYPAINT] = "the #MRGB colours are not one for each vertex, and are ignored",
        [FLAW_LINES] = "lines are not drawn",
        [FLAW_CURVES] = "free-form curves and surfaces are not drawn",
        [FLAW_UNKNOWN] = "unknown statements are ignored; the first is ",
        [FLAW_SHORT_FACE] = POLYGON_LEFT_OUT,
        [FLAW_INTRICATE_FACE] = POLYGON_GAVE_UP,
        [FLAW_UV_INDEX] = "a UV index is out of range; such corners get no UV",
        [FLAW_NORMAL_INDEX] = "a normal index is out of range; such corners get the face's normal",
        [FLAW_NOT_FINITE] = "a normal, UV or colour is not finite; such values are read as 0"};
    for (int flaw = 0; flaw < FLAW_COUNT; flaw++) {
        span rest = {reader->obj.flaws[flaw], reader->obj.text.end};
        if (!rest.at)
            continue;
        size_t line = text_line_number(reader->obj.text, rest.at);
        warn(warnings, "%s: line %zu: %s%s", reader->path, line, causes[flaw],
             flaw == FLAW_UNKNOWN ? excerpt(take_word(&rest)).text : "");
    }
}

bool obj_read(const char *path, file_contents file, model *loaded, failure *why) {
    obj_reader reader = {.path = path};
    text_file text;
    bool ok = text_open(file, true, &text, why) && obj_parse(text.all, &reader.obj, why) &&
              (sort_faces(&reader) || FAIL_OUT_OF_MEMORY(why)) &&
              (reader.parts.count ? add_parts : add_point_cloud)(&reader, loaded, why);
    if (ok)
        report_flaws(&reader, &loaded->warnings);
    for (uint32_t i = 0; i < reader.parts.count; i++)
        mesh_free(&reader.parts.items[i].geometry);
    ARRAY_FREE(reader.parts);
    ARRAY_FREE(reader.runs);
    ARRAY_FREE(reader.materials.libraries);
    ARRAY_FREE(reader.materials.names);
    key_set_free(&reader.materials.keys);
    key_set_free(&reader.names);
    key_set_free(&reader.part_keys);
    obj_file_free(&reader.obj);
    text_close(&text);
    return ok;
}
