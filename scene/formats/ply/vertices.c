#include "scene/color_map.h"
#include "scene/formats/ply/mesh.h"
#include "scene/util/memory.h"
#include "scene/util/parallel.h"

typedef struct vertex_job {
    ply_cursor *cursor;
    const ply_element *element;
    mesh *geometry;
    dvec3 origin;
    bool is_cloud;
    const model_style *style;
    double *scalars; // to colour by, or NULL
    atomic_bool failed;
} vertex_job;

static void store_attributes(vertex_job *job, size_t index, double *values) {
    const mesh *out = job->geometry;
    for (int role = ROLE_NX; role <= ROLE_V; role++) {
        if (!is_coordinate(values[role])) {
            values[role] = 0;
            job->cursor->has_bad_values = true;
        }
    }
    vec3 normal = d3_to_float(d3(values[ROLE_NX], values[ROLE_NY], values[ROLE_NZ]));
    if (out->normals)
        out->normals[index] = v3_normalize_or(normal, v3_all(0.0f));
    if (out->uvs[0])
        out->uvs[0][index] = v2((float)values[ROLE_U], 1.0f - (float)values[ROLE_V]);
}

// False for a bad position. A cloud may have gaps: depth cameras write NaN where they saw nothing.
static inline bool store_vertex(vertex_job *job, size_t index, double *values) {
    const mesh *out = job->geometry;
    dvec3 position = d3(values[ROLE_X], values[ROLE_Y], values[ROLE_Z]);
    if (job->scalars)
        job->scalars[index] = values[job->cursor->header->scalar];
    if (!is_coordinate(position.x) || !is_coordinate(position.y) || !is_coordinate(position.z)) {
        out->positions[index] = v3_all(NAN);
        if (job->scalars)
            job->scalars[index] = NAN; // so that it does not widen the range
        job->cursor->has_gaps = true;
        return job->is_cloud && !isfinite(position.x + position.y + position.z);
    }
    out->positions[index] = d3_to_float(d3_sub(position, job->origin));
    if (out->normals || out->uvs[0])
        store_attributes(job, index, values);
    if (out->colors)
        out->colors[index] = ply_color(values);
    if (ply_is_translucent(job->element, values) && !job->cursor->has_alpha)
        job->cursor->has_alpha = true;
    return true;
}

static void read_share(void *context, size_t task) {
    vertex_job *job = context;
    size_t first = task * PLY_RECORDS_PER_TASK, end = ply_task_end(job->element, task);
    // A column at a time, so that the choice of type is made outside the loop.
    enum {
        BATCH = 128
    };
    double rows[BATCH][ROLE_NONE] = {{0}};
    const ply_property *properties = job->element->properties.items;
    bool is_swapped = job->cursor->header->is_swapped;
    for (size_t size = job->element->least_size; first < end; first += BATCH) {
        size_t count = end - first < BATCH ? end - first : BATCH;
        for (const ply_property *p = properties; p < properties + job->element->properties.count;
             p++) {
            if (p->role == ROLE_NONE)
                continue;
            const char *column = job->cursor->rest.at + first * size + p->offset;
            bool is_plain_float = p->type == PLY_FLOAT32 && !is_swapped;
            for (size_t i = 0; is_plain_float && i < count; i++)
                rows[i][p->role] = ply_binary_value(column + i * size, PLY_FLOAT32, false);
            for (size_t i = 0; !is_plain_float && i < count; i++)
                rows[i][p->role] = ply_binary_value(column + i * size, p->type, is_swapped);
        }
        for (size_t i = 0; i < count; i++)
            if (!store_vertex(job, first + i, rows[i]))
                job->failed = true;
    }
}

// Shares out binary records of one size among the cores. False for any others, and for damaged
// ones.
static bool read_in_parallel(vertex_job *job, ply_cursor *cursor) {
    const ply_element *element = job->element;
    size_t size = element->count * element->least_size;
    if (cursor->header->is_text || element->has_lists || size > span_length(cursor->rest))
        return false;
    parallel_for(ply_task_count(element), read_share, job);
    cursor->rest.at += job->failed ? 0 : size;
    return !job->failed;
}

static bool read_records(vertex_job *job, ply_cursor *cursor, failure *why) {
    if (read_in_parallel(job, cursor))
        return true;
    for (size_t i = 0; i < job->element->count; i++) {
        bool ok = ply_read_record(cursor, job->element, why) &&
                  (store_vertex(job, i, cursor->values) ||
                   FAIL(why, STATUS_INPUT, "a coordinate is not a finite number within 1e30"));
        if (!ok)
            return ply_fail_at(cursor, job->element, i, why);
    }
    return true;
}

static bool read_all(vertex_job *job, ply_cursor *cursor, failure *why) {
    if (!read_records(job, cursor, why))
        return false;
    mesh *out = job->geometry;
    if (job->scalars)
        color_map_apply(job->style->color_map, job->style->color_range, job->scalars,
                        job->element->count, out->colors);
    if (!job->cursor->has_gaps)
        return true;
    out->vertex_count = 0;
    for (size_t i = 0; i < job->element->count; i++) {
        if (isnan(out->positions[i].x))
            continue;
        if (out->colors)
            out->colors[out->vertex_count] = out->colors[i];
        out->positions[out->vertex_count++] = out->positions[i];
    }
    return true;
}

// Vertices that lie far out are read again, from the origin that this gives.
static bool read_centered(vertex_job *job, ply_cursor *cursor, failure *why) {
    span start = cursor->rest;
    if (!read_all(job, cursor, why))
        return false;
    job->origin = far_origin(job->geometry->positions, job->geometry->vertex_count);
    if (d3_length(job->origin) == 0)
        return true;
    cursor->rest = start;
    return read_all(job, cursor, why);
}

bool ply_read_vertices(ply_cursor *cursor, const ply_element *element, bool for_faces,
                       const model_style *style, ply_vertices *vertices, failure *why) {
    const bool *has = element->has;
    bool has_normals = for_faces && has[ROLE_NX] && has[ROLE_NY] && has[ROLE_NZ];
    bool has_uvs = for_faces && has[ROLE_U] && has[ROLE_V];
    bool has_scalars = cursor->header->scalar != ROLE_NONE;
    mesh *out = &vertices->geometry;
    size_t count = out->vertex_count = element->count;
    if (!count)
        return FAIL(why, STATUS_INPUT, "holds no geometry: it has no vertices");
    if (!(out->positions = allocate_buffer(count * sizeof(vec3))) ||
        (has_normals && !(out->normals = allocate_buffer(count * sizeof(vec3)))) ||
        (has_uvs && !(out->uvs[0] = allocate_buffer(count * sizeof(vec2)))) ||
        ((has_scalars || ply_has_colors(element)) &&
         !(out->colors = allocate_buffer(count * sizeof(vec4)))))
        return FAIL_OUT_OF_MEMORY(why);

    vertex_job job = {.cursor = cursor,
                      .element = element,
                      .geometry = out,
                      .is_cloud = !for_faces,
                      .style = style};
    if (has_scalars && !(job.scalars = allocate_buffer(count * sizeof(double))))
        return FAIL_OUT_OF_MEMORY(why);
    bool ok = read_centered(&job, cursor, why);
    vertices->origin = job.origin;
    free(job.scalars);
    if (ok && ply_has_colors(element))
        colors_to_linear(out->colors, out->vertex_count, element->has_float_colors ? 1.0f : 255.0f);
    return ok;
}
