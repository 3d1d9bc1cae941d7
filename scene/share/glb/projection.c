#include "scene/share/glb/projection.h"

#include "scene/formats/key_set.h"
#include "scene/space/placement.h"

typedef struct cube_face {
    dvec3 right, down;
} cube_face;

// Towards +x, -x, +y, -y, +z and -z.
static const cube_face faces[] = {{{0, 0, -1}, {0, -1, 0}}, {{0, 0, 1}, {0, -1, 0}},
                                  {{1, 0, 0}, {0, 0, 1}},   {{1, 0, 0}, {0, 0, -1}},
                                  {{1, 0, 0}, {0, -1, 0}},  {{-1, 0, 0}, {0, -1, 0}}};

bool needs_projected_uvs(const scene *s, const mesh *geometry, uint32_t material_index) {
    bool needs_uvs =
        material_index != NO_INDEX && s->materials.items[material_index].values.anisotropy > 0.0f;
    for (int slot = 0; material_index != NO_INDEX && slot < TEXTURE_SLOT_COUNT; slot++)
        needs_uvs |= s->materials.items[material_index].values.textures[slot] != NO_INDEX;
    return needs_uvs && geometry->triangle_count && !geometry->uvs[0] && !geometry->uvs[1];
}

// `normal` is in the mesh's space.
static uint32_t face_towards(affine from_cube, dvec3 normal) {
    dvec3 n =
        d3(d3_dot(from_cube.x, normal), d3_dot(from_cube.y, normal), d3_dot(from_cube.z, normal));
    if (fabs(n.y) >= fabs(n.x) && fabs(n.y) >= fabs(n.z))
        return 2 + (n.y < 0);
    return fabs(n.x) > fabs(n.z) ? n.x < 0 : 4 + (n.z < 0);
}

static uint32_t face_of_triangle(const mesh *m, size_t triangle, affine from_cube,
                                 bool *moves_seams) {
    const uint32_t *corners = m->indices + 3 * triangle;
    dvec3 sum = d3(0, 0, 0);
    for (int i = 0; m->normals && i < 3; i++)
        sum = d3_add(sum, d3_from_float(m->normals[corners[i]]));
    if (!m->normals || d3_length(sum) == 0)
        return face_towards(from_cube, mesh_triangle_cross(m, triangle));
    uint32_t face = face_towards(from_cube, sum);
    for (int i = 0; i < 3; i++)
        *moves_seams |= face != face_towards(from_cube, d3_from_float(m->normals[corners[i]]));
    return face;
}

static affine mesh_to_cube(const scene *s, const scene_model *source, const model_part *part) {
    affine cube = model_texture_cube(s, source);
    double share = cube.x.x > 0 ? 1 / cube.x.x : 1;
    affine into = {{share, 0, 0}, {0, share, 0}, {0, 0, share}, d3_scale(cube.origin, -share)};
    return affine_multiply(into, affine_thicken(part->transform));
}

// A vertex is split among the faces that its triangles take.
bool project_uvs(const scene *s, const scene_model *source, const model_part *part, mesh *copy,
                 bool *moves_seams) {
    affine to_cube = mesh_to_cube(s, source, part), from_cube = affine_identity();
    affine_invert(to_cube, &from_cube);
    key_set split = {0};
    index_list sources = {0};
    bool ok = true;
    for (size_t t = 0; ok && t < copy->triangle_count; t++) {
        uint32_t *corners = copy->indices + 3 * t;
        uint32_t face = face_of_triangle(copy, t, from_cube, moves_seams);
        for (int i = 0; ok && i < 3; i++) {
            uint32_t vertex = key_set_add(&split, (set_key){corners[i], .b = face});
            ok = vertex < sources.count || (vertex != NO_INDEX && ARRAY_PUSH(sources, corners[i]));
            corners[i] = vertex;
        }
    }
    ok = ok && mesh_gather_vertices(copy, sources.items, sources.count) &&
         (copy->uvs[0] = calloc((size_t)sources.count + 1, sizeof(vec2))) &&
         (copy->uvs[1] = calloc((size_t)sources.count + 1, sizeof(vec2)));
    for (uint32_t v = 0; ok && v < sources.count; v++) {
        cube_face face = faces[split.keys.items[v].b];
        dvec3 point = affine_point(to_cube, d3_from_float(copy->positions[v]));
        copy->uvs[0][v] = copy->uvs[1][v] =
            v2((float)(0.5 + d3_dot(point, face.right)), (float)(0.5 + d3_dot(point, face.down)));
    }
    key_set_free(&split);
    ARRAY_FREE(sources);
    return ok;
}
