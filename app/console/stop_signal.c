#include "app/console/stop_signal.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

#include "scene/util/clock.h"

// `timeout` signals the program and then its group, and a wrapper passes on what it got too.
#define ECHO_SECONDS 1.0

// A signal handler has no other way to be heard.
static atomic_int received;
static _Atomic double received_at;

static void die_of(int number) {
    signal(number, SIG_DFL);
    raise(number);
}

static void note_signal(int number) {
    double now = clock_seconds(), first = 0;
    if (atomic_compare_exchange_strong(&received_at, &first, now))
        received = number;
    else if (now - first > ECHO_SECONDS)
        die_of(number);
}

static void catch_signal(int number) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) != 0 || action.sa_handler == SIG_IGN)
        return;
    action = (struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigaction(number, &action, NULL);
}

void catch_stop_signals(void) {
    catch_signal(SIGINT);
    catch_signal(SIGTERM);
    catch_signal(SIGHUP);
}

int stop_signal(void) {
    return received;
}

void die_of_stop_signal(void) {
    die_of(received);
}
