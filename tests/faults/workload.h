// A small job for the product, and all that a user could see of how it went.
//
// Workloads run in the scratch folder, read what inputs.h put there, and write under out/.
#pragma once

#include <stdbool.h>

#include "tests/support/check.h"

typedef struct workload {
    const char *name;          // without `run`, the arguments of `raysmith`
    bool (*run)(failure *why); // prints its results, or writes them
    status expected;           // when nothing goes wrong
} workload;

typedef struct written_file {
    char path[96];
    uint64_t hash;
} written_file;

typedef struct outcome {
    status status;
    char said[8192]; // on standard output and standard error
    written_file files[48];
    uint32_t file_count;
} outcome;

// Each program defines this in place of main(), which is the command line's. The body is
// `return run_workloads(...)`.
int test_main(int argc, char **argv);

// Calls `test` for each workload, as a cmocka test with the workload for its state. An argument is
// a pattern that picks some by name.
int run_workloads(const workload *all, size_t count, CMUnitTestFunction test, char **argv);

// Sets `status` and `said`. A command's clock stands still, so that its timings repeat.
void workload_run(const workload *job, outcome *result);
// Runs it in an empty out/, requires the expected status, and lists its files.
outcome workload_expect(const workload *job);

void clear_output(void);
void list_output(outcome *result);
// NULL if there is none.
const written_file *find_file(const outcome *in, const char *path);
bool has_same_file(const outcome *in, const written_file *file);
bool same_outcome(const outcome *a, const outcome *b);

uint64_t hash_bytes(const void *bytes, size_t size);
