#include "app/editor/properties.h"

#include "app/editor/camera_actions.h"
#include "app/editor/material_actions.h"
#include "app/editor/time_actions.h"

const char *const subject_names[] = {"object", "material", "camera", "environment",
                                     "render", "scene",    NULL};

// The scene file spells these two in ways of its own.
static const field shape_size = {"size",       FIELD_SCALE,          offsetof(scene_object, size),
                                 .min = 1e-30, .max = MAX_MAGNITUDE, .only_for = 1u << TYPE_SHAPE};
static const field environment_type = {"type", FIELD_CHOICE, offsetof(environment, kind),
                                       .words = environment_names};

// These two are other ways to give a lens's `fov` and `aperture`.
static const field focal_length = {"focal_length", FIELD_DOUBLE, .min = 1, .max = 10000,
                                   .only_for = 1u << PROJECTION_PERSPECTIVE};
static const field f_stop = {"f_stop", FIELD_DOUBLE, .max = 10000,
                             .only_for = 1u << PROJECTION_PERSPECTIVE};

#define SENSOR_HEIGHT 24.0 // millimetres, as a full frame has

// The scene's unit is taken for a metre. A pinhole has an f-stop of 0.
static double lens_value(const field *row, const camera *view) {
    double millimetres = SENSOR_HEIGHT / 2 / tan(radians(view->fov) / 2);
    return row == &focal_length ? millimetres
           : view->aperture > 0 ? millimetres / 1e3 / view->aperture
                                : 0;
}

static void set_lens_value(const field *row, camera *view, double value) {
    double stop = row == &f_stop ? value : lens_value(&f_stop, view);
    if (row == &focal_length)
        view->fov = 2 * atan(SENSOR_HEIGHT / 2 / value) * 180 / M_PI;
    view->aperture = stop > 0 ? lens_value(&focal_length, view) / 1e3 / stop : 0;
}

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

static record read_object(const editor *e, uint32_t index) {
    scene_object object = draft_object_now(&e->document.draft, index);
    return (record){.object = object, object_fields, object_field_variant(&object)};
}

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
    uint32_t active = editor_active_object(e), shown = NO_INDEX;
    if (active == NO_INDEX || (of != SUBJECT_OBJECT && !editor_shown_material(e, &shown)))
        return (record){.table = NULL};
    if (of == SUBJECT_OBJECT)
        return read_object(e, active);
    material values = material_values(s, shown);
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
    if (held.table == camera_fields && !row)
        row = strcmp(key, focal_length.key) == 0 ? &focal_length
              : strcmp(key, f_stop.key) == 0     ? &f_stop
                                                 : NULL;
    if (!row || !field_applies(row, held.variant))
        return false;
    *found = (property){of, row, .value = field_get(row, &held)};
    if (row == &focal_length || row == &f_stop)
        found->value.numbers[0] = lens_value(row, &held.camera);
    return true;
}

static record changed_record(const editor *e, const property *changed) {
    record held = read_record(e, changed->subject);
    if (changed->field == &focal_length || changed->field == &f_stop)
        set_lens_value(changed->field, &held.camera, changed->value.numbers[0]);
    else
        field_set(changed->field, &held, changed->value);
    return held;
}

bool property_check(const editor *e, const property *changed, failure *why) {
    const field *row = changed->field;
    bool is_choice = row->words || field_is_switch(row) || field_is_unset(row, changed->value);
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

static bool adjust_objects(editor *e, const property *changed) {
    draft *d = &e->document.draft;
    const field *row = changed->field;
    record first = read_record(e, SUBJECT_OBJECT);
    field_value before = field_get(row, &first);
    bool ok = true;
    for (uint32_t i = 0; ok && i < d->selection.count; i++) {
        record held = read_object(e, d->selection.items[i]);
        field_value value = field_get(row, &held);
        for (size_t n = 0; n < field_width(row); n++) {
            double wanted = changed->value.numbers[n], *own = &value.numbers[n];
            if (!(changed->kept >> n & 1))
                *own = i && changed->is_relative ? *own + wanted - before.numbers[n] : wanted;
        }
        field_set(row, &held, value);
        light *lamp = &held.object.light;
        lamp->inner_angle = minf(lamp->inner_angle, lamp->angle);
        ok = !field_applies(row, held.variant) ||
             edit_set_object_now(d, d->selection.items[i], &held.object, &e->why);
    }
    bool moves = row->type == FIELD_VECTOR || row->type == FIELD_SCALE;
    return editor_adjust(e,
                         moves                               ? "Transform"
                         : first.object.kind == OBJECT_LIGHT ? "Light"
                                                             : "Object",
                         ok);
}

bool property_adjust(editor *e, const property *changed) {
    draft *d = &e->document.draft;
    if (!editor_check(e, property_check(e, changed, &e->why)))
        return false;
    record held = changed_record(e, changed);
    switch (changed->subject) {
    case SUBJECT_OBJECT:
        return adjust_objects(e, changed);
    case SUBJECT_MATERIAL:
        return editor_adjust_material(e, changed->field, changed->value);
    case SUBJECT_CAMERA:
        // Turning orthographic keeps things at the target as large as they were.
        if (held.camera.projection != d->scene.camera.projection &&
            held.camera.projection == PROJECTION_ORTHOGRAPHIC)
            held.camera.height = camera_height_at(&d->scene.camera, camera_distance(&held.camera));
        return editor_adjust(e, "Camera", set_viewed_camera(e, &held.camera));
    case SUBJECT_ENVIRONMENT:
        held.environment.is_default = false;
        return editor_adjust(e, "Environment", edit_set_environment(d, &held.environment, &e->why));
    case SUBJECT_RENDER:
        held.settings.given[changed->field - render_fields] = true;
        if (changed->field == &render_fields[SETTING_at])
            editor_go_to_time(e, held.settings.at);
        return editor_adjust(e, "Render settings", edit_set_settings(d, &held.settings, &e->why));
    case SUBJECT_SCENE:
        return editor_adjust(e, "Up axis", edit_set_up_axis(d, held.scene.up, &e->why));
    default:
        return editor_adjust_texture(e, changed->subject - SUBJECT_TEXTURE, &held.texture);
    }
}
