#include "app/viewer/controls.h"

#include <stdio.h>
#include <strings.h>

#include "app/editor/actions.h"
#include "app/editor/arrange.h"
#include "app/editor/camera_actions.h"
#include "app/editor/file_actions.h"
#include "app/editor/material_actions.h"
#include "app/editor/rounding.h"
#include "app/editor/time_actions.h"
#include "scene/edit/tree.h"
#include "scene/util/text.h"

static bool ask(viewer *v, int wanted) {
    viewer_ask(v, (intent)wanted, "");
    return true;
}

static bool browse(viewer *v, int purpose) {
    viewer_browse(v, (file_purpose)purpose, 0);
    return true;
}

static bool save(viewer *v, int choose_name) {
    viewer_save(v, choose_name);
    return true;
}

static bool upload(viewer *v, int unused) {
    (void)unused;
    screen_get_link()->ask_for_files();
    return v;
}

static bool save_picture(editor *e) {
    return editor_save_picture(e, NULL);
}

// Copies the flags that give `render` this view.
static bool copy_camera(editor *e) {
    const scene *s = &e->document.draft.scene;
    const camera *view = &s->camera;
    char flags[320];
    snprintf(flags, sizeof flags, "--eye %s,%s,%s --target %s,%s,%s --fov %s%s%s",
             format_double(view->eye.x).text, format_double(view->eye.y).text,
             format_double(view->eye.z).text, format_double(view->target.x).text,
             format_double(view->target.y).text, format_double(view->target.z).text,
             format_double(view->fov).text, s->up == UP_Y ? "" : " --up ",
             s->up == UP_Y ? "" : up_axis_names[s->up]);
    if (!editor_check(e, screen_write_clipboard(flags, &e->why)))
        return false;
    bool has_lens = view->projection != PROJECTION_PERSPECTIVE || view->aperture > 0;
    camera level = *view;
    level.up = d3(0, 0, 0);
    bool is_rolled = d3_dot(camera_axes(view, s->up).up, camera_axes(&level, s->up).up) < 1 - 1e-9;
    editor_notify(e, "Copied %s%s", flags,
                  has_lens    ? " (no flag sets the lens: save the scene to keep it)"
                  : is_rolled ? " (no flag sets the roll: save the scene to keep it)"
                              : "");
    return true;
}

static bool select_all(editor *e) {
    editor_select_range(e, 0, e->document.draft.scene.objects.count);
    return true;
}

static bool select_nothing(editor *e) {
    if (!e->pointer.errand)
        editor_select(e, NO_INDEX, false);
    e->pointer.errand = ERRAND_NONE;
    return true;
}

static bool start_renaming(viewer *v, int unused) {
    (void)unused;
    v->panels_hidden = false;
    v->tab = 0;
    v->renaming = true;
    return true;
}

static bool choose_tool(viewer *v, int tool) {
    v->editor.pointer.tool = (gizmo_tool)tool;
    return true;
}

static bool choose_mode(viewer *v, int mode) {
    v->editor.mode = (view_mode)mode;
    return true;
}

static bool look_from(viewer *v, int axis) {
    viewport view = editor_viewport(&v->editor);
    editor_look(&v->editor, navigate_side(&view, axis));
    return true;
}

static bool toggle(viewer *v, int offset) {
    bool *on = (bool *)((char *)v + offset);
    *on = !*on;
    return true;
}

static bool zoom_interface(viewer *v, int steps) {
    v->zoom = clampf(v->zoom + 0.125f * (float)steps, 0.75f, 3);
    return true;
}

static bool open_dialog(viewer *v, int which) {
    v->dialog = (dialog)which;
    return true;
}

static bool render(viewer *v, int is_film) {
    viewer_render(v, is_film);
    return true;
}

static bool choose_errand(viewer *v, int wanted) {
    errand *now = &v->editor.pointer.errand;
    *now = *now == (errand)wanted ? ERRAND_NONE : (errand)wanted;
    return true;
}

// Each leaves the view in the camera, and so shows its frame.
static bool use_camera(viewer *v, int action) {
    static bool (*const actions[])(editor *) = {editor_add_camera, editor_enter_camera,
                                                editor_move_camera_to_view};
    bool ok = actions[action](&v->editor);
    v->output_shape |= ok;
    return ok;
}

static bool align(viewer *v, int place) {
    int axis = place / 3, side = place % 3;
    return editor_align(&v->editor, (uint32_t)axis, side / 2.0);
}

static bool distribute(viewer *v, int axis) {
    return editor_distribute(&v->editor, (uint32_t)axis);
}

static bool ask_for_array(viewer *v, int unused) {
    (void)unused;
    dvec3 extent = dbox_extent(editor_selection_bounds(&v->editor));
    double sides[] = {extent.x, extent.y, extent.z}, longest = d3_largest(extent);
    double step = longest > 0 ? round_down(longest) / 10 : 1;
    for (int axis = 0; axis < 3; axis++) {
        v->array_counts[axis] = axis ? 1 : 3;
        v->array_spacing[axis] =
            round_to(1.25 * sides[axis], step) + (sides[axis] < step ? step : 0);
    }
    return open_dialog(v, DIALOG_ARRAY);
}

static bool show_timeline(viewer *v, int unused) {
    (void)unused;
    v->timeline_shown = !v->timeline_shown;
    if (!v->timeline_shown)
        editor_leave_time(&v->editor);
    else if (!v->editor.document.draft.has_playhead)
        editor_go_to_frame(&v->editor, 0);
    return true;
}

static editor *with_timeline(viewer *v) {
    if (!v->timeline_shown)
        show_timeline(v, 0);
    return &v->editor;
}

static bool play(viewer *v, int unused) {
    (void)unused;
    return editor_play_or_stop(with_timeline(v));
}

static bool step_frame(viewer *v, int way) {
    editor_go_to_frame(with_timeline(v), fmax(editor_frame_now(&v->editor) + way, 0));
    return true;
}

static bool step_to_key(viewer *v, int way) {
    editor_go_to_key(with_timeline(v), way);
    return true;
}

static bool set_key(viewer *v, int owner) {
    v->output_shape |= owner == KEYS_OF_CAMERA;
    return editor_set_key(with_timeline(v), (key_owner)owner);
}

static bool remove_key(editor *e) {
    return editor_change_keys(e, editor_key_owner(e), (key_change){.kind = KEYS_REMOVE});
}

#define EDIT(action) .edit = (action)
#define ACT(action, value) .act = (action), .argument = (value)
#define TOGGLE(member) ACT(toggle, offsetof(viewer, member))
#define GROUP .starts_group = true
#define BUTTON .has_button = true

const control controls[] = {
    {"File", "New", "Ctrl+N", ACT(ask, INTENT_OPEN)},
    {"File", "Open...", "Ctrl+O", ACT(browse, FILE_OPEN)},
    {"File", "Reload", "Ctrl+R", ACT(ask, INTENT_RELOAD), NEEDS_FILE},
    {"File", "Save", "Ctrl+S", ACT(save, false), GROUP},
    {"File", "Save as...", "Ctrl+Shift+S", ACT(save, true)},
    {"File", "Render picture...", "F12", ACT(render, false), GROUP},
    {"File", "Render film...", "Ctrl+F12", ACT(render, true)},
    {"File", "Save picture", "Shift+F12", EDIT(save_picture)},
    {"File", "Copy camera flags", "C", EDIT(copy_camera)},
    {"File", "Pack...", "", ACT(browse, FILE_PACK), GROUP},
    {"File", "Export GLB...", "", ACT(browse, FILE_EXPORT)},
    {"File", "Find files...", "", ACT(browse, FILE_SEARCH), NEEDS_MISSING_FILES},
    {"File", "Upload...", "", ACT(upload, 0), NEEDS_BROWSER, GROUP},
    {"File", "Download...", "", ACT(browse, FILE_DOWNLOAD), NEEDS_BROWSER},
    {"File", "Quit", "Ctrl+Q", ACT(ask, INTENT_QUIT), GROUP},

    {"Edit", "Undo", "Ctrl+Z", EDIT(editor_undo), .need = NEEDS_UNDO},
    {"Edit", "Redo", "Ctrl+Shift+Z", EDIT(editor_redo), .need = NEEDS_REDO},
    {"Edit", "Select all", "Ctrl+A", EDIT(select_all), GROUP},
    {"Edit", "Select nothing", "Escape", EDIT(select_nothing)},
    {"Edit", "Select by box", "B", ACT(choose_errand, ERRAND_BOX)},
    {"Edit", "Select by material", "M", EDIT(editor_select_by_material), .need = NEEDS_SELECTION},
    {"Edit", "Duplicate", "Ctrl+D", EDIT(editor_duplicate), .need = NEEDS_SELECTION, GROUP},
    {"Edit", "Delete", "Delete", EDIT(editor_delete), .need = NEEDS_SELECTION},
    {"Edit", "Rename", "F2", ACT(start_renaming, 0), NEEDS_SELECTION},
    {"Edit", "Hide or show", "H", EDIT(editor_hide), .need = NEEDS_SELECTION},
    {"Edit", "Show all", "Shift+H", EDIT(editor_show_all)},
    {"Edit", "Group", "Ctrl+G", EDIT(editor_group), .need = NEEDS_SELECTION, GROUP},
    {"Edit", "Ungroup", "Ctrl+Shift+G", EDIT(editor_ungroup), .need = NEEDS_GROUP},
    {"Edit", "Split into parts", "P", EDIT(editor_split), .need = NEEDS_WHOLE_MODEL},
    {"Edit", "Remove unused materials", "", EDIT(editor_remove_unused_materials), GROUP},

    {"Add", "Camera at the view", "Shift+C", ACT(use_camera, 0), GROUP},
    {"Add", "Import mesh...", "Ctrl+I", ACT(browse, FILE_IMPORT)},

    {"Arrange", "Drop to the floor", "End", EDIT(editor_drop_to_floor), .need = NEEDS_SELECTION},
    {"Arrange", "Fit to view", "Shift+F", EDIT(editor_fit_to_view), .need = NEEDS_SELECTION},
    {"Arrange", "Aim at a point", "A", ACT(choose_errand, ERRAND_AIM), NEEDS_SELECTION},
    {"Arrange", "Array...", "Shift+D", ACT(ask_for_array, 0), NEEDS_SELECTION},
    {"Arrange", "Align left", "", ACT(align, 0), NEEDS_SEVERAL, GROUP},
    {"Arrange", "Align middles across", "", ACT(align, 1), NEEDS_SEVERAL},
    {"Arrange", "Align right", "", ACT(align, 2), NEEDS_SEVERAL},
    {"Arrange", "Distribute across", "", ACT(distribute, 0), NEEDS_SEVERAL},
    {"Arrange", "Align bottoms", "", ACT(align, 3), NEEDS_SEVERAL, GROUP},
    {"Arrange", "Align middles in height", "", ACT(align, 4), NEEDS_SEVERAL},
    {"Arrange", "Align tops", "", ACT(align, 5), NEEDS_SEVERAL},
    {"Arrange", "Distribute in height", "", ACT(distribute, 1), NEEDS_SEVERAL},
    {"Arrange", "Align backs", "", ACT(align, 6), NEEDS_SEVERAL, GROUP},
    {"Arrange", "Align middles in depth", "", ACT(align, 7), NEEDS_SEVERAL},
    {"Arrange", "Align fronts", "", ACT(align, 8), NEEDS_SEVERAL},
    {"Arrange", "Distribute in depth", "", ACT(distribute, 2), NEEDS_SEVERAL},

    {"Time", "Timeline", "Ctrl+T", ACT(show_timeline, 0)},
    {"Time", "Play", "Shift+Space", ACT(play, 0)},
    {"Time", "Previous frame", "Left", ACT(step_frame, -1), GROUP},
    {"Time", "Next frame", "Right", ACT(step_frame, 1)},
    {"Time", "Previous key", "Down", ACT(step_to_key, -1)},
    {"Time", "Next key", "Up", ACT(step_to_key, 1)},
    {"Time", "Key camera", "K", ACT(set_key, KEYS_OF_CAMERA), GROUP},
    {"Time", "Key selection", "I", ACT(set_key, KEYS_OF_SELECTION), NEEDS_SELECTION},
    {"Time", "Remove key", "Shift+K", EDIT(remove_key)},

    {"Tools", "Move", "W", ACT(choose_tool, TOOL_MOVE), BUTTON},
    {"Tools", "Rotate", "E", ACT(choose_tool, TOOL_ROTATE), BUTTON},
    {"Tools", "Scale", "R", ACT(choose_tool, TOOL_SCALE), BUTTON},
    {"Tools", "Slide", "Q", ACT(choose_tool, TOOL_SLIDE), BUTTON},
    {"Tools", "Snap", "S", TOGGLE(editor.pointer.snapping), GROUP, BUTTON},
    {"Tools", "Snap to the grid", "Shift+S", TOGGLE(editor.pointer.steps.on_grid)},
    {"Tools", "Focus", "T", ACT(choose_errand, ERRAND_FOCUS), GROUP, BUTTON},

    // In the order of view_mode.
    {"View", "Shaded", "1", ACT(choose_mode, VIEW_SHADED)},
    {"View", "Normals", "2", ACT(choose_mode, VIEW_NORMALS)},
    {"View", "Albedo", "3", ACT(choose_mode, VIEW_ALBEDO)},
    {"View", "Depth", "4", ACT(choose_mode, VIEW_DEPTH)},
    {"View", "BVH cost", "5", ACT(choose_mode, VIEW_BVH_COST)},
    {"View", "Frame selection", "F", EDIT(editor_frame), GROUP},
    {"View", "From the front", "7", ACT(look_from, 2)},
    {"View", "From the right", "8", ACT(look_from, 0)},
    {"View", "From above", "9", ACT(look_from, 1)},
    {"View", "Look through camera", "0", ACT(use_camera, 1), NEEDS_CAMERA, GROUP},
    {"View", "Move camera to view", "Ctrl+0", ACT(use_camera, 2)},
    {"View", "Pause", "Space", TOGGLE(editor.paused), GROUP},
    {"View", "Match output shape", "O", TOGGLE(output_shape)},
    {"View", "Hide panels", "Tab", TOGGLE(panels_hidden)},
    {"View", "Larger interface", "Ctrl+=", ACT(zoom_interface, 1), GROUP},
    {"View", "Smaller interface", "Ctrl+-", ACT(zoom_interface, -1)},

    {"Help", "Controls", "F1", ACT(open_dialog, DIALOG_HELP)},
    {0},
};

const control *control_labelled(const char *label) {
    size_t length = strcspn(label, ".");
    for (const control *c = controls; c->menu; c++)
        if (strcspn(c->label, ".") == length && strncasecmp(c->label, label, length) == 0)
            return c;
    return NULL;
}

bool control_is_enabled(const viewer *v, const control *c) {
    const draft *d = &v->editor.document.draft;
    uint32_t active = editor_active_object(&v->editor);
    switch (c->need) {
    case NEEDS_SELECTION:
        return active != NO_INDEX;
    case NEEDS_GROUP:
        return active != NO_INDEX && d->scene.objects.items[active].kind == OBJECT_GROUP;
    case NEEDS_WHOLE_MODEL:
        return active != NO_INDEX && object_can_split(&d->scene, active);
    case NEEDS_UNDO:
        return d->applied > 0;
    case NEEDS_REDO:
        return d->applied < d->steps.count;
    case NEEDS_FILE:
        return v->editor.document.path[0];
    case NEEDS_CAMERA:
        return document_camera(&v->editor.document);
    case NEEDS_MISSING_FILES:
        return v->editor.summary.missing.count;
    case NEEDS_SEVERAL:
        return d->selection.count > 1;
    case NEEDS_BROWSER:
        return screen_get_link();
    default:
        return true;
    }
}

bool control_is_on(const viewer *v, const control *c) {
    if (c->act == toggle)
        return *(const bool *)((const char *)v + c->argument);
    return (c->act == show_timeline && v->timeline_shown) ||
           (c->act == play && v->editor.is_playing) ||
           (c->act == choose_errand && c->argument == (int)v->editor.pointer.errand) ||
           (c->act == choose_tool && c->argument == (int)v->editor.pointer.tool) ||
           (c->act == choose_mode && c->argument == (int)v->editor.mode);
}

bool control_run(viewer *v, const control *c) {
    editor *e = &v->editor;
    if (c->edit) // these explain for themselves
        return c->edit(e);
    editor_summary(e);
    if (control_is_enabled(v, c) || c->need == NEEDS_CAMERA || c->need == NEEDS_SEVERAL)
        return c->act(v, c->argument);
    if (c->need == NEEDS_SELECTION)
        return editor_need_selection(e);
    return editor_check(e, FAIL(&e->why, STATUS_USAGE, "%s",
                                c->need == NEEDS_FILE      ? "Nothing to reload"
                                : c->need == NEEDS_BROWSER ? "That is for a browser, under --serve"
                                                           : "No file is missing"));
}

bool parse_keys(const char *text, SDL_Keysym *key) {
    static const struct {
        const char *name;
        SDL_Keycode key;
        Uint16 bit;
    } modifiers[] = {{"Ctrl", SDLK_LCTRL, KMOD_LCTRL}, {"Shift", SDLK_LSHIFT, KMOD_LSHIFT}};
    *key = (SDL_Keysym){0};
    for (size_t i = 0; i < COUNT_OF(modifiers); i++) {
        size_t length = strlen(modifiers[i].name);
        if (strncasecmp(text, modifiers[i].name, length) != 0 ||
            (text[length] && text[length] != '+'))
            continue;
        key->mod |= modifiers[i].bit;
        key->sym = modifiers[i].key;
        text += length + (text[length] == '+');
    }
    if (text[0]) {
        SDL_Keysym named = screen_key_named(text);
        key->sym = named.sym;
        key->scancode = named.scancode;
    }
    return key->sym != SDLK_UNKNOWN;
}

static bool is_bound(const char *keys, SDL_Keysym pressed) {
    SDL_Keysym bound;
    return parse_keys(keys, &bound) && bound.sym == pressed.sym &&
           !(pressed.mod & (KMOD_ALT | KMOD_GUI)) &&
           !(bound.mod & KMOD_CTRL) == !(pressed.mod & KMOD_CTRL) &&
           !(bound.mod & KMOD_SHIFT) == !(pressed.mod & KMOD_SHIFT);
}

void controls_take_key(viewer *v, SDL_Keysym key, bool repeated) {
    if (is_bound("Ctrl+Y", key))
        editor_redo(&v->editor);
    for (const control *c = controls; c->menu; c++)
        if (is_bound(c->keys, key) &&
            (!repeated || c->need == NEEDS_UNDO || c->need == NEEDS_REDO || c->act == step_frame))
            control_run(v, c);
}
