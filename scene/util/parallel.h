// Host work on other threads, such as parsing, compressing and writing.
#pragma once

#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

// The cores that this process may run on.
unsigned parallel_core_count(void);

// The threads that may still be started, shared by a thread and all its tasks.
typedef struct thread_budget {
    atomic_int spare;
} thread_budget;

// From now on the calling thread and its tasks are at most `threads` in all; 0 lifts the limit.
// `budget` must last until then.
void parallel_limit(thread_budget *budget, unsigned threads);

// Work on a thread of its own or, where none can be had, on the caller's. A zeroed one is done.
typedef struct task {
    pthread_t thread;
    bool threaded, is_counted;
    void (*work)(void *context);
    void *context;
    thread_budget *budget;
    locale_t locale;
} task;

// `t` must stay where it is until it is done.
void task_start(task *t, void (*work)(void *context), void *context);
// For work that must not hold its caller up: its thread is outside the limit, though its tasks are
// not.
void task_start_aside(task *t, void (*work)(void *context), void *context);
void task_wait(task *t);
// Does not wait.
bool task_is_done(task *t);

// Calls work(context, i) for each i below `count`, in any order, and returns when all are done.
void parallel_for(size_t count, void (*work)(void *context, size_t index), void *context);
