#include "tests/fuzz/sandbox.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "scene/util/array.h"
#include "scene/util/paths.h"
#include "tests/fuzz/targets.h"

#define TRIANGLES "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\nusemtl n\nf 3 2 1\n"

static const struct {
    const char *name, *text;
} fixtures[] = {
    {"mesh.obj", "mtllib mesh.mtl\n" TRIANGLES},
    {"user.obj", "mtllib input.mtl\n" TRIANGLES},
    {"mesh.mtl", "newmtl m\nmap_Kd map.pfm\nnewmtl n\nKe 1 1 1\n"},
    {"map.pfm", "PF\n1 1\n-1\n>>>>>>>>>>>>"},
    {"side file.bin", "0123456789:;<=>?@AB>0123456789:;<=>?@AB>01234567"},
    {"cameras.json", "{\"camera_angle_x\": 1, \"frames\": [{\"transform_matrix\": "
                     "[[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 3]]}]}"},
};

// The wrappers below have no other way to know.
static struct {
    char folder[PATH_MAX];
    int outside; // the current folder before entering
    bool entered, written;
} box;

// The linker sends calls of NAME to __wrap_NAME, and calls of __real_NAME to the C library.
// NOLINTBEGIN(bugprone-reserved-identifier)
int __real_open(const char *path, int flags, ...);
int __real_mkdir(const char *path, mode_t mode);
FILE *__real_fopen(const char *path, const char *mode);
DIR *__real_opendir(const char *path);

// The folder holds no links, so a path's spelling tells where it leads.
static bool may_use(const char *path, bool writes) {
    if (!box.entered)
        return true;
    bool inside = path[0] != '/' && !strstr(path, "..");
    if (!inside) {
        path_text full = path_absolute(path);
        size_t length = strlen(box.folder);
        inside = strncmp(full.text, box.folder, length) == 0 &&
                 (full.text[length] == '/' || !full.text[length]);
    }
    if (inside && writes)
        box.written = true;
    errno = inside ? errno : EACCES;
    return inside;
}

int __wrap_open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return may_use(path, (flags & O_ACCMODE) != O_RDONLY) ? __real_open(path, flags, mode) : -1;
}

int __wrap_mkdir(const char *path, mode_t mode) {
    return may_use(path, true) ? __real_mkdir(path, mode) : -1;
}

// The product never writes a stream, and libFuzzer saves a failing input through one. The viewer
// reads the system's font.
FILE *__wrap_fopen(const char *path, const char *mode) {
    bool exempt = mode[0] == 'w' || path_has_extension(path, ".ttf");
    return exempt || may_use(path, false) ? __real_fopen(path, mode) : NULL;
}

DIR *__wrap_opendir(const char *path) {
    return may_use(path, false) ? __real_opendir(path) : NULL;
}

void sandbox_save(const char *name, const void *bytes, size_t size) {
    int file = __real_open(name, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    require(file >= 0 && write(file, bytes, size) == (ssize_t)size &&
                ftruncate(file, (off_t)size) == 0 && close(file) == 0,
            "cannot write in the temporary folder");
}
// NOLINTEND(bugprone-reserved-identifier)

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    nftw(box.folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    box.folder[0] = '\0';
}

static void make_folder(void) {
    const char *parent = getenv("TMPDIR");
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s/raysmith-fuzz-XXXXXX", parent ? parent : "/tmp");
    require(mkdtemp(name) && realpath(name, box.folder) && chdir(box.folder) == 0,
            "cannot make a temporary folder");
    for (size_t i = 0; i < COUNT_OF(fixtures); i++)
        sandbox_save(fixtures[i].name, fixtures[i].text, strlen(fixtures[i].text));
}

void sandbox_enter(void) {
    if (!box.outside) {
        box.outside = open(".", O_PATH | O_CLOEXEC);
        atexit(remove_folder);
    }
    if (!box.folder[0])
        make_folder();
    require(chdir(box.folder) == 0, "cannot enter the temporary folder");
    box.entered = true;
}

void sandbox_leave(void) {
    require(fchdir(box.outside) == 0, "cannot leave the temporary folder");
    if (box.written)
        remove_folder();
    box.entered = box.written = false;
}
