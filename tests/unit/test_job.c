// Work that outlasts the call that starts it.
#include <unistd.h>

#include "app/editor/add_actions.h"
#include "app/editor/job.h"
#include "tests/support/edited.h"

static atomic_bool may_end;
static unsigned finished, released;

static bool wait_for_leave(job *j, failure *why) {
    (void)j, (void)why;
    while (!may_end)
        usleep(100);
    return true;
}

static bool finish(editor *e, job *j) {
    (void)e, (void)j;
    return ++finished;
}

static void release(job *j) {
    (void)j;
    released++;
}

static void wake(void) {}

static void start_waiting(editor *e) {
    static const job_kind kind = {sizeof(job), "Waiting", wait_for_leave,
                                  finish,      release,   .stands_alone = true};
    assert_true(editor_start_job(e, editor_new_job(e, &kind, "slow.obj")) && e->job);
}

static void the_editor_goes_on_meanwhile_even_with_one_thread(void **state) {
    (void)state;
    thread_budget one;
    parallel_limit(&one, 1);
    editor *e = open_editor("");
    e->hooks.wake = wake;
    start_waiting(e);
    assert_false(editor_import(e, three_part_model().text));
    assert_contains(e->notice.text, "Waiting slow.obj is not finished yet");

    editor_cancel_job(e);
    assert_true(editor_add(e, SHAPE_box));
    start_waiting(e);
    may_end = true;
    while (e->job || e->abandoned_jobs)
        editor_tend_job(e);
    assert_true(finished == 1 && released == 2);
    close_editor(e);
    parallel_end_limit(&one);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_editor_goes_on_meanwhile_even_with_one_thread)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
