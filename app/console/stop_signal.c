#include "app/console/stop_signal.h"

#include <signal.h>
#include <stddef.h>

// A signal handler has no other way to be heard.
static volatile sig_atomic_t received;

static void note_signal(int number) {
    received = number;
}

static void catch_signal(int number) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) != 0 || action.sa_handler == SIG_IGN)
        return;
    action =
        (struct sigaction){.sa_handler = note_signal, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    sigaction(number, &action, NULL);
}

void catch_stop_signals(void) {
    catch_signal(SIGINT);
    catch_signal(SIGTERM);
}

int stop_signal(void) {
    return received;
}
