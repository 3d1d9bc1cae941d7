#include "scene/file/writer.h"
#include "scene/space/decompose.h"

static void write_size(writer *w, const scene_object *shape) {
    static const field radius = {"radius", FIELD_DOUBLE, .max = MAX_MAGNITUDE / 2};
    static const field height = {"height", FIELD_DOUBLE, .max = MAX_MAGNITUDE};
    bool flat = shape_half_height(shape->shape) == 0;
    bool is_round = shape->shape == SHAPE_sphere || shape->shape == SHAPE_cylinder ||
                    shape->shape == SHAPE_disk;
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

static void write_model(writer *w, const scene_model *source) {
    write_file_name(w, "file", source->path, source);
    if (source->style->color_by[0])
        write_word(&w->json, "color_by", source->style->color_by);
    write_fields(&w->json, style_fields, 0, source->style, &(model_style){0});
}

// By its name, if that finds it.
static void write_clip(writer *w, const scene_object *object) {
    const rig *r = scene_object_rig(w->s, object);
    const char *name = r ? r->clips.items[object->play.clip].name : NULL;
    uint32_t found;
    failure unused;
    if (!r || (name && is_utf8(name) && rig_find_clip(r, name, &found, &unused) &&
               found == object->play.clip))
        write_word(&w->json, "clip", name);
    else
        write_count(&w->json, "clip", object->play.clip);
}

// By its name, if JSON can hold that.
static void write_variant(writer *w, const scene_object *object) {
    const char *name = scene_object_variant(w->s, object);
    if (is_utf8(name))
        write_word(&w->json, "variant", name);
    else
        write_count(&w->json, "variant", object->variant);
}

// A mesh's file is that of `side_mesh`, unless that is NO_INDEX.
static void write_object_members(writer *w, const scene_object *object, uint32_t side_mesh) {
    uint32_t type = object_type_of(object);
    scene_object defaults = object_of_type(type);
    keyframes_apply(object->keys, -INFINITY, &defaults);
    bool has_model = object->kind == OBJECT_MODEL && side_mesh == NO_INDEX;
    const missing_model *missing = has_model ? w->s->models.items[object->model].missing : NULL;
    if (missing) // whose own part and clip are among the keys that it has kept
        defaults.part = object->part;
    write_word(&w->json, "type", object_type_names[type]);
    if (object->name)
        write_word(&w->json, "name", object->name);
    if (object->category && object->kind != OBJECT_LIGHT)
        write_word(&w->json, "category", object->category);
    if (has_model)
        write_model(w, &w->s->models.items[object->model]);
    if (side_mesh != NO_INDEX)
        write_mesh_name(w, "file", side_mesh);
    if (object->kind == OBJECT_SHAPE)
        write_size(w, object);
    write_fields(&w->json, object_fields, object_field_variant(object), object, &defaults);
    if (object->material != NO_INDEX && object->kind != OBJECT_LIGHT)
        write_word(&w->json, "material", w->material_names[object->material]);
    if (has_model && scene_object_variant(w->s, object))
        write_variant(w, object);
    if (has_model)
        write_material_changes(w, object);
    if (missing)
        write_unresolved_keys(w, missing);
    if (has_model && object->play.clip != 0 && !(missing && json_object_get(missing->keys, "clip")))
        write_clip(w, object);
    write_keyframes(&w->json, object->keys, object_field_variant(object));
}

static bool open_children(writer *w, uint32_t depth) {
    if (depth > MAX_GROUP_DEPTH)
        WRITER_FAIL(&w->json, "groups are nested more than %d deep", MAX_GROUP_DEPTH);
    write_item(&w->json, "objects");
    return write_open(&w->json, '[', true);
}

// The material that must be written for a part, or NO_INDEX if it is to inherit one.
static uint32_t material_of_part(const scene *s, uint32_t object, const model_part *part) {
    return scene_assigned_material(s, object) == NO_INDEX
               ? scene_part_material(s, &s->objects.items[object], part)
               : NO_INDEX;
}

static void write_part(writer *w, uint32_t object, const model_part *part) {
    scene_object child = scene_object_default(part->mesh == NO_INDEX ? OBJECT_LIGHT : OBJECT_MODEL);
    child.name = part->name;
    child.hidden = part->mesh == NO_INDEX && w->s->settings.lights == LIGHTS_NONE;
    child.light = scene_part_light(&w->s->objects.items[object], part);
    child.material = material_of_part(w->s, object, part);
    child.pose = (pose){.position = part->transform.origin}; // with no size, if it is flattened
    pose_decompose(part->transform, &child.pose);
    write_item(&w->json, NULL);
    write_open(&w->json, '{', false);
    write_object_members(w, &child, part->mesh);
    write_close(&w->json, '}', true);
}

static bool is_one_plain_mesh(part_range parts) {
    pose placed, identity = pose_identity();
    return parts.first + 1 == parts.end && parts.first->mesh != NO_INDEX &&
           pose_decompose(parts.first->transform, &placed) && poses_equal(&placed, &identity);
}

// A side file holds one mesh, so a model of more becomes a group of its parts.
static void write_model_from_memory(writer *w, uint32_t index, uint32_t depth) {
    scene_object whole = w->s->objects.items[index];
    part_range parts = scene_object_parts(w->s, &whole);
    whole.part = NO_INDEX;
    if (scene_object_rig(w->s, &whole))
        WRITER_FAIL(
            &w->json,
            "its clip would be lost, since its mesh is no longer its file's; have it play none");
    if (is_one_plain_mesh(parts)) {
        if (whole.material == NO_INDEX)
            whole.material = material_of_part(w->s, index, parts.first);
        write_object_members(w, &whole, parts.first->mesh);
        return;
    }
    whole.kind = OBJECT_GROUP;
    write_object_members(w, &whole, NO_INDEX);
    bool outer = open_children(w, depth + 1);
    for (const model_part *part = parts.first; part != parts.end; part++)
        write_part(w, index, part);
    write_close(&w->json, ']', outer);
}

// Writes the children of `group`, which start at `next`, and gives the index after them.
static uint32_t write_children(writer *w, uint32_t group, uint32_t next, uint32_t depth) {
    const scene *s = w->s;
    bool outer = open_children(w, depth);
    while (!w->json.failed && next < s->objects.count && s->objects.items[next].parent == group) {
        uint32_t index = next++;
        const scene_object *object = &s->objects.items[index];
        write_item(&w->json, NULL);
        write_open(&w->json, '{', false);
        if (is_made_in_memory(s, object))
            write_model_from_memory(w, index, depth);
        else
            write_object_members(w, object, NO_INDEX);
        if (w->json.failed)
            failure_prefix(w->json.why, "object %u (%s)", index,
                           object->name ? object->name : object_type_names[object_type_of(object)]);
        if (object->kind == OBJECT_GROUP)
            next = write_children(w, index, next, depth + 1);
        write_close(&w->json, '}', true);
    }
    write_close(&w->json, ']', outer);
    return next;
}

void write_objects(writer *w) {
    write_children(w, NO_INDEX, 0, 0);
}

static bool has_kept_added_keys(const scene *s, const scene_object *object) {
    const json_t *keys =
        scene_object_is_missing(s, object) ? s->models.items[object->model].missing->keys : NULL;
    return json_object_get(keys, "materials") || json_object_get(keys, "clip") ||
           json_object_get(keys, "variant");
}

bool objects_need_added_keys(const scene *s) {
    for (uint32_t i = 0; i < s->objects.count; i++) {
        const scene_object *object = &s->objects.items[i];
        bool is_styled = object->kind == OBJECT_MODEL &&
                         (object->light_scale != 1 ||
                          !model_style_is_plain(s->models.items[object->model].style));
        bool moves = object->keys || !playbacks_equal(object->play, (playback){.speed = 1});
        bool is_for_studio = object->catcher || object->light.radius > 0 ||
                             object_type_of(object) == TYPE_SHAPE + SHAPE_backdrop;
        if (is_styled || moves || is_for_studio || pose_is_sheared(&object->pose) ||
            object->hidden_from_camera || object->category || is_made_in_memory(s, object) ||
            has_material_changes(s, object) || scene_object_variant(s, object) ||
            has_kept_added_keys(s, object))
            return true;
    }
    return false;
}
