#include "render/film/figure.h"

#include "scene/space/view.h"

bool figure_catches_shadows(const film *f, const tracer *t) {
    return f->mode == VIEW_SHADED && (f->settings.ground || t->world.census.catchers);
}

static bool has_alpha_or_shadow(const film *f, const tracer *t) {
    return film_has_alpha(f) || figure_catches_shadows(f, t);
}

void figure_start(film *f, tracer *t, const scene *s) {
    size_t pixels = film_pixel_count(f);
    device_resize(t->dev, &f->figure_pixels,
                  has_alpha_or_shadow(f, t) ? pixels * sizeof(figure_pixel) : 0);
    dvec3 up = upright(d3(0, 1, 0), f->up);
    f->style = (figure_style){.wire_width = f->settings.wireframe,
                              .transparent = film_has_alpha(f),
                              .up = d3_to_float(up),
                              .background = f->settings.background,
                              .has_background = settings_have_background_color(&f->settings)};
    if (f->settings.background_blur > 0 && !f->style.transparent)
        f->style.blurred_sky = environment_blur(&t->world.sky, t->dev, f->settings.background_blur);
    if (t->world.census.catchers)
        wave_buffers_admit_catchers(&t->waves, t->dev);
    if (t->world.census.splats)
        wave_buffers_admit_splats(&t->waves, t->dev);
    if (!f->settings.ground)
        return;
    dbox bounds = world_bounds(&t->world, s);
    if (dbox_is_empty(bounds))
        return;
    // A little below the lowest point, so that a flat model does not lie in the ground itself.
    dvec3 lowest = f->up == UP_MINUS_Y ? bounds.max : bounds.min;
    double gap = 1e-5 * d3_length(dbox_extent(bounds));
    f->style.has_ground = true;
    f->style.ground_level = (float)(d3_dot(d3_sub(lowest, t->world.origin), up) - gap);
}

static figure_args args_for_wave(const film *f, const tracer *t, const wave_job *job) {
    const wave_buffers *waves = &t->waves;
    return (figure_args){.world = job->world,
                         .wave = job->desc,
                         .style = f->style,
                         .rays = waves->rays[0].address,
                         .hits = waves->hits.address,
                         .radiance = waves->radiance.address,
                         .caught =
                             t->world.census.catchers ? waves->caught.address : (device_address){0},
                         .veiled = job->has_splats ? waves->veiled.address : (device_address){0},
                         .shadow_rays = waves->shadow_rays.address,
                         .pending = waves->pending.address};
}

uint64_t figure_mirror_wave(const film *f, const tracer *t, const wave_job *job) {
    if (f->mode != VIEW_SHADED || !t->world.census.catchers)
        return 0;
    uint32_t paths = wave_path_count(job);
    figure_args args = args_for_wave(f, t, job);
    args.world.open_gaps = GAP_SPLATS;
    wave_first_hits(&t->waves, t->dev, job);
    launch_mirror_paths(t->dev, work_exactly(paths), &args);
    return paths;
}

uint64_t figure_dress_wave(const film *f, const tracer *t, const wave_job *job) {
    bool needs_marks =
        has_alpha_or_shadow(f, t) || f->style.wire_width > 0.0f || f->style.blurred_sky.width;
    if (f->mode != VIEW_SHADED || !(needs_marks || job->has_splats))
        return 0;
    const wave_buffers *waves = &t->waves;
    uint32_t paths = wave_path_count(job);
    device_buffer marks = waves->paths[0]; // idle, now that the paths have ended
    figure_args args = args_for_wave(f, t, job);
    args.marks = needs_marks ? marks.address : (device_address){0};
    uint64_t rays = paths + wave_read_counts(waves, t->dev).rays;
    wave_first_hits(waves, t->dev, job);
    if (needs_marks)
        launch_mark_paths(t->dev, work_exactly(paths), &args);
    if (job->has_splats)
        launch_lay_splats(t->dev, work_exactly(paths), &args);
    device_fill(t->dev, waves->counts, 0);
    wave_job shadows = *job;
    shadows.world.open_gaps = t->world.census.catchers ? GAP_STUDIO : 0;
    for (; figure_catches_shadows(f, t) && args.at_lamps < 2; args.at_lamps++) {
        args.shadow_count = wave_shadow_count(waves, args.at_lamps).address;
        launch_aim_from_ground(t->dev, work_exactly(paths), &args);
        wave_cast_shadows(waves, t->dev, &shadows, args.at_lamps, marks);
    }
    if (has_alpha_or_shadow(f, t)) {
        add_to_figure_args sums = {
            job->desc,   f->settings.clamp, waves->radiance.address, marks.address,
            args.caught, args.veiled,       f->figure_pixels.address};
        launch_add_to_figure(t->dev, work_exactly(job->pixel_count), &sums);
    }
    return rays;
}
