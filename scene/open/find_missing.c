// Finds missing files by their names, and opens the scene again with them.
#include <ctype.h>
#include <errno.h>
#include <fts.h>
#include <strings.h>
#include <unistd.h>

#include "scene/file/scene_file.h"
#include "scene/open/missing.h"
#include "scene/open/open.h"
#include "scene/util/paths.h"

typedef struct candidate {
    char *path; // NULL until one is found
    size_t likeness;
    int depth;
} candidate;

typedef struct search {
    missing_list wanted;
    candidate *best; // for each of those
} search;

// Twice the number of names at their ends that differ in case at most, and 1 more if the files'
// own names do not.
static size_t likeness(const char *a, const char *b) {
    size_t names = 0;
    for (size_t i = strlen(a), j = strlen(b);
         i-- && j-- && tolower((uint8_t)a[i]) == tolower((uint8_t)b[j]);)
        names += a[i] == '/';
    return 2 * names + (strcmp(path_file_name(a), path_file_name(b)) == 0);
}

static bool consider(search *hunt, const FTSENT *entry) {
    for (uint32_t i = 0; i < hunt->wanted.count; i++) {
        const char *old = hunt->wanted.items[i].path;
        candidate *best = &hunt->best[i];
        if (strcasecmp(path_file_name(old), entry->fts_name) != 0 ||
            !file_is_regular(entry->fts_path) || path_same_file(old, entry->fts_path))
            continue;
        size_t score = likeness(old, entry->fts_path);
        if (score < best->likeness || (score == best->likeness && entry->fts_level >= best->depth))
            continue;
        free(best->path);
        *best = (candidate){strdup(entry->fts_path), score, entry->fts_level};
        if (!best->path)
            return false;
    }
    return true;
}

// So that the answer does not depend on the disk.
static int compare_names(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

// Links to folders are not followed, and folders that cannot be read are passed over.
static bool walk(search *hunt, const char *folder, failure *why) {
    path_text root = path_absolute(folder);
    if (access(root.text, R_OK | X_OK) != 0)
        return FAIL(why, STATUS_INPUT, "%s: cannot search it: %s", folder, strerror(errno));
    FTS *tree = fts_open((char *[]){root.text, NULL},
                         FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, compare_names);
    bool ok = tree;
    for (FTSENT *entry; ok && (entry = fts_read(tree));)
        ok = consider(hunt, entry);
    if (tree)
        fts_close(tree);
    return ok || FAIL_OUT_OF_MEMORY(why);
}

static bool give_new_path(void *context, const scene_model *source, path_text *path, failure *why) {
    (void)source, (void)why;
    const search *hunt = context;
    for (uint32_t i = 0; i < hunt->wanted.count; i++) {
        if (hunt->best[i].path && strcmp(hunt->wanted.items[i].path, path->text) == 0) {
            *path = path_beside("", hunt->best[i].path);
            break;
        }
    }
    return true;
}

// The user knows nothing of the temporary file, or of its lines.
static void drop_place(const char *file, failure *why) {
    size_t length = strlen(file);
    const char *rest = strncmp(why->message, file, length) == 0 ? why->message + length : NULL;
    if (rest && strncmp(rest, ": line ", 7) == 0)
        rest = strchr(rest + 1, ':');
    if (rest && rest[0] && rest[1])
        memmove(why->message, rest + 2, strlen(rest + 2) + 1);
}

// Through a scene file, which is the one way in which a mesh's keys get their meaning.
static bool reopen(const scene *s, search *hunt, scene *mended, failure *why) {
    const char *temporary = getenv("TMPDIR");
    char file[PATH_MAX];
    snprintf(file, sizeof file, "%s/raysmith-XXXXXX.json",
             temporary && *temporary ? temporary : P_tmpdir);
    int descriptor = mkstemps(file, strlen(".json"));
    if (descriptor < 0)
        return FAIL(why, STATUS_OUTPUT, "%s: cannot write: %s", file, strerror(errno));
    close(descriptor);
    bool ok = scene_file_write_visiting(s, file, give_new_path, hunt, why) &&
              scene_open_leniently(file, NULL, mended, why);
    unlink(file);
    if (!ok)
        drop_place(file, why);
    return ok;
}

bool scene_find_missing(const scene *s, const char *folder, scene *mended, uint32_t *found,
                        failure *why) {
    search hunt = {0};
    *found = 0;
    bool ok = scene_list_missing(s, &hunt.wanted, why) &&
              ((hunt.best = calloc((size_t)hunt.wanted.count + 1, sizeof *hunt.best)) ||
               FAIL_OUT_OF_MEMORY(why)) &&
              walk(&hunt, folder, why);
    for (uint32_t i = 0; ok && i < hunt.wanted.count; i++)
        *found += hunt.best[i].path && hunt.wanted.items[i].kind != MISSING_SIDE_FILE;
    ok = ok && (!*found || reopen(s, &hunt, mended, why));
    for (uint32_t i = 0; hunt.best && i < hunt.wanted.count; i++)
        free(hunt.best[i].path);
    free(hunt.best);
    ARRAY_FREE(hunt.wanted);
    return ok;
}
