// The contents of a dialog for choosing a file. SDL2 has none of the system's to offer.
#pragma once

#include <limits.h>

#include "scene/scene.h"

typedef enum file_purpose {
    FILE_OPEN,
    FILE_IMPORT,
    FILE_SAVE,
    FILE_TEXTURE,
    FILE_ENVIRONMENT,
    FILE_PICTURE,
    FILE_FILM,
    FILE_EXPORT,
    FILE_PACK,
    FILE_SEARCH,
    FILE_DOWNLOAD
} file_purpose;

typedef struct folder_entry {
    char name[NAME_MAX + 1];
    bool is_folder;
} folder_entry;

typedef struct file_browser {
    file_purpose purpose;
    texture_slot slot;            // for FILE_TEXTURE
    uint32_t format, first_frame; // for a picture or a film
    char folder[PATH_MAX];        // kept from one use to the next
    char name[PATH_MAX];          // in the folder, or a path of its own
    ARRAY(folder_entry) entries;  // for the owner to free
    bool wants_focus, is_new_listing, replace_is_confirmed;
    failure problem; // shown unless STATUS_OK
} file_browser;

typedef enum browser_answer {
    BROWSER_BROWSING,
    BROWSER_CANCELLED,
    BROWSER_CHOSE
} browser_answer;

// Whether a file of that name is listed for that purpose.
bool file_suits(file_purpose purpose, const char *path);

void file_browser_open(file_browser *b, file_purpose purpose, texture_slot slot,
                       const char *document_path);
const char *file_browser_title(const file_browser *b);
// `more_rows`, if any, draws below the name.
browser_answer file_browser_run(file_browser *b, void (*more_rows)(void *context), void *context,
                                char chosen[PATH_MAX]);
