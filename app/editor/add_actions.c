// The things of the Add menu.
#include "app/editor/add_actions.h"

#include "app/editor/landing.h"
#include "app/editor/material_actions.h"
#include "app/editor/rounding.h"
#include "app/editor/stage.h"
#include "scene/edit/tree.h"
#include "scene/open/splat_look.h"
#include "scene/space/placement.h"

short_name addition_name(uint32_t addition) {
    static const char *const others[] = {"Floor", "Point light", "Spot light", "Sun", "Area light"};
    return capitalised(addition < SHAPE_COUNT ? shape_name(addition)
                                              : others[addition - SHAPE_COUNT]);
}

bool add_named(editor *e, scene_object object, const char *name) {
    draft *d = &e->document.draft;
    e->selection_number++;
    object.name = unused_object_name(&d->scene, name);
    return object.name ? edit_add(d, &object, &e->why) && edit_suit_defaults(d, &object, &e->why)
                       : FAIL_OUT_OF_MEMORY(&e->why);
}

static bool is_scenery(const scene_object *object) {
    return object->kind == OBJECT_SHAPE &&
           (shape_half_height(object->shape) == 0 || object->shape == SHAPE_backdrop);
}

// Of all but floors, backdrops and lamps.
static dbox subject_bounds(editor *e) {
    scene now = draft_now(&e->document.draft);
    dbox bounds = dbox_empty();
    for (uint32_t i = 0; i < now.objects.count; i++)
        if (!is_scenery(&now.objects.items[i]) && !now.objects.items[i].hidden_from_camera)
            bounds = dbox_join(bounds, scene_bounds(&now, i, i + 1));
    if (!dbox_is_empty(bounds) && d3_largest(dbox_extent(bounds)) > 0)
        return bounds;
    landing place = editor_find_landing(e, NULL);
    dvec3 half = d3_scale(d3(1, 1, 1), place.unit / 2);
    dvec3 center = landing_center(e, &place, d3_scale(half, 2));
    return (dbox){d3_sub(center, half), d3_add(center, half)};
}

// Each lies a hair higher than the last, so that no two floors flicker against each other.
static dvec3 underfoot(const editor *e, dbox subject) {
    const scene *s = &e->document.draft.scene;
    double floors = 0, hair = round_down(d3_largest(dbox_extent(subject))) / 1e4;
    for (uint32_t i = 0; i < s->objects.count; i++)
        floors += is_scenery(&s->objects.items[i]);
    return d3_add(box_foot(subject, editor_up(e)), d3_scale(editor_up(e), fmin(floors, 9) * hair));
}

static scene_object make_floor(editor *e) {
    dbox subject = subject_bounds(e);
    double side = round_down(40 * d3_largest(dbox_extent(subject)));
    scene_object floor = stage_shape(&e->document.draft.scene, SHAPE_quad, d3(side, 1, side));
    floor.pose.position = underfoot(e, subject);
    return floor;
}

// It faces the view and fills it, and the subject stands clear of its curve.
static scene_object make_backdrop(editor *e) {
    const scene *s = &e->document.draft.scene;
    dbox subject = subject_bounds(e);
    double reach = fmax(d3_length(dbox_extent(subject)),
                        d3_length(d3_sub(dbox_center(subject), s->camera.eye)) / 2);
    double depth = 2 * round_down(4 * reach),
           turn = round(camera_bearing(&s->camera, s->up).azimuth);
    scene_object backdrop = stage_shape(s, SHAPE_backdrop, d3(2 * depth, depth / 2, depth));
    backdrop.pose.rotation = upright_rotation(s, 0, turn);
    backdrop.pose.position = d3_add(underfoot(e, subject), d3_scale(editor_up(e), depth / 4));
    return backdrop;
}

// A new light should suit the exposure.
static float brightness_for(const scene *s) {
    return (float)round_down(exp2(0.5 - s->settings.exposure));
}

static scene_object make_small_thing(editor *e, uint32_t addition) {
    const scene *s = &e->document.draft.scene;
    landing place = editor_find_landing(e, NULL);
    double unit = place.unit;
    bool is_shape = addition < SHAPE_COUNT, is_lamp = addition == ADD_AREA_LIGHT;
    scene_object object =
        is_shape || is_lamp ? stage_shape(s, is_lamp ? SHAPE_quad : addition, d3(unit, unit, unit))
                            : stage_light(s, addition - ADD_POINT_LIGHT, unit);
    // A flat one hovers a little, or it would be lost in the floor.
    double height = unit * fmax(shape_half_height(object.shape), 0.02);
    object.pose.position =
        is_shape ? landing_center(e, &place, d3_abs(upright(d3(unit, height, unit), s->up)))
                 : landing_overhead(e, &place);
    object.hidden_from_camera = is_lamp;
    object.light.intensity *= is_shape || is_lamp ? 1 : brightness_for(s);
    if (is_lamp)
        object.pose.rotation = upright_rotation(s, 180, 0);
    return object;
}

static material finish_for(const scene *s, uint32_t addition) {
    static const vec3 palette[] = {{0.7f, 0.16f, 0.1f},
                                   {0.1f, 0.3f, 0.62f},
                                   {0.8f, 0.55f, 0.1f},
                                   {0.14f, 0.48f, 0.28f},
                                   {0.75f, 0.75f, 0.75f}};
    material finish = material_default();
    finish.color = v3_all(0.5f);
    if (addition == ADD_FLOOR || addition == SHAPE_backdrop)
        return finish;
    finish.color = palette[(s->objects.count + 3) % COUNT_OF(palette)];
    finish = material_preset(
        addition == ADD_AREA_LIGHT ? MATERIAL_TYPE_EMITTER : MATERIAL_TYPE_PLASTIC, &finish);
    finish.emission = v3_scale(finish.emission, brightness_for(s));
    return finish;
}

bool editor_add(editor *e, uint32_t addition) {
    editor_settle(e);
    scene_object object = addition == ADD_FLOOR        ? make_floor(e)
                          : addition == SHAPE_backdrop ? make_backdrop(e)
                                                       : make_small_thing(e, addition);
    material finish = finish_for(&e->document.draft.scene, addition);
    return editor_conclude(e, "Add",
                           add_named(e, object, addition_name(addition).text) &&
                               (object.kind != OBJECT_SHAPE || give_new_material(e, &finish)));
}
