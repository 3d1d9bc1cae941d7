#include "render/film/lessons.h"

#include "scene/space/view.h"

// In the tracer's `lesson_paths`.
static const uint32_t lesson_lengths[] = {1, 1, 1, 1, 2, 2, 4, 4, 8, 8, 16, 16};

enum {
    FEWEST_LESSONS = 8,
    // A picture of few samples is done before learning would pay.
    LEAST_TRIAL_SAMPLES = 16,
    // A small one's lessons are mostly launches, so it goes on for longer.
    LEAST_SMALL_TRIAL_SAMPLES = 64,
    // Likewise, up to this many times the trial's samples, for one that is quiet from the start.
    QUIET_WAIT = 8,
    MOST_RECORDED_PATHS = 1 << 22, // in a wave
};

#define QUIET_VARIANCE 0.25f
#define MOST_SAMPLE_WEIGHT 64.0f
// The angle of a near miss in the first lesson, and how much of it each leaves to the next.
#define FIRST_NEAR_MISS 0.4f
#define NEAR_MISS_KEPT 0.65f
#define LESSON_LENGTH_PER_VARIANCE 16.0f
// A guided ray costs about 1.7 others. Above this variance, though, a trial misses too many
// fireflies, so the guide gets the benefit of the doubt.
#define NOISY_VARIANCE 1.0f
#define GUIDED_RAY_COST 1.7f
#define GUIDED_RAY_COST_IF_NOISY 1.2f

static uint32_t samples_for(const film *f, uint32_t paths) {
    return (paths - 1) / film_pixel_count(f) + 1;
}

// A power of two, so that each half is stratified.
static uint32_t trial_samples(const render_settings *settings, const tracer *t) {
    uint64_t pixels = (uint64_t)settings->width * settings->height;
    bool is_small = pixels * LEAST_TRIAL_SAMPLES <= t->trial_paths;
    uint32_t samples = is_small ? LEAST_SMALL_TRIAL_SAMPLES : LEAST_TRIAL_SAMPLES;
    while (samples * pixels < t->trial_paths)
        samples *= 2;
    return samples;
}

uint32_t lessons_first_sample(const render_settings *settings, const tracer *t) {
    bool learns = settings->integrator != INTEGRATOR_PLAIN && settings->bounces;
    return learns ? trial_samples(settings, t) : UINT32_MAX;
}

static void begin_trial(film *f, device *dev, trial *begun) {
    begun->swings = device_alloc_zeroed(dev, film_pixel_count(f) * sizeof(float));
    f->lessons.end_sample += f->lessons.trial_samples;
}

static void begin_lesson(film *f) {
    uint32_t lesson = f->lessons.lessons_begun++;
    f->lessons.end_sample += samples_for(f, lesson_lengths[lesson] * f->lessons.unit_paths);
    f->guide.view.near_miss = FIRST_NEAR_MISS * powf(NEAR_MISS_KEPT, (float)lesson);
}

void lessons_start(film *f, const tracer *t) {
    film_forget_guide(f, t->dev);
    f->lessons = (lesson_plan){.unit_paths = t->lesson_paths,
                               .trial_samples = lessons_first_sample(&f->settings, t),
                               .sample_weight = 1.0f};
    if (f->mode == VIEW_SHADED && f->view_count == 1 && f->lessons.trial_samples != UINT32_MAX) {
        f->lessons.stage = STAGE_UNGUIDED_TRIAL;
        begin_trial(f, t->dev, &f->lessons.unguided);
    } else {
        f->lessons.end_sample = UINT32_MAX;
    }
}

static void plant(film *f, tracer *t) {
    double reach = camera_distance(&f->view);
    wave_buffers_admit_guide(&t->waves, t->dev);
    guide_plant(&f->guide, t->dev, &t->world, d3_to_float(d3_sub(f->view.eye, t->world.origin)),
                reach > 0.0 ? (float)reach : 1.0f);
    size_t recorded = wave_paths_that_fit(t->dev, minu(t->waves.capacity, MOST_RECORDED_PATHS),
                                          RECORDED_BOUNCES * sizeof(path_vertex), 16);
    guide_start_learning(&f->guide, t->dev, (uint32_t)recorded);
    f->guide.view.worthwhile = 1.0f;
}

// Quieter samples count for more. A weight comes from earlier samples only, so it leaves no bias.
static void raise_weight(lesson_plan *plan, float wanted, float most) {
    plan->sample_weight = maxf(minf(wanted, minf(most, MOST_SAMPLE_WEIGHT)), plan->sample_weight);
}

// A ray pays if its gain is near the noise of a sample (Rath et al. 2022). Fireflies count only in
// part, because roulette makes them brighter.
static float worthwhile_gain(float tame_variance, float variance) {
    return clampf(0.7f * powf(tame_variance, 0.3f) * powf(variance, 0.2f), 0.1f, 2.0f);
}

// Returns the variance of its samples.
static float end_lesson(film *f, tracer *t) {
    lesson_plan *plan = &f->lessons;
    tally_mean found = guide_take_tally(&f->guide, t->dev);
    float variance = maxf(found.whole, 1e-6f);
    if (plan->lessons_begun == 1)
        plan->first_variance = variance;
    // One lesson's variance is a rough figure.
    raise_weight(plan, 0.7f * plan->first_variance / variance, 2.0f * plan->sample_weight);
    f->guide.view.worthwhile = worthwhile_gain(found.tame, variance);
    guide_grow(&f->guide, t->dev, plan->paths);
    return variance;
}

// The noisier a picture is, the more samples it will get, and the more a better guide will save.
static bool is_worth_another(const lesson_plan *plan, float variance) {
    uint32_t next = plan->lessons_begun;
    return next < FEWEST_LESSONS ||
           (next < COUNT_OF(lesson_lengths) &&
            (float)lesson_lengths[next] < LESSON_LENGTH_PER_VARIANCE * variance);
}

// Over the pixels that are still being sampled.
static float trial_variance(const film *f, const tracer *t, const trial *ended) {
    wave_desc wave = {.pixels = f->convergence.live_pixels.address};
    return guide_variance_of_swings(&f->guide, t->dev, &wave, f->progress.live_pixels,
                                    ended->swings, f->lessons.trial_samples);
}

// Rays stand for time, which would differ from run to run.
static void judge_trials(film *f, const tracer *t) {
    lesson_plan *plan = &f->lessons;
    float unguided = trial_variance(f, t, &plan->unguided);
    float guided = trial_variance(f, t, &plan->guided);
    float cost = unguided < NOISY_VARIANCE ? GUIDED_RAY_COST : GUIDED_RAY_COST_IF_NOISY;
    if (cost * guided * plan->guided.rays_a_path < unguided * plan->unguided.rays_a_path)
        raise_weight(plan, unguided / guided, MOST_SAMPLE_WEIGHT);
    else
        film_forget_guide(f, t->dev);
}

// Returns the stage that follows.
static learning_stage end_stage(film *f, tracer *t) {
    lesson_plan *plan = &f->lessons;
    float rays_a_path = (float)(f->progress.rays - plan->rays_before) / (float)plan->paths;
    if (plan->stage == STAGE_UNGUIDED_TRIAL) {
        plan->unguided.rays_a_path = rays_a_path;
        guide_measure_levels(&f->guide, t->dev, f->pixels, film_pixel_count(f));
        if (trial_variance(f, t, &plan->unguided) < QUIET_VARIANCE)
            return STAGE_WAITING;
    }
    if (plan->stage == STAGE_UNGUIDED_TRIAL || plan->stage == STAGE_WAITING) {
        plant(f, t);
        return STAGE_LESSON;
    }
    if (plan->stage == STAGE_GUIDED_TRIAL) {
        plan->guided.rays_a_path = rays_a_path;
        return STAGE_SETTLED;
    }
    return is_worth_another(plan, end_lesson(f, t)) ? STAGE_LESSON : STAGE_GUIDED_TRIAL;
}

void lessons_catch_up(film *f, tracer *t) {
    lesson_plan *plan = &f->lessons;
    if (f->progress.samples != plan->end_sample)
        return;
    plan->stage = end_stage(f, t);
    plan->rays_before = f->progress.rays;
    plan->paths = 0;
    if (plan->stage == STAGE_WAITING) {
        plan->end_sample *= QUIET_WAIT;
        return;
    }
    guide_measure_levels(&f->guide, t->dev, f->pixels, film_pixel_count(f));
    if (plan->stage == STAGE_LESSON) {
        begin_lesson(f);
    } else if (plan->stage == STAGE_GUIDED_TRIAL) {
        guide_stop_learning(&f->guide, t->dev);
        begin_trial(f, t->dev, &plan->guided);
    } else {
        judge_trials(f, t);
        plan->end_sample = UINT32_MAX;
    }
}

uint32_t lessons_most_paths(const film *f) {
    return f->lessons.stage == STAGE_LESSON ? f->guide.view.vertices_a_bounce : UINT32_MAX;
}

void lessons_guide_job(const film *f, wave_job *job) {
    job->guide = f->guide.view;
    if (job->guide.nodes.bits) // such paths live longer
        job->queued_bounces = minu(job->queued_bounces * 5 / 4, MOST_QUEUED_BOUNCES);
    job->desc.aims_shadows |= job->guide.bin_count > 0; // it aims even at a gradient
    job->desc.weight = f->lessons.sample_weight;
}

void lessons_take(film *f, const tracer *t, const wave_job *job) {
    uint32_t paths = wave_path_count(job);
    f->lessons.paths += paths;
    if (f->lessons.stage == STAGE_LESSON)
        guide_learn(&f->guide, t->dev, &job->world, &job->desc, paths, t->waves.radiance);
}

void lessons_watch_film(const film *f, add_to_film_args *args) {
    const lesson_plan *plan = &f->lessons;
    if (plan->stage != STAGE_UNGUIDED_TRIAL && plan->stage != STAGE_GUIDED_TRIAL)
        return;
    args->swings =
        (plan->stage == STAGE_GUIDED_TRIAL ? plan->guided : plan->unguided).swings.address;
    args->half_way = plan->end_sample - plan->trial_samples / 2;
}
