#include "app/viewer/panels/file_browser.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <strings.h>
#include <sys/stat.h>

#include "app/viewer/ui/ui.h"
#include "scene/file/scene_file.h"
#include "scene/formats/read.h"
#include "scene/open/open.h"
#include "scene/util/files.h"

bool file_suits(file_purpose purpose, const char *path) {
    static const char *const images[] = {".png", ".jpg", ".jpeg", ".tga",
                                         ".bmp", ".hdr", ".exr",  ".pfm"};
    if (purpose <= FILE_SAVE)
        return (purpose != FILE_SAVE && path_is_model(path)) ||
               (purpose != FILE_IMPORT && path_is_scene_file(path));
    for (size_t i = 0; i < COUNT_OF(images); i++)
        if (path_has_extension(path, images[i]))
            return true;
    return false;
}

static int folders_first(const void *first, const void *second) {
    const folder_entry *a = first, *b = second;
    return a->is_folder != b->is_folder ? b->is_folder - a->is_folder
                                        : strcasecmp(a->name, b->name);
}

static bool list_entries(file_browser *b, DIR *folder) {
    b->entries.count = 0;
    for (struct dirent *found; (found = readdir(folder));) {
        struct stat file;
        if (found->d_name[0] == '.' || fstatat(dirfd(folder), found->d_name, &file, 0) != 0 ||
            !(S_ISDIR(file.st_mode) || file_suits(b->purpose, found->d_name)))
            continue;
        folder_entry entry = {.is_folder = S_ISDIR(file.st_mode)};
        snprintf(entry.name, sizeof entry.name, "%s", found->d_name);
        if (!ARRAY_PUSH(b->entries, entry))
            return FAIL_OUT_OF_MEMORY(&b->problem);
    }
    return true;
}

static bool go_to(file_browser *b, const char *path) {
    path_text absolute = path_absolute(path);
    DIR *folder = opendir(absolute.text);
    if (folder) {
        b->problem.status = STATUS_OK;
        snprintf(b->folder, sizeof b->folder, "%.*s", PATH_MAX - 1, absolute.text);
        list_entries(b, folder);
        closedir(folder);
        if (b->entries.count)
            qsort(b->entries.items, b->entries.count, sizeof *b->entries.items, folders_first);
        b->wants_focus = b->is_new_listing = true;
        b->replace_is_confirmed = false;
    } else {
        failure_set(&b->problem, STATUS_INPUT, "%s: %s", path, strerror(errno));
    }
    return folder;
}

void file_browser_open(file_browser *b, file_purpose purpose, texture_slot slot,
                       const char *document_path) {
    b->purpose = purpose;
    b->slot = slot;
    b->name[0] = '\0';
    const char *name = document_path[0] ? path_file_name(document_path) : "untitled.json";
    if (purpose == FILE_SAVE)
        snprintf(b->name, sizeof b->name, "%.*s.json", (int)path_stem_length(name), name);
    if (document_path[0] && (purpose == FILE_SAVE || !b->folder[0]))
        snprintf(b->folder, sizeof b->folder, "%.*s", (int)(name - document_path), document_path);
    if (!b->folder[0] || !go_to(b, b->folder))
        go_to(b, ".");
}

const char *file_browser_title(const file_browser *b) {
    static const char *const titles[] = {"Open a scene or a mesh", "Import a mesh",
                                         "Save the scene", "Choose a texture",
                                         "Choose an environment"};
    return titles[b->purpose];
}

static bool resolve(file_browser *b, const char *name, const char *suffix, char path[PATH_MAX]) {
    const char *home = getenv("HOME");
    bool from_home = home && name[0] == '~' && (name[1] == '/' || !name[1]);
    int length = name[0] == '/' ? snprintf(path, PATH_MAX, "%s%s", name, suffix)
                 : from_home    ? snprintf(path, PATH_MAX, "%s%s%s", home, name + 1, suffix)
                                : snprintf(path, PATH_MAX, "%s/%s%s", b->folder, name, suffix);
    return length < PATH_MAX || FAIL(&b->problem, STATUS_USAGE, "That name is too long.");
}

// A folder is entered. True for a file that will do.
static bool accept(file_browser *b, const char *name, char path[PATH_MAX]) {
    struct stat file;
    if (!name[0] || !resolve(b, name, "", path))
        return false;
    if (stat(path, &file) == 0 && S_ISDIR(file.st_mode)) {
        if (name == b->name)
            b->name[0] = '\0';
        go_to(b, path);
        return false;
    }
    if (b->purpose != FILE_SAVE)
        return true;
    if (!resolve(b, name, path_is_scene_file(name) ? "" : ".json", path))
        return false;
    if (b->replace_is_confirmed || stat(path, &file) != 0)
        return true;
    b->replace_is_confirmed = true;
    return FAIL(&b->problem, STATUS_OUTPUT, "%s already exists. Replace it?", path_file_name(path));
}

static ui_row entry_row(const void *context, uint32_t index) {
    const file_browser *b = context;
    const folder_entry *entry = &b->entries.items[index];
    return (ui_row){entry->name, entry->is_folder ? UI_ICON_FOLDER : UI_ICON_FILE,
                    .selected = strcmp(entry->name, b->name) == 0};
}

static void forget_problem(file_browser *b) {
    b->replace_is_confirmed = false;
    b->problem.status = STATUS_OK;
}

// Gives the name of an entry that was double-clicked, or NULL.
static const char *entry_list(file_browser *b) {
    uint32_t touched;
    ui_begin_scroll("entries", 20, true);
    ui_row_event event =
        ui_list(b->entries.count, b->is_new_listing ? 0 : NO_INDEX, entry_row, b, &touched);
    b->is_new_listing = false;
    if (!b->entries.count) {
        ui_gap();
        ui_text(UI_DIM, "  No folders here, and no files of this kind.");
    }
    ui_end_scroll();
    const folder_entry *entry = event ? &b->entries.items[touched] : NULL;
    if (event == UI_ROW_CLICKED && !(entry->is_folder && b->purpose == FILE_SAVE)) {
        snprintf(b->name, sizeof b->name, "%s", entry->name);
        forget_problem(b);
    }
    if (event != UI_ROW_DOUBLE_CLICKED)
        return NULL;
    return strcmp(entry->name, b->name) == 0 ? b->name : entry->name;
}

browser_answer file_browser_run(file_browser *b, char chosen[PATH_MAX]) {
    static const char *const verbs[] = {"Open", "Import", "Save", "Choose", "Choose"};
    const char *wanted = ui_button("Up", 3.4f, false) ? ".." : NULL;
    ui_beside(0);
    if (ui_button("Home", 3.4f, false))
        wanted = "~";
    ui_beside(0);
    size_t length = strlen(b->folder), shown = length < 56 ? length : 56;
    ui_text(UI_DIM, " %s%s", shown < length ? "..." : "", b->folder + length - shown);
    const char *opened = entry_list(b);
    wanted = opened ? opened : wanted;

    ui_typing typing = ui_text_field("Name or path", b->name, sizeof b->name, b->wants_focus);
    b->wants_focus = typing == UI_ENTERED;
    if (typing == UI_TYPED)
        forget_problem(b);
    if (b->problem.status)
        ui_paragraph(UI_ERROR, 0, "%s", b->problem.message);
    ui_gap();
    if (ui_button(b->replace_is_confirmed ? "Replace" : verbs[b->purpose], 8.5f, true) ||
        ui_enter_was_pressed())
        wanted = b->name;
    ui_beside(0);
    if (ui_button("Cancel", 8.5f, false))
        return BROWSER_CANCELLED;
    return wanted && accept(b, wanted, chosen) ? BROWSER_CHOSE : BROWSER_BROWSING;
}
