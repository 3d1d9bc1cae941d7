// Finding which object lies under a point of the picture, or under every pixel.
#include "render/renderer_state.h"
#include "scene/space/view.h"

static void identify(renderer *r, const wave_job *job, ray_aim aim, vec2 point,
                     device_buffer objects, device_buffer materials) {
    work_size size = work_exactly(job->pixel_count);
    wave_start(&r->waves, r->dev, job, aim, point);
    wave_cast(r->dev, &job->world, r->waves.rays[0], size, r->waves.hits, true);
    identify_hits_args args = {job->world, job->desc, r->waves.hits.address, objects.address,
                               materials.address};
    launch_identify_hits(r->dev, size, &args);
}

bool renderer_pick(renderer *r, double x, double y, pick *picked, failure *why) {
    if (!renderer_check_started(r, why))
        return false;
    uint32_t found[2];
    ray_query query;
    ray_hit hit;
    device_buffer results = device_alloc(r->dev, sizeof found);
    wave_job job = renderer_job(r, 0, 1);
    identify(r, &job, AIM_POINT, v2((float)x, (float)y), results,
             buffer_slice(results, sizeof *found, sizeof *found));
    device_download(r->dev, found, results, sizeof found);
    device_download(r->dev, &query, r->waves.rays[0], sizeof query);
    device_download(r->dev, &hit, r->waves.hits, sizeof hit);
    device_free(r->dev, &results);

    *picked = (pick){.object = found[0], .material = NO_INDEX};
    if (picked->object != NO_INDEX) {
        dvec3 start = d3_add(r->world.origin, d3_from_float(query.origin));
        picked->material = material_from_device(found[1]);
        picked->point = d3_add(start, d3_scale(d3_from_float(query.direction), hit.t));
        picked->depth =
            d3_dot(d3_sub(picked->point, r->view.eye), camera_axes(&r->view, r->up).forward);
    }
    return device_finish(r->dev, why);
}

bool renderer_read_objects(renderer *r, uint32_t *objects, failure *why) {
    if (!renderer_check_started(r, why))
        return false;
    uint32_t pixels = r->settings.width * r->settings.height;
    device_buffer results = device_alloc(r->dev, pixels * sizeof *objects);
    for (uint32_t first = 0; first < pixels; first += r->waves.capacity) {
        wave_job job = renderer_job(r, first, minu(pixels - first, r->waves.capacity));
        identify(r, &job, AIM_CENTRE, v2(0.0f, 0.0f), results, (device_buffer){0});
    }
    device_download(r->dev, objects, results, pixels * sizeof *objects);
    device_free(r->dev, &results);
    return device_finish(r->dev, why);
}
