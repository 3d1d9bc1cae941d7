// A glTF mesh has its material, so one of ours that shows several is several, which share their
// arrays.
#include "scene/formats/shape_mesh.h"
#include "scene/formats/tangents.h"
#include "scene/share/glb/parts.h"
#include "scene/share/glb/projection.h"

enum {
    JOINTS_PER_SET = 4,
    MODE_POINTS = 0
};

static void set_attribute(glb *g, json_t *owner, const char *name, const void *items,
                          uint32_t width, uint32_t count) {
    if (items)
        glb_set(g, owner, name,
                glb_add_array(g, (glb_array){items, count, width, TARGET_VERTICES,
                                             .needs_bounds = strcmp(name, "POSITION") == 0}));
}

static bool is_unbound(const deformer *d, size_t vertex) {
    bool is_bound = false;
    for (size_t i = 0; i < d->counts.influences; i++)
        is_bound |= d->influences[vertex * d->counts.influences + i].weight != 0.0f;
    return !is_bound;
}

bool skin_needs_anchor(const mesh *geometry) {
    for (size_t vertex = 0; vertex < geometry->vertex_count; vertex++)
        if (is_unbound(geometry->deformer, vertex))
            return true;
    return false;
}

static void add_influences(glb *g, json_t *attributes, const mesh *geometry, uint32_t set) {
    const deformer *d = geometry->deformer;
    size_t count = geometry->vertex_count;
    uint16_t *joints = glb_allocate(g, count, JOINTS_PER_SET * sizeof *joints);
    float *weights = glb_allocate(g, count, JOINTS_PER_SET * sizeof *weights);
    for (size_t i = 0; joints && weights && i < count * JOINTS_PER_SET; i++) {
        size_t vertex = i / JOINTS_PER_SET,
               slot = (size_t)set * JOINTS_PER_SET + i % JOINTS_PER_SET;
        influence by = slot < d->counts.influences
                           ? d->influences[vertex * d->counts.influences + slot]
                           : (influence){0};
        if (slot == 0 && is_unbound(d, vertex))
            by = (influence){d->counts.joints, 1.0f};
        joints[i] = by.weight != 0.0f ? (uint16_t)by.joint : 0;
        weights[i] = by.weight;
    }
    glb_set(g, attributes, glb_key_of("JOINTS_%u", set).text,
            glb_add_array(g, (glb_array){joints, count, JOINTS_PER_SET, TARGET_VERTICES,
                                         .component = GLTF_UINT16}));
    set_attribute(g, attributes, glb_key_of("WEIGHTS_%u", set).text, weights, JOINTS_PER_SET,
                  geometry->vertex_count);
    free(joints);
    free(weights);
}

static void add_targets(glb *g, json_t *primitive, const mesh *geometry) {
    const deformer *d = geometry->deformer;
    vec3 *offsets = glb_allocate(g, geometry->vertex_count, sizeof *offsets);
    for (size_t t = 0; offsets && t < d->counts.targets; t++) {
        json_t *target = json_object();
        for (uint32_t kind = 0; kind < d->counts.offsets; kind++) {
            const char *name = gltf_attribute_types[kind].name;
            for (size_t v = 0; v < geometry->vertex_count; v++)
                offsets[v] = d->offsets[(v * d->counts.targets + t) * d->counts.offsets + kind];
            if (json_object_get(json_object_get(primitive, "attributes"), name))
                set_attribute(g, target, name, offsets, 3, geometry->vertex_count);
        }
        glb_append(g, primitive, "targets", target);
    }
    free(offsets);
}

// Undoes the pose at rest, so that the mesh is as it was bound. A mirror in that pose had turned
// its triangles over.
static void unpose(mesh *m) {
    const deformer *d = m->deformer;
    deform_view view = deformer_at_rest(d);
    size_t mirrored = 0;
    for (uint32_t v = 0; v < m->vertex_count; v++) {
        mirrored += deform_vertex(&view, v).is_mirrored;
        m->positions[v] = d->positions[v];
        if (m->normals && d->normals)
            m->normals[v] = d->normals[v];
        if (m->tangents && d->tangents)
            m->tangents[v] = d->tangents[v];
    }
    if (mirrored > m->vertex_count / 2)
        mesh_turn_over(m);
}

static vec3 triangle_normal(const mesh *m, size_t triangle) {
    dvec3 across = mesh_triangle_cross(m, triangle);
    return d3_length(across) > 0 ? d3_to_float(d3_normalize(across)) : v3_all(0.0f);
}

// A normal of zero stands for the triangle's own, so such a corner needs a vertex to itself.
static bool fill_in_normals(mesh *m) {
    size_t corner_count = 3 * (size_t)m->triangle_count;
    uint32_t shared = m->vertex_count;
    index_list sources = {0};
    bool ok = true;
    for (uint32_t v = 0; ok && v < shared; v++)
        ok = ARRAY_PUSH(sources, v);
    for (size_t i = 0; ok && i < corner_count; i++) {
        if (v3_equal(m->normals[m->indices[i]], v3_all(0.0f))) {
            ok = ARRAY_PUSH(sources, m->indices[i]);
            m->indices[i] = sources.count - 1;
        }
    }
    ok = ok && (sources.count == shared || mesh_gather_vertices(m, sources.items, sources.count));
    for (size_t i = 0; ok && i < corner_count; i++)
        if (m->indices[i] >= shared)
            m->normals[m->indices[i]] = triangle_normal(m, i / 3);
    ARRAY_FREE(sources);
    return ok;
}

// glTF wants unit vectors.
static void make_valid(mesh *m) {
    for (uint32_t v = 0; v < m->vertex_count; v++) {
        if (m->normals)
            m->normals[v] = v3_normalize_or(m->normals[v], v3(0.0f, 1.0f, 0.0f));
        if (m->tangents) {
            vec3 along = v3_normalize_or(v4_xyz(m->tangents[v]), v3(1.0f, 0.0f, 0.0f));
            m->tangents[v] = v4(along.x, along.y, along.z, m->tangents[v].w < 0.0f ? -1.0f : 1.0f);
        }
    }
}

static json_t *describe_primitive(glb *g, const mesh *m) {
    json_t *primitive = json_object(), *attributes = glb_object(g, primitive, "attributes");
    const void *arrays[GLTF_MESH_ATTRIBUTE_COUNT] = {m->positions,
                                                     m->normals,
                                                     m->normals ? m->tangents : NULL,
                                                     m->uvs[0] ? m->uvs[0] : m->uvs[1],
                                                     m->uvs[1],
                                                     m->colors};
    for (int i = 0; i < GLTF_MESH_ATTRIBUTE_COUNT; i++)
        set_attribute(g, attributes, gltf_attribute_types[i].name, arrays[i],
                      gltf_attribute_types[i].width, m->vertex_count);
    if (m->triangle_count)
        glb_set(g, primitive, "indices",
                glb_add_array(g, (glb_array){m->indices, 3 * (size_t)m->triangle_count, 1,
                                             TARGET_INDICES, .component = GLTF_UINT32}));
    else
        glb_set(g, primitive, "mode", json_integer(MODE_POINTS));
    for (uint32_t set = 0; m->deformer && set * JOINTS_PER_SET < m->deformer->counts.influences;
         set++)
        add_influences(g, attributes, m, set);
    if (m->deformer)
        add_targets(g, primitive, m);
    return primitive;
}

// glTF's anisotropy needs tangents, unless there is a normal map to find them for. Gives the map
// that they follow, or NULL.
static const texture *map_for_anisotropy(const scene *s, uint32_t material_index) {
    const material *m =
        material_index == NO_INDEX ? NULL : &s->materials.items[material_index].values;
    return m && m->anisotropy > 0.0f && m->textures[TEXTURE_NORMAL] == NO_INDEX &&
                   m->textures[TEXTURE_BUMP] == NO_INDEX
               ? material_tangent_map(m, s->textures.items)
               : NULL;
}

// Tangents count only beside normals, so a flat mesh gets its triangles', unless it bends.
static bool complete_frames(mesh *m, const texture *tangent_map) {
    if (tangent_map && !m->normals && m->triangle_count && !m->deformer &&
        !(m->normals = calloc(m->vertex_count, sizeof *m->normals)))
        return false;
    return !m->normals || (fill_in_normals(m) && mesh_add_tangents(m, tangent_map));
}

// Takes over `copy`, which is whole if `is_made`.
static uint32_t add_copy(glb *g, mesh *copy, bool is_made, uint32_t material_index,
                         const texture *tangent_map, const char *name) {
    json_t *added = json_object();
    if (is_made && copy->deformer)
        unpose(copy);
    if (glb_allocated(g, is_made && complete_frames(copy, tangent_map))) {
        make_valid(copy);
        json_t *primitive = describe_primitive(g, copy);
        glb_set(g, primitive, "material", json_integer(glb_add_material(g, material_index)));
        glb_append(g, added, "primitives", primitive);
        for (uint32_t t = 0; copy->deformer && t < copy->deformer->counts.targets; t++)
            glb_append(g, added, "weights", json_real(copy->deformer->rest_weights[t]));
    }
    mesh_free(copy);
    glb_set_text(g, added, "name", name);
    return glb_append(g, g->root, "meshes", added);
}

static bool check_mesh(glb *g, const mesh *original, const char *name) {
    if (!original->triangle_count)
        warn(g->warnings, "%s: glTF's points have no radius, so each program chooses one", name);
    if (original->deformer && original->deformer->counts.joints >= UINT16_MAX)
        return FAIL(g->why, STATUS_OUTPUT, "%s: a skin holds at most %d joints", name,
                    UINT16_MAX - 1);
    return mesh_fetch(original, g->why);
}

// What a primitive's materials ask of its mesh.
typedef struct mesh_needs {
    bool is_projected, has_tangent_maps;
    const texture *tangent_map;
} mesh_needs;

static void add_needs(mesh_needs *needs, const scene *s, const mesh *geometry,
                      uint32_t material_index) {
    needs->is_projected |= needs_projected_uvs(s, geometry, material_index);
    needs->has_tangent_maps |=
        material_has_tangent_maps(&s->materials.items[material_index].values);
    if (!needs->tangent_map)
        needs->tangent_map = map_for_anisotropy(s, material_index);
}

uint32_t glb_add_mesh(glb *g, uint32_t object, const model_part *part, const char *name) {
    const scene_object *placed = &g->s->objects.items[object];
    const scene_model *source = &g->s->models.items[placed->model];
    uint32_t material_index = scene_assigned_material(g->s, object);
    bool has_variants = material_index == NO_INDEX && part->swap_count;
    if (material_index == NO_INDEX)
        material_index = scene_part_material(g->s, placed, part);
    const mesh *original = &g->s->meshes.items[part->mesh];
    mesh_needs needs = {0};
    add_needs(&needs, g->s, original, material_index);
    for (uint32_t i = 0; has_variants && i <= part->swap_count; i++)
        add_needs(&needs, g->s, original,
                  scene_stand_in(g->s, placed, part_choice(&source->variants, part, i).material));
    glb_key key = glb_key_of("mesh %u %u %td", part->mesh, glb_add_material(g, material_index),
                             needs.is_projected ? part - source->parts : -1);
    if (has_variants)
        key = glb_key_of("%s, varied %u", key.text, placed->first_stand_in);
    if (glb_recall(g, key) != NO_INDEX || g->failed || (g->failed = !check_mesh(g, original, name)))
        return glb_recall(g, key);
    mesh copy;
    bool moves_seams = false;
    bool is_made = mesh_copy(&copy, original) &&
                   (!needs.is_projected || project_uvs(g->s, source, part, &copy, &moves_seams));
    if (needs.is_projected && needs.has_tangent_maps) {
        free(copy.tangents); // which belong to no UVs
        copy.tangents = NULL;
    }
    if (moves_seams)
        warn(g->warnings, "%s: the seams of its projected textures move to its triangles' edges",
             name);
    uint32_t index = add_copy(g, &copy, is_made, material_index, needs.tangent_map, name);
    json_t *added = json_array_get(json_object_get(g->root, "meshes"), index);
    if (has_variants && !g->failed)
        glb_set_variants(g, json_array_get(json_object_get(added, "primitives"), 0), placed, part);
    return glb_remember(g, key, index);
}

uint32_t glb_add_shape(glb *g, shape_kind shape, uint32_t material_index) {
    glb_key key = glb_key_of("shape %d %u", shape, glb_add_material(g, material_index));
    if (glb_recall(g, key) != NO_INDEX)
        return glb_recall(g, key);
    mesh made;
    return glb_remember(g, key,
                        add_copy(g, &made, shape_mesh_make(shape, &made), material_index,
                                 map_for_anisotropy(g->s, material_index), shape_name(shape)));
}
