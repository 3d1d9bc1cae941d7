#include "app/viewer/panels/file_browser.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/editor/output_actions.h"
#include "app/viewer/ui/ui.h"
#include "scene/formats/read.h"
#include "scene/share/pack.h"
#include "scene/util/files.h"
#include "scene/util/paths.h"

typedef struct purpose_row {
    const char *title, *verb;
    bool writes, wants_folder;
    const char *extensions[12]; // the first is added to a name that is to be written
    const char *formats[5];     // the names of the first extensions, if there is a choice
} purpose_row;

#define IMAGES                                                                                     \
    { ".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".tga", ".bmp", ".hdr", ".exr", ".pfm" }

static const purpose_row purposes[] = {
    [FILE_OPEN] = {"Open a scene or a mesh", "Open", .extensions = {".json"}},
    [FILE_IMPORT] = {"Import a mesh", .verb = "Import"},
    [FILE_SAVE] = {"Save the scene", "Save", true, .extensions = {".json"}},
    [FILE_TEXTURE] = {"Choose a texture", "Choose", .extensions = IMAGES},
    [FILE_ENVIRONMENT] = {"Choose an environment", "Choose", .extensions = IMAGES},
    [FILE_PICTURE] = {"Render a picture", "Render", true,
                      .extensions = {".png", ".jpg", ".exr", ".hdr", ".jpeg", ".pfm"},
                      .formats = {"PNG", "JPEG", "EXR", "HDR"}},
    [FILE_FILM] = {"Render a film", "Render", true, .extensions = {".mp4", ".png", ".jpg", ".exr"},
                   .formats = {"MP4", "PNG frames", "JPEG frames", "EXR frames"}},
    [FILE_EXPORT] = {"Export as glTF", "Export", true, .extensions = {".glb"}},
    [FILE_PACK] = {"Pack the scene and its files into a folder", "Pack", true,
                   .wants_folder = true},
    [FILE_SEARCH] = {"Look for missing files in a folder, and below it", "Look here",
                     .wants_folder = true},
    [FILE_DOWNLOAD] = {"Download a file, or a folder as a zip file", "Download",
                       .wants_folder = true},
};

static uint32_t find_extension(file_purpose purpose, const char *path) {
    const char *const *extensions = purposes[purpose].extensions;
    for (uint32_t i = 0; extensions[i]; i++)
        if (path_has_extension(path, extensions[i]))
            return i;
    return NO_INDEX;
}

bool file_suits(file_purpose purpose, const char *path) {
    return find_extension(purpose, path) != NO_INDEX || purpose == FILE_DOWNLOAD ||
           (purpose <= FILE_IMPORT && path_is_model(path));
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
    b->format = b->first_frame = 0;
    b->name[0] = '\0';
    const purpose_row *row = &purposes[purpose];
    const char *name = document_path[0] ? path_file_name(document_path) : "untitled.json";
    if (row->writes)
        snprintf(b->name, sizeof b->name, "%.*s%s", (int)path_stem_length(name), name,
                 row->wants_folder ? "-packed" : row->extensions[0]);
    if (document_path[0] && (row->writes || !b->folder[0]))
        snprintf(b->folder, sizeof b->folder, "%.*s", (int)(name - document_path), document_path);
    if (!b->folder[0] || !go_to(b, b->folder))
        go_to(b, ".");
}

const char *file_browser_title(const file_browser *b) {
    return purposes[b->purpose].title;
}

static bool resolve(file_browser *b, const char *name, const char *suffix, char path[PATH_MAX]) {
    const char *home = getenv("HOME");
    bool from_home = home && name[0] == '~' && (name[1] == '/' || !name[1]);
    int length = name[0] == '/' ? snprintf(path, PATH_MAX, "%s%s", name, suffix)
                 : from_home    ? snprintf(path, PATH_MAX, "%s%s%s", home, name + 1, suffix)
                                : snprintf(path, PATH_MAX, "%s/%s%s", b->folder, name, suffix);
    return length < PATH_MAX || FAIL(&b->problem, STATUS_USAGE, "That name is too long.");
}

static bool may_write(file_browser *b, const char *path) {
    path_text first;
    if (b->purpose == FILE_FILM && !path_has_extension(path, ".mp4"))
        first = film_frame_path(path, b->first_frame);
    else
        snprintf(first.text, sizeof first.text, "%s%s", path,
                 b->purpose == FILE_PACK ? "/" PACKED_SCENE_NAME : "");
    if (b->replace_is_confirmed || access(first.text, F_OK) != 0)
        return true;
    b->replace_is_confirmed = true;
    return FAIL(&b->problem, STATUS_OUTPUT, "%s already exists. Replace it?",
                path_file_name(first.text));
}

// A folder is entered, unless it is what is wanted. True for an answer that will do.
static bool accept(file_browser *b, const char *name, bool is_final, char path[PATH_MAX]) {
    const purpose_row *row = &purposes[b->purpose];
    bool takes_folder = row->wants_folder && is_final;
    struct stat file;
    if ((!name[0] && !takes_folder) || !resolve(b, name, "", path))
        return false;
    if (!takes_folder && stat(path, &file) == 0 && S_ISDIR(file.st_mode)) {
        if (name == b->name)
            b->name[0] = '\0';
        go_to(b, path);
        return false;
    }
    bool lacks_extension = row->writes && !row->wants_folder && !file_suits(b->purpose, name);
    return (!lacks_extension || resolve(b, name, row->extensions[b->format], path)) &&
           (!row->writes || may_write(b, path));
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
static const char *entry_list(file_browser *b, float height_ems) {
    uint32_t touched;
    ui_begin_scroll("entries", height_ems, true);
    ui_row_event event =
        ui_list(b->entries.count, b->is_new_listing ? 0 : NO_INDEX, entry_row, b, &touched);
    b->is_new_listing = false;
    if (!b->entries.count) {
        ui_gap();
        ui_text(UI_DIM, "  No folders here, and no files of this kind.");
    }
    ui_end_scroll();
    const folder_entry *entry = event ? &b->entries.items[touched] : NULL;
    if (event == UI_ROW_CLICKED && !(entry->is_folder && purposes[b->purpose].writes)) {
        snprintf(b->name, sizeof b->name, "%s", entry->name);
        forget_problem(b);
    }
    if (event != UI_ROW_DOUBLE_CLICKED)
        return NULL;
    return strcmp(entry->name, b->name) == 0 ? b->name : entry->name;
}

// The name's own extension decides, so the two always agree.
static void format_row(file_browser *b) {
    const purpose_row *row = &purposes[b->purpose];
    uint32_t named = find_extension(b->purpose, b->name);
    if (named < COUNT_OF(row->formats) && row->formats[named])
        b->format = named;
    ui_label("Format");
    if (!ui_tabs(row->formats, &b->format, true))
        return;
    size_t stem = named == NO_INDEX ? strlen(b->name) : path_stem_length(b->name);
    snprintf(b->name + stem, sizeof b->name - stem, "%s", row->extensions[b->format]);
    forget_problem(b);
}

browser_answer file_browser_run(file_browser *b, void (*more_rows)(void *context), void *context,
                                char chosen[PATH_MAX]) {
    const purpose_row *row = &purposes[b->purpose];
    const char *wanted = ui_button("Up", 3.4f, false) ? ".." : NULL;
    ui_beside(0);
    if (ui_button("Home", 3.4f, false))
        wanted = "~";
    ui_beside(0);
    size_t length = strlen(b->folder), shown = length < 56 ? length : 56;
    ui_text(UI_DIM, " %s%s", shown < length ? "..." : "", b->folder + length - shown);
    const char *opened = entry_list(b, more_rows ? 8 : 20);
    wanted = opened ? opened : wanted;

    ui_typing typing = ui_text_field("Name or path", b->name, sizeof b->name, b->wants_focus);
    b->wants_focus = typing == UI_ENTERED;
    if (typing == UI_TYPED)
        forget_problem(b);
    if (row->formats[0])
        format_row(b);
    if (more_rows)
        more_rows(context);
    if (b->problem.status)
        ui_paragraph(UI_ERROR, 0, "%s", b->problem.message);
    ui_gap();
    bool is_final = ui_button(b->replace_is_confirmed ? "Replace" : row->verb, 8.5f, true) ||
                    ui_enter_was_pressed();
    wanted = is_final ? b->name : wanted;
    ui_beside(0);
    if (ui_button("Cancel", 8.5f, false))
        return BROWSER_CANCELLED;
    return wanted && accept(b, wanted, is_final, chosen) ? BROWSER_CHOSE : BROWSER_BROWSING;
}
