// Runs every fuzz target on its seeds, and then on seeded changes to them. A target aborts if its
// parser breaks a promise, and leaves the input in its temporary folder.
#include "tests/support/check.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scene/util/files.h"
#include "tests/fuzz/mutate.h"
#include "tests/fuzz/sandbox.h"
#include "tests/fuzz/targets.h"

enum {
    CAPACITY = 8192,
    ROUNDS = 600 // for each target
};

// Seeds are sound, but for those whose names say otherwise.
static bool is_sound(const char *path) {
    return !strstr(path, "/refused_");
}

static size_t mutate(uint8_t *bytes, size_t size, uint64_t *seed) {
    static const char likely[] = "0123456789-./e \n\\#\"\xff";
    size_t way = random_below(8, seed), at = random_below(size, seed);
    size_t changed = way >= 3 ? mutate_text(bytes, size, CAPACITY, seed) : 0;
    if (changed || way == 0)
        return changed ? changed : at;
    bytes[at] = way == 1 ? (uint8_t)likely[random_below(sizeof likely, seed)]
                         : (uint8_t)random_below(256, seed);
    return size;
}

static bool run_seed(const fuzz_target *target, const char *path, size_t changes, uint64_t *seed) {
    file_contents file;
    failure why;
    uint8_t bytes[CAPACITY];
    assert_ok(file_read(path, &file, &why), why);
    size_t size = file.size;
    assert_true(size < CAPACITY);
    memcpy(bytes, file.bytes, size);
    file_contents_free(&file);
    while (changes-- > 0)
        size = mutate(bytes, size, seed);
    return fuzz_run(target, bytes, size);
}

static void target_keeps_its_promises(void **state) {
    const fuzz_target *target = *state;
    char pattern[64];
    glob_t seeds;
    snprintf(pattern, sizeof pattern, "tests/fuzz/seeds/%s/*", target->name);
    assert_int_equal(glob(pattern, 0, NULL, &seeds), 0);
    for (char **path = seeds.gl_pathv; *path; path++)
        if (run_seed(target, *path, 0, NULL) != is_sound(*path))
            fail_msg("%s was %s", *path, is_sound(*path) ? "refused" : "accepted");
    uint64_t seed = 1;
    size_t accepted = 0;
    for (size_t round = 0; round < ROUNDS; round++)
        accepted += run_seed(target, seeds.gl_pathv[round % seeds.gl_pathc],
                             1 + random_below(3, &seed), &seed);
    assert_true(accepted > 0); // or the changes are too rough to test much
    globfree(&seeds);
}

static void nothing_outside_the_sandbox_is_touched(void **state) {
    (void)state;
    test_path kept = scratch_text("kept", "old"), folder = scratch_path("folder");
    file_contents file;
    failure why;
    sandbox_enter();
    bool escaped = file_write(kept.text, "new", 3, &why) || file_read(kept.text, &file, &why) ||
                   mkdir(folder.text, 0700) == 0 || open("..", O_RDONLY) >= 0;
    bool wrote = file_write("inside", "new", 3, &why);
    sandbox_leave();
    assert_true(wrote && !escaped);
    sandbox_enter();
    bool remains = access("inside", F_OK) == 0;
    sandbox_leave();
    assert_false(remains);
}

int main(void) {
    const struct CMUnitTest first[] = {cmocka_unit_test(nothing_outside_the_sandbox_is_touched)};
    if (cmocka_run_group_tests(first, NULL, NULL) != 0)
        return 1;
    int failed = 0;
    for (const fuzz_target *target = fuzz_targets; target->name; target++) {
        const struct CMUnitTest one[] = {{.name = target->name,
                                          .test_func = target_keeps_its_promises,
                                          .initial_state = (void *)target}};
        failed += cmocka_run_group_tests(one, NULL, NULL);
    }
    return failed;
}
