// What scene/model.h promises of every model that loads. Needs no test framework, so that fuzzers
// can use it.
#pragma once

#include "scene/formats/splats.h"

static inline const char *mesh_broken_promise(const mesh *m) {
    for (size_t i = 0; i < 3 * (size_t)m->triangle_count; i++)
        if (m->indices[i] >= m->vertex_count)
            return "an index is out of range";
    for (uint32_t i = 0; i < m->vertex_count; i++) {
        if (!v3_is_finite(m->positions[i]) || (m->normals && !v3_is_finite(m->normals[i])) ||
            (m->tangents && !v3_is_finite(v4_xyz(m->tangents[i]))) ||
            (m->colors && !v3_is_finite(v4_xyz(m->colors[i]))) ||
            (m->uvs[0] && !v3_is_finite(v3(m->uvs[0][i].x, m->uvs[0][i].y, 0))))
            return "a vertex is not finite";
        if (mesh_is_splats(m) && splat_flaw(m, i))
            return splat_flaw(m, i);
    }
    if (!m->triangle_count && m->vertex_count &&
        !(m->point_radius > 0 && isfinite(m->point_radius)))
        return "a point cloud has no radius";
    return NULL;
}

// NULL if it keeps them all.
static inline const char *model_broken_promise(const model *m) {
    for (uint32_t i = 0; i < m->meshes.count; i++) {
        const char *broken = mesh_broken_promise(&m->meshes.items[i]);
        if (broken)
            return broken;
    }
    for (uint32_t i = 0; i < m->parts.count; i++) {
        const model_part *part = &m->parts.items[i];
        if (part->mesh != NO_INDEX &&
            (part->mesh >= m->meshes.count || part->material >= m->materials.count))
            return "a part's mesh or material is out of range";
    }
    for (uint32_t i = 0; i < m->materials.count; i++) {
        const material *v = &m->materials.items[i].values;
        if (!v3_is_finite(v->color) || !v3_is_finite(v->emission) ||
            !v3_is_finite(v->specular_color) ||
            !isfinite(v->metallic + v->roughness + v->specular + v->opacity + v->ior))
            return "a material is not finite";
        for (int slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
            if (v->textures[slot] != NO_INDEX && v->textures[slot] >= m->textures.count)
                return "a material's texture is out of range";
    }
    for (uint32_t i = 0; i < m->textures.count; i++)
        if (m->textures.items[i].image >= m->images.count || m->textures.items[i].channel > 3)
            return "a texture's image or channel is out of range";
    return NULL;
}
