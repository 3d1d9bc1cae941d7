#include "app/editor/autosave.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/editor/scene_mirror.h"
#include "scene/file/scene_file.h"
#include "scene/util/files.h"
#include "scene/util/paths.h"
#include "scene/util/text.h"

enum {
    LONGEST_FOLDER = PATH_MAX - 300 // leaves room for any file's name
};

typedef struct autosave_place {
    path_text folder;
    char prefix[40];
} autosave_place;

// Process numbers mean something on one machine only, and a home folder may serve many.
static bool find_place(const char *document_path, autosave_place *place, failure *why) {
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    uint64_t hash = text_hash(text_hash(0xcbf29ce484222325u, host), document_path);
    snprintf(place->prefix, sizeof place->prefix, "autosave-%016" PRIx64 "-", hash);

    return path_find_user_folder("XDG_STATE_HOME", ".local/state", &place->folder, why) &&
           (strlen(place->folder.text) <= LONGEST_FOLDER ||
            FAIL(why, STATUS_OUTPUT, "the name of the state folder is too long"));
}

static void write_mirror(void *context) {
    autosave *a = context;
    if (scene_file_write(&a->mirror, a->path, &a->error))
        a->error.status = STATUS_OK;
    scene_mirror_free(&a->mirror);
}

void autosave_start(autosave *a, const document *doc) {
    scene output = document_output(doc);
    failure earlier;
    autosave_finish(a, &earlier);
    autosave_place place;
    if (!find_place(doc->path, &place, &a->error))
        return;
    snprintf(a->path, sizeof a->path, "%.*s/%s%d.json", LONGEST_FOLDER, place.folder.text,
             place.prefix, (int)getpid());
    if (!file_make_private_folders(a->path, &a->error) ||
        !scene_mirror_update(&a->mirror, &output, &a->error)) {
        scene_mirror_free(&a->mirror);
        return;
    }
    task_start(&a->writing, write_mirror, a);
}

bool autosave_finish(autosave *a, failure *why) {
    task_wait(&a->writing);
    if (!a->error.status)
        return true;
    *why = a->error;
    a->error.status = STATUS_OK;
    return false;
}

void autosave_remove(const char *path) {
    path_text name = scene_side_folder(path);
    remove(path);
    DIR *folder = opendir(name.text);
    if (!folder)
        return;
    for (struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    rmdir(name.text);
}

void autosave_discard(autosave *a) {
    failure unwanted;
    autosave_finish(a, &unwanted);
    if (a->path[0])
        autosave_remove(a->path);
    a->path[0] = '\0';
}

static bool is_abandoned(const char *name, const char *prefix) {
    if (strncmp(name, prefix, strlen(prefix)) != 0)
        return false;
    char *end;
    long process = strtol(name + strlen(prefix), &end, 10);
    return strcmp(end, ".json") == 0 && process > 0 && process <= INT_MAX &&
           kill((pid_t)process, 0) != 0 && errno == ESRCH;
}

bool autosave_find_abandoned(const char *document_path, char found[PATH_MAX]) {
    found[0] = '\0';
    autosave_place place;
    failure homeless;
    DIR *folder = find_place(document_path, &place, &homeless) ? opendir(place.folder.text) : NULL;
    if (!folder)
        return false;
    time_t latest = 0;
    for (struct dirent *entry; (entry = readdir(folder));) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%.*s/%s", LONGEST_FOLDER, place.folder.text, entry->d_name);
        file_remove_if_abandoned(path); // no later process writes a dead one's autosave again
        struct stat file;
        if (is_abandoned(entry->d_name, place.prefix) && stat(path, &file) == 0 &&
            file.st_mtime >= latest) {
            latest = file.st_mtime;
            memcpy(found, path, sizeof path);
        }
    }
    closedir(folder);
    return found[0];
}
