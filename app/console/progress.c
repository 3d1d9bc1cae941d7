#include "app/console/progress.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "scene/util/clock.h"

enum {
    BAR_WIDTH = 24
};

progress progress_start(const char *unit) {
    const char *terminal = getenv("TERM");
    bool dumb = terminal && strcmp(terminal, "dumb") == 0;
    return (progress){isatty(STDERR_FILENO) && !dumb, clock_seconds(), unit};
}

void progress_show(const progress *bar, double reached, uint32_t wanted) {
    double done = fmin(reached / wanted, 1);
    if (!bar->visible || done <= 0)
        return;
    char cells[BAR_WIDTH + 1] = "", line[128];
    memset(cells, '#', (size_t)(done * BAR_WIDTH));
    long left = lround(ceil((clock_seconds() - bar->start_time) * (1 - done) / done));
    snprintf(line, sizeof line, "%3d%% [%-*s] %u/%u %s, %ld:%02ld:%02ld left", (int)(done * 100),
             BAR_WIDTH, cells, (unsigned)reached, wanted, bar->unit, left / 3600, left / 60 % 60,
             left % 60);

    // A line that wraps cannot be drawn over.
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : (int)sizeof line, line);
}

void progress_end(const progress *bar) {
    if (bar->visible)
        fputs("\r\033[K", stderr);
}
