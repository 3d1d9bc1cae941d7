#include "app/viewer/script.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "app/editor/arithmetic.h"
#include "scene/util/clock.h"

bool script_open(script *s, const char *path, failure *why) {
    if (!path)
        return true;
    s->file = strcmp(path, "-") == 0 ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (s->file < 0)
        return FAIL(why, STATUS_INPUT, "%s: %s", path, strerror(errno));
    s->path = s->file == STDIN_FILENO ? "standard input" : path;
    s->running = true;
    return true;
}

void script_close(script *s) {
    if (s->file > STDIN_FILENO)
        close(s->file);
}

bool script_has_lost_writer(const script *s) {
    struct pollfd pipe = {.fd = s->file};
    return poll(&pipe, 1, 0) > 0 && pipe.revents & POLLHUP;
}

bool script_numbers(const char *const *words, unsigned count, double *numbers, failure *why) {
    for (unsigned i = 0; i < count; i++) {
        if (!words[i])
            return FAIL(why, STATUS_USAGE, "needs %u numbers", count);
        if (!arithmetic_evaluate(words[i], &numbers[i]))
            return FAIL(why, STATUS_USAGE, "\"%s\" is not a number", words[i]);
    }
    return true;
}

bool script_keep_waiting(script *s, double patience_seconds) {
    return s->waiting = clock_seconds() - s->started_at < patience_seconds;
}

// Words are parted by spaces, unless in double quotes. A word that starts with # ends the line.
static bool split_line(script *s, failure *why) {
    s->word_count = 0;
    for (char *next = s->line; *(next += strspn(next, " \t\r")) && *next != '#';) {
        bool quoted = *next == '"';
        next += quoted;
        if (s->word_count == MAX_SCRIPT_WORDS)
            return FAIL(why, STATUS_USAGE, "too many words");
        s->words[s->word_count++] = next;
        next += strcspn(next, quoted ? "\"" : " \t\r");
        if (quoted && !*next)
            return FAIL(why, STATUS_USAGE, "a quotation mark is not closed");
        if (*next)
            *next++ = '\0';
    }
    s->words[s->word_count] = NULL;
    return true;
}

bool script_read_line(script *s, bool *has_line, failure *why) {
    char *end;
    while (!(end = memchr(s->unread, '\n', s->unread_size)) && !s->at_end) {
        if (s->unread_size == sizeof s->unread - 1)
            return FAIL(why, STATUS_USAGE, "the next line is too long");
        if (poll(&(struct pollfd){s->file, POLLIN, 0}, 1, 0) <= 0)
            return true;
        ssize_t count =
            read(s->file, s->unread + s->unread_size, sizeof s->unread - 1 - s->unread_size);
        if (count < 0)
            return FAIL(why, STATUS_INPUT, "%s", strerror(errno));
        s->unread_size += (size_t)count;
        s->at_end = count == 0;
    }
    s->running = *has_line = s->unread_size > 0;
    size_t length = end ? (size_t)(end - s->unread) : s->unread_size, taken = length + !!end;
    memcpy(s->line, s->unread, length);
    s->line[length] = '\0';
    memmove(s->unread, s->unread + taken, s->unread_size -= taken);
    s->line_number++;
    s->calls = 0;
    s->progress = 0;
    s->started_at = clock_seconds();
    return split_line(s, why);
}
