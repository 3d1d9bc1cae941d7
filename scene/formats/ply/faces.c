#include "scene/formats/ply/mesh.h"
#include "scene/util/memory.h"
#include "scene/util/parallel.h"
#include "scene/util/text.h"

// Most binary files hold triangles alone, and so records of one size that all cores can share.
typedef struct triangle_job {
    const char *first_list;
    size_t record_size;
    ply_type count_type;
    bool is_swapped;
    uint32_t vertex_count;
    uint32_t *indices;
    atomic_bool failed; // not a triangle, or an index out of range
} triangle_job;

static void copy_triangles(void *context, slice own) {
    triangle_job *job = context;
    size_t first = own.first, end = own.end;
    // Copies of the job's fields, which the compiler could not keep in registers across the stores.
    const size_t record_size = job->record_size, count_size = ply_type_size(job->count_type);
    const char *first_list = job->first_list;
    uint32_t *indices = job->indices, largest = 0;
    // The first count is known to be 3, so the others need only have the same bytes.
    uint8_t differences = 0;
    for (size_t byte = 0; byte < count_size; byte++)
        for (size_t i = first; i < end; i++)
            differences |= (uint8_t)(first_list[i * record_size + byte] ^ first_list[byte]);
    for (size_t i = first; i < end; i++)
        memcpy(&indices[3 * i], first_list + i * record_size + count_size, 3 * sizeof *indices);
    for (size_t i = 3 * first; job->is_swapped && i < 3 * end; i++)
        indices[i] = __builtin_bswap32(indices[i]);
    for (size_t i = 3 * first; i < 3 * end; i++)
        largest = maxu(largest, indices[i]);
    if (differences || largest >= job->vertex_count)
        job->failed = true;
}

// False, with nothing read, if the element is anything but plain, sound triangles.
static bool read_plain_triangles(ply_cursor *cursor, const ply_element *element,
                                 uint32_t vertex_count, ply_faces *faces) {
    triangle_job job = {.record_size = element->least_size + 3 * sizeof(uint32_t),
                        .is_swapped = cursor->header->is_swapped,
                        .vertex_count = vertex_count};
    size_t size = element->count * job.record_size, index_count = 3 * (size_t)element->count;
    if (cursor->header->is_text || element->kind != ELEMENT_FACES || faces->indices.count ||
        size > span_length(cursor->rest))
        return false;
    for (size_t i = 0; i < element->properties.count; i++) {
        ply_property property = element->properties.items[i];
        if (property.role == ROLE_INDICES &&
            (property.type == PLY_INT32 || property.type == PLY_UINT32)) {
            job.first_list = cursor->rest.at + property.offset;
            job.count_type = property.count_type;
        } else if (property.role != ROLE_NONE || property.count_type != PLY_NO_TYPE) {
            return false;
        }
    }
    if (!job.first_list || ply_binary_value(job.first_list, job.count_type, job.is_swapped) != 3 ||
        !(job.indices = allocate_buffer(index_count * sizeof *job.indices)))
        return false;
    parallel_slices(element->count, SLICE_ITEMS, copy_triangles, &job);
    if (job.failed) {
        free(job.indices);
        return false;
    }
    faces->indices.items = job.indices;
    faces->indices.count = faces->indices.capacity = (uint32_t)index_count;
    cursor->rest.at += size;
    return true;
}

static bool check_indices(const ply_list *indices, bool is_strip, uint32_t vertex_count,
                          failure *why) {
    for (uint32_t i = 0; i < indices->count; i++) {
        double index = indices->items[i];
        bool is_restart = is_strip && (index == -1 || index == UINT32_MAX);
        if (!is_restart && !(index >= 0 && index < vertex_count && index == (uint32_t)index))
            return FAIL(why, STATUS_INPUT,
                        "vertex index %s is out of range: there are %u vertices, numbered from 0",
                        format_double(index).text, vertex_count);
    }
    return true;
}

// This and the next two are false when out of memory.
static bool add_strips(const ply_list *list, ply_faces *faces) {
    const double *indices = list->items;
    for (uint32_t i = 0, length = 0; i < list->count; i++) {
        length = indices[i] < 0 || indices[i] == UINT32_MAX ? 0 : length + 1;
        if (length < 3)
            continue;
        uint32_t is_flipped = length % 2 == 0;
        if (!ARRAY_PUSH(faces->indices, (uint32_t)indices[i - 2 + is_flipped]) ||
            !ARRAY_PUSH(faces->indices, (uint32_t)indices[i - 1 - is_flipped]) ||
            !ARRAY_PUSH(faces->indices, (uint32_t)indices[i]))
            return false;
    }
    return true;
}

static bool add_corner(ply_cursor *cursor, const ply_element *element, size_t corner,
                       ply_faces *faces) {
    if (element->has[ROLE_CORNER_UVS]) {
        vec2 uv = v2(0.0f, 0.0f); // an untextured face has an empty list
        if (2 * corner + 1 < cursor->corner_uvs.count) {
            const double *given = &cursor->corner_uvs.items[2 * corner];
            if (is_coordinate(given[0]) && is_coordinate(given[1]))
                uv = v2((float)given[0], 1.0f - (float)given[1]);
            else
                cursor->has_bad_values = true;
        }
        if (!ARRAY_PUSH(faces->uvs, uv))
            return false;
    }
    return (!ply_has_colors(element) || ARRAY_PUSH(faces->colors, ply_color(cursor->values))) &&
           ARRAY_PUSH(faces->indices, (uint32_t)cursor->indices.items[corner]);
}

static bool add_face(ply_cursor *cursor, const ply_element *element, const mesh *vertices,
                     ply_faces *faces) {
    uint32_t count = cursor->indices.count;
    if (count < 3)
        cursor->has_short_faces = true;
    if (ply_is_translucent(element, cursor->values))
        cursor->has_alpha = true;
    if (count > 3) {
        for (uint32_t i = 0; i < count; i++)
            faces->face.corners.items[i].position =
                vertices->positions[(size_t)cursor->indices.items[i]];
        if (!polygon_triangulate(&faces->face))
            return false;
    }
    double number = cursor->values[ROLE_TEXTURE];
    bool is_listed = number >= 0 && number < cursor->header->texture_files.count;
    for (uint32_t triangle = 0; triangle + 2 < count; triangle++) {
        for (uint32_t i = 3 * triangle; i < 3 * triangle + 3; i++)
            if (!add_corner(cursor, element, count > 3 ? faces->face.triangles.items[i] : i, faces))
                return false;
        if (element->has[ROLE_TEXTURE] &&
            !ARRAY_PUSH(faces->textures, is_listed ? (uint32_t)number : 0))
            return false;
    }
    return true;
}

bool ply_read_faces(ply_cursor *cursor, const ply_element *element, const mesh *vertices,
                    ply_faces *faces, failure *why) {
    if (!element->count || read_plain_triangles(cursor, element, vertices->vertex_count, faces))
        return true;
    bool is_strip = element->kind == ELEMENT_STRIPS;
    uint32_t first_color = faces->colors.count;
    for (size_t i = 0; i < element->count; i++) {
        if (!ply_read_record(cursor, element, why) ||
            !check_indices(&cursor->indices, is_strip, vertices->vertex_count, why) ||
            (!is_strip && !polygon_resize(&faces->face, cursor->indices.count, why)))
            return ply_fail_at(cursor, element, i, why);
        if (!(is_strip ? add_strips(&cursor->indices, faces)
                       : add_face(cursor, element, vertices, faces)))
            return FAIL_OUT_OF_MEMORY(why);
    }
    if (faces->colors.count > first_color)
        colors_to_linear(faces->colors.items + first_color, faces->colors.count - first_color,
                         element->has_float_colors ? 1.0f : 255.0f);
    return true;
}

void ply_faces_free(ply_faces *faces) {
    ARRAY_FREE(faces->indices);
    ARRAY_FREE(faces->uvs);
    ARRAY_FREE(faces->colors);
    ARRAY_FREE(faces->textures);
    polygon_free(&faces->face);
}
