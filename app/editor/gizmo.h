// The handles by which the mouse moves, turns and scales the selection.
#pragma once

#include "app/editor/navigation.h"
#include "scene/edit/history.h"

typedef enum gizmo_tool {
    TOOL_MOVE,
    TOOL_ROTATE,
    TOOL_SCALE,
    TOOL_SLIDE // along surfaces; see slide.h
} gizmo_tool;

// Earlier ones win where they overlap.
typedef enum gizmo_handle {
    HANDLE_FREE, // across the view, about the line of sight, or evenly
    HANDLE_X,
    HANDLE_Y,
    HANDLE_Z,
    HANDLE_NOT_X, // the other two axes
    HANDLE_NOT_Y,
    HANDLE_NOT_Z,
    HANDLE_NONE
} gizmo_handle;

typedef struct gizmo {
    gizmo_tool tool;
    dvec3 pivot;
    dvec3 origin;  // of the first of the selection, which is what goes on the grid
    dvec3 axes[3]; // unit
    double size;   // an axis's length on the screen, in pixels
} gizmo;

enum {
    RING_SEGMENTS = 48
};

// On the screen: an open line and a filled convex patch, either of which may have no points.
typedef struct handle_shape {
    vec2 line[RING_SEGMENTS + 1], patch[12];
    uint32_t line_count, patch_count;
} handle_shape;

// Empty for a handle that the tool lacks, or that is seen too nearly end-on to be dragged.
handle_shape gizmo_shape(const gizmo *g, const viewport *v, gizmo_handle handle);
gizmo_handle gizmo_handle_at(const gizmo *g, const viewport *v, vec2 pixel);

// What snapping rounds to. Zero leaves a drag smooth.
typedef struct snap_steps {
    double distance, degrees, factor;
    bool on_grid; // a move ends at multiples of the distance, and is not itself one
} snap_steps;

typedef struct gizmo_drag {
    gizmo start;
    dbox bounds;         // of the selection at the start of a slide
    gizmo_handle handle; // may change along the way, to lock another axis
    vec2 from;
    double swept; // degrees about the pivot on the screen, whole turns included
    dvec3 offset; // of the pivot, so far
    char readout[64];
} gizmo_drag;

// Replaces the draft's pending step with the whole drag as far as `pixel`.
bool gizmo_drag_to(gizmo_drag *drag, const viewport *v, vec2 pixel, snap_steps snap, draft *d,
                   failure *why);
