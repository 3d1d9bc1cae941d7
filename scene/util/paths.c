#include "scene/util/paths.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

bool path_has_extension(const char *path, const char *extension) {
    size_t length = strlen(path), wanted = strlen(extension);
    return length >= wanted && strcasecmp(path + length - wanted, extension) == 0;
}

static void append(path_text *path, const char *text, size_t length) {
    size_t used = strlen(path->text), room = sizeof path->text - 1 - used;
    *(char *)mempcpy(path->text + used, text, length < room ? length : room) = '\0';
}

path_text path_beside(const char *file, const char *name) {
    path_text path = {""};
    if (name[0] != '/')
        append(&path, file, (size_t)(path_file_name(file) - file));
    append(&path, name, strlen(name));
    return path;
}

path_text path_within(const char *folder, const char *name) {
    path_text path = path_beside("", folder);
    if (*path_file_name(folder))
        append(&path, "/", 1);
    append(&path, name, strlen(name));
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

path_text path_absolute(const char *path) {
    path_text built = {""};
    if (path[0] != '/' && !getcwd(built.text, PATH_MAX))
        built.text[0] = '.';
    if (strcmp(built.text, "/") == 0)
        built.text[0] = '\0';
    while (*path) {
        size_t length = strcspn(path, "/");
        if (length == 2 && strncmp(path, "..", 2) == 0) {
            go_up(built.text);
        } else if (length > 1 || (length == 1 && path[0] != '.')) {
            append(&built, "/", 1);
            append(&built, path, length);
        }
        path += length + (path[length] == '/');
    }
    return built.text[0] ? built : (path_text){"/"};
}

// Both paths are absolute. Goes by their spelling alone.
static path_text spell_relative(const char *file, const char *target) {
    size_t shared = 0;
    for (size_t i = 0; file[i] && file[i] == target[i]; i++)
        if (file[i] == '/')
            shared = i + 1;
    path_text name = {""};
    for (const char *c = file + shared; *c; c++)
        if (*c == '/')
            append(&name, "../", 3);
    append(&name, target + shared, strlen(target + shared));
    return name;
}

path_text path_relative(const char *file, const char *target) {
    path_text from = path_absolute(file), to = path_absolute(target);
    path_text name = spell_relative(from.text, to.text), real;
    if (strcmp(path_absolute(path_beside(from.text, name.text).text).text, to.text) == 0)
        return name;
    // Climbing out of a linked folder ends somewhere else than its spelling suggests.
    if (!realpath(path_beside(from.text, "").text, real.text))
        return to;
    if (real.text[1])
        append(&real, "/", 1);
    return spell_relative(real.text, to.text);
}

bool path_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

// One that cannot be looked at counts, so that writing it says what is wrong.
bool path_is_vacant(const char *path) {
    struct stat info;
    return lstat(path, &info) != 0 && errno != ENOTDIR;
}

bool path_find_user_folder(const char *variable, const char *usual, path_text *folder,
                           failure *why) {
    const char *named = getenv(variable);
    bool is_set = named && named[0] == '/';
    const char *root = is_set ? named : getenv("HOME");
    if (!root)
        return FAIL(why, STATUS_OUTPUT, "set HOME or %s to a folder", variable);
    *folder = path_within(is_set ? root : path_within(root, usual).text, "raysmith");
    return true;
}
