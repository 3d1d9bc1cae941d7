// Work on a thread of its own or, where none can be started, on the caller's.
#pragma once

#include <pthread.h>
#include <stdbool.h>

typedef struct task {
    pthread_t thread;
    bool threaded;
} task;

static inline void task_start(task *t, void *(*work)(void *context), void *context) {
    t->threaded = pthread_create(&t->thread, NULL, work, context) == 0;
    if (!t->threaded)
        work(context);
}

static inline void task_wait(task *t) {
    if (t->threaded)
        pthread_join(t->thread, NULL);
    t->threaded = false;
}

// Does not wait.
static inline bool task_is_done(task *t) {
    t->threaded = t->threaded && pthread_tryjoin_np(t->thread, NULL) != 0;
    return !t->threaded;
}
