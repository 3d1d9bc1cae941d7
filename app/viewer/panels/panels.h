// The panels around the view. They only show the editor's state, and call its actions.
#pragma once

#include "app/editor/actions.h"
#include "app/editor/properties.h"
#include "app/viewer/controls.h"

// Builds one frame of the interface, which takes the input gathered so far. Draws nothing yet.
void panels_frame(viewer *v, double seconds);
// Whether the interface would change with no input: a notice expires, a caret blinks.
bool panels_are_animated(const viewer *v);

void menu_bar(viewer *v);
void menu_item(viewer *v, const control *c);
void outliner_panel(viewer *v, ui_rect place);
void inspector_panel(viewer *v, ui_rect place);
void material_section(viewer *v);
short_name image_label(const scene *s, uint32_t image_index);
void dialogs(viewer *v);
// The gizmo, the lights and the compass.
void overlay(viewer *v);

// Rows of the inspector (property_rows.c). Each shows nothing where its key does not apply.

// A choice, a switch, or numbers dragged at `speed` units a pixel; 0 goes by their own size.
void property_row(editor *e, subject of, const char *key, const char *label, double speed);
// A bar over a useful part of its range. Any value in the whole range can be typed.
void property_slider(editor *e, subject of, const char *key, const char *label, double min,
                     double max);
// With a `strength_label`, the colour may be brighter than white.
void property_color(editor *e, subject of, const char *key, const char *label,
                    const char *strength_label);
// Shows a name, and calls `rename` as it is typed.
void name_row(editor *e, const char *label, const char *name, bool take_focus,
              bool (*rename)(editor *e, const char *name));
