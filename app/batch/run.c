// This thread sees to the rendering. Others read the inputs ahead of it, and write its pictures
// behind it.
#include "app/batch/run.h"

#include <inttypes.h>
#include <stdio.h>

#include "app/batch/blank.h"
#include "app/batch/categories.h"
#include "app/batch/coco.h"
#include "app/batch/job.h"
#include "app/batch/names.h"
#include "app/batch/survey.h"
#include "app/console/report.h"
#include "app/console/stop_signal.h"
#include "device/data/gpu_facts.h"
#include "scene/images/shared.h"
#include "scene/util/clock.h"
#include "scene/util/paths.h"

static bool watch_shot(void *context, double samples) {
    render_job *job = context;
    double limit = job->p.seconds, spent = clock_seconds() - job->shot_began;
    double done = fmin(fmax(samples / job->wanted.samples, limit > 0 ? spent / limit : 0), 1);
    if (!job->p.lone)
        progress_show(&job->bar, job->pictures + done,
                      job->share - job->inputs.skipped - job->given_up);
    else if (limit > 0)
        progress_show(&job->bar, done * ceil(limit), (uint32_t)ceil(limit));
    else
        progress_show(&job->bar, samples, job->wanted.samples);
    return !stop_signal();
}

static void warn_of_non_finite_paths(render_job *job, const open_input *input) {
    progress_end(&job->bar);
    fprintf(stderr,
            "raysmith: warning: %s: %" PRIu64 " paths came to infinite or undefined light, and "
            "count as black; look for an extreme emission, colour or scale\n",
            input->planned->path, job->latest.non_finite_paths);
}

// Once for each input.
static void warn_if_blank(render_job *job, const lane *done, open_input *input) {
    if (input->came_out_blank || done->stats.stopped_short)
        return;
    camera view = open_input_camera(input, done->picture).view;
    blank_advice advice = picture_diagnose(&done->frame.picture, done->r, &input->s, &view);
    input->came_out_blank = advice.text[0];
    if (!input->came_out_blank)
        return;
    progress_end(&job->bar);
    fprintf(stderr, "raysmith: warning: %s is %s\n", done->frame.files.paths[0], advice.text);
}

// Before its first frame is rendered if it can be, so that a missing ffmpeg costs no wait.
static bool start_video(render_job *job, const open_input *input, uint32_t index, failure *why) {
    shot_files files;
    render_settings wanted = open_input_settings(input, index);
    return !job->p.is_video || job->film.encoder ||
           (plan_list_files(&job->p, input->index, index, &files, why) &&
            video_open(&job->film, files.paths[0], wanted.width, wanted.height, wanted.fps, why));
}

static bool add_to_video(render_job *job, const open_input *input, uint32_t index, shot *frame,
                         failure *why) {
    uint32_t length = plan_pictures_a_file(&job->p, input->index);
    if (!start_video(job, input, index, why) || !video_add(&job->film, &frame->picture, why))
        return false;
    if ((index + 1) % length)
        return true;
    progress_end(&job->bar);
    if (!video_finish(&job->film, why))
        return false;
    fprintf(stderr, "Wrote %s (%u frames)\n", frame->files.paths[0], length);
    return true;
}

static bool write_frame(render_job *job, lane *done, open_input *input, failure *why) {
    shot *frame = &done->frame;
    if (frame->files.has_transforms) {
        frame->transforms = input->transforms;
        input->transforms = NULL;
    }
    job->latest = done->stats;
    job->read_ms += done->read_ms;
    job->render_ms += job->latest.render_ms;
    job->rays += job->latest.rays;
    job->non_finite_paths += job->latest.non_finite_paths;
    if (job->latest.non_finite_paths)
        warn_of_non_finite_paths(job, input);
    warn_if_blank(job, done, input);
    job->pictures++;
    if (job->p.is_video)
        return add_to_video(job, input, done->picture, frame, why);
    bool ok = writer_add(&job->outputs, frame, !job->p.lone, why);
    *frame = (shot){0};
    return ok;
}

// A log gets a line for each input instead of the bar.
static void log_input(const render_job *job, const open_input *input) {
    if (!job->bar.visible && !stop_signal() && job->p.inputs.count > 1)
        fprintf(stderr, "Rendered %s (%u of %u pictures)\n", input->planned->path, job->pictures,
                job->share);
}

// Frees the lane, if it is busy. Its picture is written only if all has been `ok` so far.
static bool collect(render_job *job, lane *l, bool ok, failure *why) {
    open_input *input = l->input;
    if (!input)
        return ok;
    task_wait(&l->working);
    l->input = NULL;
    if (ok && !l->ok)
        *why = l->why;
    // --skip-existing would take a picture that is short of samples for a finished one.
    job->was_cut_short |= !job->p.lone && l->stats.stopped_short;
    ok = ok && l->ok && (job->was_cut_short || write_frame(job, l, input, why));
    shot_free(&l->frame);
    if (ok && l->picture == input->pictures.items[input->pictures.count - 1])
        log_input(job, input);
    return ok;
}

// The lanes take turns, so pictures are written in their order.
static lane *lane_in_turn(render_job *job, uint32_t later) {
    return &job->lanes[(job->turn + later) % job->lane_count];
}

static bool collect_all(render_job *job, bool ok, failure *why) {
    for (uint32_t i = 0; i < job->lane_count; i++)
        ok = collect(job, lane_in_turn(job, i), ok, why);
    return ok;
}

static bool heed_signals(void *context, double samples) {
    (void)context, (void)samples;
    return !stop_signal();
}

static bool start_picture(render_job *job, open_input *input, uint32_t index, failure *why) {
    lane *l = lane_in_turn(job, 0);
    if (!collect(job, l, true, why))
        return false;
    bool is_alone = job->lane_count == 1;
    job->turn++;
    job->wanted = open_input_settings(input, index);
    job->shot_began = clock_seconds();
    l->input = input;
    l->picture = index;
    l->progress = is_alone ? watch_shot : heed_signals;
    l->context = job;
    if (is_alone) {
        lane_render(l);
        return collect(job, l, true, why);
    }
    task_start(&l->working, lane_render, l);
    watch_shot(job, 0);
    return true;
}

// Makes do with as many as can be had. The one in turn is left free.
static bool open_lanes(render_job *job, const open_input *input, failure *why) {
    lane *lanes = job->lanes;
    uint32_t count = 1, wanted = lanes_that_pay(input, job->share, job->gpu_memory);
    failure unneeded;
    while (count < wanted &&
           (lanes[count].r || renderer_create(&job->device, &lanes[count].r, &unneeded)))
        count++;
    if (count == job->lane_count)
        return collect(job, lane_in_turn(job, 0), true, why);
    bool ok = collect_all(job, true, why);
    job->lane_count = count;
    // Only about half of them are tracing at any time, so none takes less than half of the GPU.
    for (uint32_t i = 0; i < count; i++)
        renderer_share_device(lanes[i].r, minu(count, 2));
    return ok;
}

// Reports an input that cannot be rendered, and says whether to go on. One input may be too large
// for the device, but after two in a row the fault is the device's.
static bool pass_over(render_job *job, const open_input *input, const failure *why) {
    bool is_device = why->status == STATUS_DEVICE;
    if (job->p.inputs.count == 1 || (is_device && (job->device_failed_last || !job->lanes->r)))
        return false;
    const char *path = input->planned->path;
    bool named = strncmp(why->message, path, strlen(path)) == 0;
    fprintf(stderr, "raysmith: %s%s%s\n", named ? "" : path, named ? "" : ": ", why->message);
    job->device_failed_last |= is_device;
    job->given_up += input->pictures.count;
    job->bad_inputs++;
    return true;
}

static void warn_of_open_size(render_job *job, const open_input *input) {
    const camera_list *listed = open_input_listed_cameras(input);
    for (uint32_t i = 0; i < listed->count && !job->warned_of_size; i++) {
        path_text path;
        failure impossible;
        job->warned_of_size = !listed->items[i].known.width;
        if (job->warned_of_size &&
            views_name_camera_file(&job->p.views, input->planned->name, &path, &impossible))
            fprintf(stderr,
                    "raysmith: warning: %s gives no size, so its pictures are %ux%u; choose one "
                    "with --size\n",
                    path.text, input->s.settings.width, input->s.settings.height);
    }
}

static void warn_of_stillness(render_job *job, const open_input *input) {
    const char *idle = input->s.settings.shutter > 0                   ? "--shutter"
                       : job->p.maps >> CHANNEL_flow & 1               ? "--aov flow"
                       : job->p.overrides.settings.given[SETTING_clip] ? "--clip"
                                                                       : NULL;
    if (!idle || scene_has_time(&input->s) || job->warned_of_stillness)
        return;
    job->warned_of_stillness = true;
    fprintf(stderr,
            "raysmith: warning: %s shows nothing, since nothing moves without --at or --frames\n",
            idle);
}

static bool load_input(render_job *job, const open_input *input, failure *why) {
    renderer *r = lane_in_turn(job, 0)->r;
    job->load_ms += input->load_ms;
    if (!report_warnings(job->p.args, &input->s, why))
        return false;
    if (!input->ok || !r) {
        *why = input->ok ? job->no_renderer : input->why;
        return false;
    }
    warn_of_open_size(job, input);
    warn_of_stillness(job, input);
    if (job->turn == 0)
        report_device(job->p.args, r);
    if (!renderer_sync(r, &input->s, settings_path_count(&input->s.settings), why))
        return FAIL_IN(why, "%s", input->planned->path);
    job->build_ms += renderer_get_stats(r).build_ms;
    job->device_failed_last = false;
    return true;
}

// May leave the lanes at work on this input, but on no earlier one.
static bool render_input(render_job *job, open_input *input, failure *why) {
    if (!open_lanes(job, input, why))
        return false;
    progress_end(&job->bar);
    if (!load_input(job, input, why))
        return collect_all(job, true, why) && pass_over(job, input, why);
    if (job->turn == 0) { // until now there was nothing to save
        catch_stop_signals();
        job->bar = progress_start(!job->p.lone ? "pictures" : job->p.seconds > 0 ? "s" : "spp");
    }
    bool ok = start_video(job, input, input->pictures.items[0], why);
    for (uint32_t i = 0; ok && i < input->pictures.count && (i == 0 || !stop_signal()); i++)
        ok = start_picture(job, input, input->pictures.items[i], why);
    return ok && (!stop_signal() || collect_all(job, true, why));
}

static void start_device(render_job *job) {
    job->device = job->p.args->device;
    uint32_t rank = job->p.share.local_rank;
    if (rank > 0 && job->device.device != RAYSMITH_DEVICE_CPU && !job->p.args->gpu_named)
        job->device.gpu_index = rank % maxu(device_survey_cuda().gpu_count, 1);
    if (renderer_create(&job->device, &job->lanes->r, &job->no_renderer))
        job->gpu_memory = renderer_get_stats(job->lanes->r).gpu_memory;
}

// CUDA sets up eight queues to the GPU as it starts, and each costs about 13 ms by the time that
// the process has ended. This must come before there are other threads.
static void ask_for_few_queues(const plan *p) {
    char count[16];
    snprintf(count, sizeof count, "%d", p->lone ? 1 : MOST_LANES);
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", count, false);
}

static bool render_inputs(render_job *job, failure *why) {
    ask_for_few_queues(&job->p);
    if (!loader_fill(&job->inputs, why))
        return false;
    if (job->inputs.started) // while the first inputs are being read
        start_device(job);
    bool ok = true;
    for (open_input *input; ok && !stop_signal() && (input = loader_take(&job->inputs));) {
        ok = render_input(job, input, why) || collect_all(job, false, why);
        loader_release(&job->inputs, job->lanes->input ? 1 : 0);
        ok = ok && (stop_signal() || loader_fill(&job->inputs, why));
    }
    return collect_all(job, ok, why);
}

static bool check_last_files_writable(const plan *p, failure *why) {
    return (!plan_has_stats_file(p) || plan_check_writable(p, p->stats.text, why)) &&
           (!p->coco.text[0] || plan_check_writable(p, p->coco.text, why));
}

static bool run_job(render_job *job, failure *why) {
    loader_init(&job->inputs, &job->p);
    job->share = job->inputs.end - job->inputs.next;
    bool rendered = check_last_files_writable(&job->p, why) && render_inputs(job, why);
    progress_end(&job->bar);
    video_discard(&job->film); // --skip-existing would take a part of one for the whole
    failure later;
    if (!writer_finish(&job->outputs, rendered ? why : &later) || !rendered ||
        (job->p.stats.text[0] && !job_write_stats(job, why)))
        return false;
    job_report(job);
    if (job->p.coco.text[0] && !stop_signal() && !coco_gather(&job->p, why))
        return false;
    // Dying of the signal stops a shell's loop too, and keeps a script from taking this as done.
    if (stop_signal() && fflush(stdout) == 0)
        die_of_stop_signal();
    return job->bad_inputs == 0 || FAIL(why, STATUS_INPUT, "%u input%s could not be rendered",
                                        job->bad_inputs, job->bad_inputs == 1 ? "" : "s");
}

bool batch_run(const arguments *args, failure *why) {
    render_job job = {.began = clock_seconds(), .lane_count = 1};
    shared_image panorama = SHARED_IMAGE_UNREAD;
    bool ok = plan_make(args, &job.p, why);
    job.p.overrides.env.shared = &panorama;
    ok = ok && plan_check_names(&job.p, why) && plan_number_categories(&job.p, why) &&
         plan_survey(&job.p, why) && run_job(&job, why);
    while (loader_take(&job.inputs)) {
    }
    loader_release(&job.inputs, 0);
    for (uint32_t i = 0; i < MOST_LANES; i++)
        renderer_destroy(job.lanes[i].r);
    shared_image_free(&panorama);
    plan_free(&job.p);
    return ok;
}
