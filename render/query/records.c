#include "render/query/records.h"

#include "render/query/launch.h"
#include "render/renderer_state.h"
#include "render/world/world.h"

enum {
    MOST_RECORDS_AT_A_TIME = 1 << 20
};

static dvec3 origin_for_rays(const raysmith_ray *rays, size_t count) {
    dvec3 sample[CENTRE_SAMPLES];
    size_t taken = 0;
    for (size_t i = 0; i < count; i += count / CENTRE_SAMPLES + 1)
        sample[taken++] = d3(rays[i].origin[0], rays[i].origin[1], rays[i].origin[2]);
    return origin_among(sample, taken);
}

static array_view field_view(device_buffer records, size_t record_bytes, size_t offset,
                             number_type type, uint32_t width) {
    array_view view = {buffer_slice(records, offset, 1).address, dense_layout(type, width)};
    view.layout.steps[0] = (int64_t)record_bytes;
    return view;
}

static query_args args_for_records(const world *w, const scene *s, device_buffer rays,
                                   device_buffer hits) {
#define RAY(field, type, width)                                                                    \
    field_view(rays, sizeof(raysmith_ray), offsetof(raysmith_ray, field), NUMBER_##type, width)
#define HIT(field, type, width)                                                                    \
    field_view(hits, sizeof(raysmith_hit), offsetof(raysmith_hit, field), NUMBER_##type, width)
    query_args args = query_args_for(w, &s->settings);
    args.is_literal = true;
    args.asked[ASKED_POINT] = RAY(origin, FLOAT64, 3);
    args.asked[ASKED_DIRECTION] = RAY(direction, FLOAT32, 3);
    args.asked[ASKED_GREATEST] = RAY(max_distance, FLOAT32, 1);
    args.answers[ANSWER_DISTANCE] = HIT(distance, FLOAT32, 1);
    args.answers[ANSWER_NORMAL] = HIT(normal, FLOAT32, 3);
    args.answers[ANSWER_OBJECT] = HIT(object, UINT32, 1);
    args.answers[ANSWER_PART] = HIT(part, UINT32, 1);
    args.answers[ANSWER_PRIMITIVE] = HIT(primitive, UINT32, 1);
    args.answers[ANSWER_FRONT_FACE] = HIT(front_face, UINT32, 1);
    return args;
}

bool renderer_cast_records(renderer *r, const scene *s, const raysmith_ray *rays, size_t count,
                           raysmith_hit *hits, failure *why) {
    world *w = &r->tracer.world;
    device *dev = r->tracer.dev;
    if (!renderer_sync(r, s, (double)count, why))
        return false;
    renderer_lose_aim(r);
    size_t most = minu(query_most_rows(dev), MOST_RECORDS_AT_A_TIME);
    most = count < most ? count : most;
    device_scratch scratch = {.dev = dev};
    device_buffer given = scratch_alloc(&scratch, most * sizeof *rays);
    device_buffer found = scratch_alloc(&scratch, most * sizeof *hits);
    bool ok = world_arrange(w, dev, s, origin_for_rays(rays, count), &(world_arrays){0}, why);
    for (size_t first = 0; ok && first < count && !device_failed(dev); first += most) {
        uint32_t part = (uint32_t)(count - first < most ? count - first : most);
        query_args args = args_for_records(w, s, given, found);
        device_upload(dev, given, rays + first, part * sizeof *rays);
        query_launch(w, dev, QUERY_CLOSEST_HIT, &args, part, dbox_empty());
        device_download(dev, hits + first, found, part * sizeof *hits);
    }
    scratch_free(&scratch);
    return renderer_finish(r, ok, why);
}
