#include "scene/formats/side_file.h"

#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_TAILS = 16,      // bounds the time that an absurdly deep name can take
    NAMES_PER_STEP = 128 // that could be compared in the time that opening a folder takes
};

// Respells the last step of `path`, which starts at `step`.
static bool match_case(case_search *search, const char *path, char *step) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(step - path), path);
    return folder_match_case(search, folder, step);
}

// Mends the case of each step of `path` from `step` on. True if it then names a regular file.
static bool find_in_any_case(case_search *search, const char *path, char *step) {
    if (file_is_regular(path))
        return true;
    while (*step) {
        char *end = strchrnul(step, '/');
        search->names_compared += NAMES_PER_STEP + (size_t)(end - path);
        if (search->names_compared > MAX_CASE_SEARCH)
            return false;
        char separator = *end;
        *end = '\0';
        struct stat status;
        bool exists = end == step || stat(path, &status) == 0 || match_case(search, path, step);
        *end = separator;
        if (!exists)
            return false;
        step = separator ? end + 1 : end;
    }
    return file_is_regular(path);
}

static bool find_beside(case_search *search, const char *referrer, const char *subfolder,
                        const char *name, char path[PATH_MAX]) {
    int folder_length = (int)(path_file_name(referrer) - referrer);
    int length = snprintf(path, PATH_MAX, "%.*s%s%s", folder_length, referrer, subfolder, name);
    return length >= 0 && length < PATH_MAX && find_in_any_case(search, path, path + folder_length);
}

static bool find(case_search *search, const char *referrer, const char *name, char path[PATH_MAX]) {
    // A packed model has such a file below itself, and must not go back to the original.
    if (name[0] == '/' && file_is_regular(name))
        return find_beside(search, referrer, "", name + 1, path) ||
               snprintf(path, PATH_MAX, "%s", name) < PATH_MAX;
    const char *tail = name;
    int tries = 0;
    for (const char *rest = name; rest; rest = strchr(tail, '/')) {
        tail = rest + strspn(rest, "/");
        if ((tries++ < MAX_TAILS || !strchr(tail, '/')) &&
            find_beside(search, referrer, "", tail, path))
            return true;
    }
    static const char *const usual_folders[] = {"textures/", "../textures/", "images/", "maps/"};
    for (size_t i = 0; i < COUNT_OF(usual_folders); i++)
        if (find_beside(search, referrer, usual_folders[i], tail, path))
            return true;
    return false;
}

// NULL when out of memory.
static char *with_slashes(span name) {
    char *portable = span_copy(name);
    for (char *backslash = portable; backslash && (backslash = strchr(backslash, '\\'));)
        *backslash = '/';
    return portable;
}

// Each place is listed once.
static bool note(side_search *search, model *loaded, const char *path, const char *place,
                 bool is_missing) {
    set_key key = key_of_name(span_of(place ? place : path));
    key.c ^= is_missing;
    if (!key_set_is_new(&search->noted, key))
        return true;
    side_file added = {strdup(path_absolute(path).text), place ? strdup(place) : NULL, is_missing};
    if (added.path && (added.place || !place) && ARRAY_PUSH(loaded->side_files, added))
        return true;
    free(added.path);
    free(added.place);
    return false;
}

// One that is not beside the referrer was found by its absolute name.
static bool note_found(side_search *search, model *loaded, const char *referrer, const char *path,
                       bool is_beside) {
    const char *below = is_beside ? path + (path_file_name(referrer) - referrer) : path;
    below += strspn(below, "/");
    search->last_place = path_beside(search->referrer_place.text, below);
    return note(search, loaded, path, search->last_place.text, false);
}

bool side_file_find(side_search *search, model *loaded, const char *referrer, span name,
                    char path[PATH_MAX]) {
    char *portable = with_slashes(name);
    char *recoded = portable ? span_copy_utf8(span_of(portable)) : NULL;
    bool exists =
        recoded &&
        (find(&search->cases, referrer, portable, path) ||
         (strcmp(recoded, portable) != 0 && find(&search->cases, referrer, recoded, path)));
    bool ok = recoded && !search->cases.out_of_memory;
    if (ok && exists) {
        bool is_as_named = strcmp(path, portable) == 0 || strcmp(path, recoded) == 0;
        ok = note_found(search, loaded, referrer, path, path[0] != '/' || !is_as_named);
    }
    if (!exists || !ok)
        path[0] = '\0';
    free(recoded);
    free(portable);
    return ok;
}

bool side_file_note_absent(side_search *search, model *loaded, const char *referrer, span name,
                           bool is_needed) {
    char *portable = with_slashes(name);
    if (!portable)
        return false;
    path_text expected = path_beside(referrer, portable);
    free(portable);
    return access(expected.text, F_OK) == 0 || note(search, loaded, expected.text, NULL, is_needed);
}

bool side_file_failure_is_fatal(const failure *why) {
    return why->kind != FAILURE_PLAIN;
}

bool side_file_failure_is_absence(const failure *why) {
    return why->kind == FAILURE_PLAIN && strstr(why->message, SIDE_FILE_MISSING);
}
