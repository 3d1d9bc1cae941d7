#include "app/editor/stage.h"

#include "app/editor/rounding.h"
#include "scene/revisions.h"
#include "scene/space/view.h"

double view_unit(const camera *view, double distance) {
    return round_down(camera_height_at(view, distance) / 4);
}

double stage_unit(const scene *s) {
    return view_unit(&s->camera, camera_distance(&s->camera));
}

dvec3 upright_rotation(const scene *s, double tilt, double turn) {
    return upright(d3(tilt + up_axis_degrees(s->up), turn, 0), s->up);
}

scene_object stage_shape(const scene *s, shape_kind shape, dvec3 size) {
    scene_object object = scene_object_default(OBJECT_SHAPE);
    object.shape = shape;
    object.size = size;
    object.pose.rotation = upright_rotation(s, 0, 0);
    return object;
}

scene_object stage_light(const scene *s, light_kind kind, double unit) {
    scene_object object = scene_object_default(OBJECT_LIGHT);
    object.light = light_default(kind);
    object.light.intensity = kind == LIGHT_SUN ? 2 : 10 * square((float)unit);
    object.light.inner_angle = kind == LIGHT_SPOT ? 20 : 0;
    object.pose.rotation =
        kind == LIGHT_SUN ? upright_rotation(s, 40, -40) : upright_rotation(s, 0, 0);
    return object;
}

static bool furnish(scene *s, failure *why) {
    scene_material grey = {"Floor", NO_INDEX, .values = material_default()};
    grey.values.color = v3_all(0.3f);
    scene_object floor = stage_shape(s, SHAPE_quad, d3(20, 1, 20));
    floor.name = "Floor";
    floor.material = 0;
    scene_object sun = stage_light(s, LIGHT_SUN, 1);
    sun.name = "Sun";
    sun.light.color = v3(1, 0.94f, 0.84f);
    sun.light.angle = 12;
    sun.pose.position = upright(d3(-2, 2, 1), s->up);
    return scene_add_material(s, &grey, why) && scene_add_object(s, &floor, why) &&
           scene_add_object(s, &sun, why);
}

bool stage_create(scene *s, const scene_overrides *overrides, failure *why) {
    scene_init(s);
    s->up = overrides->settings.given[SETTING_up] ? overrides->up : UP_Y;
    s->camera.eye = upright(d3(3, 2.5, 6.5), s->up);
    s->camera.target = upright(d3(0, 0.6, 0), s->up);
    s->environment.kind = ENVIRONMENT_SKY;
    s->environment.color = v3(0.3f, 0.42f, 0.65f);
    s->environment.nadir = v3(0.6f, 0.58f, 0.55f);
    if (furnish(s, why) && overrides_apply(overrides, s, why))
        return true;
    scene_free(s);
    return false;
}
