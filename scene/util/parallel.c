#include "scene/util/parallel.h"

#include <sched.h>

enum {
    MAX_THREADS = 64
};

// Readers and encoders split their work many calls deep, so the limit goes with the thread.
static _Thread_local thread_budget *own_budget;

unsigned parallel_core_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

void parallel_limit(thread_budget *budget, unsigned threads) {
    own_budget = threads ? budget : NULL;
    if (threads)
        atomic_init(&budget->spare, (int)threads - 1);
}

static void *run_task(void *argument) {
    task *t = argument;
    own_budget = t->budget;
    uselocale(t->locale); // Jansson is not safe among threads whose locales differ
    t->work(t->context);
    if (t->is_counted)
        t->budget->spare++;
    return NULL;
}

static bool start_thread(task *t, void (*work)(void *context), void *context, bool counts) {
    *t = (task){.work = work, .context = context, .budget = own_budget, .locale = uselocale(NULL)};
    thread_budget *charged = counts ? own_budget : NULL;
    t->is_counted = charged;
    t->threaded =
        (!charged || charged->spare-- > 0) && pthread_create(&t->thread, NULL, run_task, t) == 0;
    if (!t->threaded && charged)
        charged->spare++;
    return t->threaded;
}

void task_start(task *t, void (*work)(void *context), void *context) {
    if (!start_thread(t, work, context, true))
        work(context);
}

void task_start_aside(task *t, void (*work)(void *context), void *context) {
    if (!start_thread(t, work, context, false))
        work(context);
}

void task_wait(task *t) {
    if (t->threaded)
        pthread_join(t->thread, NULL);
    t->threaded = false;
}

bool task_is_done(task *t) {
    t->threaded = t->threaded && pthread_tryjoin_np(t->thread, NULL) != 0;
    return !t->threaded;
}

typedef struct work_queue {
    void (*work)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
} work_queue;

static void drain_queue(void *argument) {
    work_queue *queue = argument;
    for (size_t index = queue->next++; index < queue->count; index = queue->next++)
        queue->work(queue->context, index);
}

void parallel_for(size_t count, void (*work)(void *context, size_t index), void *context) {
    work_queue queue = {work, context, count, 0};
    task helpers[MAX_THREADS];
    size_t cores = parallel_core_count(), started = 0;
    while (started + 1 < count && started + 1 < cores && started < MAX_THREADS &&
           start_thread(&helpers[started], drain_queue, &queue, true))
        started++;
    drain_queue(&queue);
    while (started > 0)
        task_wait(&helpers[--started]);
}
