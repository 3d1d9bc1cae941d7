#include "scene/formats/side_file.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "scene/formats/text.h"
#include "scene/util/array.h"

// Bounds the time that an absurdly deep name can take.
enum {
    MAX_TAILS = 16
};

static bool is_regular_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

// Respells the last step of `path`, which starts at `step`, as its folder has it. Of several
// spellings it takes the first in byte order, so that the answer does not depend on the disk.
static bool match_case(const char *path, char *step) {
    char first = *step;
    *step = '\0';
    DIR *folder = opendir(step == path ? "." : path);
    *step = first;
    if (!folder)
        return false;
    bool found = false;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (strcasecmp(entry->d_name, step) == 0 && (!found || strcmp(entry->d_name, step) < 0)) {
            memcpy(step, entry->d_name, strlen(step));
            found = true;
        }
    }
    closedir(folder);
    return found;
}

// Mends the case of each step of `path` from `step` on. True if it then names a regular file.
static bool find_in_any_case(const char *path, char *step) {
    while (*step && !is_regular_file(path)) {
        char *end = strchrnul(step, '/');
        char separator = *end;
        *end = '\0';
        struct stat status;
        bool exists = end == step || stat(path, &status) == 0 || match_case(path, step);
        *end = separator;
        if (!exists)
            return false;
        step = separator ? end + 1 : end;
    }
    return is_regular_file(path);
}

static char *find_beside(const char *referrer, const char *subfolder, const char *name) {
    const char *slash = strrchr(referrer, '/');
    int folder_length = slash ? (int)(slash + 1 - referrer) : 0;
    char path[PATH_MAX];
    int length = snprintf(path, sizeof path, "%.*s%s%s", folder_length, referrer, subfolder, name);
    if (length < 0 || length >= PATH_MAX || !find_in_any_case(path, path + folder_length))
        return NULL;
    return strdup(path);
}

static char *search(const char *referrer, const char *name) {
    if (name[0] == '/' && is_regular_file(name))
        return strdup(name);
    char *found = NULL;
    const char *tail = name;
    int tries = 0;
    for (const char *rest = name; rest && !found; rest = strchr(tail, '/')) {
        tail = rest + strspn(rest, "/");
        if (tries++ < MAX_TAILS || !strchr(tail, '/'))
            found = find_beside(referrer, "", tail);
    }
    static const char *const usual_folders[] = {"textures/", "../textures/", "images/", "maps/"};
    for (size_t i = 0; i < COUNT_OF(usual_folders) && !found; i++)
        found = find_beside(referrer, usual_folders[i], tail);
    return found;
}

char *side_file_find(const char *referrer, const char *name) {
    char *portable = span_copy(span_of(name));
    if (!portable)
        return NULL;
    for (char *backslash = portable; (backslash = strchr(backslash, '\\'));)
        *backslash = '/';
    char *found = search(referrer, portable),
         *recoded = found ? NULL : span_copy_utf8(span_of(portable));
    if (recoded && strcmp(recoded, portable) != 0)
        found = search(referrer, recoded);
    free(recoded);
    free(portable);
    return found;
}
