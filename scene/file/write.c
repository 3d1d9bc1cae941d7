#include <jansson.h>

#include "scene/file/json_writer.h"
#include "scene/file/scene_file.h"
#include "scene/file/settings_json.h"
#include "scene/util/files.h"

typedef struct writer {
    json_writer json;
    const scene *s;
    const char *path;
    json_t *relative_paths; // by absolute path: finding one asks the file system
    char **material_names;  // as written; NULL for one that is not
} writer;

static void write_path(writer *w, const char *absolute) {
    if (!absolute) {
        WRITER_FAIL(&w->json, "a mesh or image that was made in memory has no file to name");
        return;
    }
    if (!json_object_get(w->relative_paths, absolute))
        json_object_set_new_nocheck(w->relative_paths, absolute,
                                    json_string_nocheck(path_relative(w->path, absolute).text));
    const char *relative = json_string_value(json_object_get(w->relative_paths, absolute));
    if (!relative)
        WRITER_FAIL(&w->json, "out of memory");
    else if (!is_utf8(relative))
        WRITER_FAIL(&w->json, "JSON cannot hold the name of %s, which is not UTF-8", absolute);
    else
        write_string(&w->json, relative);
}

static void write_file_key(writer *w, const char *absolute) {
    write_item(&w->json, "file");
    write_path(w, absolute);
}

static void write_record(writer *w, const char *key, const field *table, uint32_t variant,
                         const void *record, const void *defaults) {
    if (!fields_differ(table, variant, record, defaults))
        return;
    write_item(&w->json, key);
    bool outer = write_open(&w->json, '{', false);
    write_fields(&w->json, table, variant, record, defaults);
    write_close(&w->json, '}', outer);
}

// Written even when there is none, or opening the file would add the studio.
static void write_environment(writer *w) {
    const environment *sky = &w->s->environment;
    environment defaults = environment_of_kind(sky->kind);
    if (sky->kind != ENVIRONMENT_IMAGE &&
        !fields_differ(environment_fields, sky->kind, sky, &defaults)) {
        write_word(&w->json, "environment", environment_names[sky->kind]);
        return;
    }
    write_item(&w->json, "environment");
    bool outer = write_open(&w->json, '{', false);
    write_word(&w->json, "type", environment_names[sky->kind]);
    if (sky->kind == ENVIRONMENT_IMAGE)
        write_file_key(w, sky->image == NO_INDEX ? NULL : w->s->images.items[sky->image].path);
    write_fields(&w->json, environment_fields, sky->kind, sky, &defaults);
    write_close(&w->json, '}', outer);
}

static void write_texture(writer *w, texture_slot slot, const texture *map) {
    const scene_image *source = &w->s->images.items[map->image];
    texture defaults = texture_for_slot(slot, map->image);
    write_item(&w->json, texture_slot_names[slot]);
    if (source->model == NO_INDEX && !fields_differ(texture_fields, 0, map, &defaults)) {
        write_path(w, source->path);
        return;
    }
    bool outer = write_open(&w->json, '{', false);
    if (source->model == NO_INDEX) {
        write_file_key(w, source->path);
    } else {
        write_file_key(w, w->s->models.items[source->model].path);
        write_count(&w->json, "image", source->index_in_model);
    }
    write_fields(&w->json, texture_fields, 0, map, &defaults);
    write_close(&w->json, '}', outer);
}

static void write_textures(writer *w, const material *values) {
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
        count += values->textures[slot] != NO_INDEX;
    if (count == 0)
        return;
    write_item(&w->json, "textures");
    bool outer = write_open(&w->json, '{', count > 1);
    for (uint32_t slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
        if (values->textures[slot] != NO_INDEX)
            write_texture(w, slot, &w->s->textures.items[values->textures[slot]]);
    write_close(&w->json, '}', outer);
}

static material_type nearest_type(const material *values) {
    if (values->metallic > 0.5f)
        return MATERIAL_TYPE_METAL;
    if (values->transmission > 0.5f)
        return MATERIAL_TYPE_GLASS;
    if (v3_largest(values->emission) > 0 && v3_largest(values->color) == 0)
        return MATERIAL_TYPE_EMITTER;
    return values->specular > 0.5f ? MATERIAL_TYPE_PLASTIC : MATERIAL_TYPE_DIFFUSE;
}

static void write_material(writer *w, const char *name, const scene_material *own) {
    material_type type = nearest_type(&own->values);
    material defaults = material_of_type(type, own->values.textures);
    write_item(&w->json, name);
    bool outer = write_open(&w->json, '{', false);
    if (type != MATERIAL_TYPE_DIFFUSE)
        write_word(&w->json, "type", material_type_names[type]);
    write_fields(&w->json, material_fields, 0, &own->values, &defaults);
    write_textures(w, &own->values);
    write_close(&w->json, '}', outer);
}

// The file refers to materials by name, so one with no name, or with another's, gets its id too.
static void name_material(writer *w, uint32_t index, json_t *taken) {
    const scene_material *own = &w->s->materials.items[index];
    char **name = &w->material_names[index];
    if (*name)
        return;
    *name = strdup(own->name);
    for (uint32_t number = own->id; *name && (!**name || json_object_get(taken, *name)); number++) {
        free(*name);
        if (asprintf(name, "%s %u", *own->name ? own->name : "material", number) < 0)
            *name = NULL;
    }
    if (!*name || json_object_set_new_nocheck(taken, *name, json_null()) != 0)
        WRITER_FAIL(&w->json, "out of memory");
}

// The scene's own, and copies of any mesh file's that objects have been given.
static void write_materials(writer *w) {
    const scene *s = w->s;
    json_t *taken = json_object();
    for (uint32_t i = 0; i < s->materials.count; i++)
        if (s->materials.items[i].model == NO_INDEX)
            name_material(w, i, taken);
    for (uint32_t i = 0; i < s->objects.count; i++)
        if (s->objects.items[i].material != NO_INDEX)
            name_material(w, s->objects.items[i].material, taken);
    bool any = json_object_size(taken) > 0;
    json_decref(taken);
    if (!any)
        return;
    write_item(&w->json, "materials");
    write_open(&w->json, '{', true);
    for (uint32_t i = 0; i < s->materials.count && !w->json.failed; i++) {
        if (w->material_names[i])
            write_material(w, w->material_names[i], &s->materials.items[i]);
        if (w->json.failed)
            failure_prefix(w->json.why, "material \"%s\"", w->material_names[i]);
    }
    write_close(&w->json, '}', true);
}

static void write_size(writer *w, const scene_object *shape) {
    static const field radius = {"radius", FIELD_DOUBLE, .max = MAX_MAGNITUDE / 2};
    static const field height = {"height", FIELD_DOUBLE, .max = MAX_MAGNITUDE};
    bool flat = shape_half_height(shape->shape) == 0;
    bool is_round = shape->shape != SHAPE_box && shape->shape != SHAPE_quad;
    dvec3 size = d3(shape->size.x, flat ? shape->size.x : shape->size.y, shape->size.z);
    if (d3_equal(size, d3(1, 1, 1)))
        return;
    if (is_round && size.x == size.z) {
        write_field(&w->json, &radius, (field_value){{size.x / 2}});
        if (size.y != size.x)
            write_field(&w->json, &height, (field_value){{size.y}});
    } else if (flat && size.x != size.z) {
        write_field(&w->json, &flat_size_field, (field_value){{size.x, size.z}});
    } else {
        write_field(&w->json, &size_field, (field_value){{size.x, size.y, size.z}});
    }
}

static void refuse_changed_materials(writer *w, const scene_object *object) {
    const scene *s = w->s;
    const scene_model *source = &s->models.items[object->model];
    while (object->material == NO_INDEX && object->parent != NO_INDEX)
        object = &s->objects.items[object->parent];
    for (uint32_t i = 0; object->material == NO_INDEX && i < source->part_count; i++)
        if (source->parts[i].mesh != NO_INDEX &&
            s->materials.items[source->parts[i].material].changed)
            WRITER_FAIL(&w->json,
                        "a scene file cannot hold a change to \"%s\", a mesh file's own material; "
                        "give the object a material instead",
                        s->materials.items[source->parts[i].material].name);
}

static void write_object_keys(writer *w, const scene_object *object) {
    uint32_t type = object_type_of(object);
    scene_object defaults = object_of_type(type);
    write_word(&w->json, "type", object_type_names[type]);
    if (object->name)
        write_word(&w->json, "name", object->name);
    if (object->kind == OBJECT_MODEL) {
        write_file_key(w, w->s->models.items[object->model].path);
        refuse_changed_materials(w, object);
    }
    if (object->kind == OBJECT_SHAPE)
        write_size(w, object);
    write_fields(&w->json, object_fields, minu(type, TYPE_SHAPE), object, &defaults);
    if (object->material != NO_INDEX && object->kind != OBJECT_LIGHT)
        write_word(&w->json, "material", w->material_names[object->material]);
}

// Writes the children of `group`, which start at `next`, and gives the index after them.
static uint32_t write_objects(writer *w, uint32_t group, uint32_t next, uint32_t depth) {
    const scene *s = w->s;
    if (depth > MAX_GROUP_DEPTH)
        WRITER_FAIL(&w->json, "groups are nested more than %d deep", MAX_GROUP_DEPTH);
    write_item(&w->json, "objects");
    bool outer = write_open(&w->json, '[', true);
    while (!w->json.failed && next < s->objects.count && s->objects.items[next].parent == group) {
        uint32_t index = next++;
        const scene_object *object = &s->objects.items[index];
        write_item(&w->json, NULL);
        write_open(&w->json, '{', false);
        write_object_keys(w, object);
        if (w->json.failed)
            failure_prefix(w->json.why, "object %u (%s)", index,
                           object->name ? object->name : object_type_names[object_type_of(object)]);
        if (object->kind == OBJECT_GROUP)
            next = write_objects(w, index, next, depth + 1);
        write_close(&w->json, '}', true);
    }
    write_close(&w->json, ']', outer);
    return next;
}

static void write_root(writer *w) {
    const scene *s = w->s;
    scene defaults;
    scene_init(&defaults);
    write_open(&w->json, '{', true);
    if (s->schema)
        write_word(&w->json, "$schema", s->schema);
    // The oldest that will do, so that the first release opens whatever it can.
    write_count(&w->json, "version", settings_need_added_keys(&s->settings) ? 2 : 1);
    write_fields(&w->json, root_fields, 0, s, &defaults);
    settings_write(&w->json, "render", &s->settings);
    write_record(w, "camera", camera_fields, s->camera.projection, &s->camera, &defaults.camera);
    if (d3_equal(s->camera.eye, s->camera.target))
        WRITER_FAIL(&w->json, "the camera's eye and target are the same point");
    write_environment(w);
    write_materials(w);
    write_objects(w, NO_INDEX, 0, 0);
    write_close(&w->json, '}', false);
    write_text(&w->json, "\n");
}

bool scene_file_write(const scene *s, const char *path, failure *why) {
    if (!path_is_scene_file(path))
        return FAIL(why, STATUS_USAGE, "%s: a scene file's name must end in .json", path);
    file_set one = {0};
    writer w = {{file_set_open(&one, path, why), .why = why},
                s,
                path,
                json_object(),
                calloc((size_t)s->materials.count + 1, sizeof(char *))};
    if (w.json.stream && w.material_names)
        write_root(&w);
    else if (w.json.stream)
        WRITER_FAIL(&w.json, "out of memory");
    for (uint32_t i = 0; w.material_names && i < s->materials.count; i++)
        free(w.material_names[i]);
    free(w.material_names);
    json_decref(w.relative_paths);
    bool ok = w.json.stream && (!w.json.failed || FAIL_IN(why, "%s: cannot write", path));
    return file_set_finish(&one, ok, why);
}
