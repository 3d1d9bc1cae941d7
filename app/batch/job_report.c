#include <stdio.h>

#include "app/batch/job.h"
#include "app/console/report.h"
#include "app/console/stop_signal.h"
#include "scene/util/clock.h"

bool job_write_stats(const render_job *job, failure *why) {
    renderer_stats now = {0};
    uint64_t peak_bytes = 0;
    for (const lane *l = job->lanes; l < job->lanes + MOST_LANES && l->r; l++) {
        now = renderer_get_stats(l->r);
        peak_bytes += now.peak_device_bytes;
    }
    json_t *result = json_pack(
        "{ss? ss? sf sf sf sf sI sI sI sI sI sI sI sf}", "device", now.device, "device_name",
        now.device_name, "load_ms", thousandths(job->load_ms), "build_ms",
        thousandths(job->build_ms), "render_ms", thousandths(job->render_ms), "write_ms",
        thousandths(job->read_ms + job->outputs.write_ms), "samples",
        (json_int_t)job->latest.samples, "rays", (json_int_t)job->rays, "non_finite_paths",
        (json_int_t)job->non_finite_paths, "device_bytes", (json_int_t)peak_bytes, "pictures",
        (json_int_t)job->pictures, "skipped", (json_int_t)job->inputs.skipped, "bad_inputs",
        (json_int_t)job->bad_inputs, "total_ms", thousandths((clock_seconds() - job->began) * 1e3));
    if (!plan_has_stats_file(&job->p))
        return print_json(result, why);
    file_set one = {.can_be_remade = true};
    FILE *out = file_set_open(&one, job->p.stats.text, why);
    if (!out)
        json_decref(result);
    return file_set_finish(&one, out && print_json_to(out, result, why), why);
}

static void report_picture(const render_job *job) {
    const render_settings *wanted = &job->wanted;
    if (stop_signal() && job->latest.samples < wanted->samples)
        fprintf(stderr, "Interrupted at %.1f of %u samples\n", job->latest.mean_samples,
                wanted->samples);
    filled_path path;
    failure impossible;
    pattern_fill(job->p.picture_pattern, (blanks){0}, &path, &impossible);
    fprintf(stderr, "Wrote %s (%ux%u, %u spp, rendered in %.2f s)\n", path.text, wanted->width,
            wanted->height, job->latest.samples, job->render_ms / 1e3);
}

static void report_batch(const render_job *job) {
    char shard_text[48] = "", skipped_text[48] = "";
    if (job->p.share.count > 1)
        snprintf(shard_text, sizeof shard_text, " as shard %u/%u", job->p.share.index,
                 job->p.share.count);
    if (job->inputs.skipped)
        snprintf(skipped_text, sizeof skipped_text, "; %u existed", job->inputs.skipped);
    fprintf(stderr, "Wrote %u picture%s in %.2f s%s%s%s\n", job->pictures,
            job->pictures == 1 ? "" : "s", clock_seconds() - job->began, shard_text, skipped_text,
            stop_signal() ? "; interrupted, and --skip-existing resumes" : "");
}

void job_report(const render_job *job) {
    if (job->p.lone)
        report_picture(job);
    else
        report_batch(job);
}
