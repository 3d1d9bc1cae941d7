#include "app/batch/writer.h"

#include "scene/util/clock.h"

enum {
    MOST_WAITING_PIXELS = 1 << 24 // about 1 GB, with every map
};

void finished_frame_free(finished_frame *frame) {
    shot_free(&frame->taken);
    shot_files_free(&frame->files.shot);
    json_decref(frame->transforms);
    *frame = (finished_frame){0};
}

// The picture is last, so that a frame with a new picture has no file left from an older run.
static bool write_files(finished_frame *frame, failure *why) {
    const frame_files *files = &frame->files;
    for (const char *const *path = files->shot.all; frame->make_folders && *path; path++)
        if (!file_make_folders(*path, why))
            return false;
    file_set set = {0};
    bool ok =
        (!files->transforms || cameras_write(&set, files->transforms, frame->transforms, why)) &&
        shot_write(&set, &frame->taken, &files->shot, why);
    return file_set_finish(&set, ok, why);
}

static void write_frame(void *context) {
    frame_write *job = context;
    double began = clock_seconds();
    job->ok = write_files(&job->frame, &job->why);
    job->ms = (clock_seconds() - began) * 1e3;
}

static frame_write *oldest(writer *w) {
    return &w->queue[w->collected % MOST_WRITERS];
}

static bool collect_oldest(writer *w, failure *why) {
    frame_write *job = oldest(w);
    task_wait(&job->writing);
    w->collected++;
    w->pixels -= job->frame.pixels;
    w->write_ms += job->ms;
    finished_frame_free(&job->frame);
    if (!job->ok)
        *why = job->why;
    return job->ok;
}

static bool has_room(const writer *w, uint64_t pixels) {
    return w->started - w->collected < minu(MOST_WRITERS, parallel_core_count() + 1) &&
           w->pixels + pixels <= MOST_WAITING_PIXELS;
}

bool writer_add(writer *w, finished_frame *frame, failure *why) {
    while (w->collected < w->started &&
           (!has_room(w, frame->pixels) || task_is_done(&oldest(w)->writing))) {
        if (!collect_oldest(w, why)) {
            finished_frame_free(frame);
            return false;
        }
    }
    frame_write *job = &w->queue[w->started++ % MOST_WRITERS];
    *job = (frame_write){.frame = *frame};
    *frame = (finished_frame){0};
    w->pixels += job->frame.pixels;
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
