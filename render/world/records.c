#include "render/world/records.h"

#include "render/world/box_mappings.h"
#include "render/world/solids.h"
#include "scene/edit/mesh.h"

static surface_record *surface_of(const world *w, uint32_t placement_index) {
    placement_home home = w->plan.homes.items[placement_index];
    if (home.member == NO_INDEX)
        return NULL;
    return &w->surfaces.items[w->plan.members.items[home.member].first_surface + home.part];
}

static uint32_t attributes_of(const world *w, const scene *s, uint32_t placement_index) {
    const placement *placed = &w->plan.placements.items[placement_index];
    if (placed->kind != PLACED_MESH || !mesh_has_attributes(&s->meshes.items[placed->index]))
        return NO_INDEX;
    placement_home home = w->plan.homes.items[placement_index];
    if (placed->bends)
        return w->geometries.parts.count + role_of_member(&w->troupes, home.member);
    uint32_t geometry_index = w->plan.members.items[home.member].geometry;
    return w->geometries.geometries.items[geometry_index].first_part + home.part;
}

// A model's triangles are numbered through all its parts, and a point by its vertex.
static bool upload_first_primitives(world *w, device *dev, const scene *s, failure *why) {
    uint32_t count = w->plan.placements.count, *firsts = calloc(count + 1, sizeof *firsts);
    if (!firsts)
        return FAIL_OUT_OF_MEMORY(why);
    model_size before = {0};
    for (uint32_t i = 0, model_index = NO_INDEX; i < count; i++) {
        const placement *placed = &w->plan.placements.items[i];
        if (placed->kind != PLACED_MESH)
            continue;
        if (model_index != s->objects.items[placed->object].model || placed->part < before.parts)
            before = (model_size){0};
        model_index = s->objects.items[placed->object].model;
        model_measure_up_to(s, model_index, placed->part, &before);
        firsts[i] = (uint32_t)(s->meshes.items[placed->index].triangle_count ? before.triangles
                                                                             : before.vertices);
    }
    device_store(dev, &w->first_primitives, firsts, count * sizeof *firsts);
    free(firsts);
    return true;
}

static uint16_t gaps_of(const placement *placed, material_traits traits) {
    uint32_t gaps = traits.gaps | (placed->catcher ? GAP_CATCHER : 0);
    if (placed->hidden_from_camera)
        gaps |= GAP_UNSEEN | (traits.brightness > 0.0f ? GAP_UNSEEN_LAMP : 0);
    return (uint16_t)gaps;
}

bool records_upload_surfaces(world *w, device *dev, const scene *s, failure *why) {
    if (!ARRAY_RESERVE(w->surfaces, w->plan.surface_count))
        return FAIL_OUT_OF_MEMORY(why);
    w->glass = (glass_census){0};
    w->has_catchers = w->has_splats = false;
    w->surfaces.count = w->plan.surface_count;
    for (uint32_t i = 0; i < w->surfaces.count; i++)
        w->surfaces.items[i] = (surface_record){.gaps = GAP_ABSENT};
    for (uint32_t i = 0; i < w->plan.placements.count; i++) {
        const placement *placed = &w->plan.placements.items[i];
        surface_record *surface = surface_of(w, i);
        if (!surface)
            continue;
        uint32_t look = material_to_device(placed->material);
        bool is_splats =
            placed->kind == PLACED_MESH && mesh_is_splats(&s->meshes.items[placed->index]);
        material_traits traits =
            is_splats ? (material_traits){.gaps = GAP_SPLATS} : w->materials.traits.items[look];
        *surface = (surface_record){.material = look,
                                    .attributes = attributes_of(w, s, i),
                                    .light = NO_INDEX,
                                    .gaps = gaps_of(placed, traits),
                                    .clear = traits.is_clear,
                                    .boxed = needs_box_mapping(w, s, placed),
                                    .order = i,
                                    .object = placed->object_id,
                                    .part = placed->part,
                                    .volume = solid_volume(w, s, placed)};
        w->has_splats |= is_splats;
        w->has_catchers |= placed->catcher;
        w->glass.solid += traits.is_solid_glass;
        w->glass.closed += surface->volume > 0.0f;
        w->glass.clear += traits.is_clear;
        w->glass.extended += traits.is_extended;
    }
    for (uint32_t i = 0; i < w->lights.placements.count; i++) {
        surface_record *surface = surface_of(w, w->lights.placements.items[i]);
        if (surface)
            surface->light = i;
    }
    device_store(dev, &w->surface_buffer, w->surfaces.items,
                 w->surfaces.count * sizeof(surface_record));
    return upload_first_primitives(w, dev, s, why) && box_mappings_upload(w, dev, s, why);
}

bool records_volumes_differ(world *w, const scene *s, uint32_t first, uint32_t end) {
    for (uint32_t i = first; w->glass.solid && i < end; i++) {
        const surface_record *surface = surface_of(w, i);
        float volume = surface ? solid_volume(w, s, &w->plan.placements.items[i]) : 0.0f;
        if (surface && (w->glass.closed > 1 ? volume != surface->volume
                                            : (volume > 0.0f) != (surface->volume > 0.0f)))
            return true;
    }
    return false;
}

static hittable_record describe_member(const world *w, uint32_t index) {
    const member *described = &w->plan.members.items[index];
    const placement *placed = &w->plan.placements.items[described->placement];
    affine inverse;
    affine_invert(placed->transform, &inverse);
    hittable_record record = {.first_surface = described->first_surface,
                              .gaps = w->surfaces.items[described->first_surface].gaps,
                              .to_world = affine_axes(placed->transform),
                              .to_local = affine_axes(inverse),
                              .position = d3_to_float(d3_sub(placed->transform.origin, w->origin))};
    if (described->geometry == NO_INDEX) {
        vec3 corner = v3(1.0f, (float)shape_half_height((shape_kind)placed->index), 1.0f);
        record.kind = placed->index;
        record.local_bounds = aabb_make(v3_negate(corner), corner);
        return record;
    }
    const geometry *shape = &w->geometries.geometries.items[described->geometry];
    for (uint32_t part = 1; part < shape->part_count; part++)
        record.gaps |= w->surfaces.items[described->first_surface + part].gaps;
    record.kind = shape->is_splats ? KIND_SPLATS : shape->is_points ? KIND_POINTS : KIND_MESH;
    record.slots = batch_of(&w->geometries, shape)->slots.address;
    record.root = shape->root;
    record.local_bounds = shape->root == BVH_NO_LINK ? (aabb){0} : shape->bounds;
    return record;
}

bool records_upload_hittables(const world *w, device *dev, uint32_t first, uint32_t end,
                              device_buffer *records, failure *why) {
    hittable_record *described = calloc(end - first + 1, sizeof *described);
    bool ok = described || FAIL_OUT_OF_MEMORY(why);
    for (uint32_t i = first; ok && i < end; i++) {
        described[i - first] = describe_member(w, i);
        ok = record_fits_floats(&described[i - first], (float)MAX_CAMERA_DISTANCE,
                                (float)MAX_SCALE) ||
             FAIL(why, STATUS_INPUT,
                  "object %u of the scene is out of range: it must lie within %g of the camera, "
                  "and be scaled by between %g and %g",
                  w->plan.placements.items[w->plan.members.items[i].placement].object_id,
                  MAX_CAMERA_DISTANCE, 1.0 / MAX_SCALE, MAX_SCALE);
    }
    if (ok)
        device_store(dev, records, described, (end - first) * sizeof *described);
    free(described);
    return ok;
}
