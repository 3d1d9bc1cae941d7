#include <signal.h>
#include <stdio.h>

#include "app/commands.h"
#include "app/progress.h"
#include "render/image_write.h"
#include "scene/util/clock.h"

// How often the bar is drawn and Ctrl-C is noticed.
#define SECONDS_PER_STEP 0.1

typedef struct render_job {
    const char *picture_path, *stats_path; // the second may be NULL
    pixel_format format;
    scene s;
    renderer *r;
    double load_ms, write_ms;
} render_job;

// A signal handler has no other way to be heard.
static volatile sig_atomic_t stop_signal;

static void note_stop_signal(int number) {
    stop_signal = number;
}

// The first one stops the render, and a second the program. One that the caller ignores, as a
// shell does for a job in the background, stays ignored.
static void catch_signal(int number) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) != 0 || action.sa_handler == SIG_IGN)
        return;
    action = (struct sigaction){.sa_handler = note_stop_signal,
                                .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    sigaction(number, &action, NULL);
}

static bool check_outputs(render_job *job, failure *why) {
    if (!job->picture_path)
        return FAIL(why, STATUS_USAGE, "render needs a picture to write, as in -o picture.png");
    if (!image_file_pixels(job->picture_path, &job->format, why) ||
        !file_check_writable(job->picture_path, why))
        return false;
    if (!job->stats_path)
        return true;
    if (strcmp(job->stats_path, job->picture_path) == 0 ||
        path_same_file(job->stats_path, job->picture_path))
        return FAIL(why, STATUS_USAGE, "%s: --stats and -o name the same file", job->stats_path);
    return strcmp(job->stats_path, "-") == 0 || file_check_writable(job->stats_path, why);
}

static bool check_spares(const render_job *job, const char *input, failure *why) {
    bool overwritten = input && (path_same_file(input, job->picture_path) ||
                                 (job->stats_path && path_same_file(input, job->stats_path)));
    return !overwritten ||
           FAIL(why, STATUS_USAGE, "%s is an input, and will not be overwritten", input);
}

static bool check_spares_inputs(const render_job *job, const char *input, failure *why) {
    for (uint32_t i = 0; i < job->s.models.count; i++)
        if (!check_spares(job, job->s.models.items[i].path, why))
            return false;
    for (uint32_t i = 0; i < job->s.images.count; i++)
        if (!check_spares(job, job->s.images.items[i].path, why))
            return false;
    for (uint32_t i = 0; i < job->s.model_image_files.count; i++)
        if (!check_spares(job, job->s.model_image_files.items[i], why))
            return false;
    return check_spares(job, input, why);
}

static bool take_samples(render_job *job, failure *why) {
    const scene *s = &job->s;
    uint32_t wanted = s->settings.samples;
    if (!renderer_load(job->r, s, why) ||
        !renderer_start(job->r, s, &s->camera, &s->settings, VIEW_SHADED, why))
        return false;
    catch_signal(SIGINT);
    catch_signal(SIGTERM);
    progress bar = progress_start();
    bool ok = true;
    while (ok && !stop_signal && renderer_get_stats(job->r).samples < wanted) {
        ok = renderer_advance(job->r, wanted, SECONDS_PER_STEP, why);
        progress_show(&bar, renderer_get_stats(job->r).mean_samples, wanted);
    }
    progress_end(&bar);
    return ok;
}

static bool write_picture(render_job *job, failure *why) {
    const render_settings *settings = &job->s.settings;
    double began = clock_seconds();
    image picture = {0};
    bool ok = job->format == PIXELS_RGBA8 ? renderer_read_display(job->r, settings->exposure,
                                                                  settings->tonemap, &picture, why)
                                          : renderer_read_linear(job->r, &picture, why);
    ok = ok && image_write(job->picture_path, &picture, why);
    image_free(&picture);
    job->write_ms = (clock_seconds() - began) * 1e3;
    return ok;
}

static bool write_stats(const render_job *job, failure *why) {
    renderer_stats stats = renderer_get_stats(job->r);
    json_t *result = json_pack(
        "{ss ss sf sf sf sf sI sI sI}", "device", stats.device, "device_name", stats.device_name,
        "load_ms", thousandths(job->load_ms), "build_ms", thousandths(stats.build_ms), "render_ms",
        thousandths(stats.render_ms), "write_ms", thousandths(job->write_ms), "samples",
        (json_int_t)stats.samples, "rays", (json_int_t)stats.rays, "device_bytes",
        (json_int_t)stats.peak_device_bytes);
    if (strcmp(job->stats_path, "-") == 0)
        return print_json(result, why);
    char *text = json_text(result);
    if (!text)
        return FAIL_OUT_OF_MEMORY(why);
    size_t length = strlen(text);
    text[length] = '\n';
    bool ok = file_write(job->stats_path, text, length + 1, why);
    free(text);
    return ok;
}

static void report_picture(const render_job *job) {
    const render_settings *settings = &job->s.settings;
    renderer_stats stats = renderer_get_stats(job->r);
    if (stats.samples < settings->samples)
        fprintf(stderr, "Interrupted at %.1f of %u samples\n", stats.mean_samples,
                settings->samples);
    fprintf(stderr, "Wrote %s (%ux%u, %u spp, rendered in %.2f s)\n", job->picture_path,
            settings->width, settings->height, stats.samples, stats.render_ms / 1e3);
}

static bool run_render(const arguments *args, failure *why) {
    render_job job = {.picture_path = flag_text(args, "output"),
                      .stats_path = flag_text(args, "stats")};
    if (!check_outputs(&job, why) ||
        !open_scene_and_renderer(args, &job.s, &job.r, &job.load_ms, why))
        return false;
    bool ok = check_spares_inputs(&job, args->operands[0], why) && take_samples(&job, why) &&
              write_picture(&job, why) && (!job.stats_path || write_stats(&job, why));
    if (ok)
        report_picture(&job);
    renderer_destroy(job.r);
    scene_free(&job.s);
    // Dying of the signal stops a shell's loop too, and keeps a script from taking this as done.
    if (ok && stop_signal && fflush(stdout) == 0)
        raise(stop_signal);
    return ok;
}

static const flag render_flags[] = {
    {"output", "FILE", ".png or .jpg (tone-mapped); .exr, .hdr or .pfm (linear)", 'o'},
    {"stats", "FILE", "write timings as JSON; - is standard output", 0},
    {0},
};

const command render_command = {
    .name = "render",
    .operands = "INPUT -o FILE",
    .summary = "Render a scene file or a mesh file to a picture",
    .min_operands = 1,
    .max_operands = 1,
    .flags = render_flags,
    .shared_flags = FLAGS_SCENE | FLAGS_DEVICE,
    .run = run_render,
};
