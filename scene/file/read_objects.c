#include "scene/file/reader.h"
#include "scene/revisions.h"
#include "scene/space/decompose.h"

static bool check_not_both(json_node a, json_node b, failure *why) {
    return !a.value || !b.value ||
           JSON_FAIL(*a.parent, why, "give \"%s\" or \"%s\", not both", a.key, b.key);
}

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

// Turns a light's beam, or a shape's top, towards "target" or along "direction".
static bool read_aim(json_node node, scene_object *object, failure *why) {
    static const field vector = {"", FIELD_VECTOR, .min = -MAX_MAGNITUDE, .max = MAX_MAGNITUDE};
    json_node target = json_member(&node, "target"), direction = json_member(&node, "direction");
    json_node given = target.value ? target : direction;
    if (!given.value)
        return true;
    dvec3 aim = {0};
    if (!check_not_both(target, direction, why) ||
        !check_not_both(given, json_member(&node, "rotation"), why) ||
        !read_field(given, &vector, &aim, why))
        return false;
    if (target.value)
        aim = d3_sub(aim, object->pose.position);
    if (d3_equal(aim, d3(0, 0, 0)))
        return JSON_FAIL(given, why, "must not be %s", target.value ? "the position" : "zero");

    dvec3 top = object->kind == OBJECT_LIGHT ? d3_scale(aim, -1) : aim;
    double sideways = hypot(top.x, top.z);
    object->pose.rotation = d3(atan2(sideways, top.y) / M_PI * 180,
                               sideways > 0 ? atan2(top.x, top.z) / M_PI * 180 : 0, 0);
    return true;
}

// `others` ends with NULL.
static bool check_alone(json_node given, const char *const *others, failure *why) {
    for (; *others; others++)
        if (!check_not_both(given, json_member(given.parent, *others), why))
            return false;
    return true;
}

static bool read_quaternion(json_node node, pose *placed, failure *why) {
    static const char *const others[] = {"rotation", "target", "direction", NULL};
    double numbers[4];
    return !node.value ||
           (check_alone(node, others, why) &&
            json_get_doubles(node, -MAX_MAGNITUDE, MAX_MAGNITUDE, numbers, 4, why) &&
            (pose_turn_to_quaternion(numbers, placed, why) || json_blame(node, why)));
}

static bool read_matrix(json_node node, pose *placed, failure *why) {
    static const char *const others[] = {"position",  "rotation", "quaternion", "target",
                                         "direction", "scale",    "shear",      NULL};
    size_t rows = json_array_size(node.value);
    double numbers[16];
    if (!node.value)
        return true;
    if (rows != 3 && rows != 4)
        return json_fail_type(node, "three or four rows, each of four numbers in [ ]", why);
    for (size_t row = 0; row < rows; row++)
        if (!json_get_doubles(json_element(&node, row), -MAX_MAGNITUDE, MAX_MAGNITUDE,
                              numbers + 4 * row, 4, why))
            return false;
    return check_alone(node, others, why) &&
           (pose_from_rows(numbers, (unsigned)rows, placed, why) || json_blame(node, why));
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
    override_style(r->overrides, json_string_value(file.value), &style);
    if (!read_model_file(r, file, &style, &object->model, why))
        return false;
    uint32_t parts = r->s->models.items[object->model].part_count;
    return object->part == NO_INDEX || object->part < parts ||
           JSON_FAIL(json_member(&node, "part"), why,
                     "%s has no part %u: it has %u, counted from 0", json_string_value(file.value),
                     object->part, parts);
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
    if (!read_fields(node, object_fields, minu(type, TYPE_SHAPE), &object, why) ||
        !read_name(r->s, json_member(&node, "name"), &object.name, why) ||
        !read_name(r->s, json_member(&node, "category"), &object.category, why) ||
        !read_aim(node, &object, why) ||
        !read_quaternion(json_member(&node, "quaternion"), &object.pose, why) ||
        !read_matrix(json_member(&node, "matrix"), &object.pose, why) ||
        !read_material_use(r, json_member(&node, "material"), &object.material, why) ||
        (object.kind == OBJECT_SHAPE && !read_size(node, &object, why)) ||
        (object.kind == OBJECT_MODEL && !read_mesh(r, node, &object, why)))
        return false;
    if (is_flattened(&object))
        warn_of_flattened(r, node);
    return scene_add_object(r->s, &object, why) &&
           read_material_changes(r, json_member(&node, "materials"), why) &&
           (object.kind != OBJECT_GROUP || read_children(r, node, r->s->objects.count - 1, why));
}

bool read_objects(reader *r, json_node objects, failure *why) {
    return json_for_each(objects, read_object, r, why);
}
