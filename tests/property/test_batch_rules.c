// What a batch relies on: a file looks whole only if it is, names are filled in as promised, and
// shards share out every picture once.
#include "tests/support/check.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/batch/pattern.h"
#include "app/batch/shard.h"
#include "app/batch/whole.h"
#include "scene/images/write.h"
#include "scene/util/array.h"
#include "tests/fuzz/mutate.h"

static void write_random_picture(const char *path, uint64_t *seed) {
    pixel_format format = PIXELS_RGBA32F;
    failure why;
    image picture;
    bool is_picture = image_file_pixels(path, &format, &why);
    uint32_t width = 1 + (uint32_t)random_below(12, seed);
    assert_ok(image_create(&picture, width, 1 + (uint32_t)random_below(40, seed), format, &why),
              why);
    for (size_t i = 0; i < 4 * (size_t)picture.width * picture.height; i++) {
        if (format == PIXELS_RGBA8)
            ((uint8_t *)picture.pixels)[i] = (uint8_t)random_below(256, seed);
        else
            ((float *)picture.pixels)[i] = (float)test_random(seed);
    }
    pixel_map map = {"normal", "XYZ", 3, false, picture.pixels};
    file_set set = {0};
    assert_ok(is_picture ? image_write(path, &picture, &why)
                         : file_set_finish(&set,
                                           pixel_map_write(&set, path, &map, picture.width,
                                                           picture.height, &why),
                                           &why),
              why);
    image_free(&picture);
}

static void only_the_whole_of_a_file_looks_whole(void **state) {
    (void)state;
    static const char *const names[] = {"a.png", "a.jpg", "a.pfm", "a.hdr", "a.exr", "a.npy"};
    uint64_t seed = 1;
    for (size_t round = 0; round < 5 * COUNT_OF(names); round++) {
        test_path path = scratch_path(names[round % COUNT_OF(names)]);
        write_random_picture(path.text, &seed);
        assert_true(file_looks_whole(path.text));
        struct stat file;
        assert_int_equal(stat(path.text, &file), 0);
        for (off_t size = file.st_size - 1; size >= 0; size -= 1 + (off_t)random_below(40, &seed)) {
            assert_int_equal(truncate(path.text, size), 0);
            if (file_looks_whole(path.text))
                fail_msg("%s looks whole at %jd bytes", path.text, (intmax_t)size);
        }
    }
}

static void patterns_are_filled_piece_by_piece(void **state) {
    (void)state;
    static const char *const pieces[][2] = {
        {"{name}", "{frame}"}, {"{frame}", "42"}, {"{frame:1}", "42"}, {"{frame:04}", "0042"},
        {"{shard:3}", "007"},  {"{{", "{"},       {"}}", "}"},         {"%s/", "%s/"}};
    blanks values = {"{frame}", &(uint32_t){42}, .shard = &(uint32_t){7}};
    uint64_t seed = 1;
    for (int round = 0; round < 500; round++) {
        char pattern[128], expected[128], *ends[] = {pattern, expected};
        for (int count = 0; count <= round % 10; count++) {
            size_t piece = random_below(COUNT_OF(pieces), &seed);
            for (int side = 0; side < 2; side++)
                ends[side] = stpcpy(ends[side], pieces[piece][side]);
        }
        filled_path path;
        failure why;
        assert_ok(pattern_fill(pattern, values, &path, &why), why);
        assert_string_equal(path.text, expected);
    }
}

static void shards_share_evenly_and_leave_nothing_out(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        uint32_t count = 1 + (uint32_t)random_below(50, &seed), next = 0;
        uint32_t total = (uint32_t)random_below((size_t)2 << round % 28, &seed);
        for (uint32_t index = 0; index < count; index++) {
            char text[32];
            shard share;
            failure why;
            snprintf(text, sizeof text, "%u/%u", index, count);
            assert_ok(shard_parse(text, &share, &why), why);
            assert_int_equal(shard_start(share.index, share.count, total), next);
            uint32_t end = shard_start(share.index + 1, share.count, total);
            assert_in_range(end - next, total / count, total / count + 1);
            next = end;
        }
        assert_int_equal(next, total);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_whole_of_a_file_looks_whole),
        cmocka_unit_test(patterns_are_filled_piece_by_piece),
        cmocka_unit_test(shards_share_evenly_and_leave_nothing_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
