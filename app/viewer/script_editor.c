// The script commands that call the editor directly, wait for it, and ask how it stands.
#include <stdio.h>
#include <strings.h>

#include "app/editor/actions.h"
#include "app/editor/add_actions.h"
#include "app/editor/camera_actions.h"
#include "app/editor/file_actions.h"
#include "app/editor/follow.h"
#include "app/editor/heartbeat.h"
#include "app/editor/open_actions.h"
#include "app/editor/properties.h"
#include "app/editor/time_actions.h"
#include "app/viewer/panels/panels.h"
#include "app/viewer/script_commands.h"
#include "scene/util/clock.h"
#include "scene/util/text.h"

enum {
    MAX_LISTED_NAMES = 100
};

static bool run_control(viewer *v, const char *const *words, failure *why) {
    const control *chosen = control_labelled(words[0]);
    if (!chosen)
        return FAIL(why, STATUS_USAGE, "no menu has \"%s\"", words[0]);
    if (!control_run(v, chosen))
        return false;
    if (v->dialog) // or the next key would miss it
        panels_settle(v);
    return true;
}

static bool add(viewer *v, const char *const *words, failure *why) {
    for (uint32_t i = 0; i < ADDITION_COUNT; i++)
        if (strcasecmp(words[0], addition_name(i).text) == 0)
            return editor_add(&v->editor, i);
    return FAIL(why, STATUS_USAGE, "the Add menu has no \"%s\"", words[0]);
}

static bool select_named(viewer *v, const char *const *words, failure *why) {
    const scene *s = &v->editor.document.draft.scene;
    for (unsigned word = 0; words[word]; word++) {
        uint32_t i = 0;
        while (i < s->objects.count && strcmp(object_label(s, i), words[word]) != 0)
            i++;
        if (i == s->objects.count)
            return FAIL(why, STATUS_USAGE, "no object is called \"%s\"", words[word]);
        editor_select(&v->editor, i, word > 0);
    }
    return true;
}

static bool read_value(const char *const *words, property *p, failure *why) {
    static const char *const truths[] = {"false", "true", NULL};
    bool is_switch = field_is_switch(p->field);
    const char *const *choices = is_switch ? truths : p->field->words;
    unsigned width = (unsigned)field_width(p->field);
    double *numbers = p->value.numbers;
    if (choices) {
        numbers[0] = word_index(choices, words[0]);
        return numbers[0] >= 0 ||
               FAIL(why, STATUS_USAGE, "%s cannot be \"%s\"", p->field->key, words[0]);
    }
    if (!words[1] && field_read_word(p->field, words[0], &p->value))
        return true;
    if (!script_numbers(words, words[1] ? width : 1, numbers, why))
        return false;
    if (!words[1])
        numbers[1] = numbers[2] = numbers[0];
    return !words[1] || !words[width] || FAIL(why, STATUS_USAGE, "too many numbers");
}

static bool set(viewer *v, const char *const *words, failure *why) {
    editor *e = &v->editor;
    int of = word_index(subject_names, words[0]);
    property p;
    bool ok;
    editor_settle(e);
    if (of == SUBJECT_OBJECT && strcmp(words[1], "name") == 0)
        ok = editor_adjust_name(e, words[2]);
    else if (of < 0 || !property_find(e, (subject)of, words[1], &p))
        ok = FAIL(why, STATUS_USAGE, "there is no %s with a \"%s\" to set", words[0], words[1]);
    else
        ok = read_value(words + 2, &p, why) && property_adjust(e, &p);
    editor_settle(e);
    return ok;
}

static bool orbit(viewer *v, const char *const *words, failure *why) {
    script *s = &v->script;
    double degrees, seconds = 0;
    if (!script_numbers(words, 1, &degrees, why) ||
        (words[1] && !script_numbers(words + 1, 1, &seconds, why)))
        return false;
    if (seconds > 0) {
        double elapsed = fmin(clock_seconds() - s->started_at, seconds);
        degrees *= (elapsed - s->progress) / seconds;
        s->progress = elapsed;
        s->waiting = elapsed < seconds;
    }
    viewport view = editor_viewport(&v->editor);
    editor_look(&v->editor, navigate_orbit(&view, degrees, 0));
    return true;
}

static bool follow(viewer *v, const char *const *words, failure *why) {
    (void)why;
    bool was_held_up = v->editor.update.is_held_up;
    v->script.waiting = !editor_follow(&v->editor, words[0]);
    v->script.has_news = was_held_up != v->editor.update.is_held_up;
    if (v->editor.update.is_held_up && script_has_lost_writer(&v->script))
        v->done = v->keep_unsaved = true;
    return true;
}

// Blocks for a moment first: on a GPU the answer comes sooner than a frame of the window would.
static bool wait_for_picture(viewer *v, bool finished, failure *why) {
    editor *e = &v->editor;
    const view_status *status = &e->shown.status;
    if (!window_lay_out(v, why))
        return false;
    for (double end = clock_seconds() + 0.02;; editor_update(e, 0.001)) {
        if (editor_has_failed(e)) {
            *why = status->error;
            return false;
        }
        v->script.waiting = !editor_is_current(e) || (finished && !status->finished);
        if (!v->script.waiting || clock_seconds() > end)
            return true;
    }
}

static bool wait(viewer *v, const char *const *words, failure *why) {
    double seconds;
    if (!words[0] || strcmp(words[0], "finished") == 0)
        return wait_for_picture(v, words[0], why);
    if (!script_numbers(words, 1, &seconds, why))
        return false;
    script_keep_waiting(&v->script, seconds);
    return true;
}

static bool picture(viewer *v, const char *const *words, failure *why) {
    editor *e = &v->editor;
    if (!v->script.calls && !editor_save_picture(e, words[0]))
        return false;
    return wait_for_picture(v, false, why) && (v->script.waiting || !e->notice.is_error);
}

// Names come from files, and need not be UTF-8.
static json_t *text_or_null(const char *text) {
    json_t *value = text ? json_string(text) : NULL;
    return value ? value : json_null();
}

static bool print_status(viewer *v, const char *const *words, failure *why) {
    (void)words;
    static const char *const dialogs[] = {NULL,      "file",    "unsaved", "help",
                                          "recover", "failure", "job",     "array"};
    editor *e = &v->editor;
    const draft *d = &e->document.draft;
    const view_status *status = &e->shown.status;
    const failure *error = status->error.status ? &status->error : &e->reload_error;
    const named_camera *output = document_camera(&e->document);
    json_t *selected = json_array();
    for (uint32_t i = 0; i < minu(d->selection.count, MAX_LISTED_NAMES); i++)
        json_array_append_new(selected,
                              text_or_null(object_label(&d->scene, d->selection.items[i])));
    json_t *result = json_pack(
        "{so sb sb so so sI so sI s[ii] sI sb ss sf sI sI sI sI sf so sb sI sI sb}", "name",
        text_or_null(document_name(&e->document)), "modified", document_is_modified(&e->document),
        "changed_on_disk", e->changed_on_disk, "error",
        text_or_null(error->status ? error->message : NULL), "dialog",
        text_or_null(dialogs[e->job              ? DIALOG_JOB
                             : e->recoverable[0] ? DIALOG_RECOVER
                                                 : v->dialog]),
        "objects", (json_int_t)d->scene.objects.count, "selected", selected, "undo_steps",
        (json_int_t)d->applied, "size", (int)e->width, (int)e->height, "samples",
        (json_int_t)status->stats.samples, "finished", editor_is_current(e) && status->finished,
        "device", status->stats.device, "build_ms", status->stats.build_ms, "device_bytes",
        (json_int_t)status->stats.device_bytes, "meshes_built",
        (json_int_t)status->stats.meshes_built, "full_frames", (json_int_t)v->full_views,
        "reduced_frames", (json_int_t)v->reduced_views, "seconds", clock_seconds(), "camera",
        text_or_null(output ? camera_label(output) : NULL), "in_camera", e->document.in_camera,
        "frame", (json_int_t)editor_frame_now(e), "missing",
        (json_int_t)editor_summary(e)->missing.count, "watched",
        screen_get_link() ? screen_get_link()->is_connected() : !screen_is_unseen());
    bool ok = result && json_dumpf(result, stdout, 0) == 0 && puts("") >= 0 && fflush(stdout) == 0;
    json_decref(result);
    return ok || FAIL(why, STATUS_OUTPUT, "cannot write to standard output");
}

static bool leave(viewer *v, const char *const *words, failure *why) {
    (void)words, (void)why;
    return v->done = true;
}

const script_command editor_commands[] = {
    {"do", "MENU-ITEM", 1, 1, .run = run_control},
    {"add", "KIND", 1, 1, .run = add},
    {"open", "FILE", 1, 1, .take_file = editor_open},
    {"import", "FILE", 1, 1, .take_file = editor_import},
    {"save", "FILE", 1, 1, .take_file = editor_save_with_view},
    {"follow", "FILE", 1, 1, .run = follow, .leaves_scene_alone = true},
    {"picture", "FILE", 1, 1, .run = picture},
    {"select", "NAME...", 1, MAX_SCRIPT_WORDS, .run = select_named},
    {"set", "SUBJECT KEY VALUE...", 3, 5, .run = set},
    {"orbit", "DEGREES [SECONDS]", 1, 2, .run = orbit},
    {"wait", "[finished | SECONDS]", 0, 1, .run = wait, .leaves_scene_alone = true},
    {"status", "", 0, 0, .run = print_status, .leaves_scene_alone = true},
    {"exit", "", 0, 0, .run = leave, .leaves_scene_alone = true},
    {0},
};
