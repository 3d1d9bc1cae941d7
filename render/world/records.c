#include "render/world/records.h"

#include "scene/util/memory.h"
#include "scene/util/parallel.h"

enum {
    // Records go up through one buffer of this many, since fresh memory is slow to touch.
    RECORDS_AT_ONCE = 1 << 18
};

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

typedef struct record_job {
    const world *w;
    uint32_t first; // the member that `records` starts with
    hittable_record *records;
    atomic_uint first_misfit;
} record_job;

static void describe_slice(void *context, slice own) {
    record_job *job = context;
    for (uint32_t i = own.first; i < own.end; i++) {
        job->records[i] = describe_member(job->w, job->first + i);
        if (!record_fits_floats(&job->records[i], (float)MAX_CAMERA_DISTANCE, (float)MAX_SCALE))
            atomic_lower(&job->first_misfit, job->first + i);
    }
}

bool records_upload_hittables(const world *w, device *dev, uint32_t first, uint32_t end,
                              device_buffer *records, failure *why) {
    const size_t size = sizeof(hittable_record);
    record_job job = {w, first, allocate_buffer(minu(end - first + 1, RECORDS_AT_ONCE) * size),
                      NO_INDEX};
    if (!job.records)
        return FAIL_OUT_OF_MEMORY(why);
    device_resize(dev, records, (end - first) * size);
    for (; job.first < end; job.first += RECORDS_AT_ONCE) {
        uint32_t count = minu(end - job.first, RECORDS_AT_ONCE);
        parallel_slices(count, SLICE_ITEMS, describe_slice, &job);
        device_upload(dev, buffer_slice(*records, (job.first - first) * size, count * size),
                      job.records, count * size);
    }
    free(job.records);
    return job.first_misfit == NO_INDEX ||
           FAIL(why, STATUS_INPUT,
                "object %u of the scene is out of range: it must lie within %g of the camera, "
                "and be scaled by between %g and %g",
                w->plan.placements.items[w->plan.members.items[job.first_misfit].placement]
                    .object_id,
                MAX_CAMERA_DISTANCE, 1.0 / MAX_SCALE, MAX_SCALE);
}
