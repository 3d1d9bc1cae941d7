#include "app/editor/slide.h"

#include "app/editor/rounding.h"
#include "app/editor/surfaces.h"
#include "scene/edit/pose.h"

static dvec3 snap_level(dvec3 offset, dvec3 origin, dvec3 up, snap_steps snap) {
    dvec3 start = snap.on_grid ? origin : d3(0, 0, 0), end = d3_add(start, offset);
    dvec3 nudge = d3_sub(round_each(end, snap.distance), end);
    return d3_add(offset, d3_sub(nudge, d3_scale(up, d3_dot(nudge, up))));
}

// Its foot keeps the distance from the mouse that it had when it was grabbed. Over nothing, it goes
// on at its own height.
bool slide_to(editor *e, gizmo_drag *drag, vec2 pixel, snap_steps snap) {
    viewport v = editor_viewport(e);
    dvec3 up = editor_up(e), extent = dbox_extent(drag->bounds), foot = box_foot(drag->bounds, up);
    vec2 foot_at = drag->from;
    viewport_project(&v, foot, &foot_at);
    sight_line ray = viewport_ray(
        &v, v2(foot_at.x + pixel.x - drag->from.x, foot_at.y + pixel.y - drag->from.y));
    probe under = {ray.origin, .direction = ray.direction};
    editor_probe(e, &under, 1, true);
    dvec3 met;
    if (under.object != NO_INDEX)
        drag->offset = d3_sub(center_against(&under, up, extent), dbox_center(drag->bounds));
    else if (meet_plane(ray, d3_add(foot, drag->offset), up, &met))
        drag->offset = d3_sub(met, foot);
    if (snap.distance > 0 && (under.object == NO_INDEX || probe_is_level(&under, up)))
        drag->offset = snap_level(drag->offset, drag->start.origin, up, snap);
    snprintf(drag->readout, sizeof drag->readout, "%s%.50s", under.object == NO_INDEX ? "" : "on ",
             under.object == NO_INDEX ? "" : object_label(&e->document.draft.scene, under.object));
    edit_roll_back(&e->document.draft);
    return edit_move(&e->document.draft, drag->offset, &e->why);
}
