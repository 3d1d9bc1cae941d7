// The launch order for a figure's transparency, wires and ground.
#include "render/renderer_state.h"

static bool has_alpha_or_shadow(const renderer *r) {
    return r->mode == VIEW_SHADED && (r->settings.transparent || r->settings.ground);
}

void figure_start(renderer *r, const scene *s) {
    size_t pixels = (size_t)r->settings.width * r->settings.height;
    device_resize(r->dev, &r->figure_film,
                  has_alpha_or_shadow(r) ? pixels * sizeof(figure_pixel) : 0);
    r->style =
        (figure_style){.wire_width = r->settings.wireframe, .transparent = r->settings.transparent};
    if (!r->settings.ground)
        return;
    if (!r->knows_bounds)
        r->bounds = scene_bounds(s, 0, s->objects.count);
    r->knows_bounds = true;
    if (r->bounds.min.x > r->bounds.max.x)
        return;
    // A little below the lowest point, so that a flat model does not lie in the ground itself.
    dvec3 up = r->up == UP_Z ? d3(0, 0, 1) : d3(0, 1, 0);
    double gap = 1e-5 * d3_length(d3_sub(r->bounds.max, r->bounds.min));
    r->style.ground_normal = d3_to_float(up);
    r->style.ground_level = (float)(d3_dot(d3_sub(r->bounds.min, r->world.origin), up) - gap);
}

uint64_t figure_dress_wave(renderer *r, const wave_job *job) {
    if (r->mode != VIEW_SHADED || !(has_alpha_or_shadow(r) || r->settings.wireframe > 0.0f))
        return 0;
    const wave_buffers *waves = &r->waves;
    uint32_t paths = job->pixel_count * job->desc.sample_count;
    device_buffer marks = waves->paths[0]; // idle, now that the paths have ended
    figure_args args = {.world = job->world,
                        .wave = job->desc,
                        .style = r->style,
                        .rays = waves->rays[0].address,
                        .hits = waves->hits.address,
                        .radiance = waves->radiance.address,
                        .marks = marks.address,
                        .shadow_rays = waves->shadow_rays.address,
                        .pending = waves->pending.address};
    uint64_t rays = paths + wave_count_rays(waves, r->dev);
    wave_first_hits(waves, r->dev, job, AIM_SAMPLED);
    launch_mark_paths(r->dev, work_exactly(paths), &args);
    device_fill(r->dev, waves->counts, 0);
    for (; r->settings.ground && args.at_lamps < 2; args.at_lamps++) {
        args.shadow_count = wave_shadow_count(waves, args.at_lamps).address;
        launch_aim_from_ground(r->dev, work_exactly(paths), &args);
        wave_cast_shadows(waves, r->dev, job, args.at_lamps, marks);
    }
    if (has_alpha_or_shadow(r)) {
        add_to_figure_args sums = {job->desc, r->settings.clamp, waves->radiance.address,
                                   marks.address, r->figure_film.address};
        launch_add_to_figure(r->dev, work_exactly(job->pixel_count), &sums);
    }
    return rays;
}
