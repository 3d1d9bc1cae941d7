// Ear clipping, in the axis plane that the polygon faces most.
#include "scene/formats/polygon.h"

#include "scene/limits.h"
#include "scene/space/transform.h"

bool polygon_resize(polygon *face, size_t corner_count, failure *why) {
    if (corner_count > MAX_POLYGON_CORNERS)
        return FAIL(why, STATUS_INPUT, "a face's corners are past the limit of %d",
                    MAX_POLYGON_CORNERS);
    if (!ARRAY_RESERVE(face->corners, corner_count))
        return FAIL_OUT_OF_MEMORY(why);
    face->corners.count = (uint32_t)corner_count;
    return true;
}

void polygon_free(polygon *face) {
    ARRAY_FREE(face->corners);
    ARRAY_FREE(face->triangles);
    ARRAY_FREE(face->reflex);
}

// Sets x and y so that the polygon runs counter-clockwise.
static void lay_flat(polygon_corner *corners, uint32_t count) {
    dvec3 first = d3_from_float(corners[0].position), normal = {0}, previous = {0};
    for (uint32_t i = 1; i < count; i++) {
        dvec3 spoke = d3_sub(d3_from_float(corners[i].position), first);
        normal = d3_add(normal, d3_cross(previous, spoke));
        previous = spoke;
    }
    double parts[3] = {normal.x, normal.y, normal.z};
    uint32_t axis = fabs(parts[1]) > fabs(parts[0]);
    axis = fabs(parts[2]) > fabs(parts[axis]) ? 2 : axis;
    for (uint32_t i = 0; i < count; i++) {
        corners[i].x = v3_axis(corners[i].position, (axis + 1) % 3) * copysign(1.0, parts[axis]);
        corners[i].y = v3_axis(corners[i].position, (axis + 2) % 3);
        corners[i].previous = i ? i - 1 : count - 1;
        corners[i].next = i + 1 < count ? i + 1 : 0;
    }
}

// Positive for a left turn.
static double turn(const polygon_corner *a, const polygon_corner *b, const polygon_corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double turn_at(const polygon_corner *corners, uint32_t i) {
    return turn(&corners[corners[i].previous], &corners[i], &corners[corners[i].next]);
}

static bool coincide(const polygon_corner *a, const polygon_corner *b) {
    return a->x == b->x && a->y == b->y;
}

static bool is_ear(const polygon *face, uint32_t tip, int64_t *tests_left) {
    const polygon_corner *corners = face->corners.items;
    const polygon_corner *b = &corners[tip], *a = &corners[b->previous], *c = &corners[b->next];
    double bend = turn(a, b, c);
    if (bend <= 0) // a repeated corner or a spike covers nothing, and would hide the true turn
        return bend == 0 && (b->x - a->x) * (c->x - b->x) + (b->y - a->y) * (c->y - b->y) <= 0;
    for (uint32_t i = 0; i < face->reflex.count; i++, --*tests_left) {
        const polygon_corner *p = &corners[face->reflex.items[i]];
        // Corners coincide where an outline runs in to a hole and back.
        if (p->is_reflex && turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 &&
            !coincide(p, a) && !coincide(p, b) && !coincide(p, c))
            return false;
    }
    return true;
}

// Returns the corner after the tip.
static uint32_t clip(polygon *face, uint32_t tip) {
    polygon_corner *corners = face->corners.items;
    uint32_t before = corners[tip].previous, after = corners[tip].next;
    face->triangles.items[face->triangles.count++] = before;
    face->triangles.items[face->triangles.count++] = tip;
    face->triangles.items[face->triangles.count++] = after;
    corners[before].next = after;
    corners[after].previous = before;
    corners[tip].is_reflex = false;
    corners[before].is_reflex = turn_at(corners, before) <= 0;
    corners[after].is_reflex = turn_at(corners, after) <= 0;
    return after;
}

bool polygon_triangulate(polygon *face) {
    polygon_corner *corners = face->corners.items;
    uint32_t left = face->corners.count;
    face->triangles.count = face->reflex.count = 0;
    if (!ARRAY_RESERVE(face->triangles, 3 * (size_t)left) || !ARRAY_RESERVE(face->reflex, left))
        return false;
    lay_flat(corners, left);
    for (uint32_t i = 0; i < left; i++) {
        corners[i].is_reflex = turn_at(corners, i) <= 0;
        if (corners[i].is_reflex)
            face->reflex.items[face->reflex.count++] = i;
    }

    face->tests_spent -= (int64_t)left * EAR_TESTS_EARNED_PER_CORNER;
    int64_t allowed = MAX_EAR_TESTS - face->tests_spent,
            most = (int64_t)left * MAX_EAR_TESTS_PER_CORNER;
    allowed = allowed < most ? allowed : most;
    int64_t tests_left = allowed;
    uint32_t tip = 1;
    // An outline that crosses itself can run out of ears; what is left of it becomes a fan.
    for (uint32_t misses = 0; face->reflex.count && left > 3 && misses < left;) {
        if (--tests_left < 0) {
            face->gave_up = true;
            break;
        }
        if (is_ear(face, tip, &tests_left)) {
            tip = clip(face, tip);
            left--;
            misses = 0;
        } else {
            misses++;
        }
        tip = corners[tip].next;
    }
    face->tests_spent += tests_left > 0 ? allowed - tests_left : allowed;
    for (; left >= 3; left--)
        tip = clip(face, tip);
    return true;
}
