#include "app/editor/stage.h"

#include "app/editor/navigation.h"
#include "scene/revisions.h"
#include "scene/space/placement.h"

enum {
    SPOTS_TRIED = 17,
    NEIGHBOURS_CHECKED = 64 // the latest objects; in a crowd there is no free spot anyway
};

// The largest of 1, 2 and 5 times a power of ten that is no more than `value`.
static double round_down(double value) {
    double decade = pow(10, floor(log10(value)));
    return decade * (value >= 5 * decade ? 5 : value >= 2 * decade ? 2 : 1);
}

double stage_unit(const scene *s) {
    const camera *view = &s->camera;
    double seen = view->projection == PROJECTION_ORTHOGRAPHIC
                      ? view->height
                      : 2 * tan(radians(view->fov) / 2) * camera_distance(view);
    return round_down(seen / 4);
}

// Shapes and lights are made for y up. `tilt` and `turn` are degrees about x and about the up axis.
static dvec3 upright_rotation(const scene *s, double tilt, double turn) {
    return s->up == UP_Z ? d3(tilt + 90, 0, turn) : d3(tilt, turn, 0);
}

static bool is_taken(const scene *s, dvec3 center, dvec3 half) {
    uint32_t count = s->objects.count;
    for (uint32_t i = count - minu(count, NEIGHBOURS_CHECKED); i < count; i++) {
        dbox box = scene_rough_bounds(s, i, i + 1);
        bool is_scenery = d3_length(d3_sub(box.max, box.min)) > 16 * d3_length(half);
        dvec3 low = d3_sub(center, half), high = d3_add(center, half);
        if (!dbox_is_empty(box) && !is_scenery && low.x < box.max.x && box.min.x < high.x &&
            low.y < box.max.y && box.min.y < high.y && low.z < box.max.z && box.min.z < high.z)
            return true;
    }
    return false;
}

// The centre for a box of this extent: on the ground if the target is near it, else at the target.
static dvec3 free_spot(const scene *s, dvec3 extent) {
    double unit = stage_unit(s), step = unit / 10;
    dvec3 up = upright(d3(0, 1, 0), s->up), target = s->camera.target;
    target =
        d3_scale(d3(round(target.x / step), round(target.y / step), round(target.z / step)), step);
    if (fabs(d3_dot(target, up)) < 2 * unit)
        target = d3_add(target, d3_scale(up, d3_dot(extent, up) / 2 - d3_dot(target, up)));
    dvec3 right = camera_axes(&s->camera, s->up).right, depth = upright(d3(0, 0, 1), s->up);
    dvec3 row = fabs(right.x) >= fabs(d3_dot(right, depth)) ? d3(1, 0, 0) : depth;
    for (int i = 0; i < SPOTS_TRIED; i++) {
        int place = i % 2 ? (i + 1) / 2 : -i / 2;
        dvec3 spot = d3_add(target, d3_scale(row, 0.75 * unit * place));
        if (!is_taken(s, spot, d3_scale(extent, 0.5)))
            return spot;
    }
    return target;
}

static dvec3 overhead(const scene *s) {
    return d3_add(free_spot(s, d3(0, 0, 0)), upright(d3(0, 2 * stage_unit(s), 0), s->up));
}

scene_object stage_shape(const scene *s, shape_kind shape) {
    double unit = stage_unit(s);
    scene_object object = scene_object_default(OBJECT_SHAPE);
    object.shape = shape;
    object.size = d3(unit, unit, unit);
    // A flat one hovers a little, or it would be lost in the floor.
    double height = unit * fmax(shape_half_height(shape), 0.02);
    object.pose.position =
        free_spot(s, s->up == UP_Z ? d3(unit, unit, height) : d3(unit, height, unit));
    object.pose.rotation = upright_rotation(s, 0, 0);
    return object;
}

scene_object stage_lamp(const scene *s) {
    scene_object object = stage_shape(s, SHAPE_quad);
    object.pose.position = overhead(s);
    object.pose.rotation = upright_rotation(s, 180, 0);
    return object;
}

scene_object stage_light(const scene *s, light_kind kind) {
    scene_object object = scene_object_default(OBJECT_LIGHT);
    object.light = light_default(kind);
    object.light.intensity = kind == LIGHT_SUN ? 2 : 10 * square((float)stage_unit(s));
    object.light.inner_angle = kind == LIGHT_SPOT ? 20 : 0;
    object.pose.position = overhead(s);
    object.pose.rotation =
        kind == LIGHT_SUN ? upright_rotation(s, 40, -40) : upright_rotation(s, 0, 0);
    return object;
}

pose stage_fit(const scene *s, dbox bounds) {
    pose placed = pose_identity();
    if (dbox_is_empty(bounds))
        return placed;
    dvec3 extent = d3_sub(bounds.max, bounds.min);
    double misfit = 2.5 * stage_unit(s) / fmax(extent.x, fmax(extent.y, extent.z));
    double scale = isfinite(misfit) && (misfit < 0.5 || misfit > 5) ? round_down(misfit) : 1;
    placed.scale = d3(scale, scale, scale);
    placed.position = d3_sub(free_spot(s, d3_scale(extent, scale)),
                             d3_scale(d3_add(bounds.min, bounds.max), scale / 2));
    // A ground plane of its own would flicker against the floor.
    placed.position = d3_add(placed.position, upright(d3(0, stage_unit(s) / 1000, 0), s->up));
    return placed;
}

static bool furnish(scene *s, failure *why) {
    scene_material grey = {"Floor", NO_INDEX, .values = material_default()};
    grey.values.color = v3_all(0.3f);
    scene_object floor = scene_object_default(OBJECT_SHAPE);
    floor.name = "Floor";
    floor.shape = SHAPE_quad;
    floor.size = d3(20, 1, 20);
    floor.pose.rotation = upright_rotation(s, 0, 0);
    floor.material = 0;
    scene_object sun = stage_light(s, LIGHT_SUN);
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
