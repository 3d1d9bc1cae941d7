// Everything that a key or a menu item does, in one table. The help and scripts read it too.
#pragma once

#include "app/viewer/viewer.h"

typedef enum control_need {
    NEEDS_NOTHING,
    NEEDS_SELECTION,
    NEEDS_GROUP,
    NEEDS_WHOLE_MODEL,
    NEEDS_UNDO,
    NEEDS_REDO,
    NEEDS_FILE,
    NEEDS_CAMERA,
    NEEDS_MISSING_FILES,
    NEEDS_SEVERAL,
    NEEDS_BROWSER // and is otherwise not even listed
} control_need;

typedef struct control {
    const char *menu; // NULL ends the table
    const char *label;
    const char *keys; // "Ctrl+Shift+Z", or ""
    // Either an action of the editor, or one of the viewer with its argument.
    bool (*edit)(editor *e);
    bool (*act)(viewer *v, int argument);
    int argument;
    control_need need;
    bool starts_group, has_button;
} control;

extern const control controls[];

// In any case, and with or without its trailing dots. NULL if there is none.
const control *control_labelled(const char *label);
bool control_is_enabled(const viewer *v, const control *c);
bool control_is_on(const viewer *v, const control *c);
bool control_run(viewer *v, const control *c);
void controls_take_key(viewer *v, SDL_Keysym key, bool repeated);

// Reads "Ctrl+Shift+Z" and the like, with SDL's names for keys, in any case.
bool parse_keys(const char *text, SDL_Keysym *key);
