#include "scene/formats/folder_case.h"

#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <sys/stat.h>

#include "scene/formats/text.h"
#include "scene/util/array.h"
#include "scene/util/clock.h"

// If each model in a large folder listed it afresh, a batch would take the square of its size. So
// the latest listings are kept, briefly: a time stamp cannot tell when one is stale, since the
// batch may be writing its pictures there.
#define KEPT_SECONDS 1.0
enum {
    KEPT_LISTINGS = 8,
    LEAST_NAMES_KEPT = 256
};

typedef struct listing {
    dev_t device;
    ino_t inode;
    double made_at;
    ARRAY(char *) names; // in order, ignoring case, and then in byte order
} listing;

// The lock is only ever tried: a child process may have inherited it held.
static struct {
    pthread_mutex_t lock;
    listing listings[KEPT_LISTINGS];
} kept = {.lock = PTHREAD_MUTEX_INITIALIZER};

static int compare_ignoring_case(const char *a, const char *b) {
    for (; *a && ascii_lower(*a) == ascii_lower(*b); a++)
        b++;
    return ascii_lower(*a) - ascii_lower(*b);
}

static int compare_names(const void *left, const void *right) {
    const char *a = *(char *const *)left, *b = *(char *const *)right;
    int order = compare_ignoring_case(a, b);
    return order ? order : strcmp(a, b);
}

static bool respell(const listing *list, char *name) {
    uint32_t low = 0, high = list->names.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (compare_ignoring_case(list->names.items[middle], name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    bool found =
        low < list->names.count && compare_ignoring_case(list->names.items[low], name) == 0;
    if (found)
        stpcpy(name, list->names.items[low]);
    return found;
}

static void free_listing(listing *list) {
    for (uint32_t i = 0; i < list->names.count; i++)
        free(list->names.items[i]);
    ARRAY_FREE(list->names);
}

// False when out of memory.
static bool read_listing(const char *path, listing *list) {
    DIR *folder = opendir(path);
    if (!folder)
        return errno != ENOMEM;
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(folder));)
        ok = ARRAY_PUSH(list->names, NULL) &&
             (list->names.items[list->names.count - 1] = strdup(entry->d_name));
    closedir(folder);
    if (ok && list->names.count)
        qsort(list->names.items, list->names.count, sizeof(char *), compare_names);
    list->made_at = clock_seconds();
    return ok;
}

// False if no fresh listing of the folder is kept.
static bool respell_by_kept(const listing *wanted, char *name, bool *found) {
    if (pthread_mutex_trylock(&kept.lock) != 0)
        return false;
    bool is_kept = false;
    for (const listing *list = kept.listings; !is_kept && list < kept.listings + KEPT_LISTINGS;
         list++) {
        is_kept = list->names.count && list->device == wanted->device &&
                  list->inode == wanted->inode && clock_seconds() - list->made_at < KEPT_SECONDS;
        *found = is_kept && respell(list, name);
    }
    pthread_mutex_unlock(&kept.lock);
    return is_kept;
}

// Gives the oldest that was kept in exchange.
static void keep(listing *list) {
    if (pthread_mutex_trylock(&kept.lock) != 0)
        return;
    listing *oldest = kept.listings;
    for (listing *other = oldest; other < kept.listings + KEPT_LISTINGS; other++)
        oldest = other->made_at < oldest->made_at ? other : oldest;
    listing replaced = *oldest;
    *oldest = *list;
    *list = replaced;
    pthread_mutex_unlock(&kept.lock);
}

bool folder_match_case(case_search *search, const char *folder, char *name) {
    struct stat status;
    if (stat(folder, &status) != 0)
        return false;
    listing list = {.device = status.st_dev, .inode = status.st_ino};
    bool found = false;
    if (respell_by_kept(&list, name, &found))
        return found;
    if (read_listing(folder, &list)) {
        search->names_compared += list.names.count;
        found = respell(&list, name);
        if (list.names.count >= LEAST_NAMES_KEPT)
            keep(&list);
    } else {
        search->out_of_memory = true;
    }
    free_listing(&list);
    return found;
}
