#include "render/world/box_mappings.h"

#include "scene/util/parallel.h"

bool needs_box_mapping(const world *w, const scene *s, const placement *placed) {
    if (placed->kind != PLACED_MESH ||
        !w->materials.traits.items[material_to_device(placed->material)].needs_uvs)
        return false;
    const mesh *source = &s->meshes.items[placed->index];
    return source->triangle_count && !source->uvs[0] && !source->uvs[1];
}

static box_mapping mapping_for(const model_part *part, affine cube) {
    affine to_mesh = affine_identity(), to_box = affine_identity();
    affine_invert(affine_thicken(part->transform), &to_mesh);
    affine from_box = affine_multiply(to_mesh, cube);
    affine_invert(from_box, &to_box);
    return (box_mapping){affine_axes(to_box), affine_axes(from_box), d3_to_float(from_box.origin)};
}

typedef struct mapping_job {
    const world *w;
    const scene *s;
    box_mapping *mappings;
} mapping_job;

static void map_slice(void *context, slice own) {
    const mapping_job *job = context;
    const scene *s = job->s;
    uint32_t measured = NO_INDEX;
    affine cube = affine_identity();
    for (uint32_t i = own.first; i < own.end; i++) {
        const placement *placed = &job->w->plan.placements.items[i];
        if (!needs_box_mapping(job->w, s, placed))
            continue;
        uint32_t model_index = s->objects.items[placed->object].model;
        const scene_model *source = &s->models.items[model_index];
        if (model_index != measured)
            cube = model_texture_cube(s, source);
        measured = model_index;
        job->mappings[i] = mapping_for(&source->parts[placed->part], cube);
    }
}

bool box_mappings_upload(world *w, device *dev, const scene *s, failure *why) {
    uint32_t count = w->census.boxed_end;
    mapping_job job = {w, s, calloc(count + 1, sizeof(box_mapping))};
    if (!job.mappings)
        return FAIL_OUT_OF_MEMORY(why);
    parallel_slices(count, SLICE_ITEMS, map_slice, &job);
    device_store(dev, &w->box_mappings, job.mappings, count * sizeof(box_mapping));
    free(job.mappings);
    return true;
}
