#include "tests/faults/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <unistd.h>

#include "tests/faults/wrap.h"

static mishap planned;
static size_t planned_step = SIZE_MAX;
static atomic_size_t steps;
static _Thread_local bool wrote_half, wrote_all;

void disk_plan(mishap what, size_t step) {
    planned = what;
    planned_step = step;
    steps = 0;
}

bool disk_mishap_happened(void) {
    return steps > planned_step;
}

static bool step_fails(void) {
    if (steps++ < planned_step)
        return false;
    if (planned == PROCESS_IS_KILLED)
        raise(SIGKILL);
    errno = ENOSPC;
    return true;
}

WRAPPER(int, mkdir, const char *path, mode_t mode) {
    return access(path, F_OK) != 0 && step_fails() ? -1 : real_mkdir(path, mode);
}

WRAPPER(int, open, const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    return (flags & O_CREAT) && step_fails() ? -1 : real_open(path, flags, mode);
}

WRAPPER(ssize_t, write, int descriptor, const void *bytes, size_t size) {
    if (step_fails())
        return -1;
    wrote_all = wrote_half || size < 2;
    wrote_half = !wrote_all;
    return real_write(descriptor, bytes, wrote_all ? size : size / 2);
}

// A network file system may not find that it is full until now.
WRAPPER(int, close, int descriptor) {
    int result = real_close(descriptor);
    bool flushes = wrote_all;
    wrote_all = false;
    return flushes && step_fails() ? -1 : result;
}

WRAPPER(int, rename, const char *from, const char *to) {
    return step_fails() ? -1 : real_rename(from, to);
}
