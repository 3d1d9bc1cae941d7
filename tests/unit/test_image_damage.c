// Damage within an image is refused, not drawn as grey or noise. Each case is one of the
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
    char *changed = landmark + c.landmark_size + c.distance;
    assert_true(changed + c.size <= (char *)file.bytes + file.size);
    memcpy(changed, c.bytes, c.size);
    bool ok = image_decode(c.seed, file.bytes, file.size, picture, why);
    file_contents_free(&file);
    return ok;
}

static void damage_is_refused(void **state) {
    (void)state;
    static const change changes[] = {
        {"baseline.jpg", BYTES("\xff\xc4"), 17, BYTES("\xff\xff"), "Huffman table"},
        {"baseline.jpg", BYTES("\xff\xda"), 8, BYTES("\xff\xd9"), "premature end"},
        {"progressive.jpg", BYTES("\xff\xda"), 7, BYTES("\x10"), "progression"},
        {"palette.png", BYTES("IDAT"), 2, BYTES("\xff\xff"), "damaged"},
        {"lossless.webp", BYTES("VP8L"), 9, BYTES("\xff\xff\xff"), "damaged"},
        {"strips.tif", BYTES("II*"), 5, BYTES("\xff\xff\xff"), "damaged"},
        {"zip.exr", BYTES(LAST_ATTRIBUTE), 38, BYTES("\xff\xff\xff"), "damaged"},
        {"piz.exr", BYTES(LAST_ATTRIBUTE), 34, BYTES("\0\0\xff\x1f"), "damaged"},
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damage_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
