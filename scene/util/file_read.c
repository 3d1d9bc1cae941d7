#include "scene/util/file_read.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scene/util/memory.h"
#include "scene/util/parallel.h"

enum {
    READ_CHUNK = 4 << 20
};

typedef struct read_job {
    int descriptor;
    char *bytes;
    size_t size;
    atomic_int error;
} read_job;

static void read_chunk(void *context, size_t index) {
    read_job *job = context;
    size_t at = index * READ_CHUNK;
    size_t end = job->size - at < READ_CHUNK ? job->size : at + READ_CHUNK;
    while (at < end && !job->error) {
        ssize_t got = pread(job->descriptor, job->bytes + at, end - at, (off_t)at);
        if (got > 0)
            at += (size_t)got;
        else if (got == 0 || errno != EINTR)
            job->error = got == 0 ? ENODATA : errno;
    }
}

// Copies rather than maps: a mapped file that another program shortens would crash this one.
// Returns the cause of a failure, or NULL.
static const char *read_descriptor(int descriptor, file_contents *contents) {
    struct stat info;
    if (descriptor < 0 || fstat(descriptor, &info) != 0)
        return strerror(errno);
    if (!S_ISREG(info.st_mode))
        return S_ISDIR(info.st_mode) ? "it is a folder" : "it is not a regular file";
    size_t size = (size_t)info.st_size;
    read_job job = {descriptor, allocate_buffer(size + 1), size, 0};
    if (!job.bytes)
        return "out of memory";
    parallel_for((size + READ_CHUNK - 1) / READ_CHUNK, read_chunk, &job);
    if (job.error) {
        free(job.bytes);
        return strerror(job.error);
    }
    job.bytes[size] = '\0';
    *contents = (file_contents){job.bytes, size};
    return NULL;
}

bool file_read(const char *path, file_contents *contents, failure *why) {
    *contents = (file_contents){0};
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    const char *cause = read_descriptor(descriptor, contents);
    if (descriptor >= 0)
        close(descriptor);
    return !cause || FAIL(why, STATUS_INPUT, "%s: cannot read: %s", path, cause);
}

void file_contents_free(file_contents *contents) {
    free((void *)contents->bytes);
    *contents = (file_contents){0};
}
