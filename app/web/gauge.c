#include "app/web/gauge.h"

#include <math.h>

#define PROBE_SECONDS 0.5
#define FIRST_BYTES_A_SECOND 2e6
// Frames are forgotten over so many more, or so many seconds, whichever comes sooner.
#define MEMORY_FRAMES 10.0
#define MEMORY_SECONDS 0.25
// The time of a frame that is smaller than this, and should be quicker, is mostly jitter.
#define TELLING_BYTES 8e3
#define TELLING_SECONDS 0.01

bool gauge_wants_probe(const link_gauge *g, double now) {
    return g->sent == g->shown && (!g->sent || now - g->probed_at > PROBE_SECONDS);
}

void gauge_note_sent(link_gauge *g, size_t bytes, double now) {
    g->flights[++g->sent % MOST_FRAMES_IN_FLIGHT] = (flight){now, (double)bytes};
    if (!bytes)
        g->probed_at = now;
}

// When its receipt would come, were it of no size.
static double earliest_receipt(const link_gauge *g, const flight *f, double last_receipt) {
    return fmax(f->sent_at + g->round_trip, last_receipt);
}

bool gauge_note_shown(link_gauge *g, uint32_t number, double now) {
    if (g->shown == g->sent || number != g->shown + 1)
        return false;
    const flight *f = &g->flights[++g->shown % MOST_FRAMES_IN_FLIGHT];
    double taken = now - f->sent_at;
    if (number == 1 || taken < g->round_trip)
        g->round_trip = taken;
    else if (!f->bytes)
        g->round_trip += (taken - g->round_trip) / 4;

    double seconds = now - earliest_receipt(g, f, g->shown_at);
    if (f->bytes > fmin(TELLING_BYTES, TELLING_SECONDS * gauge_bytes_a_second(g))) {
        double kept = exp(-fmax(1 / MEMORY_FRAMES, seconds / MEMORY_SECONDS));
        g->bytes = kept * g->bytes + f->bytes;
        g->seconds = kept * g->seconds + fmin(fmax(seconds, 1e-4), 1);
    }
    g->shown_at = now;
    return true;
}

double gauge_bytes_a_second(const link_gauge *g) {
    return g->seconds ? g->bytes / g->seconds : FIRST_BYTES_A_SECOND;
}

double gauge_seconds_to_wait(const link_gauge *g, double now) {
    if (g->sent == g->shown)
        return 0;
    if (!g->shown || g->sent - g->shown >= MOST_FRAMES_IN_FLIGHT - 1)
        return INFINITY;
    double receipt = g->shown_at;
    for (uint32_t number = g->shown + 1; number <= g->sent; number++) {
        const flight *f = &g->flights[number % MOST_FRAMES_IN_FLIGHT];
        receipt = fmax(earliest_receipt(g, f, receipt) + f->bytes / gauge_bytes_a_second(g), now);
    }
    return receipt - g->round_trip - now;
}
