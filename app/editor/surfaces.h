// Finds the surfaces that things can stand on, by the view's own renderer.
#pragma once

#include "app/editor/editor.h"

typedef struct probe {
    dvec3 origin, direction;
    uint32_t object; // that it met, or NO_INDEX
    dvec3 point;
    dvec3 normal; // on the origin's side
} probe;

// Each passes through what a camera ray would, and if `ignores_selection`, through that too.
// Without a renderer, or if that fails, they meet nothing, and a failure fails the edit under way.
void editor_probe(editor *e, probe *probes, uint32_t count, bool ignores_selection);

static inline dvec3 editor_up(const editor *e) {
    return upright(d3(0, 1, 0), e->document.draft.scene.up);
}

// Whether it met something that is level enough to stand on.
static inline bool probe_is_level(const probe *p, dvec3 up) {
    return p->object != NO_INDEX && d3_dot(p->normal, up) > 0.7;
}

static inline dvec3 box_foot(dbox box, dvec3 up) {
    return d3_sub(dbox_center(box), d3_scale(up, d3_dot(dbox_extent(box), d3_abs(up)) / 2));
}

// The middle of a box of this extent that stands there, or else touches the surface there.
dvec3 center_against(const probe *p, dvec3 up, dvec3 extent);
