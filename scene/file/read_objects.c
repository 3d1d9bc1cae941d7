#include "scene/file/reader.h"
#include "scene/revisions.h"
#include "scene/util/paths.h"

static bool read_size(json_node node, scene_object *shape, failure *why) {
    json_node size = json_member(&node, "size"), radius = json_member(&node, "radius");
    json_node height = json_member(&node, "height");
    bool flat = shape_half_height(shape->shape) == 0;
    if (!check_not_both(size, radius, why) || !check_not_both(size, height, why))
        return false;
    if (flat && height.value)
        return JSON_FAIL(height, why, "a %s is flat; give \"size\": [x, z]",
                         shape_name(shape->shape));
    double half = 0.5;
    if (!json_get_double(radius, 0, MAX_MAGNITUDE / 2, &half, why))
        return false;
    shape->size = d3(2 * half, 2 * half, 2 * half);
    bool two_sides = flat && json_is_array(size.value) && json_array_size(size.value) != 3;
    return read_field(size, two_sides ? &flat_size_field : &size_field, &shape->size, why) &&
           json_get_double(height, 0, MAX_MAGNITUDE, &shape->size.y, why);
}

// Flags reach every mesh that they suit.
static void override_style(const scene_overrides *overrides, const char *file, model_style *style) {
    const bool *given = overrides->settings.given + SETTING_color_by;
    if (given[0] && file && path_has_extension(file, ".ply"))
        memcpy(style->color_by, overrides->style.color_by, sizeof style->color_by);
    for (const field *row = style_fields; row->key; row++)
        if (given[row - style_fields])
            field_set(row, style, field_get(row, &overrides->style));
}

static bool read_style(json_node node, model_style *style, failure *why) {
    json_node color_by = json_member(&node, "color_by");
    const char *property = NULL;
    for (const field *row = style_fields; row->key; row++)
        if (row->type != FIELD_SPECIAL &&
            !read_field(json_member(&node, row->key), row, style, why))
            return false;
    return json_get_string(color_by, &property, why) &&
           (!property || model_style_color_by(style, property, why) || json_blame(color_by, why));
}

static bool read_mesh(reader *r, json_node node, scene_object *object, failure *why) {
    json_node file = json_member(&node, "file");
    model_style style = {0};
    if (!read_style(node, &style, why))
        return false;
    if (r->overrides)
        override_style(r->overrides, json_string_value(file.value), &style);
    if (!read_model_file(r, file, &style, &object->model, why))
        return false;
    if (r->s->models.items[object->model].missing)
        object->part = NO_INDEX; // the placeholder keeps it
    uint32_t parts = r->s->models.items[object->model].part_count;
    return object->part == NO_INDEX || object->part < parts ||
           JSON_FAIL(json_member(&node, "part"), why,
                     "%s has no part %u: it has %u, counted from 0", json_string_value(file.value),
                     object->part, parts);
}

static bool read_clip(const scene *s, json_node node, scene_object *object, failure *why) {
    char digits[16];
    const char *name = NULL;
    if (json_is_null(node.value))
        object->play.clip = NO_INDEX;
    else if (!read_name_or_number(node, digits, &name, why))
        return false;
    return !name || s->models.items[object->model].missing ||
           rig_find_clip(s->models.items[object->model].rig, name, &object->play.clip, why) ||
           FAIL_IN(why, "%s", path_file_name(s->models.items[object->model].path)) ||
           json_blame(node, why);
}

static bool read_variant(const scene *s, json_node node, scene_object *object, failure *why) {
    char digits[16];
    const char *name = NULL;
    if (!json_is_null(node.value) && !read_name_or_number(node, digits, &name, why))
        return false;
    return !name || scene_object_is_missing(s, object) ||
           variant_find(scene_object_variants(s, object), name, &object->variant, why) ||
           FAIL_IN(why, "%s", path_file_name(s->models.items[object->model].path)) ||
           json_blame(node, why);
}

static bool is_flattened(const scene_object *object) {
    dvec3 scale = object->pose.scale, size = object->size;
    bool has_height = object->kind == OBJECT_SHAPE && shape_half_height(object->shape) > 0;
    return scale.x == 0 || scale.y == 0 || scale.z == 0 || size.x == 0 || size.z == 0 ||
           (has_height && size.y == 0);
}

// An editor can save such an object, so it must load.
static void warn_of_flattened(reader *r, json_node node) {
    if (r->s->warnings.count > MAX_WARNINGS)
        return;
    failure note = {.message = "a size or scale of 0 leaves nothing to see"};
    json_blame_onwards(node, &r->last_warning, &note);
    warn(&r->s->warnings, "%s", note.message);
}

static bool read_children(reader *r, json_node node, uint32_t group, failure *why) {
    if (r->depth == MAX_GROUP_DEPTH)
        return JSON_FAIL(node, why, "groups are nested more than %d deep", MAX_GROUP_DEPTH);
    r->group = group;
    r->depth++;
    bool ok = read_objects(r, json_member(&node, "objects"), why);
    r->depth--;
    r->group = r->s->objects.items[group].parent;
    return ok;
}

static bool read_object(void *context, json_node node, failure *why) {
    reader *r = context;
    json_node type_node = json_member(&node, "type");
    uint32_t type = 0;
    if (!json_check_object(node, why) || !json_require(type_node, why) ||
        !json_get_choice(type_node, object_type_names, &type, why))
        return false;

    scene_object object = object_of_type(type);
    object.parent = r->group;
    if (!read_fields(node, object_fields, object_field_variant(&object), &object, why) ||
        !read_name(r->s, json_member(&node, "name"), &object.name, why) ||
        !read_name(r->s, json_member(&node, "category"), &object.category, why) ||
        !read_object_keys(r->s, node, &object, why) || !read_turn(node, &object, why) ||
        !read_matrix(json_member(&node, "matrix"), &object.pose, why) ||
        !read_material_use(r, json_member(&node, "material"), &object.material, why) ||
        (object.kind == OBJECT_SHAPE && !read_size(node, &object, why)) ||
        (object.kind == OBJECT_MODEL && !read_mesh(r, node, &object, why)) ||
        !read_variant(r->s, json_member(&node, "variant"), &object, why) ||
        !read_clip(r->s, json_member(&node, "clip"), &object, why))
        return false;
    if (is_flattened(&object) && !keyframes_have(object.keys, "scale"))
        warn_of_flattened(r, node);
    return scene_add_object(r->s, &object, why) &&
           read_material_changes(r, json_member(&node, "materials"), why) &&
           (object.kind != OBJECT_GROUP || read_children(r, node, r->s->objects.count - 1, why));
}

bool read_objects(reader *r, json_node objects, failure *why) {
    return json_for_each(objects, read_object, r, why);
}
