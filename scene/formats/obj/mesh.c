// OBJ indexes positions, UVs and normals separately. A mesh has one index: a vertex for each
// combination that is used.
#include "scene/formats/key_set.h"
#include "scene/formats/obj/obj.h"
#include "scene/formats/vertices.h"
#include "scene/util/memory.h"

typedef struct smoother {
    key_set vertices;    // position and smoothing group
    ARRAY(vec3) normals; // the file's own, then one for each of `vertices`
} smoother;

// Weights the triangle's normal by its angle at each corner, so that the result does not depend on
// how polygons were split.
static bool smooth_triangle(const obj_file *obj, obj_corner *corners, uint32_t group, smoother *s) {
    vec3 edges[3], zero = v3_all(0.0f);
    for (int i = 0; i < 3; i++) {
        vec3 from = obj->positions[corners[i].position];
        vec3 to = obj->positions[corners[(i + 1) % 3].position];
        edges[i] = v3_normalize_or(v3_sub(to, from), zero);
    }
    vec3 normal = v3_normalize_or(v3_cross(edges[0], edges[1]), zero);
    for (int i = 0; i < 3; i++) {
        if (corners[i].normal != NO_INDEX)
            continue;
        uint32_t vertex = key_set_add(&s->vertices, (set_key){corners[i].position, group, 0});
        uint32_t index = (uint32_t)obj->count[OBJ_NORMAL] + vertex;
        if (vertex == NO_INDEX || (index == s->normals.count && !ARRAY_PUSH(s->normals, zero)))
            return false;
        float angle = acosf(clampf(-v3_dot(edges[i], edges[(i + 2) % 3]), -1.0f, 1.0f));
        s->normals.items[index] = v3_add_scaled(s->normals.items[index], normal, angle);
        corners[i].normal = index;
    }
    return true;
}

bool obj_smooth(obj_file *obj, const obj_run *runs, uint32_t run_count) {
    uint32_t given = (uint32_t)obj->count[OBJ_NORMAL];
    smoother s = {.normals = {obj->normals, given, given}};
    bool ok = key_set_expect_range(&s.vertices, obj->count[OBJ_POSITION]);
    for (const obj_run *run = runs; run < runs + run_count; run++) {
        for (uint32_t i = 0; ok && run->smoothing && i < run->corner_count; i += 3) {
            obj_corner *c = &run->corners[i];
            if (c[0].normal == NO_INDEX || c[1].normal == NO_INDEX || c[2].normal == NO_INDEX)
                ok = smooth_triangle(obj, c, run->smoothing, &s);
        }
    }
    for (uint32_t i = given; i < s.normals.count; i++)
        s.normals.items[i] = v3_normalize_or(s.normals.items[i], v3_all(0.0f));
    obj->normals = s.normals.items;
    obj->count[OBJ_NORMAL] = s.normals.count;
    key_set_free(&s.vertices);
    return ok;
}

// With no `vertices`, the positions' numbers are the vertices'.
static bool number_vertices(const obj_file *obj, const obj_run *runs, uint32_t first,
                            key_set *vertices, mesh *built) {
    size_t corner_count = 0, positions = obj->count[OBJ_POSITION];
    for (uint32_t run = first; run != NO_INDEX; run = runs[run].next)
        corner_count += runs[run].corner_count;
    if (!corner_count || corner_count >= UINT32_MAX)
        return false;
    built->triangle_count = (uint32_t)(corner_count / 3);
    uint32_t *index = built->indices = allocate_buffer(corner_count * sizeof *index);
    size_t range = corner_count < positions ? corner_count : positions;
    if (!index || (vertices && !key_set_expect_range(vertices, range)))
        return false;
    for (uint32_t run = first; run != NO_INDEX; run = runs[run].next) {
        const obj_corner *c = runs[run].corners, *end = c + runs[run].corner_count;
        for (; c < end; c++, index++) {
            *index = vertices ? key_set_add(vertices, (set_key){c->position, c->uv, c->normal})
                              : c->position;
            if (*index == NO_INDEX)
                return false;
        }
    }
    built->vertex_count = vertices ? vertices->keys.count : (uint32_t)positions;
    return true;
}

static bool gather_vertices(const obj_file *obj, const set_key *vertices, float blank,
                            mesh *built) {
    size_t count = built->vertex_count;
    bool has_uvs = false, has_normals = false, has_colors = false;
    for (size_t i = 0; i < count; i++) {
        has_colors |= obj->colors && obj->colors[vertices[i].a].w > 0.0f;
        has_uvs |= vertices[i].b != NO_INDEX;
        has_normals |= vertices[i].c != NO_INDEX;
    }
    if (!count || !mesh_allocate_vertices(built, (vertex_arrays){has_normals, has_uvs, has_colors}))
        return false;
    for (size_t i = 0; i < count; i++) {
        obj_corner corner = {vertices[i].a, vertices[i].b, vertices[i].c};
        built->positions[i] = obj->positions[corner.position];
        if (has_uvs && corner.uv != NO_INDEX)
            built->uvs[0][i] = obj->uvs[corner.uv];
        if (has_normals && corner.normal != NO_INDEX)
            built->normals[i] = obj->normals[corner.normal];
        if (has_colors)
            built->colors[i] = obj->colors[corner.position];
    }
    fill_blank_colors(built, blank);
    return true;
}

bool obj_build_mesh(const obj_file *obj, const obj_run *runs, uint32_t first, float blank,
                    mesh *built) {
    key_set vertices = {0};
    bool ok = number_vertices(obj, runs, first, &vertices, built) &&
              gather_vertices(obj, vertices.keys.items, blank, built);
    key_set_free(&vertices);
    return ok;
}

bool obj_take_whole_mesh(obj_file *obj, const obj_run *runs, float blank, mesh *built) {
    if (runs && !number_vertices(obj, runs, 0, NULL, built))
        return false;
    built->vertex_count = (uint32_t)obj->count[OBJ_POSITION];
    built->positions = obj->positions;
    built->colors = obj->colors;
    obj->positions = NULL;
    obj->colors = NULL;
    fill_blank_colors(built, blank);
    return true;
}
