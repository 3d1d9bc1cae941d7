#include "app/editor/landing.h"

#include "app/editor/rounding.h"
#include "app/editor/stage.h"
#include "scene/space/placement.h"

enum {
    SPOTS_TRIED = 9,
    NEIGHBOURS_CHECKED = 64 // the latest objects; in a crowd there is no free spot anyway
};

static double depth_of(const probe *sight) {
    return d3_length(d3_sub(sight->point, sight->origin));
}

// Between the walls, or the floor and the ceiling, half way along the line of sight.
static double room_around(editor *e, const viewport *v, const probe *sight,
                          bool ignores_selection) {
    dvec3 middle = d3_scale(d3_add(sight->origin, sight->point), 0.5),
          ways[] = {editor_up(e), v->axes.right};
    probe around[4];
    for (int i = 0; i < 4; i++)
        around[i] = (probe){middle, .direction = d3_scale(ways[i / 2], i % 2 ? -1 : 1)};
    editor_probe(e, around, COUNT_OF(around), ignores_selection);
    double room = INFINITY;
    for (const probe *pair = around; pair < around + 4; pair += 2)
        if (pair[0].object != NO_INDEX && pair[1].object != NO_INDEX)
            room = fmin(room, depth_of(&pair[0]) + depth_of(&pair[1]));
    return room;
}

static landing find_landing(editor *e, const vec2 *dropped_at, bool ignores_selection) {
    viewport v = editor_viewport(e);
    sight_line ray =
        viewport_ray(&v, dropped_at ? *dropped_at : v2((float)v.width / 2, (float)v.height / 2));
    landing place = {{ray.origin, .direction = ray.direction}, .is_dropped = dropped_at};
    editor_probe(e, &place.sight, 1, ignores_selection);
    // A file's camera may have its target anywhere along the line of sight.
    double distance = camera_distance(&v.camera), depth = depth_of(&place.sight);
    if (place.sight.object != NO_INDEX && depth > 0 && (distance > depth || distance < depth / 2))
        distance = depth;
    place.unit = view_unit(&v.camera, distance);
    double room = place.sight.object == NO_INDEX
                      ? INFINITY
                      : room_around(e, &v, &place.sight, ignores_selection);
    if (room > 0 && room / 5 < place.unit)
        place.unit = round_down(room / 5);
    if (place.sight.object == NO_INDEX)
        place.sight.point =
            dropped_at ? d3_add(ray.origin, d3_scale(ray.direction, distance)) : v.camera.target;
    return place;
}

landing editor_find_landing(editor *e, const vec2 *dropped_at) {
    return find_landing(e, dropped_at, false);
}

double editor_unit_behind_selection(editor *e) {
    return find_landing(e, NULL, true).unit;
}

// Something of about the new thing's size, which it should stand beside and not in.
static bool is_neighbour(dbox box, dvec3 extent, double unit) {
    return !dbox_is_empty(box) &&
           d3_length(dbox_extent(box)) < 4 * fmax(d3_length(extent), unit / 2);
}

static bool is_taken(const scene *s, const probe *support, dvec3 center, dvec3 extent,
                     double unit) {
    uint32_t count = s->objects.count;
    dvec3 low = d3_sub(center, d3_scale(extent, 0.49)),
          high = d3_add(center, d3_scale(extent, 0.49));
    for (uint32_t i = count - minu(count, NEIGHBOURS_CHECKED); i < count; i++) {
        dbox box = scene_rough_bounds(s, i, i + 1);
        if (i != support->object && is_neighbour(box, extent, unit) && low.x < box.max.x &&
            box.min.x < high.x && low.y < box.max.y && box.min.y < high.y && low.z < box.max.z &&
            box.min.z < high.z)
            return true;
    }
    return false;
}

// What is below the point; or else the ground at a height of 0, if that is near; or else the point.
static probe support_below(editor *e, dvec3 point, double unit) {
    dvec3 up = editor_up(e);
    probe below = {point, .direction = d3_scale(up, -1)};
    editor_probe(e, &below, 1, false);
    double height = d3_dot(point, up);
    if (below.object == NO_INDEX)
        below.point = d3_sub(point, d3_scale(up, fabs(height) < 2 * unit ? height : 0));
    return below;
}

static probe find_support(editor *e, const landing *place, dvec3 extent) {
    const probe *sight = &place->sight;
    scene now = draft_now(&e->document.draft);
    dvec3 up = editor_up(e), target = round_each(now.camera.target, place->unit / 10);
    if (sight->object == NO_INDEX)
        return support_below(e, round_each(sight->point, place->unit / 10), place->unit);
    // Standing under the target, it may be in the very middle of the view.
    if (!place->is_dropped && camera_distance(&now.camera) < depth_of(sight)) {
        probe below = support_below(e, target, place->unit);
        if (below.object == sight->object && depth_of(&below) < d3_dot(extent, d3_abs(up)))
            return below;
    }
    if (probe_is_level(sight, up))
        return *sight;
    dbox met = scene_rough_bounds(&now, sight->object, sight->object + 1);
    if (!place->is_dropped && is_neighbour(met, extent, place->unit))
        return (probe){.object = NO_INDEX, .point = box_foot(met, up)};
    dvec3 clear = d3_add(extent, d3_scale(d3(1, 1, 1), place->unit / 50));
    return support_below(e, center_against(sight, up, clear), place->unit);
}

dvec3 landing_center(editor *e, const landing *place, dvec3 extent) {
    scene now = draft_now(&e->document.draft);
    probe support = find_support(e, place, extent), beside[SPOTS_TRIED];
    dvec3 up = editor_up(e), right = editor_viewport(e).axes.right;
    dvec3 depth = upright(d3(0, 0, 1), now.up);
    dvec3 row = fabs(right.x) >= fabs(d3_dot(right, depth)) ? d3(1, 0, 0) : depth;
    double height = d3_dot(extent, d3_abs(up)), step = 0.75 * d3_dot(extent, d3_abs(row));
    dvec3 center = d3_add(round_each(support.point, place->unit / 1e4), d3_scale(up, height / 2));
    if (place->is_dropped || !is_taken(&now, &support, center, extent, place->unit))
        return center;
    for (int i = 0; i < SPOTS_TRIED; i++) {
        int places = i % 2 ? -(i + 1) / 2 : i / 2 + 1;
        beside[i] =
            (probe){d3_add(center, d3_scale(row, step * places)), .direction = d3_scale(up, -1)};
    }
    editor_probe(e, beside, SPOTS_TRIED, false);
    for (const probe *spot = beside; spot < beside + SPOTS_TRIED; spot++) {
        bool is_held = spot->object == NO_INDEX ? support.object == NO_INDEX
                                                : fabs(depth_of(spot) - height / 2) < height / 20;
        if (is_held && !is_taken(&now, &support, spot->origin, extent, place->unit))
            return spot->origin;
    }
    return center;
}

dvec3 landing_overhead(editor *e, const landing *place) {
    dvec3 up = editor_up(e), extent = d3_scale(d3(1, 1, 1), place->unit);
    probe support = find_support(e, place, extent);
    probe above = {d3_add(support.point, d3_scale(up, 1.01 * place->unit)), .direction = up};
    editor_probe(e, &above, 1, false);
    double room = above.object == NO_INDEX ? INFINITY : place->unit + 0.8 * depth_of(&above);
    return round_each(d3_add(support.point, d3_scale(up, fmin(2 * place->unit, room))),
                      place->unit / 1e4);
}
