#include "tests/faults/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/faults/wrap.h"

static mishap planned;
static size_t planned_step = SIZE_MAX;
static atomic_size_t steps;
static _Thread_local bool wrote_half, wrote_all;
static char calls[256];
static atomic_size_t call_count;

void disk_plan(mishap what, size_t step) {
    planned = what;
    planned_step = step;
    steps = call_count = 0;
}

bool disk_mishap_happened(void) {
    return steps > planned_step;
}

static void note_call(char letter) {
    size_t index = call_count++;
    if (index < sizeof calls - 1)
        calls[index] = letter;
}

const char *disk_calls(void) {
    calls[call_count < sizeof calls ? call_count : sizeof calls - 1] = '\0';
    return calls;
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

// A folder is synced only once its file is safe, so that is no step at which a save can fail.
WRAPPER(int, fsync, int descriptor) {
    struct stat facts;
    bool is_folder = fstat(descriptor, &facts) == 0 && S_ISDIR(facts.st_mode);
    if (!is_folder && step_fails())
        return -1;
    note_call(is_folder ? 'F' : 'S');
    return real_fsync(descriptor);
}

WRAPPER(int, rename, const char *from, const char *to) {
    note_call('R');
    return step_fails() ? -1 : real_rename(from, to);
}
