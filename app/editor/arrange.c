#include "app/editor/arrange.h"

#include "app/editor/actions.h"
#include "app/editor/landing.h"
#include "app/editor/rounding.h"
#include "scene/edit/pose.h"
#include "scene/edit/tree.h"

enum {
    FEET_A_SIDE = 5,
    FEET = FEET_A_SIDE * FEET_A_SIDE
};

typedef struct boxed_object {
    uint32_t object;
    dbox box;
    double low, high; // along an axis
} boxed_object;

// For the caller to free. NULL, with the error shown, if fewer than `least` are selected.
static boxed_object *measure_selection(editor *e, uint32_t least, dvec3 along) {
    const index_list *selection = &e->document.draft.selection;
    editor_settle(e);
    bool ok = selection->count >= least || FAIL(&e->why, STATUS_USAGE, "Select %s first",
                                                least == 1   ? "something"
                                                : least == 2 ? "two or more things"
                                                             : "three or more things");
    boxed_object *all = ok ? calloc(selection->count + 1, sizeof *all) : NULL;
    if (!all)
        editor_check(e, ok && FAIL_OUT_OF_MEMORY(&e->why));
    scene now = draft_now(&e->document.draft);
    for (uint32_t i = 0; all && i < selection->count; i++) {
        dbox box = object_bounds(&now, selection->items[i], false);
        double a = d3_dot(box.min, along), b = d3_dot(box.max, along);
        all[i] = (boxed_object){selection->items[i], box, fmin(a, b), fmax(a, b)};
    }
    return all;
}

static bool shift(editor *e, const boxed_object *moved, dvec3 along, double distance) {
    return distance == 0 ||
           edit_move_object(&e->document.draft, moved->object, d3_scale(along, distance), &e->why);
}

static dvec3 axis_direction(const editor *e, uint32_t axis) {
    return upright(d3(axis == 0, axis == 1, axis == 2), e->document.draft.scene.up);
}

// They start from its middle, so that one which has sunk into the floor rises out of it.
static void spread_feet(const editor *e, dbox box, probe *feet) {
    dvec3 extent = dbox_extent(box), right = axis_direction(e, 0), front = axis_direction(e, 2);
    for (int i = 0; i < FEET; i++) {
        int column = i % FEET_A_SIDE, row = i / FEET_A_SIDE;
        double x = (column + 0.5) / FEET_A_SIDE - 0.5, z = (row + 0.5) / FEET_A_SIDE - 0.5;
        dvec3 offset = d3_add(d3_scale(right, x * d3_dot(extent, right)),
                              d3_scale(front, z * d3_dot(extent, front)));
        feet[i] =
            (probe){d3_add(dbox_center(box), offset), .direction = d3_scale(editor_up(e), -1)};
    }
}

bool editor_drop_to_floor(editor *e) {
    uint32_t count = e->document.draft.selection.count;
    dvec3 up = editor_up(e);
    boxed_object *all = measure_selection(e, 1, up);
    if (!all)
        return false;
    probe *feet = calloc((size_t)count * FEET, sizeof *feet);
    bool ok = feet || FAIL_OUT_OF_MEMORY(&e->why);
    for (size_t i = 0; ok && i < count; i++)
        spread_feet(e, all[i].box, feet + i * FEET);
    if (ok)
        editor_probe(e, feet, count * FEET, true);
    for (size_t i = 0; ok && i < count; i++) {
        double floor = -INFINITY, size = d3_largest(dbox_extent(all[i].box));
        for (const probe *foot = feet + i * FEET; foot < feet + (i + 1) * FEET; foot++)
            floor = foot->object == NO_INDEX ? floor : fmax(floor, d3_dot(foot->point, up));
        floor = floor == -INFINITY ? 0 : size > 0 ? round_to(floor, round_down(size) / 1e5) : floor;
        ok = shift(e, &all[i], up, floor - all[i].low);
    }
    free(feet);
    free(all);
    return editor_conclude(e, "Drop to the floor", ok);
}

bool editor_align(editor *e, uint32_t axis, double side) {
    uint32_t count = e->document.draft.selection.count;
    dvec3 along = axis_direction(e, axis);
    boxed_object *all = measure_selection(e, 2, along);
    if (!all)
        return false;
    double low = INFINITY, high = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        low = fmin(low, all[i].low);
        high = fmax(high, all[i].high);
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++)
        ok =
            shift(e, &all[i], along, (1 - side) * (low - all[i].low) + side * (high - all[i].high));
    free(all);
    return editor_conclude(e, "Align", ok);
}

static int compare_middles(const void *first, const void *second) {
    const boxed_object *a = first, *b = second;
    double lead = (a->low + a->high) - (b->low + b->high);
    return lead != 0 ? (lead > 0) - (lead < 0) : (a->object > b->object) - (a->object < b->object);
}

bool editor_distribute(editor *e, uint32_t axis) {
    uint32_t count = e->document.draft.selection.count;
    dvec3 along = axis_direction(e, axis);
    boxed_object *all = measure_selection(e, 3, along);
    if (!all)
        return false;
    qsort(all, count, sizeof *all, compare_middles);
    double spare = all[count - 1].high - all[0].low, edge = all[0].high;
    for (uint32_t i = 0; i < count; i++)
        spare -= all[i].high - all[i].low;
    bool ok = true;
    for (uint32_t i = 1; ok && i + 1 < count; i++) {
        edge += spare / (count - 1);
        ok = shift(e, &all[i], along, edge - all[i].low);
        edge += all[i].high - all[i].low;
    }
    free(all);
    return editor_conclude(e, "Distribute", ok);
}

static bool note_selected_ids(const draft *d, index_list *ids) {
    for (uint32_t i = 0; i < d->selection.count; i++)
        if (!ARRAY_PUSH(*ids, d->scene.objects.items[d->selection.items[i]].id))
            return false;
    return true;
}

// Leaves the originals and all their copies selected.
static bool repeat_selection(editor *e, uint32_t count, dvec3 step, bool renames) {
    draft *d = &e->document.draft;
    index_list ids = {0};
    bool ok = note_selected_ids(d, &ids) || FAIL_OUT_OF_MEMORY(&e->why);
    for (uint32_t i = 1; ok && i < count; i++)
        ok = duplicate_selection(e, renames) && edit_move(d, step, &e->why) &&
             (note_selected_ids(d, &ids) || FAIL_OUT_OF_MEMORY(&e->why));
    if (ok)
        d->selection.count = 0;
    for (uint32_t i = 0; ok && i < ids.count; i++)
        ok = select_toggle(d, scene_find_object(&d->scene, ids.items[i]), &e->why);
    ARRAY_FREE(ids);
    return ok;
}

bool editor_make_array(editor *e, const uint32_t counts[3], dvec3 spacing) {
    if (!editor_need_selection(e))
        return false;
    double total = (double)counts[0] * counts[1] * counts[2] * e->document.draft.selection.count;
    bool renames = total <= MAX_RENAMED_COPIES;
    e->selection_number++;
    draft *d = &e->document.draft;
    bool had_playhead = d->has_playhead;
    d->has_playhead = false; // so that a copy's whole path moves, and not one key of it
    bool ok =
        (total <= MOST_ARRAY_OBJECTS ||
         FAIL(&e->why, STATUS_USAGE, "An array holds at most %d things", MOST_ARRAY_OBJECTS)) &&
        repeat_selection(e, counts[0], d3(spacing.x, 0, 0), renames) &&
        repeat_selection(e, counts[1], d3(0, spacing.y, 0), renames) &&
        repeat_selection(e, counts[2], d3(0, 0, spacing.z), renames);
    d->has_playhead = had_playhead;
    return editor_conclude(e, "Array", ok);
}

bool editor_adjust_scale(editor *e, double factor) {
    dvec3 foot = box_foot(editor_selection_bounds(e), editor_up(e));
    return editor_adjust(e, "Scale",
                         edit_scale(&e->document.draft, foot, d3(factor, factor, factor), &e->why));
}

bool editor_fit_to_view(editor *e) {
    if (!editor_need_selection(e))
        return false;
    double side = d3_largest(dbox_extent(editor_selection_bounds(e)));
    double factor = 2.5 * editor_unit_behind_selection(e) / side;
    if (!editor_check(e,
                      isnormal(factor) || FAIL(&e->why, STATUS_USAGE, "That has no size to fit")))
        return false;
    factor = round_down(factor);
    if (factor == 1) {
        editor_notify(e, "Its size suits the view already");
        return true;
    }
    if (!editor_adjust_scale(e, factor))
        return false;
    editor_settle(e);
    editor_notify(e, "Scaled by %g", factor);
    return true;
}

// A light shines along its -y, and a flat shape faces its +y.
static bool aim_object(editor *e, uint32_t object, dvec3 point) {
    draft *d = &e->document.draft;
    scene now = draft_now(d);
    affine placed = scene_world_transform(&now, object);
    dvec3 from = d3_scale(placed.y, now.objects.items[object].kind == OBJECT_LIGHT ? -1 : 1);
    dvec3 to = d3_sub(point, placed.origin), axis = d3_cross(from, to);
    double degrees = atan2(d3_length(axis), d3_dot(from, to)) * 180 / M_PI;
    return degrees == 0 ||
           edit_turn_object(d, object, placed.origin,
                            d3_normalize(d3_length(axis) > 0 ? axis : placed.x), degrees, &e->why);
}

bool editor_aim(editor *e, dvec3 point) {
    const index_list *selection = &e->document.draft.selection;
    bool ok = editor_need_selection(e);
    for (uint32_t i = 0; ok && i < selection->count; i++)
        ok = aim_object(e, selection->items[i], point);
    return editor_conclude(e, "Aim", ok);
}
