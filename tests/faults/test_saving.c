// Every kind of file that we write, when the disk is full, writing is denied, or the process dies.
// Each file must be left as it was or as it should become, and a survivor must say what went wrong.
#include <errno.h>
#include <limits.h>
#include <linux/capability.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scene/util/array.h"
#include "tests/faults/disk.h"
#include "tests/faults/editing.h"
#include "tests/faults/workload.h"
#include "tests/faults/wrap.h"

#define TINY " --size 6x4 --spp 1 --env sky --device cpu --threads 1"
#define EARLIER "what the file held before"

static const workload workloads[] = {
    {.name = "render facet.stl -o out/a.png --aov all --stats out/stats.json" TINY},
    {.name = "render facet.stl -o out/a.exr --aov id --coco out/coco.json" TINY},
    {.name = "render --list list.txt -o out/{name}/{frame}.jpg --turntable 2"
             " --write-cameras out/{name}/transforms.json" TINY},
    {.name = "compare picture.png picture.png --diff out/diff.png"},
    {.name = "test new-suite.json --update --device cpu --threads 1"},
    {.name = "test suite.json --report out/report --device cpu --threads 1"},
    {.name = "export facet.stl -o out/a.glb"},
    {"the editor saves scenes", edit_undo_and_save, STATUS_OK},
    {"the editor saves its view", edit_while_rendering, STATUS_OK},
    {"the editor autosaves", leave_an_autosave, STATUS_OK},
};

// An autosave is named for its process, and must have one name in every child.
WRAPPER(pid_t, getpid, void) {
    return INT_MAX;
}

// Freed memory that AddressSanitizer holds back would make each fork slow.
const char *__asan_default_options(void) { // NOLINT(bugprone-reserved-identifier)
    return "quarantine_size_mb=1";
}

typedef struct trial {
    const workload *job;
    outcome expected;
    bool has_earlier_files;
} trial;

static void reset_output(const trial *t) {
    clear_output();
    for (uint32_t i = 0; t->has_earlier_files && i < t->expected.file_count; i++)
        scratch_text(t->expected.files[i].path, EARLIER);
}

// Runs the workload in a child, after `prepare`. False if the child was killed.
static bool run_in_child(const trial *t, void (*prepare)(size_t), size_t step, outcome *result) {
    outcome *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t child = fork();
    if (child == 0) {
        prepare(step);
        workload_run(t->job, shared);
        _exit(disk_mishap_happened() && shared->status != STATUS_OUTPUT);
    }
    int how;
    assert_int_equal(waitpid(child, &how, 0), child);
    *result = *shared;
    munmap(shared, sizeof *shared);
    list_output(result);
    if (how != 0 && !(WIFSIGNALED(how) && WTERMSIG(how) == SIGKILL))
        fail_msg("step %zu: status %d, and wait status %#x: %s", step, result->status, how,
                 result->said);
    return how == 0;
}

static void assert_files_whole(const trial *t, const outcome *result) {
    for (uint32_t i = 0; i < t->expected.file_count; i++) {
        const written_file *wanted = &t->expected.files[i];
        const written_file *found = find_file(result, wanted->path);
        bool untouched =
            found ? found->hash == hash_bytes(EARLIER, strlen(EARLIER)) : !t->has_earlier_files;
        if (!untouched && !has_same_file(result, wanted))
            fail_msg("%s is neither the earlier file nor the new one", wanted->path);
    }
}

// Whether the message names a file that was not written, or a folder on the way to one.
static bool names_unwritten_file(const trial *t, const outcome *result) {
    const char *end = strstr(result->said, ": cannot "), *name = NULL;
    for (const char *at = result->said; end && (at = strstr(at, "out/")) && at < end; at++)
        name = at;
    for (uint32_t i = 0; name && i < t->expected.file_count; i++)
        if (strncmp(t->expected.files[i].path, name, (size_t)(end - name)) == 0 &&
            !has_same_file(result, &t->expected.files[i]))
            return true;
    return false;
}

static void assert_refused(const trial *t, const outcome *result, int cause) {
    assert_contains(result->said, strerror(cause));
    assert_int_equal(result->status, STATUS_OUTPUT);
    if (!names_unwritten_file(t, result))
        fail_msg("no unwritten file is named by: %s", result->said);
    assert_files_whole(t, result);
    for (uint32_t i = 0; i < result->file_count; i++)
        if (!find_file(&t->expected, result->files[i].path))
            fail_msg("%s was left behind", result->files[i].path);
}

static void fill_disk(size_t step) {
    disk_plan(DISK_FILLS_UP, step);
}

static void the_disk_fills_at_each_step(const trial *t) {
    for (size_t step = 0;; step++) {
        outcome result;
        reset_output(t);
        assert_true(run_in_child(t, fill_disk, step, &result));
        if (result.status == STATUS_OK) {
            assert_true(step >= 5 * (size_t)t->expected.file_count);
            return;
        }
        assert_refused(t, &result, ENOSPC);
    }
}

static void plan_death(size_t step) {
    disk_plan(PROCESS_IS_KILLED, step);
}

static void the_process_dies_at_each_step(const trial *t) {
    outcome result;
    size_t step = 0;
    for (; reset_output(t), !run_in_child(t, plan_death, step, &result); step++) {
        assert_files_whole(t, &result);
        // The next run clears away what the dead one left.
        workload_run(t->job, &result);
        list_output(&result);
        assert_int_equal(result.file_count, t->expected.file_count);
        for (uint32_t i = 0; i < result.file_count; i++)
            assert_true(has_same_file(&t->expected, &result.files[i]));
    }
    assert_true(step >= 5 * (size_t)t->expected.file_count);
}

// Without its capabilities, even root must obey a file's mode.
static void drop_privileges(size_t step) {
    (void)step;
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {{0}};
    syscall(SYS_capset, &(struct __user_cap_header_struct){_LINUX_CAPABILITY_VERSION_3, 0}, none);
}

static void assert_denied_by(const trial *t, const char *path) {
    outcome result;
    reset_output(t);
    assert_int_equal(chmod(path, 0500), 0);
    assert_true(run_in_child(t, drop_privileges, 0, &result));
    assert_refused(t, &result, EACCES);
}

static void each_file_and_folder_is_read_only(const trial *t) {
    for (uint32_t i = 0; i < t->expected.file_count; i++) {
        written_file file = t->expected.files[i];
        assert_denied_by(t, file.path);
        *strrchr(file.path, '/') = '\0';
        assert_denied_by(t, file.path);
    }
}

static void limit_file_size(size_t bytes) {
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, bytes});
}

// Here it is the kernel that cuts a write short, as under `ulimit -f`.
static void files_outgrow_their_limit(const trial *t) {
    outcome result;
    reset_output(t);
    signal(SIGXFSZ, t->job->run ? SIG_IGN : SIG_DFL); // the command line must see to this itself
    assert_true(run_in_child(t, limit_file_size, 8, &result));
    assert_refused(t, &result, EFBIG);
}

// Pictures from `render` can be made again. Any other file is on the disk before it takes its name.
static void power_may_fail(const trial *t) {
    outcome result;
    reset_output(t);
    disk_plan(DISK_FILLS_UP, SIZE_MAX);
    workload_run(t->job, &result);
    const char *calls = disk_calls();
    assert_true(*calls);
    if (strncmp(t->job->name, "render", 6) == 0)
        calls += strspn(calls, "R");
    for (size_t synced; (synced = strspn(calls, "S"));)
        for (calls += synced; synced > 0; synced--, calls += 2)
            assert_memory_equal(calls, "RF", 2);
    assert_string_equal(calls, "");
}

static void saving_goes_wrong(void **state) {
    trial t = {*state, workload_expect(*state), false};
    assert_true(t.expected.file_count > 0);
    power_may_fail(&t);
    the_disk_fills_at_each_step(&t);
    assert_denied_by(&t, "out");
    t.has_earlier_files = true;
    the_disk_fills_at_each_step(&t);
    the_process_dies_at_each_step(&t);
    each_file_and_folder_is_read_only(&t);
    files_outgrow_their_limit(&t);
}

int test_main(int argc, char **argv) {
    (void)argc;
    return run_workloads(workloads, COUNT_OF(workloads), saving_goes_wrong, argv);
}
