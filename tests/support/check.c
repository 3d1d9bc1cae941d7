#include "tests/support/check.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char scratch_folder[512];

void check_near(double actual, double expected, double tolerance, const char *what,
                const char *file, int line) {
    if (fabs(actual - expected) <= tolerance)
        return;
    print_error("%s is %.9g, not %.9g within %.3g\n", what, actual, expected, tolerance);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (strstr(text, part))
        return;
    print_error("\"%s\" does not contain \"%s\"\n", text, part);
    _fail(file, line);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_scratch_folder(void) {
    nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

test_path scratch_path(const char *name) {
    if (!scratch_folder[0]) {
        const char *parent = getenv("TMPDIR");
        snprintf(scratch_folder, sizeof scratch_folder, "%s/raysmith-XXXXXX",
                 parent ? parent : "/tmp");
        assert_non_null(mkdtemp(scratch_folder));
        atexit(remove_scratch_folder);
    }
    test_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", scratch_folder, name);
    for (char *slash = strchr(path.text + strlen(scratch_folder) + 1, '/'); slash;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path.text, 0700);
        *slash = '/';
    }
    return path;
}

test_path scratch_bytes(const char *name, const void *bytes, size_t size) {
    test_path path = scratch_path(name);
    FILE *file = fopen(path.text, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

test_path scratch_text(const char *name, const char *text) {
    return scratch_bytes(name, text, strlen(text));
}

test_path test_data_path(const char *name) {
    test_path path = {{0}};
    const char *folder = getenv("RAYSMITH_TEST_DATA");
    if (!folder) {
        print_message("RAYSMITH_TEST_DATA is not set\n");
        skip();
        return path;
    }
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

double test_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    uint64_t mixed = (*state ^ (*state >> 29)) * 0xbf58476d1ce4e5b9u;
    return (double)(mixed >> 11) * 0x1p-53;
}

void double_the_quotes(char *text) {
    while ((text = strchr(text, '\'')))
        *text = '"';
}
