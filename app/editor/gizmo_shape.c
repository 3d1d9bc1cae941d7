#include "app/editor/gizmo.h"

// Sizes are fractions of an axis's length.
#define GRAB_DISTANCE 0.1
#define TIP_SIZE 0.06f

static vec2 on_screen(const gizmo *g, const viewport *v, dvec3 arm) {
    vec2 pixel = {0};
    double length = g->size * viewport_pixel_size(v, g->pivot);
    viewport_project(v, d3_add(g->pivot, d3_scale(arm, length)), &pixel);
    return pixel;
}

static void add_polygon(handle_shape *shape, vec2 center, vec2 first_corner, uint32_t corners) {
    for (uint32_t i = 0; i < corners; i++) {
        float c = cosf(2 * PI * (float)i / (float)corners),
              s = sinf(2 * PI * (float)i / (float)corners);
        shape->patch[shape->patch_count++] = v2(center.x + first_corner.x * c - first_corner.y * s,
                                                center.y + first_corner.x * s + first_corner.y * c);
    }
}

static void add_arm(handle_shape *shape, const gizmo *g, const viewport *v, dvec3 axis) {
    vec2 root = on_screen(g, v, d3_scale(axis, 0.2)), tip = on_screen(g, v, axis);
    shape->line[shape->line_count++] = root;
    shape->line[shape->line_count++] = tip;
    float size = TIP_SIZE * (float)g->size;
    if (g->tool == TOOL_SCALE) {
        add_polygon(shape, tip, v2(size, size), 4);
        return;
    }
    float scale = size / hypotf(tip.x - root.x, tip.y - root.y);
    vec2 along = v2((tip.x - root.x) * scale, (tip.y - root.y) * scale);
    shape->patch[shape->patch_count++] = v2(tip.x + 3 * along.x, tip.y + 3 * along.y);
    shape->patch[shape->patch_count++] = v2(tip.x - along.y, tip.y + along.x);
    shape->patch[shape->patch_count++] = v2(tip.x + along.y, tip.y - along.x);
}

static void add_square(handle_shape *shape, const gizmo *g, const viewport *v, dvec3 a, dvec3 b) {
    static const double corners[4][2] = {{0.3, 0.3}, {0.52, 0.3}, {0.52, 0.52}, {0.3, 0.52}};
    for (int i = 0; i < 4; i++)
        shape->patch[shape->patch_count++] =
            on_screen(g, v, d3_add(d3_scale(a, corners[i][0]), d3_scale(b, corners[i][1])));
}

// Only the half that faces the eye, unless the ring is seen nearly flat on.
static void add_ring(handle_shape *shape, const gizmo *g, const viewport *v, dvec3 axis,
                     dvec3 sight, double radius) {
    bool whole = fabs(d3_dot(axis, sight)) > 0.95;
    dvec3 start = d3_normalize(d3_cross(axis, whole ? v->axes.up : sight));
    for (int i = 0; i <= RING_SEGMENTS; i++) {
        dvec3 arm = d3_turn(start, axis, (whole ? 360.0 : 180.0) * i / RING_SEGMENTS);
        shape->line[shape->line_count++] = on_screen(g, v, d3_scale(arm, radius));
    }
}

handle_shape gizmo_shape(const gizmo *g, const viewport *v, gizmo_handle handle) {
    handle_shape shape = {0};
    vec2 center;
    if (!viewport_project(v, g->pivot, &center))
        return shape;
    dvec3 sight = d3_normalize(viewport_ray(v, center).direction);
    if (handle == HANDLE_FREE) {
        if (g->tool == TOOL_ROTATE)
            add_ring(&shape, g, v, v->axes.forward, v->axes.forward, 1.2);
        else
            add_polygon(&shape, center, v2(1.2f * TIP_SIZE * (float)g->size, 0),
                        COUNT_OF(shape.patch));
        return shape;
    }
    if (g->tool == TOOL_SLIDE)
        return shape;
    uint32_t axis = (handle - HANDLE_X) % 3;
    double facing = fabs(d3_dot(g->axes[axis], sight));
    if (handle >= HANDLE_NOT_X) {
        if (g->tool != TOOL_ROTATE && facing > 0.2)
            add_square(&shape, g, v, g->axes[(axis + 1) % 3], g->axes[(axis + 2) % 3]);
    } else if (g->tool == TOOL_ROTATE) {
        add_ring(&shape, g, v, g->axes[axis], sight, 1);
    } else if (facing < 0.98) {
        add_arm(&shape, g, v, g->axes[axis]);
    }
    return shape;
}

static float distance_to_segment(vec2 p, vec2 a, vec2 b) {
    float x = b.x - a.x, y = b.y - a.y;
    float t = clampf(((p.x - a.x) * x + (p.y - a.y) * y) / (x * x + y * y), 0, 1);
    return hypotf(a.x + t * x - p.x, a.y + t * y - p.y);
}

static float distance_to_shape(const handle_shape *shape, vec2 p) {
    float nearest = INFINITY;
    for (uint32_t i = 1; i < shape->line_count; i++)
        nearest = minf(distance_to_segment(p, shape->line[i - 1], shape->line[i]), nearest);
    uint32_t on_left = 0;
    for (uint32_t i = 0; i < shape->patch_count; i++) {
        vec2 a = shape->patch[i], b = shape->patch[(i + 1) % shape->patch_count];
        nearest = minf(distance_to_segment(p, a, b), nearest);
        on_left += (b.x - a.x) * (p.y - a.y) > (b.y - a.y) * (p.x - a.x);
    }
    bool inside = shape->patch_count && (on_left == 0 || on_left == shape->patch_count);
    return inside ? 0 : nearest;
}

gizmo_handle gizmo_handle_at(const gizmo *g, const viewport *v, vec2 pixel) {
    gizmo_handle best = HANDLE_NONE;
    double nearest = GRAB_DISTANCE * g->size;
    for (gizmo_handle handle = 0; handle < HANDLE_NONE; handle++) {
        handle_shape shape = gizmo_shape(g, v, handle);
        double distance = distance_to_shape(&shape, pixel);
        if (distance < nearest) {
            nearest = distance;
            best = handle;
        }
    }
    return best;
}
