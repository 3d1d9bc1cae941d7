// Typed values, for the inspector and for scripts. They go by the scene file's own keys and ranges,
// so whatever can be typed can be saved.
#pragma once

#include "app/editor/editor.h"
#include "scene/file/schema.h"

typedef enum subject {
    SUBJECT_OBJECT,   // read from the first of the selection, and set on all of it
    SUBJECT_MATERIAL, // that those show
    SUBJECT_CAMERA,   // the output camera while it is looked through, and else the working view
    SUBJECT_ENVIRONMENT,
    SUBJECT_RENDER,
    SUBJECT_SCENE,
    SUBJECT_TEXTURE // plus a texture_slot of the material
} subject;

// Of the subjects before SUBJECT_TEXTURE. Ends with NULL.
extern const char *const subject_names[];

typedef struct property {
    subject subject;
    const field *field;
    field_value value;
    // For objects: a bit for each of the value's numbers that is to stay as each has it, and
    // whether the rest change by as much as the first's do, as in a drag.
    unsigned kept;
    bool is_relative;
} property;

// False if there is no such subject now, or the key does not apply to it.
bool property_find(const editor *e, subject of, const char *key, property *found);
// Whether its value could be set.
bool property_check(const editor *e, const property *changed, failure *why);
// Sets its value, and leaves the step open as editor_adjust does.
bool property_adjust(editor *e, const property *changed);
