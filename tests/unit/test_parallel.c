// A limit on threads holds for a thread and everything that it starts.
#include <sched.h>

#include "scene/util/parallel.h"
#include "tests/support/check.h"

enum {
    TASKS = 6,
    ITEMS = 40
};

typedef struct tally {
    atomic_int at_work, overcrowded, done;
    int limit;
} tally;

static void work(void *context, size_t index) {
    (void)index;
    tally *t = context;
    t->overcrowded += ++t->at_work > t->limit;
    sched_yield();
    t->at_work--;
    t->done++;
}

static void share_out(void *context) {
    parallel_for(ITEMS, work, context);
}

static void tasks_and_their_loops_share_one_limit(void **state) {
    (void)state;
    for (int limit = 1; limit <= 3; limit++) {
        tally counted = {.limit = limit};
        thread_budget budget;
        task tasks[TASKS];
        parallel_limit(&budget, (unsigned)limit);
        for (int i = 0; i < TASKS; i++)
            task_start(&tasks[i], share_out, &counted);
        assert_int_equal(tasks[0].threaded, limit > 1);
        for (int i = 0; i < TASKS; i++)
            task_wait(&tasks[i]);
        parallel_limit(NULL, 0);
        assert_int_equal(counted.done, TASKS * ITEMS);
        assert_int_equal(counted.overcrowded, 0);
        assert_int_equal(budget.spare, limit - 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(tasks_and_their_loops_share_one_limit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
