#include "scene/open/darkness.h"

#include "scene/space/placement.h"

enum {
    MOST_GLOWING_TRIANGLES = 1 << 24 // so many are meant to light the scene, and slow to add up
};

static bool is_dark(void *context, const placement *placed) {
    const scene *s = context;
    if (placed->kind == PLACED_LIGHT)
        return false;
    return placed->material == NO_INDEX ||
           !scene_material_is_lamp(&s->materials.items[placed->material]);
}

bool scene_is_unlit(const scene *s) {
    return scene_visit(s, 0, s->objects.count, is_dark, (void *)s);
}

static bool has_black_material(void *context, const placement *placed) {
    const scene *s = context;
    if (placed->kind == PLACED_LIGHT || placed->material == NO_INDEX)
        return placed->kind == PLACED_LIGHT;
    const material *m = &s->materials.items[placed->material].values;
    return v3_largest(m->color) + v3_largest(m->emission) + m->specular + m->clearcoat +
               v3_largest(m->sheen_color) + m->iridescence + m->diffuse_transmission ==
           0.0f;
}

static bool is_dark_mesh(void *context, const placement *placed) {
    return placed->kind == PLACED_MESH && is_dark(context, placed);
}

bool scene_is_all_black(const scene *s) {
    uint32_t black_meshes = 0;
    while (black_meshes < s->meshes.count && mesh_is_all_black(&s->meshes.items[black_meshes]))
        black_meshes++;
    bool is_painted_black = black_meshes > 0 && black_meshes == s->meshes.count;
    return scene_visit(s, 0, s->objects.count, is_painted_black ? is_dark_mesh : has_black_material,
                       (void *)s) &&
           scene_take_census(s).objects > 0;
}

typedef struct glow {
    const scene *s;
    double power; // radiance times area
    uint64_t triangles;
} glow;

// Stops at an emitter that is not made of triangles.
static bool add_glow(void *context, const placement *placed) {
    glow *total = context;
    if (placed->kind == PLACED_LIGHT || is_dark((void *)total->s, placed))
        return true;
    if (placed->kind != PLACED_MESH)
        return false;
    const mesh *geometry = &total->s->meshes.items[placed->index];
    total->triangles += geometry->triangle_count;
    if (total->triangles > MOST_GLOWING_TRIANGLES)
        return false;
    float radiance = v3_largest(total->s->materials.items[placed->material].values.emission);
    for (uint32_t i = 0; i < geometry->triangle_count; i++)
        total->power += radiance * triangle_area(geometry, i, placed->transform);
    return geometry->triangle_count > 0;
}

// For scale, a Cornell box's power is a quarter of its diagonal squared.
bool scene_glows_too_little(const scene *s) {
    glow total = {.s = s};
    if (!scene_visit(s, 0, s->objects.count, add_glow, &total))
        return false;
    dbox bounds = scene_rough_bounds(s, 0, s->objects.count);
    double diagonal = d3_length(dbox_extent(bounds));
    return total.power < 0.002 * diagonal * diagonal;
}
