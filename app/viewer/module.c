// Starts the viewer, and runs its loop.
#include "app/viewer/module.h"

#include <stdio.h>

#include "app/console/report.h"
#include "app/editor/heartbeat.h"
#include "app/editor/job.h"
#include "app/editor/open_actions.h"
#include "app/editor/posting.h"
#include "app/viewer/panels/panels.h"
#include "scene/util/clock.h"

#define IDLE_SECONDS 0.25      // files are watched, and notices expire, about this often
#define BUSY_SECONDS 0.002     // while something other than an event is awaited
#define JOB_FRAME_SECONDS 0.05 // of its progress bar
#define FASTEST_DRAW_SECONDS (1.0 / 120)

static void report(const char *text) {
    fprintf(stderr, "raysmith: %s\n", text);
}

static bool run(viewer *v, failure *why) {
    editor *e = &v->editor;
    double built_at = clock_seconds(), drawn_at = 0;
    bool draw_is_owed = true;
    while (!v->done) {
        bool busy = draw_is_owed || !editor_has_posted(e) || v->input.flying || v->script.running ||
                    e->is_playing;
        bool had_input = input_gather(v, e->job ? JOB_FRAME_SECONDS
                                         : busy ? BUSY_SECONDS
                                                : IDLE_SECONDS);
        if (!window_lay_out(v, why))
            return false;
        bool changed =
            had_input || v->input.flying || draw_is_owed || e->job || v->dialog == DIALOG_JOB;
        if (changed || clock_seconds() - built_at > IDLE_SECONDS) {
            for (int i = 0; i < (had_input ? SETTLING_FRAMES : 1); i++) {
                double now = clock_seconds();
                panels_frame(v, now - built_at);
                built_at = now;
            }
            draw_is_owed = changed || panels_are_animated(v);
        }
        if (!input_is_waiting(v) && !script_advance(v, &draw_is_owed, why))
            return false;
        draw_is_owed |= editor_update(e, 0);
        viewer_take_dropped_files(v);

        // Drawing waits for a backlog of input, and does not chase a fast mouse.
        double pause = input_is_waiting(v) ? 0.1 : e->shown.new_picture ? 0 : FASTEST_DRAW_SECONDS;
        if (draw_is_owed && clock_seconds() - drawn_at >= pause) {
            panels_settle(v);
            if (!window_draw(v, NULL, why))
                return false;
            drawn_at = clock_seconds();
            draw_is_owed = false;
        }
    }
    return true;
}

// The window shows once this has taken long enough to need a progress bar.
static bool await_input(viewer *v, failure *why) {
    editor *e = &v->editor;
    for (editor_tend_job(e); e->job && !v->done; editor_tend_job(e)) {
        screen_show();
        input_gather(v, JOB_FRAME_SECONDS);
        if (!window_lay_out(v, why))
            return false;
        panels_frame(v, JOB_FRAME_SECONDS);
        if (!window_draw(v, NULL, why))
            return false;
    }
    *why = e->why;
    return !e->job_failed;
}

static bool start_editor(viewer *v, const arguments *args, failure *why) {
    editor *e = &v->editor;
    const char *input = args->operands[0];
    const render_settings *asked = &args->overrides.settings;
    renderer *r;
    e->hooks.wake = screen_wake;
    v->device = args->device;
    if (asked->given[SETTING_size])
        window_fit_view(v, e->width = asked->width, e->height = asked->height);
    if (!document_open(&e->document, "", NULL, why))
        return false;
    if (!editor_open_with(e, input ? input : "", &args->overrides)) {
        *why = e->why;
        return false;
    }
    if (!await_input(v, why) || !report_warnings(args, &e->document.draft.scene, why) ||
        !renderer_create(&args->device, &r, why))
        return false;
    report_device(args, r);
    e->hooks.report = report;
    if (e->recoverable[0])
        report(e->notice.text);
    else if (!input)
        editor_notify(
            e, "Add shapes from the Add menu, or drop a mesh file here. F1 lists the controls.");
    return editor_start(e, r, why);
}

bool viewer_run(const arguments *args, failure *why) {
    viewer *v = calloc(1, sizeof *v);
    if (!v)
        return FAIL_OUT_OF_MEMORY(why);
    bool ok = script_open(&v->script, flag_text(args, "script"), why) &&
              window_open(v, args, why) && start_editor(v, args, why);
    if (ok) {
        screen_show();
        ok = run(v, why);
    }
    editor_free(&v->editor, !ok || v->keep_unsaved);
    viewer_free_panels(v);
    script_close(&v->script);
    window_close(v);
    free(v);
    return ok;
}
