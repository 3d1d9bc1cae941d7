#include "scene/util/files.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scene/util/paths.h"
#include "scene/util/text.h"

#define TEMPORARY_PREFIX ".raysmith-"

enum {
    MAX_LINKS = 40,
    MAX_WRITERS = 4096 // of one file at once
};

// The descriptor of this process that `path` stands for, as /dev/fd/3 does; else -1.
static int own_descriptor(const char *path) {
    const char *name = path_file_name(path);
    size_t digits = strspn(name, "0123456789");
    if (digits == 0 || digits > 9 || name[digits])
        return -1;
    bool is_own = path_same_file(path_beside(path, ".").text, "/proc/self/fd");
    return is_own ? (int)strtol(name, NULL, 10) : -1;
}

// Where the chain of links from `path` ends, whether or not a file is there yet.
static path_text follow_links(const char *path) {
    path_text current = path_beside("", path);
    for (int hops = 0; hops < MAX_LINKS && own_descriptor(current.text) < 0; hops++) {
        char link[PATH_MAX] = "";
        if (readlink(current.text, link, sizeof link - 1) < 0)
            break;
        current = path_beside(current.text, link);
    }
    return current;
}

// The functions on a delivery return the cause of a failure, or NULL.
static const char *borrow_descriptor(delivery *d, int own) {
    d->descriptor = fcntl(own, F_DUPFD_CLOEXEC, 0);
    bool writable = d->descriptor >= 0 && (fcntl(own, F_GETFL) & O_ACCMODE) != O_RDONLY;
    return writable ? NULL : "it is not open for writing";
}

static const char *open_stream(delivery *d) {
    d->descriptor = open(d->target, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (d->descriptor < 0)
        return errno == ENXIO ? "nothing is reading from it" : strerror(errno);
    return NULL;
}

// A writer holds a lock on its temporary file. False if another does, or the file has since gone.
static bool claim(int descriptor, const char *path) {
    struct stat held, named;
    return (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) &&
           fstat(descriptor, &held) == 0 && lstat(path, &named) == 0 && held.st_ino == named.st_ino;
}

void file_remove_if_abandoned(const char *path) {
    if (strncmp(path_file_name(path), TEMPORARY_PREFIX, strlen(TEMPORARY_PREFIX)) != 0)
        return;
    int descriptor = open(path, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return;
    if (claim(descriptor, path))
        unlink(path);
    close(descriptor);
}

// Its name follows from the target's, so the next writer finds what a killed one left.
static const char *open_temporary(delivery *d) {
    unsigned long long hash = text_hash(0, path_file_name(d->target));
    for (unsigned attempt = 0; attempt < MAX_WRITERS; attempt++) {
        char name[64];
        snprintf(name, sizeof name, TEMPORARY_PREFIX "%llx-%u.tmp", hash, attempt);
        free(d->temporary);
        d->temporary = strdup(path_beside(d->target, name).text);
        if (!d->temporary)
            return "out of memory";
        file_remove_if_abandoned(d->temporary);
        d->descriptor = open(d->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (d->descriptor < 0 && errno != EEXIST)
            return errno == ENOENT ? "its folder does not exist" : strerror(errno);
        if (d->descriptor < 0)
            continue;
        if (claim(d->descriptor, d->temporary))
            return NULL;
        close(d->descriptor);
        d->descriptor = -1;
    }
    return "too many others are writing it";
}

// A trial leaves a pipe unopened, since closing it would end its reader's input.
static const char *delivery_open(delivery *d, const char *path, bool trial) {
    *d = (delivery){.target = strdup(follow_links(path).text), .descriptor = -1};
    if (!d->target)
        return "out of memory";
    int own = own_descriptor(d->target);
    if (own >= 0)
        return borrow_descriptor(d, own);
    struct stat existing;
    bool exists = stat(d->target, &existing) == 0;
    if (exists ? access(d->target, W_OK) != 0 : errno != ENOENT)
        return strerror(errno);
    if (exists && (S_ISFIFO(existing.st_mode) || S_ISCHR(existing.st_mode)))
        return trial ? NULL : open_stream(d);
    if (exists && !S_ISREG(existing.st_mode))
        return S_ISDIR(existing.st_mode) ? "it is a folder" : "it is not a regular file";
    const char *cause = open_temporary(d);
    if (!cause && exists) // Some file systems have no modes, which is no reason to lose the file.
        fchmod(d->descriptor, existing.st_mode & 0777);
    return cause;
}

static const char *delivery_fill(const delivery *d, const char *bytes, size_t size) {
    for (size_t at = 0; at < size;) {
        ssize_t written = write(d->descriptor, bytes + at, size - at);
        if (written >= 0)
            at += (size_t)written;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = d->descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return strerror(errno);
    }
    // Closing a copy brings out the errors that network file systems keep until a close.
    return close(dup(d->descriptor)) != 0 ? strerror(errno) : NULL;
}

static void delivery_close(delivery *d, bool committed) {
    if (d->descriptor >= 0) {
        if (d->temporary && !committed)
            unlink(d->temporary);
        close(d->descriptor);
    }
    free(d->target);
    free(d->temporary);
}

bool file_set_add(file_set *set, const char *path, const void *bytes, size_t size, failure *why) {
    if (set->count == MOST_FILES_IN_A_SET)
        return FAIL(why, STATUS_OUTPUT, "%s: cannot write so many files together", path);
    delivery *d = &set->files[set->count++];
    const char *cause = delivery_open(d, path, false);
    if (!cause)
        cause = delivery_fill(d, bytes, size);
    return !cause || FAIL(why, STATUS_OUTPUT, "%s: cannot write: %s", path, cause);
}

static ssize_t fill_from_stream(void *cookie, const char *bytes, size_t size) {
    delivery *d = cookie;
    if (!d->cause)
        d->cause = delivery_fill(d, bytes, size);
    return (ssize_t)size;
}

FILE *file_set_open(file_set *set, const char *path, failure *why) {
    if (!file_set_add(set, path, "", 0, why))
        return NULL;
    delivery *d = &set->files[set->count - 1];
    d->stream = fopencookie(d, "w", (cookie_io_functions_t){.write = fill_from_stream});
    if (!d->stream)
        failure_set(why, STATUS_OUTPUT, "%s: cannot write: out of memory", path);
    return d->stream;
}

// Otherwise a loss of power can leave an empty file under the name, with the old one gone.
static const char *delivery_sync(const delivery *d) {
    bool synced = !d->temporary || fsync(d->descriptor) == 0 || errno == EINVAL;
    return synced ? NULL : strerror(errno);
}

// Makes the new name last. Should this fail, the name still leads to a whole file.
static void sync_folder_of(const char *path) {
    int folder = open(path_beside(path, ".").text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return;
    fsync(folder);
    close(folder);
}

bool file_set_finish(file_set *set, bool keep, failure *why) {
    for (delivery *d = set->files; d < set->files + set->count; d++) {
        if (d->stream)
            fclose(d->stream);
        if (keep && !d->cause && !set->can_be_remade)
            d->cause = delivery_sync(d);
        if (keep && d->cause)
            keep = FAIL(why, STATUS_OUTPUT, "%s: cannot write: %s", d->target, d->cause);
    }
    for (delivery *d = set->files; d < set->files + set->count; d++) {
        if (keep && d->temporary && rename(d->temporary, d->target) != 0)
            keep = FAIL(why, STATUS_OUTPUT, "%s: cannot write: %s", d->target, strerror(errno));
        if (keep && d->temporary && !set->can_be_remade)
            sync_folder_of(d->target);
        delivery_close(d, keep);
    }
    set->count = 0;
    return keep;
}

bool file_write(const char *path, const void *bytes, size_t size, failure *why) {
    file_set one = {0};
    return file_set_finish(&one, file_set_add(&one, path, bytes, size, why), why);
}

bool file_check_writable(const char *path, failure *why) {
    delivery d;
    const char *cause = delivery_open(&d, path, true);
    delivery_close(&d, false);
    return !cause || FAIL(why, STATUS_OUTPUT, "%s: cannot write: %s", path, cause);
}

static bool make_folders(const char *path, mode_t mode, failure *why) {
    char folder[PATH_MAX];
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash + 1 - path), path);
        if (access(folder, F_OK) != 0 && mkdir(folder, mode) != 0 && errno != EEXIST)
            return FAIL(why, STATUS_OUTPUT, "%s: cannot make the folder: %s", folder,
                        strerror(errno));
    }
    return true;
}

bool file_make_folders(const char *path, failure *why) {
    return make_folders(path, 0777, why);
}

bool file_make_private_folders(const char *path, failure *why) {
    return make_folders(path, 0700, why);
}
