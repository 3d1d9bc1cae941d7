// Only opening an input tells which files it uses. That takes time, so all are opened only if a
// file would otherwise be at risk, or another program's picture be kept as finished. Else, to
// resume, those are opened that are most likely to show a fault.
#include "app/batch/survey.h"

#include <stdio.h>

#include "app/batch/resume.h"
#include "app/batch/whole.h"
#include "scene/open/in_use.h"
#include "scene/util/paths.h"

enum {
    SAMPLED_INPUTS = 8
};

typedef struct survey {
    const plan *p;
    uint32_t first, end;  // the inputs of which this process has views
    key_set present;      // its outputs that exist
    key_set folders;      // of the pictures that it keeps
    bool risks_side_file; // it replaces, or keeps, what could be a texture, a library or a buffer
    resume_tally tally;
    failure contradiction; // the first
} survey;

// A model or a scene names no JSON or NumPy file.
static bool could_be_side_file(const char *path) {
    return !path_has_extension(path, ".json") && !path_has_extension(path, ".npy");
}

static bool note_output(survey *v, const char *path, bool is_kept, failure *why) {
    if (file_size(path) == 0)
        return true;
    v->risks_side_file |= !is_kept && could_be_side_file(path);
    return key_set_add(&v->present, key_of_file(path)) != NO_INDEX || FAIL_OUT_OF_MEMORY(why);
}

static set_key key_of_folder(const char *file) {
    return key_of_name(span_of(path_beside(path_absolute(file).text, "").text));
}

static bool note_view(survey *v, uint32_t input, uint32_t picture, failure *why) {
    shot_files files;
    bool ok = plan_list_files(v->p, input, picture, &files, why);
    bool is_kept = ok && plan_keeps(v->p, &files);
    v->risks_side_file |= is_kept && picture_read_shape(files.paths[0]).is_foreign;
    for (uint32_t i = 0; ok && i < files.count; i++)
        ok = note_output(v, files.paths[i], is_kept, why);
    return ok && (!is_kept || key_set_add(&v->folders, key_of_folder(files.paths[0])) != NO_INDEX ||
                  FAIL_OUT_OF_MEMORY(why));
}

static bool note_outputs(survey *v, failure *why) {
    const plan *p = v->p;
    uint32_t start = plan_share_start(p), end = plan_share_end(p);
    v->first = plan_find_input(p, start);
    v->end = end > start ? plan_find_input(p, end - 1) + 1 : v->first;
    bool ok = !plan_has_stats_file(p) || note_output(v, p->stats.text, false, why);
    ok = ok && (!p->coco.text[0] || note_output(v, p->coco.text, false, why));
    for (uint32_t next = start; ok && next < end;) {
        uint32_t input = plan_find_input(p, next);
        ok = note_view(v, input, next - p->inputs.items[input].first, why);
        next += plan_pictures_a_file(p, input);
    }
    return ok;
}

// Links can give one file two names, which plan_check_names does not see.
static bool check_named_files(const survey *v, failure *why) {
    const plan *p = v->p;
    bool ok = check_file_spared(flag_text(p->args, "list"), &v->present, why) &&
              check_file_spared(flag_text(p->args, "env-list"), &v->present, why) &&
              check_file_spared(flag_text(p->args, "cameras"), &v->present, why) &&
              check_file_spared(flag_text(p->args, "categories"), &v->present, why);
    for (uint32_t i = 0; ok && v->present.keys.count && i < p->inputs.count; i++)
        ok = check_file_spared(p->inputs.items[i].path, &v->present, why);
    return ok;
}

// The first to have pictures, and any that will get more, must have their cameras compared. And a
// picture among the models may well be a texture.
static bool is_doubtful(const survey *v, uint32_t input) {
    const plan *p = v->p;
    uint32_t pictures = 0, wanted = p->inputs.items[input].pictures;
    for (uint32_t picture = 0; picture < wanted; picture++) {
        shot_files files;
        failure impossible;
        pictures += plan_list_files(p, input, picture, &files, &impossible) &&
                    file_size(files.paths[0]) > 0;
    }
    return (pictures > 0 && (pictures < wanted || v->tally.pictures == 0)) ||
           (v->folders.keys.count && input < v->first + SAMPLED_INPUTS) ||
           key_set_find(&v->folders, key_of_folder(p->inputs.items[input].path)) != NO_INDEX;
}

// An input that cannot be opened is reported in its turn.
static bool check_input(survey *v, uint32_t index, failure *why) {
    open_input input = open_input_unread(v->p, index);
    bool resumes = v->p->skip_existing && index >= v->first && index < v->end;
    if (v->risks_side_file || (resumes && is_doubtful(v, index)))
        open_input_read(&input);
    bool ok = (input.ok || input.why.kind != FAILURE_NO_MEMORY || FAIL_OUT_OF_MEMORY(why)) &&
              check_scene_spared(&input.s, &v->present, why);
    failure found;
    if (ok && resumes && !v->contradiction.status && !resume_check_input(&input, &v->tally, &found))
        v->contradiction = found;
    open_input_free(&input);
    return ok;
}

// A texture is no picture of this run's size either, but had better be called a texture.
static bool check_inputs(survey *v, failure *why) {
    for (uint32_t i = 0; i < v->p->inputs.count; i++)
        if (!check_input(v, i, why))
            return false;
    if (!v->contradiction.status)
        return resume_check_tally(v->p, &v->tally, why);
    *why = v->contradiction;
    return false;
}

bool plan_survey(const plan *p, failure *why) {
    survey v = {.p = p};
    // A sole input is checked as it is loaded, before anything is written.
    bool needs_inputs = p->skip_existing || p->inputs.count > 1;
    bool ok = note_outputs(&v, why) && check_named_files(&v, why) &&
              (!needs_inputs || check_inputs(&v, why));
    if (ok && v.tally.lacks_cameras)
        fprintf(stderr,
                "raysmith: warning: no camera file shows that the views already there are of "
                "--turntable %u; if they are not, delete them\n",
                p->views.count);
    key_set_free(&v.present);
    key_set_free(&v.folders);
    return ok;
}
