// Work that may take a while, such as reading a file or rendering to one. It gets a thread of its
// own, so that the window stays alive. There is one at a time, and the scene waits unchanged.
#pragma once

#include "app/editor/editor.h"
#include "scene/image.h"
#include "scene/util/files.h"
#include "scene/util/parallel.h"

typedef struct job job;

typedef struct job_kind {
    size_t size;      // of the struct that begins with the job
    const char *verb; // "Opening"
    bool (*work)(job *j, failure *why);
    // On the editor's thread, after work that succeeded. Shows its own result or error.
    bool (*finish)(editor *e, job *j);
    void (*release)(job *j); // may be NULL
    // Its work uses nothing of the editor's, so a cancelled one need not be waited for.
    bool stands_alone;
    bool can_stop; // its work watches `order`
    bool probes;   // its finish does, and so waits until the view's world is built
} job_kind;

typedef enum job_order {
    JOB_GO_ON,
    JOB_WRAP_UP, // with what it has so far
    JOB_CANCEL
} job_order;

// What its work has to show.
typedef struct job_news {
    double done; // from 0 to 1; 0 while that is not known
    char detail[96];
    image preview;
    bool preview_is_new; // for its reader to clear
} job_news;

struct job {
    const job_kind *kind;
    char path[PATH_MAX];
    double began;
    _Atomic job_order order;
    pthread_mutex_t lock; // of the news
    job_news news;

    task thread;
    void (*wake)(void);
    bool ok;
    failure why;
    job *next_abandoned;
};

// A zeroed job of that kind, to fill in and start. NULL, with the error shown, if there can be
// none.
void *editor_new_job(editor *e, const job_kind *kind, const char *path);
// False if it has failed already. A short job is over by the time that this returns, and so is any
// in an editor that has no window to wake.
bool editor_start_job(editor *e, job *j);
void editor_cancel_job(editor *e);

// For editor_update: finishes the job if its work is done.
void editor_tend_job(editor *e);
// For editor_free.
void editor_end_jobs(editor *e);
