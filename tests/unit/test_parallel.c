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
        parallel_end_limit(&budget);
        assert_int_equal(counted.done, TASKS * ITEMS);
        assert_int_equal(counted.overcrowded, 0);
        assert_int_equal(budget.spare, limit - 1);
    }
}

static void note_slice(void *context, slice own) {
    ((slice *)context)[own.number] = own;
}

static void slices_cover_a_list_once(void **state) {
    (void)state;
    const uint32_t counts[] = {0, 1, 99, 100, 199, 200, 6400, 6501, UINT32_MAX};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        slice seen[MOST_SLICES];
        uint32_t slices = parallel_slices(counts[i], 100, note_slice, seen), end = 0;
        for (uint32_t j = 0; j < slices; end = seen[j++].end) {
            assert_int_equal(seen[j].first, end);
            assert_in_range(seen[j].end - end, slices > 1 ? 100 : 1, counts[i]);
        }
        assert_int_equal(end, counts[i]);
    }
}

static bool is_multiple(const void *context, uint32_t index) {
    return index % *(const uint32_t *)context == 0;
}

static void a_selection_keeps_its_order(void **state) {
    (void)state;
    const uint32_t step = 7;
    index_list chosen = {0};
    assert_true(parallel_select(step * SLICE_ITEMS, is_multiple, &step, &chosen));
    assert_int_equal(chosen.count, SLICE_ITEMS);
    for (uint32_t i = 0; i < chosen.count; i++)
        assert_int_equal(chosen.items[i], step * i);
    ARRAY_FREE(chosen);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(tasks_and_their_loops_share_one_limit),
                                       cmocka_unit_test(slices_cover_a_list_once),
                                       cmocka_unit_test(a_selection_keeps_its_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
