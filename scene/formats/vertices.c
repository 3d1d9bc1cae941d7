#include "scene/formats/vertices.h"

#include "scene/space/crowd.h"
#include "scene/util/parallel.h"

bool take_position_or_gap(span *line, dvec3 origin, vec3 *position, failure *why) {
    double values[3];
    for (int i = 0; i < 3; i++)
        if (!take_number(line, &values[i]))
            return fail_number(*line, why);
    *position = position_or_gap(d3(values[0], values[1], values[2]), origin);
    return true;
}

bool take_position(span *line, dvec3 origin, vec3 *position, failure *why) {
    span word = *line;
    if (!take_position_or_gap(line, origin, position, why))
        return false;
    if (!isnan(position->x))
        return true;
    double value;
    for (span rest = word; take_number(&rest, &value) && is_coordinate(value);)
        word = rest;
    return fail_number(word, why);
}

static bool drop_gaps(mesh *cloud) {
    index_list kept = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < cloud->vertex_count; i++)
        ok = !v3_is_finite(cloud->positions[i]) || ARRAY_PUSH(kept, i);
    ok = ok && mesh_gather_vertices(cloud, kept.items, kept.count);
    ARRAY_FREE(kept);
    return ok;
}

bool mesh_close_gaps(mesh *geometry, const char *path, warning_list *warnings, failure *why) {
    if (floats_are_finite(&geometry->positions->x, 3 * (size_t)geometry->vertex_count))
        return true;
    if (!geometry->triangle_count) {
        warn(warnings, "%s: %s are left out", path,
             mesh_is_splats(geometry) ? "splats with numbers that are not finite, or out of range,"
                                      : "points that are not finite");
        return drop_gaps(geometry) || FAIL_OUT_OF_MEMORY(why);
    }
    warn(warnings, "%s: " GAPS_LEFT_OUT, path);
    for (size_t i = 0; i < 3 * (size_t)geometry->triangle_count; i++)
        if (!v3_is_finite(geometry->positions[geometry->indices[i]]))
            return FAIL(why, STATUS_INPUT, "vertex %u " POSITION_NOT_FINITE, geometry->indices[i]);
    for (uint32_t i = 0; i < geometry->vertex_count; i++)
        if (!v3_is_finite(geometry->positions[i]))
            geometry->positions[i] = v3_all(0.0f);
    return true;
}

// Where a few strays reach back towards the origin. The centre is a float, as the bounds' is.
static dvec3 origin_of_crowd(const vec3 *positions, size_t count) {
    crowd most = crowd_of_positions(positions, count);
    double distance = crowd_distance(most, d3(0, 0, 0));
    return distance > 256 * most.reach && distance > 1000 ? most.center : d3(0, 0, 0);
}

dvec3 far_origin(const vec3 *positions, size_t count) {
    aabb bounds = aabb_empty();
    for (size_t i = 0; i < count;) {
        for (size_t end = i + 1024; i < end && i < count; i++)
            if (!position_is_missing(positions[i]))
                bounds = aabb_grow(bounds, positions[i]);
        // More points can only widen the bounds.
        if (!aabb_is_empty(bounds) &&
            v3_largest(v3_abs(aabb_center(bounds))) <= 16.0f * v3_largest(aabb_size(bounds)))
            return origin_of_crowd(positions, count);
    }
    return aabb_is_empty(bounds) ? d3(0, 0, 0) : d3_from_float(aabb_center(bounds));
}

typedef struct color_job {
    vec4 *colors;
    float white;
    float from_byte[256];
} color_job;

static float channel_to_linear(const color_job *job, float value) {
    value = value > 0.0f ? minf(value, job->white) : 0.0f;
    if (job->white == 255.0f && value == (float)(int)value)
        return job->from_byte[(int)value];
    return srgb_to_linear(value / job->white);
}

static void convert_colors(void *context, slice own) {
    const color_job *job = context;
    for (uint32_t i = own.first; i < own.end; i++) {
        vec4 color = job->colors[i];
        job->colors[i] = v4(channel_to_linear(job, color.x), channel_to_linear(job, color.y),
                            channel_to_linear(job, color.z), color.w);
    }
}

void colors_to_linear(vec4 *colors, uint32_t count, float least_white) {
    float largest = least_white;
    for (size_t i = 0; i < count; i++)
        largest = maxf(v3_largest(v4_xyz(colors[i])), largest);
    // Filtering can leave a value a little over white.
    float white = largest < 2.0f ? 1.0f : largest < 512.0f ? 255.0f : 65535.0f;
    color_job job = {.colors = colors, .white = white};
    for (int i = 0; i < 256; i++)
        job.from_byte[i] = srgb_to_linear((float)i / 255.0f);
    parallel_slices(count, SLICE_ITEMS, convert_colors, &job);
}

void fill_blank_colors(mesh *geometry, float blank) {
    for (uint32_t i = 0; geometry->colors && i < geometry->vertex_count; i++)
        if (geometry->colors[i].w == 0.0f)
            geometry->colors[i] = v4(blank, blank, blank, 1.0f);
}
