#include "app/editor/gizmo.h"

#include <stdio.h>

#include "app/editor/rounding.h"
#include "scene/edit/pose.h"

static double snapped(double value, double step) {
    return step > 0 ? round_to(value, step) : value + 0.0; // never -0
}

static uint32_t axis_of(gizmo_handle handle) {
    return (handle - HANDLE_X) % 3;
}

static bool is_one_axis(gizmo_handle handle) {
    return handle >= HANDLE_X && handle <= HANDLE_Z;
}

static bool frees_axis(gizmo_handle handle, uint32_t axis) {
    return handle == HANDLE_FREE || (axis == axis_of(handle)) == is_one_axis(handle);
}

// The point that was grabbed stays under the mouse.
static bool drag_move(gizmo_drag *drag, const viewport *v, dvec3 sight, vec2 pixel, snap_steps snap,
                      draft *d, failure *why) {
    const gizmo *g = &drag->start;
    dvec3 normal = drag->handle == HANDLE_FREE ? v->axes.forward : g->axes[axis_of(drag->handle)];
    if (is_one_axis(drag->handle))
        normal = d3_cross(normal, d3_cross(sight, normal));
    dvec3 from, to;
    if (meet_plane(viewport_ray(v, drag->from), g->pivot, normal, &from) &&
        meet_plane(viewport_ray(v, pixel), g->pivot, normal, &to)) {
        drag->offset = d3(0, 0, 0);
        for (uint32_t axis = 0; axis < 3; axis++) {
            double start = snap.on_grid ? d3_dot(g->origin, g->axes[axis]) : 0;
            double along =
                snapped(start + d3_dot(d3_sub(to, from), g->axes[axis]), snap.distance) - start;
            if (frees_axis(drag->handle, axis))
                drag->offset = d3_add(drag->offset, d3_scale(g->axes[axis], along));
        }
    }
    snprintf(drag->readout, sizeof drag->readout, "%.4g, %.4g, %.4g", drag->offset.x,
             drag->offset.y, drag->offset.z);
    return d3_length(drag->offset) == 0 || edit_move(d, drag->offset, why);
}

// How far the mouse has gone in the direction in which `way` points on the screen, in axis lengths.
static double travel_along(const gizmo_drag *drag, const viewport *v, vec2 pixel, dvec3 way) {
    double right = d3_dot(way, v->axes.right), up = d3_dot(way, v->axes.up);
    return ((pixel.x - drag->from.x) * right - (pixel.y - drag->from.y) * up) /
           (fmax(hypot(right, up), 1e-9) * drag->start.size);
}

static bool drag_turn(gizmo_drag *drag, const viewport *v, dvec3 sight, vec2 center, vec2 pixel,
                      double step, draft *d, failure *why) {
    double clockwise = atan2f(pixel.y - center.y, pixel.x - center.x) -
                       atan2f(drag->from.y - center.y, drag->from.x - center.x);
    drag->swept += remainder(clockwise * 180 / M_PI - drag->swept, 360);
    const gizmo *g = &drag->start;
    dvec3 axis = drag->handle == HANDLE_FREE ? v->axes.forward : g->axes[axis_of(drag->handle)];
    double facing = d3_dot(axis, sight);
    // A ring seen nearly edge-on cannot be circled; it rolls under the mouse.
    double degrees = fabs(facing) > 0.5
                         ? copysign(1, facing) * drag->swept
                         : travel_along(drag, v, pixel, d3_cross(sight, axis)) * 180 / M_PI;
    degrees = snapped(degrees, step);
    snprintf(drag->readout, sizeof drag->readout, "%.1f°", degrees);
    return degrees == 0 || edit_turn(d, g->pivot, axis, degrees, why);
}

static bool drag_scale(gizmo_drag *drag, const viewport *v, vec2 pixel, double step, draft *d,
                       failure *why) {
    const gizmo *g = &drag->start;
    dvec3 outward = d3(0, 0, 0);
    for (uint32_t axis = 0; axis < 3; axis++)
        if (frees_axis(drag->handle, axis))
            outward = d3_add(outward, g->axes[axis]);
    if (drag->handle == HANDLE_FREE)
        outward = d3_add(v->axes.right, v->axes.up);
    // Shrinking slows as it goes, and so never reaches nothing.
    double travel = travel_along(drag, v, pixel, outward);
    double factor = fmax(snapped(travel > 0 ? 1 + travel : exp(travel), step), fmax(step, 1e-3));
    dvec3 factors =
        d3(frees_axis(drag->handle, 0) ? factor : 1, frees_axis(drag->handle, 1) ? factor : 1,
           frees_axis(drag->handle, 2) ? factor : 1);
    snprintf(drag->readout, sizeof drag->readout, "× %.3g", factor);
    return factor == 1 || edit_scale(d, g->pivot, factors, why);
}

bool gizmo_drag_to(gizmo_drag *drag, const viewport *v, vec2 pixel, snap_steps snap, draft *d,
                   failure *why) {
    vec2 center;
    if (!viewport_project(v, drag->start.pivot, &center))
        return true;
    dvec3 sight = d3_normalize(viewport_ray(v, center).direction);
    edit_roll_back(d);
    if (drag->start.tool == TOOL_MOVE)
        return drag_move(drag, v, sight, pixel, snap, d, why);
    if (drag->start.tool == TOOL_ROTATE)
        return drag_turn(drag, v, sight, center, pixel, snap.degrees, d, why);
    return drag_scale(drag, v, pixel, snap.factor, d, why);
}
