#include "app/editor/properties.h"

#include "app/editor/actions.h"
#include "app/editor/material_actions.h"

const char *const subject_names[] = {"object", "material", "camera", "environment",
                                     "render", "scene",    NULL};

// The scene file spells these two in ways of its own.
static const field shape_size = {"size",       FIELD_SCALE,          offsetof(scene_object, size),
                                 .min = 1e-30, .max = MAX_MAGNITUDE, .only_for = 1u << TYPE_SHAPE};
static const field environment_type = {"type", FIELD_CHOICE, offsetof(environment, kind),
                                       .words = environment_names};

// A copy of a subject.
typedef struct record {
    union {
        scene_object object;
        material material;
        texture texture;
        camera camera;
        environment environment;
        render_settings settings;
        scene scene;
    };
    const field *table; // NULL if there is no such subject
    uint32_t variant;
} record;

static record read_record(const editor *e, subject of) {
    const scene *s = &e->document.draft.scene;
    if (of == SUBJECT_CAMERA)
        return (record){.camera = s->camera, camera_fields, s->camera.projection};
    if (of == SUBJECT_ENVIRONMENT)
        return (record){.environment = s->environment, environment_fields, s->environment.kind};
    if (of == SUBJECT_RENDER)
        return (record){.settings = s->settings, render_fields};
    if (of == SUBJECT_SCENE)
        return (record){.scene = *s, root_fields};
    uint32_t active = editor_active_object(e);
    if (active == NO_INDEX || (of != SUBJECT_OBJECT && !object_has_one_material(s, active)))
        return (record){.table = NULL};
    const scene_object *object = &s->objects.items[active];
    if (of == SUBJECT_OBJECT)
        return (record){.object = *object, object_fields, minu(object_type_of(object), TYPE_SHAPE)};
    material values = material_values(s, object_material(s, active));
    if (of == SUBJECT_MATERIAL)
        return (record){.material = values, material_fields};
    uint32_t map = values.textures[of - SUBJECT_TEXTURE];
    return map == NO_INDEX ? (record){.table = NULL}
                           : (record){.texture = s->textures.items[map], texture_fields};
}

bool property_find(const editor *e, subject of, const char *key, property *found) {
    record held = read_record(e, of);
    const field *row = held.table ? field_named(held.table, key) : NULL;
    if (held.table == object_fields && strcmp(key, "part") == 0) // splitting sets this
        row = NULL;
    if (held.table == object_fields && strcmp(key, shape_size.key) == 0)
        row = &shape_size;
    if (held.table == environment_fields && strcmp(key, environment_type.key) == 0)
        row = &environment_type;
    if (!row || !field_applies(row, held.variant))
        return false;
    *found = (property){of, row, field_get(row, &held)};
    return true;
}

static record changed_record(const editor *e, const property *changed) {
    record held = read_record(e, changed->subject);
    field_set(changed->field, &held, changed->value);
    return held;
}

bool property_check(const editor *e, const property *changed, failure *why) {
    const field *row = changed->field;
    bool is_choice = row->words || field_is_switch(row);
    for (size_t i = 0; !is_choice && i < field_width(row); i++) {
        double number = changed->value.numbers[i];
        if (!(number >= row->min && number <= row->max))
            return FAIL(why, STATUS_USAGE, "%s must be from %g to %g", row->key, row->min,
                        row->max);
        if (row->type == FIELD_SCALE && number == 0)
            return FAIL(why, STATUS_USAGE, "%s cannot be 0", row->key);
    }
    record held = changed_record(e, changed);
    if (changed->subject == SUBJECT_CAMERA && d3_equal(held.camera.eye, held.camera.target))
        return FAIL(why, STATUS_USAGE, "the eye and the target must differ");
    if (row == &environment_type && held.environment.kind == ENVIRONMENT_IMAGE &&
        held.environment.image == NO_INDEX)
        return FAIL(why, STATUS_USAGE, "choose an image for the environment first");
    return true;
}

static bool adjust_object(editor *e, const field *row, scene_object *object) {
    draft *d = &e->document.draft;
    uint32_t active = editor_active_object(e);
    bool moves = row->type == FIELD_VECTOR || row->type == FIELD_SCALE;
    if (!moves)
        object->light.inner_angle = minf(object->light.inner_angle, object->light.angle);
    return editor_adjust(e,
                         moves                     ? "Transform"
                         : row->type == FIELD_BOOL ? "Hide"
                                                   : "Light",
                         edit_set_object(d, active, object, &e->why));
}

bool property_adjust(editor *e, const property *changed) {
    draft *d = &e->document.draft;
    if (!editor_check(e, property_check(e, changed, &e->why)))
        return false;
    record held = changed_record(e, changed);
    switch (changed->subject) {
    case SUBJECT_OBJECT:
        return adjust_object(e, changed->field, &held.object);
    case SUBJECT_MATERIAL:
        return editor_adjust_material(e, &held.material);
    case SUBJECT_CAMERA:
        // Turning orthographic keeps things at the target as large as they were.
        if (held.camera.projection != d->scene.camera.projection &&
            held.camera.projection == PROJECTION_ORTHOGRAPHIC)
            held.camera.height =
                2 * tan(radians(held.camera.fov) / 2) * camera_distance(&held.camera);
        return editor_adjust(e, "Camera", edit_set_camera(d, &held.camera, &e->why));
    case SUBJECT_ENVIRONMENT:
        return editor_adjust(e, "Environment", edit_set_environment(d, &held.environment, &e->why));
    case SUBJECT_RENDER:
        held.settings.given[changed->field - render_fields] = true;
        return editor_adjust(e, "Render settings", edit_set_settings(d, &held.settings, &e->why));
    case SUBJECT_SCENE:
        return editor_adjust(e, "Up axis", edit_set_up_axis(d, held.scene.up, &e->why));
    default:
        return editor_adjust_texture(e, changed->subject - SUBJECT_TEXTURE, &held.texture);
    }
}
