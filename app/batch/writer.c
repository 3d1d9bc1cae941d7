#include "app/batch/writer.h"

#include "scene/util/clock.h"

enum {
    MOST_WAITING_PIXELS = 1 << 24 // about 1 GB, with every map
};

static uint64_t pixels_of(const shot *frame) {
    return (uint64_t)frame->picture.width * frame->picture.height;
}

static void write_frame(void *context) {
    frame_write *job = context;
    double began = clock_seconds();
    // All but the transforms lie beside the picture.
    const shot_files *files = &job->frame.files;
    job->ok =
        (!job->make_folders || (file_make_folders(files->paths[0], &job->why) &&
                                file_make_folders(files->paths[files->count - 1], &job->why))) &&
        shot_write(&job->frame, &job->why);
    job->ms = (clock_seconds() - began) * 1e3;
}

static frame_write *oldest(writer *w) {
    return &w->queue[w->collected % MOST_WRITERS];
}

static bool collect_oldest(writer *w, failure *why) {
    frame_write *job = oldest(w);
    task_wait(&job->writing);
    w->collected++;
    w->pixels -= pixels_of(&job->frame);
    w->write_ms += job->ms;
    shot_free(&job->frame);
    if (!job->ok)
        *why = job->why;
    return job->ok;
}

static bool has_room(const writer *w, uint64_t pixels) {
    return w->started - w->collected < minu(MOST_WRITERS, parallel_core_count() + 1) &&
           w->pixels + pixels <= MOST_WAITING_PIXELS;
}

bool writer_add(writer *w, shot *frame, bool make_folders, failure *why) {
    while (w->collected < w->started &&
           (!has_room(w, pixels_of(frame)) || task_is_done(&oldest(w)->writing))) {
        if (!collect_oldest(w, why)) {
            shot_free(frame);
            return false;
        }
    }
    frame_write *job = &w->queue[w->started++ % MOST_WRITERS];
    *job = (frame_write){.frame = *frame, .make_folders = make_folders};
    w->pixels += pixels_of(&job->frame);
    task_start(&job->writing, write_frame, job);
    return true;
}

bool writer_finish(writer *w, failure *why) {
    failure later;
    bool ok = true;
    while (w->collected < w->started)
        ok = collect_oldest(w, ok ? why : &later) && ok;
    return ok;
}
