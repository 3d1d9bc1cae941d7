#include "scene/util/files.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

bool path_has_extension(const char *path, const char *extension) {
    size_t length = strlen(path), wanted = strlen(extension);
    return length >= wanted && strcasecmp(path + length - wanted, extension) == 0;
}

char *path_beside(const char *file, const char *name) {
    size_t folder_length = name[0] == '/' ? 0 : (size_t)(path_file_name(file) - file);
    size_t name_size = strlen(name) + 1;
    char *path = malloc(folder_length + name_size);
    if (path)
        memcpy(mempcpy(path, file, folder_length), name, name_size);
    return path;
}

// Drops the last name of an absolute path, in which "" is the root. The parent of a link is that
// of the folder it leads to.
static void go_up(char *path) {
    struct stat info;
    char real[PATH_MAX];
    if (lstat(path, &info) == 0 && S_ISLNK(info.st_mode) && realpath(path, real))
        memcpy(path, real, strlen(real) + 1);
    char *slash = strrchr(path, '/');
    if (slash)
        *slash = '\0';
}

char *path_absolute(const char *path) {
    char *built = calloc(PATH_MAX + strlen(path) + 2, 1);
    if (!built)
        return NULL;
    if (path[0] != '/' && !getcwd(built, PATH_MAX))
        built[0] = '.';
    if (strcmp(built, "/") == 0)
        built[0] = '\0';
    while (*path) {
        size_t length = strcspn(path, "/");
        if (length == 2 && strncmp(path, "..", 2) == 0) {
            go_up(built);
        } else if (length > 1 || (length == 1 && path[0] != '.')) {
            char *end = built + strlen(built);
            *end = '/';
            *(char *)mempcpy(end + 1, path, length) = '\0';
        }
        path += length + (path[length] == '/');
    }
    char *fitted = strdup(built[0] ? built : "/");
    free(built);
    return fitted;
}

// Both paths are absolute. Goes by their spelling alone.
static char *spell_relative(const char *file, const char *target) {
    size_t shared = 0, climbs = 0;
    for (size_t i = 0; file[i] && file[i] == target[i]; i++)
        if (file[i] == '/')
            shared = i + 1;
    for (const char *c = file + shared; *c; c++)
        climbs += *c == '/';
    size_t rest_size = strlen(target + shared) + 1;
    char *name = malloc(3 * climbs + rest_size), *end = name;
    if (!name)
        return NULL;
    for (size_t i = 0; i < climbs; i++)
        end = mempcpy(end, "../", 3);
    memcpy(end, target + shared, rest_size);
    return name;
}

// For when climbing out of a linked folder ends somewhere else than its spelling suggests.
static char *relative_to_real_folder(const char *file, const char *target) {
    char folder[PATH_MAX], real[PATH_MAX + 1];
    snprintf(folder, sizeof folder, "%.*s/", (int)(strrchr(file, '/') - file), file);
    if (!realpath(folder, real))
        return strdup(target);
    if (real[1])
        memcpy(real + strlen(real), "/", 2);
    return spell_relative(real, target);
}

char *path_relative(const char *file, const char *target) {
    char *from = path_absolute(file), *to = path_absolute(target);
    char *name = from && to ? spell_relative(from, to) : NULL;
    char *beside = name ? path_beside(from, name) : NULL;
    char *reached = beside ? path_absolute(beside) : NULL;
    if (!reached || strcmp(reached, to) != 0) {
        free(name);
        name = reached ? relative_to_real_folder(from, to) : NULL;
    }
    free(beside);
    free(reached);
    free(from);
    free(to);
    return name;
}

bool path_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
