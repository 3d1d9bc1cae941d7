#include "app/editor/pointer.h"

#include "app/editor/actions.h"
#include "app/editor/arrange.h"
#include "app/editor/box_select.h"
#include "app/editor/camera_actions.h"
#include "app/editor/slide.h"
#include "app/editor/stage.h"
#include "scene/edit/tree.h"

// In pixels before the interface's scale.
#define GIZMO_SIZE 84.0
#define CLICK_SLACK 4.0
#define DEGREES_PER_PIXEL 0.3

static double pixels_between(vec2 a, vec2 b) {
    return hypotf(a.x - b.x, a.y - b.y);
}

bool pointer_gizmo(editor *e, gizmo *g) {
    const draft *d = &e->document.draft;
    const pointer *p = &e->pointer;
    if (!d->selection.count || p->errand)
        return false;
    if (p->gesture == GESTURE_GIZMO) {
        *g = p->drag.start;
        g->pivot = d3_add(g->pivot, p->drag.offset);
        return true;
    }
    scene now = draft_now(d);
    affine own = scene_world_transform(&now, d->selection.items[0]);
    dvec3 origin = own.origin;
    if (p->tool != TOOL_SCALE || affine_determinant(own) == 0)
        own = affine_identity();
    *g = (gizmo){p->tool,
                 editor_summary(e)->pivot,
                 origin,
                 {d3_normalize(own.x), d3_normalize(own.y), d3_normalize(own.z)},
                 GIZMO_SIZE * e->ui_scale};
    return true;
}

snap_steps pointer_snap_steps(const editor *e) {
    snap_steps steps = e->pointer.steps;
    return (snap_steps){steps.distance > 0 ? steps.distance
                                           : stage_unit(&e->document.draft.scene) / 4,
                        steps.degrees > 0 ? steps.degrees : 15,
                        steps.factor > 0 ? steps.factor : 0.1, steps.on_grid};
}

static void drag_gizmo(editor *e) {
    pointer *p = &e->pointer;
    viewport v = editor_viewport(e);
    bool snapping = (p->snapping || p->steps.on_grid) != !!(p->modifiers & WITH_CTRL);
    snap_steps steps = snapping ? pointer_snap_steps(e) : (snap_steps){0};
    if (!editor_check(e,
                      p->drag.start.tool == TOOL_SLIDE
                          ? slide_to(e, &p->drag, p->at, steps)
                          : gizmo_drag_to(&p->drag, &v, p->at, steps, &e->document.draft, &e->why)))
        pointer_cancel(e);
}

void pointer_move(editor *e, vec2 at, unsigned modifiers) {
    pointer *p = &e->pointer;
    vec2 from = p->at;
    bool moved = at.x != from.x || at.y != from.y, changed = moved || modifiers != p->modifiers;
    p->at = at;
    p->modifiers = modifiers;
    if (p->gesture == GESTURE_CLICK &&
        pixels_between(at, p->pressed_at) > CLICK_SLACK * e->ui_scale) {
        bool pans = p->button == BUTTON_MIDDLE || modifiers & WITH_SHIFT;
        bool boxes = p->button == BUTTON_LEFT && (p->errand == ERRAND_BOX || modifiers & WITH_CTRL);
        p->gesture = p->drag.handle != HANDLE_NONE ? GESTURE_GIZMO
                     : boxes                       ? GESTURE_BOX
                     : pans                        ? GESTURE_PAN
                                                   : GESTURE_ORBIT;
        from = p->pressed_at;
    }
    viewport v = editor_viewport(e);
    vec2 drag = v2(at.x - from.x, at.y - from.y);
    double degrees = DEGREES_PER_PIXEL / e->ui_scale;
    if (moved && p->gesture == GESTURE_ORBIT)
        editor_look(e, navigate_orbit(&v, drag.x * degrees, -drag.y * degrees));
    if (moved && p->gesture == GESTURE_FLY)
        editor_look(e, navigate_look(&v, drag.x * degrees / 2, -drag.y * degrees / 2));
    if (moved && p->gesture == GESTURE_PAN)
        editor_look(e, navigate_pan(&v, drag));
    if (changed && p->gesture == GESTURE_GIZMO)
        drag_gizmo(e);
}

void pointer_press(editor *e, mouse_button button, bool double_click) {
    pointer *p = &e->pointer;
    if (p->gesture == GESTURE_GIZMO && button == BUTTON_RIGHT) {
        pointer_cancel(e);
        return;
    }
    if (p->gesture)
        return;
    editor_settle(e);
    viewport v = editor_viewport(e);
    p->drag = (gizmo_drag){.handle = HANDLE_NONE, .from = p->at};
    if (button == BUTTON_LEFT && pointer_gizmo(e, &p->drag.start))
        p->drag.handle = gizmo_handle_at(&p->drag.start, &v, p->at);
    if (button == BUTTON_LEFT && p->drag.start.tool == TOOL_SLIDE) {
        pixel_box covered;
        p->drag.bounds = editor_selection_bounds(e);
        if (viewport_cover(&v, p->drag.bounds, &covered) && pixel_box_holds(covered, p->at))
            p->drag.handle = HANDLE_FREE;
    }
    p->gesture = button == BUTTON_RIGHT ? GESTURE_FLY : GESTURE_CLICK;
    p->button = button;
    p->double_click = double_click;
    p->pressed_at = p->at;
}

static const listed_thing *icon_at(editor *e, vec2 at) {
    const thing_list *unseen = &editor_summary(e)->unseen;
    scene now = draft_now(&e->document.draft);
    viewport v = editor_viewport(e);
    for (uint32_t i = 0; i < minu(unseen->count, MAX_LIGHT_ICONS); i++) {
        vec2 icon;
        if (viewport_project(&v, thing_transform(&now, unseen->items[i]).origin, &icon) &&
            pixels_between(icon, at) <= LIGHT_ICON_RADIUS * e->ui_scale)
            return &unseen->items[i];
    }
    return NULL;
}

static void ask_for_pick(editor *e, pick_purpose purpose) {
    e->pointer.pick_purpose = purpose;
    e->pointer.pick_number++;
}

static void click(editor *e) {
    pointer *p = &e->pointer;
    p->pick_at = p->pressed_at;
    const listed_thing *icon = icon_at(e, p->pick_at);
    if (p->errand == ERRAND_FOCUS || p->button == BUTTON_MIDDLE)
        ask_for_pick(e, PICK_FOCUS);
    else if (p->errand == ERRAND_AIM)
        ask_for_pick(e, PICK_AIM);
    else if (icon)
        editor_select_thing(e, *icon, p->modifiers);
    else
        ask_for_pick(e, p->modifiers ? PICK_TOGGLE : p->double_click ? PICK_PART : PICK_SELECT);
    p->errand = ERRAND_NONE;
}

void pointer_release(editor *e, mouse_button button) {
    static const char *const labels[] = {"Move", "Rotate", "Scale", "Slide"};
    pointer *p = &e->pointer;
    if (button != p->button)
        return;
    if (p->gesture == GESTURE_CLICK)
        click(e);
    if (p->gesture == GESTURE_BOX) {
        editor_select_box(e, p->pressed_at, p->at, p->modifiers & WITH_SHIFT);
        p->errand = ERRAND_NONE;
    }
    if (p->gesture == GESTURE_GIZMO)
        edit_commit(&e->document.draft, labels[p->drag.start.tool]);
    p->gesture = GESTURE_NONE;
}

void pointer_wheel(editor *e, double steps) {
    viewport v = editor_viewport(e);
    if (e->pointer.gesture != GESTURE_GIZMO)
        editor_look(e, navigate_zoom(&v, e->pointer.at, steps));
}

void pointer_cancel(editor *e) {
    if (e->pointer.gesture == GESTURE_GIZMO)
        edit_roll_back(&e->document.draft);
    e->pointer.gesture = GESTURE_NONE;
    e->pointer.errand = ERRAND_NONE;
}

void pointer_lock_axis(editor *e, uint32_t axis) {
    pointer *p = &e->pointer;
    if (p->gesture != GESTURE_GIZMO || p->drag.start.tool == TOOL_SLIDE)
        return;
    bool others = p->modifiers & WITH_SHIFT && p->drag.start.tool != TOOL_ROTATE;
    gizmo_handle locked = (others ? HANDLE_NOT_X : HANDLE_X) + axis;
    p->drag.handle = p->drag.handle == locked ? HANDLE_FREE : locked;
    drag_gizmo(e);
}

// Orbiting then turns about that depth too.
static void focus(editor *e, double depth) {
    camera lens = e->document.draft.scene.camera;
    // A pinhole has no focus to keep, and with none given the focus follows the target.
    bool follows_target = lens.aperture == 0 && lens.focus_distance == 0;
    lens.target = d3_add(lens.eye, d3_scale(editor_viewport(e).axes.forward, depth));
    if (!e->document.in_camera)
        editor_look(e, lens);
    lens.focus_distance = follows_target ? 0 : depth;
    if ((follows_target && !e->document.in_camera) ||
        editor_conclude(e, "Focus", set_viewed_camera(e, &lens)))
        editor_notify(e, "Focused at %.4g", depth);
}

void pointer_take_pick(editor *e, const pick *picked) {
    pointer *p = &e->pointer;
    draft *d = &e->document.draft;
    pick_purpose purpose = p->pick_purpose;
    p->pick_purpose = PICK_NOTHING;
    if (d->pending.records.count) // the hand has gone on to other work
        return;
    uint32_t object = scene_find_object(&d->scene, picked->object);
    if (object == NO_INDEX) {
        if (purpose == PICK_SELECT)
            editor_select(e, NO_INDEX, false);
    } else if (purpose == PICK_FOCUS) {
        if (picked->depth > 0)
            focus(e, picked->depth);
    } else if (purpose == PICK_AIM) {
        viewport v = editor_viewport(e);
        sight_line ray = viewport_ray(&v, p->pick_at);
        editor_aim(e, d3_add(ray.origin, d3_scale(ray.direction, picked->depth)));
    } else {
        editor_select(e, object, purpose == PICK_TOGGLE);
        if (purpose == PICK_PART && object_can_split(&d->scene, object) && editor_split(e))
            ask_for_pick(e, PICK_SELECT);
    }
}
