#include "scene/color_map.h"
#include "scene/formats/ply/mesh.h"
#include "scene/util/memory.h"
#include "scene/util/parallel.h"

typedef struct vertex_job {
    ply_cursor *cursor;
    const ply_element *element;
    mesh *geometry;
    dvec3 origin;
    double *scalars; // to colour by, or NULL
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

static inline void store_vertex(vertex_job *job, size_t index, double *values) {
    const mesh *out = job->geometry;
    out->positions[index] =
        position_or_gap(d3(values[ROLE_X], values[ROLE_Y], values[ROLE_Z]), job->origin);
    if (job->scalars) // a gap must not widen their range
        job->scalars[index] =
            isnan(out->positions[index].x) ? NAN : values[job->cursor->header->scalar];
    if (out->normals || out->uvs[0])
        store_attributes(job, index, values);
    if (out->colors)
        out->colors[index] = ply_color(values);
    if (ply_is_translucent(job->element, values) && !job->cursor->has_alpha)
        job->cursor->has_alpha = true;
}

static void read_slice(void *context, slice own) {
    vertex_job *job = context;
    size_t first = own.first, end = own.end;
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
            store_vertex(job, first + i, rows[i]);
    }
}

// Shares out binary records of one size among the cores. False for any others.
static bool read_in_parallel(vertex_job *job, ply_cursor *cursor) {
    const ply_element *element = job->element;
    size_t size = element->count * element->least_size;
    if (cursor->header->is_text || element->has_lists || size > span_length(cursor->rest))
        return false;
    parallel_slices(element->count, SLICE_ITEMS, read_slice, job);
    cursor->rest.at += size;
    return true;
}

static bool read_records(vertex_job *job, ply_cursor *cursor, failure *why) {
    if (read_in_parallel(job, cursor))
        return true;
    for (size_t i = 0; i < job->element->count; i++) {
        if (!ply_read_record(cursor, job->element, why))
            return ply_fail_at(cursor, job->element, i, why);
        store_vertex(job, i, cursor->values);
    }
    return true;
}

// Vertices that lie far out are read again, from the origin that this gives.
static bool read_centered(vertex_job *job, ply_cursor *cursor, failure *why) {
    span start = cursor->rest;
    if (!read_records(job, cursor, why))
        return false;
    job->origin = far_origin(job->geometry->positions, job->geometry->vertex_count);
    if (d3_length(job->origin) == 0)
        return true;
    cursor->rest = start;
    return read_records(job, cursor, why);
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

    vertex_job job = {.cursor = cursor, .element = element, .geometry = out};
    if (has_scalars && !(job.scalars = allocate_buffer(count * sizeof(double))))
        return FAIL_OUT_OF_MEMORY(why);
    bool ok = read_centered(&job, cursor, why);
    if (ok && has_scalars)
        color_map_apply(style->color_map, style->color_range, job.scalars, count, out->colors);
    vertices->origin = job.origin;
    free(job.scalars);
    if (ok && ply_has_colors(element))
        colors_to_linear(out->colors, out->vertex_count, element->has_float_colors ? 1.0f : 255.0f);
    return ok;
}
