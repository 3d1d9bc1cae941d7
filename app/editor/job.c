#include "app/editor/job.h"

#include <unistd.h>

#include "app/editor/posting.h"
#include "scene/util/clock.h"
#include "scene/util/paths.h"

#define SHORT_JOB_SECONDS 0.1 // a dialog for less would only flicker

void *editor_new_job(editor *e, const job_kind *kind, const char *path) {
    bool ok =
        (!e->job || FAIL(&e->why, STATUS_USAGE, "%s %s is not finished yet", e->job->kind->verb,
                         path_file_name(e->job->path))) &&
        (strlen(path) < PATH_MAX || FAIL(&e->why, STATUS_USAGE, "the file's name is too long"));
    job *j = ok ? calloc(1, kind->size) : NULL;
    if (!j) {
        editor_check(e, ok && FAIL_OUT_OF_MEMORY(&e->why));
        return NULL;
    }
    *j = (job){kind, .began = clock_seconds(), .lock = PTHREAD_MUTEX_INITIALIZER,
               .wake = e->hooks.wake};
    memcpy(j->path, path, strlen(path) + 1);
    editor_settle(e);
    e->is_playing = false;
    return j;
}

static void work(void *context) {
    job *j = context;
    j->ok = j->kind->work(j, &j->why);
    if (j->wake)
        j->wake();
}

static void job_free(job *j) {
    task_wait(&j->thread);
    if (j->kind->release)
        j->kind->release(j);
    image_free(&j->news.preview);
    free(j);
}

static void finish_job(editor *e) {
    job *j = e->job;
    task_wait(&j->thread);
    e->job = NULL;
    if (!j->kind->stands_alone) // it may have borrowed the renderer
        e->posted.version = (scene_version){0};
    if (!j->ok && j->order == JOB_CANCEL) {
        editor_notify(e, "Cancelled");
        e->job_failed = false;
    } else {
        e->why = j->why;
        e->job_failed = j->ok ? !j->kind->finish(e, j) : !editor_check(e, false);
    }
    job_free(j);
}

static bool can_finish(const editor *e) {
    return !e->job->kind->probes || !e->job->ok || !e->thread || editor_has_caught_up(e);
}

bool editor_start_job(editor *e, job *j) {
    e->job = j;
    task_start_aside(&j->thread, work, j);
    while (j->wake && !task_is_done(&j->thread)) {
        if (clock_seconds() - j->began > SHORT_JOB_SECONDS)
            return true;
        usleep(500);
    }
    if (j->wake && !can_finish(e))
        return true;
    finish_job(e);
    return !e->job_failed;
}

void editor_cancel_job(editor *e) {
    job *j = e->job;
    if (!j)
        return;
    j->order = JOB_CANCEL;
    if (!j->kind->stands_alone)
        return;
    j->next_abandoned = e->abandoned_jobs;
    e->abandoned_jobs = j;
    e->job = NULL;
    e->job_failed = false;
    editor_notify(e, "Cancelled");
}

static void free_abandoned(editor *e, bool waits) {
    for (job *j; (j = e->abandoned_jobs) && (waits || task_is_done(&j->thread));) {
        e->abandoned_jobs = j->next_abandoned;
        job_free(j);
    }
}

void editor_tend_job(editor *e) {
    if (e->job && task_is_done(&e->job->thread) && can_finish(e))
        finish_job(e);
    free_abandoned(e, false);
}

void editor_end_jobs(editor *e) {
    editor_cancel_job(e);
    if (e->job)
        finish_job(e);
    free_abandoned(e, true);
}
