// json_from_text feeds Jansson more than the text, and none of that may show.
#include "scene/util/json_text.h"

#include <stdio.h>
#include <string.h>

#include "scene/util/array.h"
#include "tests/support/check.h"

static void assert_as_jansson(const char *text, size_t size) {
    size_t flags = JSON_DECODE_ANY | JSON_REJECT_DUPLICATES;
    json_error_t error, expected_error;
    json_t *value = json_from_text(text, size, flags, &error);
    json_t *expected = json_loadb(text, size, flags, &expected_error);
    if (expected) {
        assert_true(json_equal(value, expected));
    } else {
        assert_null(value);
        assert_string_equal(error.text, expected_error.text);
        assert_int_equal(error.line, expected_error.line);
        assert_int_equal(error.column, expected_error.column);
        assert_int_equal(error.position, expected_error.position);
    }
    json_decref(value);
    json_decref(expected);
}

static void cut_or_damaged_text_reads_as_in_jansson(void **state) {
    (void)state;
    static const char *const texts[] = {" \n {\"a key of some length\": [1.0000000000000002, \"\", "
                                        "\"\\\\\", \"a \\\"b\\\"\"],\n\"c\": {}}",
                                        "[\"xxxxxxxxxxxxxxxxxxxx\", {\"\xc3\xa9\": null}, []] ",
                                        "[ ]          \"after the end of it\"",
                                        "\"a string that stands alone\""};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        size_t size = strlen(texts[i]);
        for (size_t at = 0; at <= size; at++) {
            assert_as_jansson(texts[i], at);
            for (const char *letter = "\"\\,:{}[] \n1\xff"; *letter; letter++) {
                char damaged[128];
                snprintf(damaged, sizeof damaged, "%s", texts[i]);
                damaged[at] = *letter;
                assert_as_jansson(damaged, size);
            }
        }
    }
}

static void strings_of_any_length_are_read(void **state) {
    (void)state;
    char text[10000];
    for (int length = 1; length < 9000; length += 1 + length / 50)
        assert_as_jansson(text, (size_t)snprintf(text, sizeof text, "{\"%0*d\": 1}", length, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(cut_or_damaged_text_reads_as_in_jansson),
                                       cmocka_unit_test(strings_of_any_length_are_read)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
