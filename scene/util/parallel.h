// Host work on other threads, such as parsing, compressing and writing.
#pragma once

#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>

#include "scene/util/array.h"

// The cores that this process may run on.
unsigned parallel_core_count(void);

// The threads that may still be started, shared by a thread and all its tasks.
typedef struct thread_budget {
    atomic_int spare;
    struct thread_budget *outer;
} thread_budget;

// Between these two, the calling thread and its tasks are at most `threads` in all. 0 keeps the
// limit that there was before.
void parallel_limit(thread_budget *budget, unsigned threads);
void parallel_end_limit(const thread_budget *budget);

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

enum {
    MOST_SLICES = 64,
    SLICE_ITEMS = 1 << 14 // of light work, that pay for a thread
};

// One thread's part of a long list. Slices are numbered in order.
typedef struct slice {
    uint32_t first, end, number;
} slice;

// Cuts a list into even slices of at least `least` items, and works on them as parallel_for does.
// The cuts do not depend on the cores. Returns how many slices there were, none of them empty.
uint32_t parallel_slices(uint32_t count, uint32_t least, void (*work)(void *context, slice own),
                         void *context);

// Makes `chosen` the rising list of the indices below `count` that pass. False when out of memory.
bool parallel_select(uint32_t count, bool (*passes)(const void *context, uint32_t index),
                     const void *context, index_list *chosen);

static inline void atomic_lower(atomic_uint *least, uint32_t value) {
    uint32_t seen = *least;
    while (value < seen && !atomic_compare_exchange_weak(least, &seen, value))
        continue;
}
