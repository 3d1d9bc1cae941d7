// Damage that stb_image and tinyexr do not survive, or do not notice. Each case is one of the
// fuzzer's seeds with a few bytes changed.
#include <stdio.h>

#include "scene/image.h"
#include "scene/images/read.h"
#include "scene/util/array.h"
#include "scene/util/files.h"
#include "tests/support/check.h"

#define BYTES(text) text, sizeof(text) - 1
#define LAST_ATTRIBUTE "screenWindowWidth\0float" // 10 bytes later comes the table of blocks

typedef struct change {
    const char *seed;
    const char *landmark; // the change comes `distance` bytes after the end of this
    size_t landmark_size, distance;
    const char *bytes;
    size_t size;
    const char *cause;
} change;

static bool decode_changed(change c, image *picture, failure *why) {
    char path[64];
    file_contents file;
    snprintf(path, sizeof path, "tests/fuzz/seeds/image/%s", c.seed);
    assert_ok(file_read(path, &file, why), *why);
    char *landmark = memmem(file.bytes, file.size, c.landmark, c.landmark_size);
    assert_non_null(landmark);
    memcpy(landmark + c.landmark_size + c.distance, c.bytes, c.size);
    bool ok = image_decode(c.seed, file.bytes, file.size, picture, why);
    file_contents_free(&file);
    return ok;
}

static void damage_is_refused(void **state) {
    (void)state;
    static const change changes[] = {
        {"baseline.jpg", BYTES("\xff\xc4"), 17, BYTES("\xff\xff"), "Huffman table is malformed"},
        {"baseline.jpg", BYTES("\xff\xda"), 4, BYTES("\x01"), "table that is missing"},
        {"baseline.jpg", BYTES("\xff\xda"), 4, BYTES("\x10"), "table that is missing"},
        {"baseline.jpg", BYTES("\0\1\xff"), 0, BYTES("\xfe"), "a colour has no scan"},
        {"progressive.jpg", BYTES("\xff\xda"), 5, BYTES("\x01\x3f"), "table that is missing"},
        {"progressive.jpg", BYTES("\xff\xda"), 7, BYTES("\x10"), "a colour has no scan"},
        {"tiled.exr", BYTES("tiledesc"), 1, BYTES("\x08"), "\"tiles\" is wrong"},
        {"zip.exr", BYTES("\0\0\0\0\0\x80?"), 0, BYTES("type\0abcdefghijklmnop"),
         "\"type\" is wrong"},
        {"zip.exr", BYTES(LAST_ATTRIBUTE), 10, BYTES("\0\0"), "cut short at row 0"},
        {"zip.exr", BYTES(LAST_ATTRIBUTE), 18, BYTES("\x01"), "cut short at row 0"},
        {"tiled.exr", BYTES(LAST_ATTRIBUTE), 46, BYTES("\xff\xff\xff\xff"), "cut short at row 0"},
        {"piz.exr", BYTES(LAST_ATTRIBUTE), 34, BYTES("\0\0\xff\x1f"), "cut short at row 0"},
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        image picture;
        failure why;
        if (decode_changed(changes[i], &picture, &why))
            fail_msg("change %zu was accepted", i);
        assert_int_equal(why.status, STATUS_INPUT);
        assert_contains(why.message, changes[i].seed);
        assert_contains(why.message, changes[i].cause);
    }
}

static void what_the_pixels_do_not_depend_on_changes_nothing(void **state) {
    (void)state;
    static const change changes[] = {
        {"piz.exr", BYTES("lineOrder\0lineOrder"), 5, BYTES("\x01"), NULL},
        {"tiled.exr", BYTES("tiledesc"), 13, BYTES("\x03"), NULL}, // no such kind of levels
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        change none = changes[i];
        none.size = 0;
        image changed, original;
        failure why;
        assert_ok(decode_changed(changes[i], &changed, &why), why);
        assert_ok(decode_changed(none, &original, &why), why);
        assert_memory_equal(changed.pixels, original.pixels, image_byte_count(&original));
        image_free(&changed);
        image_free(&original);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damage_is_refused),
        cmocka_unit_test(what_the_pixels_do_not_depend_on_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
