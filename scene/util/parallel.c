#include "scene/util/parallel.h"

#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum {
    MAX_THREADS = 64
};

typedef struct task_queue {
    void (*task)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
    locale_t locale;
} task_queue;

unsigned parallel_core_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

static void *drain_queue(void *argument) {
    task_queue *queue = argument;
    uselocale(queue->locale); // Jansson is not safe among threads whose locales differ
    for (size_t index = queue->next++; index < queue->count; index = queue->next++)
        queue->task(queue->context, index);
    return NULL;
}

void parallel_for(size_t count, void (*task)(void *context, size_t index), void *context) {
    task_queue queue = {task, context, count, 0, uselocale(NULL)};
    pthread_t threads[MAX_THREADS];
    size_t cores = parallel_core_count(), started = 0;
    while (started + 1 < count && started + 1 < cores && started < MAX_THREADS &&
           pthread_create(&threads[started], NULL, drain_queue, &queue) == 0)
        started++;
    drain_queue(&queue);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}
