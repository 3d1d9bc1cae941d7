// For tests of editing.
#pragma once

#include "app/editor/editor.h"
#include "tests/support/check.h"

// An editor on `path`, or for "" the empty stage, with a view of 320x240 and no renderer. Its
// autosaves go to the scratch folder.
editor *open_editor(const char *path);
void close_editor(editor *e);
int close_editor_in_state(void **state); // a teardown for cmocka

// An OBJ file of three parts, named left, middle and right, the outer two of one material.
test_path three_part_model(void);
test_path small_texture(void);

vec2 pixel_of(const editor *e, dvec3 point);
uint32_t object_named(const editor *e, const char *name);
void select_named(editor *e, const char *name);
// Sets a value as the inspector would, as one step.
void set_property(editor *e, uint32_t subject, const char *key, double x, double y, double z);

// What a save would write. The caller frees it.
char *saved_text(const scene *s);
void assert_saves_as(const scene *s, const char *text);
void assert_depth_first(const scene *s);
