// Typed values, for the inspector and for scripts. They go by the scene file's own keys and ranges,
// so whatever can be typed can be saved.
#pragma once

#include "app/editor/editor.h"
#include "scene/file/schema.h"

typedef enum subject {
    SUBJECT_OBJECT,   // the active one
    SUBJECT_MATERIAL, // that it shows
    SUBJECT_CAMERA,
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
} property;

// False if there is no such subject now, or the key does not apply to it.
bool property_find(const editor *e, subject of, const char *key, property *found);
// Whether its value could be set.
bool property_check(const editor *e, const property *changed, failure *why);
// Sets its value, and leaves the step open as editor_adjust does.
bool property_adjust(editor *e, const property *changed);
