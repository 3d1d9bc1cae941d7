#include "scene/util/file_read.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "scene/limits.h"
#include "scene/util/array.h"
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

// Why the file is not to be opened, or NULL. Merely opening a pipe or a device has effects.
static const char *find_objection(const char *path) {
    static const uint32_t kernel_systems[] = {
        PROC_SUPER_MAGIC,   SYSFS_MAGIC,         DEBUGFS_MAGIC,   TRACEFS_MAGIC,
        CGROUP_SUPER_MAGIC, CGROUP2_SUPER_MAGIC, SECURITYFS_MAGIC};
    struct stat info;
    if (stat(path, &info) != 0)
        return strerror(errno);
    if (!S_ISREG(info.st_mode))
        return S_ISDIR(info.st_mode) ? "it is a folder" : "it is not a regular file";
    struct statfs system = {0};
    statfs(path, &system);
    for (size_t i = 0; i < COUNT_OF(kernel_systems); i++)
        if ((uint32_t)system.f_type == kernel_systems[i])
            return "it is not a regular file, but the kernel's";
    return NULL;
}

bool file_is_regular(const char *path) {
    return !find_objection(path);
}

size_t file_size(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 ? (size_t)info.st_size : 0;
}

// Copies rather than maps: a mapped file that another program shortens would crash this one.
// Should a pipe or a device have taken the file's place since it was judged, its size is 0.
static bool read_descriptor(int descriptor, file_contents *contents, failure *why) {
    struct stat info;
    if (descriptor < 0 || fstat(descriptor, &info) != 0)
        return FAIL(why, STATUS_INPUT, "%s", strerror(errno));
    size_t size = (size_t)info.st_size;
    if (size > MAX_FILE_BYTES)
        return FAIL_AS(FAILURE_TOO_LARGE, why, "its %zu bytes are past the limit of %llu GiB", size,
                       MAX_FILE_BYTES >> 30);
    read_job job = {descriptor, allocate_buffer(size + 1), size, 0};
    if (!job.bytes)
        return FAIL_AS(FAILURE_NO_MEMORY, why, "out of memory for its %zu bytes", size);
    parallel_for((size + READ_CHUNK - 1) / READ_CHUNK, read_chunk, &job);
    if (job.error) {
        free(job.bytes);
        return FAIL(why, STATUS_INPUT, "%s", strerror(job.error));
    }
    job.bytes[size] = '\0';
    *contents = (file_contents){job.bytes, size};
    return true;
}

bool file_read(const char *path, file_contents *contents, failure *why) {
    *contents = (file_contents){0};
    const char *objection = find_objection(path);
    if (objection)
        return FAIL(why, STATUS_INPUT, "%s: cannot read: %s", path, objection);
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    bool ok = read_descriptor(descriptor, contents, why);
    if (descriptor >= 0)
        close(descriptor);
    return ok || FAIL_IN(why, "%s: cannot read", path);
}

void file_contents_free(file_contents *contents) {
    free((void *)contents->bytes);
    *contents = (file_contents){0};
}

bool file_holds(const char *path, const void *bytes, size_t size) {
    file_contents file;
    failure ignored; // one that cannot be read is as good as another's
    if (file_size(path) != size || !file_read(path, &file, &ignored))
        return false;
    bool same = file.size == size && memcmp(file.bytes, bytes, size) == 0;
    file_contents_free(&file);
    return same;
}

static bool starts_with(const char *text, const char *start) {
    return strncasecmp(text, start, strlen(start)) == 0;
}

// Passes over an XML declaration and comments.
static const char *first_tag(const char *text) {
    for (;;) {
        text += strspn(text, " \t\r\n\xef\xbb\xbf");
        const char *closer = starts_with(text, "<!--")    ? "-->"
                             : starts_with(text, "<?xml") ? "?>"
                                                          : NULL;
        const char *end = closer ? strstr(text, closer) : NULL;
        if (!end)
            return text;
        text = end + strlen(closer);
    }
}

bool file_check_not_impostor(file_contents file, failure *why) {
    const char *start = first_tag(file.bytes);
    if (starts_with(start, "version https://git-lfs"))
        return FAIL(why, STATUS_INPUT,
                    "is a Git LFS pointer, not the file itself; run `git lfs pull`");
    if (starts_with(start, "<!doctype html") || starts_with(start, "<html"))
        return FAIL(why, STATUS_INPUT,
                    "is an HTML page, not the file itself; download the raw file");
    return true;
}
