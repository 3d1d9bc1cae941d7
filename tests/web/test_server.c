// Waiting for the network.
#include "app/web/server.h"
#include "scene/util/clock.h"
#include "tests/support/check.h"

// Its caller would spin through the rest. Load can only make a wait longer, and libwebsockets's own
// timers cut very few short.
static void test_a_wait_of_less_than_a_millisecond_is_not_skipped(void **state) {
    (void)state;
    static server s;
    failure why;
    assert_true(server_open(&s, "127.0.0.1", 0, (server_hooks){0}, &why));
    int whole = 0;
    for (int i = 0; i < 100; i++) {
        double end = clock_seconds() + 0.0009;
        server_wait(&s, 0.0009);
        whole += clock_seconds() >= end;
    }
    server_close(&s);
    assert_in_range(whole, 50, 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_wait_of_less_than_a_millisecond_is_not_skipped)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
