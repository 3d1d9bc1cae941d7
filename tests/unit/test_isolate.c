// The child process of Assimp and Draco, inside a program that has plans of its own.
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scene/formats/isolate.h"
#include "scene/util/file_read.h"
#include "tests/support/check.h"

typedef struct outcome {
    model made;
    failure why;
    bool ok;
} outcome;

static bool add_warning(void *context) {
    warn(&((outcome *)context)->made.warnings, "from the child");
    return true;
}

static bool spin(void *context) {
    while (!((volatile outcome *)context)->ok)
        continue;
    return true;
}

static bool crash(void *context) {
    (void)context;
    abort();
}

static bool flush_and_exit(void *context) {
    (void)context;
    fflush(NULL);
    exit(0);
}

static bool dawdle(void *context) {
    (void)context;
    return usleep(30000) == 0;
}

static bool open_a_file(void *context) {
    return open(".", O_RDONLY) >= 0 || FAIL(&((outcome *)context)->why, STATUS_INPUT, "refused");
}

static outcome run(isolated_step *decode, isolated_step *finish) {
    outcome o = {0};
    isolated_work work = {"Test",           .seconds = 1,  .decode = decode,
                          .finish = finish, .context = &o, .made = &o.made};
    o.ok = run_isolated(&work, &o.why);
    return o;
}

static bool answers(isolated_step *decode) {
    outcome o = run(decode, add_warning);
    bool arrived = o.ok && o.made.warnings.count == 1 &&
                   strcmp(o.made.warnings.items[0], "from the child") == 0;
    model_free(&o.made);
    return arrived;
}

static void assert_fails(isolated_step *decode, const char *cause) {
    outcome o = run(decode, add_warning);
    assert_false(o.ok);
    assert_contains(o.why.message, cause);
}

static void it_needs_no_exit_status(void **state) {
    (void)state;
    signal(SIGCHLD, SIG_IGN);
    assert_true(answers(dawdle));
    assert_fails(crash, "Test crashed");
    assert_fails(spin, "Test ran past the limit of 1 seconds");
    signal(SIGCHLD, SIG_DFL);
}

static void reap_all(int signal_number) {
    (void)signal_number;
    int saved = errno;
    while (waitpid(-1, NULL, WNOHANG) > 0)
        continue;
    errno = saved;
}

static void handlers_may_interrupt_and_reap(void **state) {
    (void)state;
    struct sigaction interrupting = {.sa_handler = reap_all};
    sigaction(SIGCHLD, &interrupting, NULL);
    sigaction(SIGALRM, &interrupting, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 2000}, {0, 2000}}, NULL);
    assert_true(answers(dawdle));
    assert_fails(crash, "crashed");
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    signal(SIGCHLD, SIG_DFL);
}

static void leave_a_mark(void) {
    const char *path = getenv("MARK");
    if (path)
        mkfifo(path, 0600);
}

static void the_programs_streams_and_exit_handlers_are_left_alone(void **state) {
    (void)state;
    test_path mark = scratch_path("mark"), log = scratch_path("log");
    setenv("MARK", mark.text, 1);
    atexit(leave_a_mark);
    FILE *stream = fopen(log.text, "w");
    assert_non_null(stream);
    fputs("once", stream);
    assert_true(answers(dawdle));
    assert_fails(flush_and_exit, "crashed");
    fclose(stream);
    assert_int_equal(file_size(log.text), strlen("once"));
    assert_int_not_equal(access(mark.text, F_OK), 0);
}

static void only_the_last_step_can_open_files(void **state) {
    (void)state;
    assert_fails(open_a_file, "refused");
    assert_true(run(dawdle, open_a_file).ok);
}

static void *answer_often(void *context) {
    for (int i = 0; i < 5; i++)
        *(int *)context += answers(dawdle);
    return NULL;
}

static void threads_may_each_have_a_child(void **state) {
    (void)state;
#ifdef __SANITIZE_ADDRESS__
    skip(); // its allocator, unlike the C library's, can stay locked across a fork
#endif
    pthread_t threads[4];
    int answered[COUNT_OF(threads)] = {0};
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, answer_often, &answered[i]), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(answered[i], 5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_needs_no_exit_status),
        cmocka_unit_test(handlers_may_interrupt_and_reap),
        cmocka_unit_test(the_programs_streams_and_exit_handlers_are_left_alone),
        cmocka_unit_test(only_the_last_step_can_open_files),
        cmocka_unit_test(threads_may_each_have_a_child),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
