#include "tests/faults/workload.h"

#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "scene/util/array.h"
#include "scene/util/file_read.h"
#include "tests/faults/inputs.h"
#include "tests/faults/wrap.h"

static bool clock_is_stopped;
static char printed[sizeof(outcome){0}.said];
static FILE *printer;

WRAPPER(int, main, int argc, char **argv) {
    return test_main(argc, argv);
}

WRAPPER(int, clock_gettime, clockid_t clock, struct timespec *now) {
    *now = (struct timespec){.tv_sec = 1};
    return clock_is_stopped ? 0 : real_clock_gettime(clock, now);
}

// Or the command line might start this program again.
WRAPPER(bool, oidn_find_newer_runtime, char *path) {
    (void)path;
    return false;
}

int run_workloads(const workload *all, size_t count, CMUnitTestFunction test, char **argv) {
    struct CMUnitTest tests[64];
    assert_in_range(count, 1, COUNT_OF(tests));
    for (size_t i = 0; i < count; i++)
        tests[i] = (struct CMUnitTest){all[i].name, test, .initial_state = (void *)&all[i]};
    printer = fmemopen(printed, sizeof printed, "w");
    setvbuf(printer, NULL, _IONBF, 0);
    make_inputs();
    workload_expect(&(workload){.name = "test suite.json --update --device cpu"});
    if (argv[1])
        cmocka_set_test_filter(argv[1]);
    return _cmocka_run_group_tests("workloads", tests, count, NULL, NULL);
}

static status run_command(const char *arguments) {
    char line[512], *words[64] = {"raysmith"}, *rest = line;
    snprintf(line, sizeof line, "%s", arguments);
    int count = 1;
    while (rest)
        words[count++] = strsep(&rest, " ");
    clock_is_stopped = true;
    int result = real_main(count, words);
    clock_is_stopped = false;
    return (status)result;
}

static status run_function(bool (*run)(failure *why)) {
    failure why = {0};
    if (run(&why))
        return STATUS_OK;
    puts(why.message);
    return why.status;
}

void workload_run(const workload *job, outcome *result) {
    FILE *out = stdout, *errors = stderr;
    rewind(printer);
    stdout = stderr = printer;
    result->status = job->run ? run_function(job->run) : run_command(job->name);
    stdout = out;
    stderr = errors;
    snprintf(result->said, sizeof result->said, "%.*s", (int)ftell(printer), printed);
}

outcome workload_expect(const workload *job) {
    outcome result;
    clear_output();
    workload_run(job, &result);
    if (result.status != job->expected)
        fail_msg("status %d with no fault: %s", result.status, result.said);
    list_output(&result);
    return result;
}

uint64_t hash_bytes(const void *bytes, size_t size) {
    uint64_t hash = 0xcbf29ce484222325u;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3u;
    return hash;
}

static FTS *walk_output(void) {
    FTS *walk = fts_open((char *[]){"out", NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    assert_non_null(walk);
    return walk;
}

void clear_output(void) {
    mkdir("out", 0700);
    FTS *walk = walk_output();
    for (FTSENT *entry; (entry = fts_read(walk));)
        if (entry->fts_info == FTS_D)
            chmod(entry->fts_path, 0700);
        else if (entry->fts_level > 0)
            assert_int_equal(remove(entry->fts_path), 0);
    fts_close(walk);
}

void list_output(outcome *result) {
    result->file_count = 0;
    FTS *walk = walk_output();
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_info != FTS_F)
            continue;
        file_contents contents;
        failure why;
        assert_ok(file_read(entry->fts_path, &contents, &why), why);
        assert_true(result->file_count < COUNT_OF(result->files));
        written_file *file = &result->files[result->file_count++];
        snprintf(file->path, sizeof file->path, "%s", entry->fts_path);
        file->hash = hash_bytes(contents.bytes, contents.size);
        file_contents_free(&contents);
    }
    fts_close(walk);
}

const written_file *find_file(const outcome *in, const char *path) {
    for (uint32_t i = 0; i < in->file_count; i++)
        if (strcmp(in->files[i].path, path) == 0)
            return &in->files[i];
    return NULL;
}

bool has_same_file(const outcome *in, const written_file *file) {
    const written_file *found = find_file(in, file->path);
    return found && found->hash == file->hash;
}

bool same_outcome(const outcome *a, const outcome *b) {
    bool same =
        a->status == b->status && a->file_count == b->file_count && strcmp(a->said, b->said) == 0;
    for (uint32_t i = 0; same && i < a->file_count; i++)
        same = has_same_file(b, &a->files[i]);
    return same;
}
