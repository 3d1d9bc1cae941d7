#include "app/batch/loader.h"

#include "app/batch/categories.h"
#include "scene/animate/timeline.h"
#include "scene/open/open.h"
#include "scene/space/placement.h"
#include "scene/space/view.h"
#include "scene/util/clock.h"

sized_camera open_input_camera(const open_input *input, uint32_t frame) {
    const plan *p = input->p;
    const scene *s = &input->s;
    if (p->cameras.count)
        return listed_camera_resolve(&p->cameras.items[frame], &s->settings, input->center);
    camera now = scene_camera_now(s);
    return (sized_camera){camera_turned(&now, s->up, 360.0 * frame / p->frames), s->settings.width,
                          s->settings.height};
}

bool open_input_make_transforms(open_input *input, const char *path, failure *why) {
    for (uint32_t frame = 0; frame < input->p->frames; frame++) {
        shot_files files;
        sized_camera shown = open_input_camera(input, frame);
        if (!plan_list_files(input->p, input->index, frame, &files, why) ||
            !transforms_add_frame(&input->transforms, path, &shown, input->s.up, files.paths[0],
                                  why))
            return false;
    }
    return transforms_finish(input->transforms, why);
}

static bool prepare_frame(open_input *input, uint32_t frame, failure *why) {
    shot_files files;
    return plan_list_files(input->p, input->index, frame, &files, why) &&
           shot_check_files(&files, input->p->inputs.items[input->index].path, &input->s, why) &&
           (!files.has_transforms ||
            open_input_make_transforms(input, files.paths[files.count - 1], why));
}

void open_input_read(void *context) {
    open_input *input = context;
    const plan *p = input->p;
    const char *path = p->inputs.items[input->index].path;
    failure *why = &input->why;
    double began = clock_seconds();
    bool opened = scene_open(path, &p->overrides, &input->s, why);
    input->load_ms = (clock_seconds() - began) * 1e3;
    if (!opened)
        return;
    const scene *s = &input->s;
    if (p->cameras.count)
        input->center = scene_center(s);
    input->ok =
        (!plan_has_stats_file(p) || check_spares_scene(p->stats.text, path, s, why)) &&
        (!p->coco.text[0] || check_spares_scene(p->coco.text, path, s, why)) &&
        (!maps_name_objects(p->maps) || plan_apply_categories(p, input->index, &input->s, why));
    for (uint32_t i = 0; input->ok && i < input->frames.count; i++)
        input->ok = prepare_frame(input, input->frames.items[i], why);
}

void open_input_free(open_input *input) {
    scene_free(&input->s);
    json_decref(input->transforms);
    ARRAY_FREE(input->frames);
}

void loader_init(loader *l, const plan *p) {
    *l = (loader){.p = p, .next = plan_share_start(p), .end = plan_share_end(p)};
}

// Finds out before the first picture is rendered whether it could be written.
static bool check_writable(const plan *p, const shot_files *files, failure *why) {
    for (uint32_t i = 0; i < files->count; i++)
        if ((!p->lone && !file_make_folders(files->paths[i], why)) ||
            !file_check_writable(files->paths[i], why))
            return false;
    return true;
}

static bool take_frame(loader *l, open_input *input, uint32_t frame, failure *why) {
    shot_files files;
    bool ok = plan_list_files(l->p, input->index, frame, &files, why);
    bool is_first = l->started == 0 && input->frames.count == 0;
    if (ok && plan_keeps(l->p, &files))
        l->skipped++;
    else
        ok = ok && (!is_first || check_writable(l->p, &files, why)) &&
             (ARRAY_PUSH(input->frames, frame) || FAIL_OUT_OF_MEMORY(why));
    return ok;
}

bool loader_fill(loader *l, failure *why) {
    uint32_t frames = l->p->frames;
    while (l->next < l->end && l->started - l->released < MOST_OPEN_INPUTS) {
        open_input *input = &l->queue[l->started % MOST_OPEN_INPUTS];
        *input = (open_input){.p = l->p, .index = l->next / frames};
        for (; l->next < l->end && l->next / frames == input->index; l->next++) {
            if (!take_frame(l, input, l->next % frames, why)) {
                ARRAY_FREE(input->frames);
                return false;
            }
        }
        if (input->frames.count) {
            l->started++;
            task_start(&input->reading, open_input_read, input);
        }
    }
    return true;
}

open_input *loader_wait(loader *l) {
    if (l->released == l->started)
        return NULL;
    open_input *input = &l->queue[l->released % MOST_OPEN_INPUTS];
    task_wait(&input->reading);
    return input;
}

void loader_release(loader *l) {
    open_input_free(&l->queue[l->released++ % MOST_OPEN_INPUTS]);
}
