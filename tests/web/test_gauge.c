// The pacing of frames, over a link that is only imagined.
#include <math.h>

#include "app/web/gauge.h"
#include "scene/util/array.h"
#include "tests/support/check.h"

#define TICK 0.001
#define ROUND_TRIP 0.05

typedef struct link {
    link_gauge gauge;
    double now, free_at;
    double receipts[MOST_FRAMES_IN_FLIGHT];
} link;

typedef struct outcome {
    double frames_a_second, longest_delay;
} outcome;

static double send_over(link *l, double bytes, double bytes_a_second) {
    l->free_at = fmax(l->free_at, l->now) + bytes / bytes_a_second;
    gauge_note_sent(&l->gauge, (size_t)bytes, l->now);
    l->receipts[l->gauge.sent % MOST_FRAMES_IN_FLIGHT] = l->free_at + ROUND_TRIP;
    return l->free_at + ROUND_TRIP - l->now;
}

// There is always a new frame, which is made to take a fortieth of a second.
static outcome run(link *l, double bytes_a_second, double seconds) {
    link_gauge *g = &l->gauge;
    outcome seen = {0};
    for (int tick = 0; tick < seconds / TICK; tick++, l->now += TICK) {
        while (g->shown < g->sent && l->receipts[(g->shown + 1) % MOST_FRAMES_IN_FLIGHT] <= l->now)
            assert_true(gauge_note_shown(g, g->shown + 1, l->now));
        if (gauge_seconds_to_wait(g, l->now) > 0)
            continue;
        if (gauge_wants_probe(g, l->now))
            send_over(l, 0, bytes_a_second);
        seen.longest_delay =
            fmax(seen.longest_delay, send_over(l, gauge_bytes_a_second(g) / 40, bytes_a_second));
        seen.frames_a_second += 1 / seconds;
    }
    return seen;
}

static void test_the_link_is_kept_busy_and_nothing_waits_on_it(void **state) {
    (void)state;
    link l = {0};
    const double rates[] = {2.5e6, 1e5, 1.2e7, 6e5};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        run(&l, rates[i], 4);
        outcome settled = run(&l, rates[i], 30);
        assert_true(fabs(gauge_bytes_a_second(&l.gauge) / rates[i] - 1) < 0.15);
        assert_true(settled.frames_a_second > 35);
        assert_true(settled.longest_delay < ROUND_TRIP + 2.0 / 40);
    }
}

static void test_a_link_that_stalls_gets_few_more_frames(void **state) {
    (void)state;
    link l = {0};
    run(&l, 2.5e6, 4);
    l.free_at = 1000;
    assert_true(run(&l, 2.5e6, 10).frames_a_second * 10 < 5);
}

static void test_receipts_must_come_in_order(void **state) {
    (void)state;
    link_gauge g = {0};
    assert_false(gauge_note_shown(&g, 1, 1));
    gauge_note_sent(&g, 0, 1);
    gauge_note_sent(&g, 100, 1);
    assert_false(gauge_note_shown(&g, 2, 2));
    assert_true(gauge_note_shown(&g, 1, 2));
    assert_false(gauge_note_shown(&g, 1, 2));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_link_is_kept_busy_and_nothing_waits_on_it),
        cmocka_unit_test(test_a_link_that_stalls_gets_few_more_frames),
        cmocka_unit_test(test_receipts_must_come_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
