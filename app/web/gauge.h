// Measures the link from the page's receipts, and says when it will next be free. A frame that is
// made only then never waits behind another, so the delay cannot grow.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MOST_FRAMES_IN_FLIGHT = 32
};

typedef struct flight {
    double sent_at, bytes;
} flight;

// Zeroed, it is that of a new connection. Times are in seconds.
typedef struct link_gauge {
    flight flights[MOST_FRAMES_IN_FLIGHT]; // by their numbers, round and round
    uint32_t sent, shown;                  // the numbers of the last frames, from 1
    double shown_at, probed_at;
    double round_trip;
    double bytes, seconds; // of recent frames, as they passed the narrowest place
} link_gauge;

// An empty frame that is sent now would tell the round trip, which may have changed.
bool gauge_wants_probe(const link_gauge *g, double now);
// A probe has 0 bytes.
void gauge_note_sent(link_gauge *g, size_t bytes, double now);
// False unless that is the next frame in flight.
bool gauge_note_shown(link_gauge *g, uint32_t number, double now);

double gauge_bytes_a_second(const link_gauge *g);
// Until the next frame may go. At most 0 if it may now, and infinite if only a receipt will do.
double gauge_seconds_to_wait(const link_gauge *g, double now);
