// Files, paths, numbers and warnings.
#include "tests/support/check.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scene/util/encoding.h"
#include "scene/util/files.h"
#include "scene/util/paths.h"
#include "scene/util/text.h"
#include "scene/util/warnings.h"

static void assert_holds(test_path path, const void *bytes, size_t size) {
    file_contents contents;
    failure why;
    assert_ok(file_read(path.text, &contents, &why), why);
    assert_int_equal(contents.size, size);
    assert_int_equal(memcmp(contents.bytes, bytes, size), 0);
    assert_int_equal(contents.bytes[size], 0);
    file_contents_free(&contents);
}

static void a_large_file_is_read_whole(void **state) {
    (void)state;
    static uint32_t words[5000001];
    for (uint32_t i = 0; i < COUNT_OF(words); i++)
        words[i] = i;
    assert_holds(scratch_bytes("large", words, sizeof words), words, sizeof words);
}

static void a_pipe_is_neither_waited_for_nor_replaced(void **state) {
    (void)state;
    test_path pipe = scratch_path("pipe");
    file_contents contents;
    failure why;
    assert_int_equal(mkfifo(pipe.text, 0600), 0);
    assert_false(file_read(pipe.text, &contents, &why));
    assert_contains(why.message, "not a regular file");
    assert_false(file_write(pipe.text, "x", 1, &why));
    assert_int_equal(why.status, STATUS_OUTPUT);
}

static void writing_keeps_modes_and_links(void **state) {
    (void)state;
    test_path real = scratch_text("kept/real", "old"), link = scratch_path("link");
    failure why;
    struct stat info;
    assert_int_equal(chmod(real.text, 0640), 0);
    assert_int_equal(symlink("kept/real", link.text), 0);
    assert_ok(file_check_writable(link.text, &why), why);
    assert_holds(real, "old", 3);
    assert_ok(file_write(link.text, "newer", 5, &why), why);
    assert_holds(real, "newer", 5);
    assert_int_equal(stat(real.text, &info), 0);
    assert_int_equal(info.st_mode & 0777, 0640);
    assert_true(path_same_file(real.text, link.text));
}

static void assert_relative(const char *file, const char *target, const char *expected) {
    path_text name = path_relative(scratch_path(file).text, scratch_path(target).text);
    assert_string_equal(name.text, expected);
}

static void relative_paths_lead_back(void **state) {
    (void)state;
    assert_relative("a/s.json", "a/m.obj", "m.obj");
    assert_relative("a/b/s.json", "ab/./c/../m.obj", "../../ab/m.obj");
    assert_int_equal(symlink("a/b", scratch_path("shortcut").text), 0);
    assert_relative("s.json", "shortcut/m.obj", "shortcut/m.obj");
    assert_relative("shortcut/s.json", "m.obj", "../../m.obj");
}

static void numbers_are_short_and_exact(void **state) {
    (void)state;
    assert_string_equal(format_float(0.1f).text, "0.1");
    assert_string_equal(format_double(0.1 + 0.2).text, "0.30000000000000004");
    assert_string_equal(format_double(-0.0).text, "0");
    double values[2];
    assert_true(parse_numbers("-1.5, 2e3", ',', values, 2));
    assert_near(values[0] + values[1], 1998.5, 0);
    static const char *const wrong[] = {"",      "1",       "1,",    "1,2,3",
                                        "1,nan", "1,1e999", "1,0x2", "1,2 3"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(parse_numbers(wrong[i], ',', values, 2));
}

static void warnings_neither_repeat_nor_flood(void **state) {
    (void)state;
    warning_list warnings = {0};
    for (int i = 0; i < 1000; i++)
        warn(&warnings, "number %d", i / 2);
    assert_int_equal(warnings.count, 101);
    assert_string_equal(warnings.items[1], "number 1");
    assert_contains(warnings.items[100], "left out");
    warnings_free(&warnings);
}

static void assert_mended(const char *text, stray_byte stray, const char *expected) {
    char *valid = utf8_copy(text, stray);
    assert_string_equal(valid, expected);
    assert_int_equal(is_utf8(text), strcmp(text, expected) == 0);
    free(valid);
}

static void only_stray_bytes_are_changed(void **state) {
    (void)state;
    assert_mended("\ufeff\u00e9\U0010ffff", STRAY_AS_LATIN1, "\ufeff\u00e9\U0010ffff");
    assert_mended("\xe9\xc3\xa9\xc3", STRAY_AS_LATIN1, "\u00e9\u00e9\u00c3");
    assert_mended("\xf5\xa1\xa1\xa1 \xc0\x80", STRAY_AS_QUESTION_MARK, "???? ??");
    assert_mended("a\xff", STRAY_AS_REPLACEMENT, "a\ufffd");
    char text[1000] = "a"; // so that letters lie across every multiple of four bytes
    for (char *end = text + 1; end < text + sizeof text - 5;)
        end = stpcpy(end, "\U0001f98a");
    assert_mended(text, STRAY_AS_LATIN1, text);
}

static void half_letters_of_utf16_are_refused_or_dropped(void **state) {
    (void)state;
    static const char wide[] = "\xff\xfe\x3e\xd8\x8a\xdd\x3e\xd8\xe9\0\n";
    file_contents text;
    failure why;
    file_contents file = {wide, sizeof wide - 1};
    assert_false(file_decode_utf16(file, STRAY_REFUSED, &text, &why));
    assert_contains(why.message, "half a letter");
    assert_ok(file_decode_utf16(file, STRAY_DROPPED, &text, &why), why);
    assert_string_equal(text.bytes, "\U0001f98a\u00e9");
    file_contents_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_file_is_read_whole),
        cmocka_unit_test(a_pipe_is_neither_waited_for_nor_replaced),
        cmocka_unit_test(writing_keeps_modes_and_links),
        cmocka_unit_test(relative_paths_lead_back),
        cmocka_unit_test(numbers_are_short_and_exact),
        cmocka_unit_test(only_stray_bytes_are_changed),
        cmocka_unit_test(half_letters_of_utf16_are_refused_or_dropped),
        cmocka_unit_test(warnings_neither_repeat_nor_flood),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
