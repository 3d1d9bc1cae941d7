#include <stdatomic.h>

#include "scene/formats/ply_mesh.h"
#include "scene/formats/vertices.h"
#include "scene/util/parallel.h"

typedef struct vertex_job {
    const ply_element *element;
    const ply_cursor *start;
    const mesh *geometry;
    dvec3 origin;
    atomic_bool failed, has_bad_values;
} vertex_job;

static bool read_range(vertex_job *job, ply_cursor *cursor, size_t first, size_t end,
                       failure *why) {
    const mesh *out = job->geometry;
    double *values = cursor->values;
    for (size_t i = first; i < end; i++) {
        if (!ply_read_record(cursor, job->element, why))
            return ply_fail_at(cursor, job->element, i, why);
        dvec3 position = d3(values[ROLE_X], values[ROLE_Y], values[ROLE_Z]);
        if (!is_coordinate(position.x) || !is_coordinate(position.y) ||
            !is_coordinate(position.z)) {
            failure_set(why, STATUS_INPUT, "a coordinate is not a finite number within 1e30");
            return ply_fail_at(cursor, job->element, i, why);
        }
        out->positions[i] = d3_to_float(d3_sub(position, job->origin));
        for (int role = ROLE_NX; (out->normals || out->uvs[0]) && role <= ROLE_V; role++) {
            if (!is_coordinate(values[role])) {
                values[role] = 0;
                job->has_bad_values = true;
            }
        }
        if (out->normals) {
            vec3 normal = d3_to_float(d3(values[ROLE_NX], values[ROLE_NY], values[ROLE_NZ]));
            out->normals[i] = v3_normalize_or(normal, v3_all(0.0f));
        }
        if (out->uvs[0])
            out->uvs[0][i] = v2((float)values[ROLE_U], 1.0f - (float)values[ROLE_V]);
        if (out->colors)
            out->colors[i] = ply_color(cursor);
    }
    return true;
}

static void read_share(void *context, size_t task) {
    vertex_job *job = context;
    size_t first = task * PLY_RECORDS_PER_TASK, end = first + PLY_RECORDS_PER_TASK;
    ply_cursor cursor = {.header = job->start->header, .rest = job->start->rest};
    cursor.rest.at += first * job->element->least_size;
    failure why;
    if (!read_range(job, &cursor, first, end < job->element->count ? end : job->element->count,
                    &why))
        job->failed = true;
}

// Records of one size are read on all cores. One core reads the others, and finds the first error.
static bool read_all(vertex_job *job, ply_cursor *cursor, failure *why) {
    const ply_element *element = job->element;
    size_t size = element->count * element->least_size;
    if (!cursor->header->is_text && !element->has_lists && size <= span_length(cursor->rest)) {
        job->start = cursor;
        parallel_for(ply_task_count(element), read_share, job);
        if (!job->failed) {
            cursor->rest.at += size;
            return true;
        }
    }
    return read_range(job, cursor, 0, element->count, why);
}

bool ply_read_vertices(ply_cursor *cursor, const ply_element *element, bool for_faces,
                       ply_vertices *vertices, failure *why) {
    const bool *has = element->has;
    bool has_normals = for_faces && has[ROLE_NX] && has[ROLE_NY] && has[ROLE_NZ];
    bool has_uvs = for_faces && has[ROLE_U] && has[ROLE_V];
    mesh *out = &vertices->geometry;
    size_t count = out->vertex_count = element->count;
    if (!count)
        return FAIL(why, STATUS_INPUT, "holds no geometry: it has no vertices");
    if (!(out->positions = malloc(count * sizeof(vec3))) ||
        (has_normals && !(out->normals = malloc(count * sizeof(vec3)))) ||
        (has_uvs && !(out->uvs[0] = malloc(count * sizeof(vec2)))) ||
        (ply_has_colors(element) && !(out->colors = malloc(count * sizeof(vec4)))))
        return FAIL_OUT_OF_MEMORY(why);

    vertex_job job = {.element = element, .geometry = out};
    span start = cursor->rest;
    if (!read_all(&job, cursor, why))
        return false;
    job.origin = vertices->origin = far_origin(out->positions, count);
    if (d3_length(job.origin) > 0) {
        cursor->rest = start;
        if (!read_all(&job, cursor, why))
            return false;
    }
    vertices->has_bad_values = job.has_bad_values;
    if (out->colors)
        colors_to_linear(out->colors, count, element->has_float_colors ? 1.0f : 255.0f);
    return true;
}
