#include "render/query/pick.h"

#include "scene/space/view.h"

pick film_pick(const film *f, const tracer *t, double x, double y) {
    uint32_t found[2];
    ray_query query;
    ray_hit hit;
    device_buffer results = device_alloc(t->dev, sizeof found);
    wave_job job = film_job(f, t, 0, 1);
    identify_hits_args args = {job.world, job.desc, t->waves.hits.address, results.address,
                               buffer_slice(results, sizeof *found, sizeof *found).address};
    wave_start(&t->waves, t->dev, &job, AIM_POINT, v2((float)x, (float)y));
    wave_cast(t->dev, &job.world, t->waves.rays[0], work_exactly(1), t->waves.hits, true);
    launch_identify_hits(t->dev, work_exactly(1), &args);
    device_download(t->dev, found, results, sizeof found);
    device_download(t->dev, &query, t->waves.rays[0], sizeof query);
    device_download(t->dev, &hit, t->waves.hits, sizeof hit);
    device_free(t->dev, &results);
    if (!found[0])
        return (pick){.material = NO_INDEX};
    dvec3 start = d3_add(t->world.origin, d3_from_float(query.origin));
    dvec3 point = d3_add(start, d3_scale(d3_from_float(query.direction), hit.t));
    return (pick){found[0], material_from_device(found[1]), point,
                  d3_dot(d3_sub(point, f->view.eye), camera_axes(&f->view, f->up).forward)};
}
