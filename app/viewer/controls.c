#include "app/viewer/controls.h"

#include <stdio.h>
#include <strings.h>

#include "app/editor/actions.h"
#include "app/editor/file_actions.h"
#include "app/editor/material_actions.h"
#include "scene/edit/tree.h"
#include "scene/util/text.h"

static void ask(viewer *v, int wanted) {
    viewer_ask(v, (intent)wanted, "");
}

static void browse(viewer *v, int purpose) {
    viewer_browse(v, (file_purpose)purpose, 0);
}

static void save(viewer *v, int choose_name) {
    viewer_save(v, choose_name);
}

static bool save_picture(editor *e) {
    return editor_save_picture(e, NULL);
}

// Copies the flags that give `render` this view.
static bool copy_camera(editor *e) {
    const scene *s = &e->document.draft.scene;
    const camera *view = &s->camera;
    char flags[320];
    snprintf(flags, sizeof flags, "--eye %s,%s,%s --target %s,%s,%s --fov %s%s",
             format_double(view->eye.x).text, format_double(view->eye.y).text,
             format_double(view->eye.z).text, format_double(view->target.x).text,
             format_double(view->target.y).text, format_double(view->target.z).text,
             format_double(view->fov).text, s->up == UP_Z ? " --up z" : "");
    if (SDL_SetClipboardText(flags) != 0)
        return editor_check(
            e, FAIL(&e->why, STATUS_OUTPUT, "cannot copy %s: %s", flags, SDL_GetError()));
    bool has_lens = view->projection != PROJECTION_PERSPECTIVE || view->aperture > 0;
    editor_notify(e, "Copied %s%s", flags,
                  has_lens ? " (no flag sets the lens: save the scene to keep it)" : "");
    return true;
}

static bool select_all(editor *e) {
    editor_select_range(e, 0, e->document.draft.scene.objects.count);
    return true;
}

static bool select_nothing(editor *e) {
    if (!e->pointer.focusing)
        editor_select(e, NO_INDEX, false);
    e->pointer.focusing = false;
    return true;
}

static void start_renaming(viewer *v, int unused) {
    (void)unused;
    v->panels_hidden = false;
    v->tab = 0;
    v->renaming = true;
}

static void choose_tool(viewer *v, int tool) {
    v->editor.pointer.tool = (gizmo_tool)tool;
}

static void choose_mode(viewer *v, int mode) {
    v->editor.mode = (view_mode)mode;
}

static void look_from(viewer *v, int axis) {
    viewport view = editor_viewport(&v->editor);
    edit_look_through(&v->editor.document.draft, navigate_side(&view, axis));
}

static void toggle(viewer *v, int offset) {
    bool *on = (bool *)((char *)v + offset);
    *on = !*on;
}

static void zoom_interface(viewer *v, int steps) {
    v->zoom = clampf(v->zoom + 0.125f * (float)steps, 0.75f, 3);
    v->zoom_changed = true;
}

static void open_dialog(viewer *v, int which) {
    v->dialog = (dialog)which;
}

#define EDIT(action) .edit = (action)
#define ACT(action, value) .act = (action), .argument = (value)
#define TOGGLE(member) ACT(toggle, offsetof(viewer, member))
#define GROUP .starts_group = true

const control controls[] = {
    {"File", "New", "Ctrl+N", ACT(ask, INTENT_OPEN)},
    {"File", "Open...", "Ctrl+O", ACT(browse, FILE_OPEN)},
    {"File", "Reload", "Ctrl+R", ACT(ask, INTENT_RELOAD), NEEDS_FILE},
    {"File", "Save", "Ctrl+S", ACT(save, false), GROUP},
    {"File", "Save as...", "Ctrl+Shift+S", ACT(save, true)},
    {"File", "Save picture", "F12", EDIT(save_picture), GROUP},
    {"File", "Copy camera flags", "C", EDIT(copy_camera)},
    {"File", "Quit", "Ctrl+Q", ACT(ask, INTENT_QUIT), GROUP},

    {"Edit", "Undo", "Ctrl+Z", EDIT(editor_undo), .need = NEEDS_UNDO},
    {"Edit", "Redo", "Ctrl+Shift+Z", EDIT(editor_redo), .need = NEEDS_REDO},
    {"Edit", "Select all", "Ctrl+A", EDIT(select_all), GROUP},
    {"Edit", "Select nothing", "Escape", EDIT(select_nothing)},
    {"Edit", "Duplicate", "Ctrl+D", EDIT(editor_duplicate), .need = NEEDS_SELECTION, GROUP},
    {"Edit", "Delete", "Delete", EDIT(editor_delete), .need = NEEDS_SELECTION},
    {"Edit", "Rename", "F2", ACT(start_renaming, 0), NEEDS_SELECTION},
    {"Edit", "Hide or show", "H", EDIT(editor_hide), .need = NEEDS_SELECTION},
    {"Edit", "Show all", "Shift+H", EDIT(editor_show_all)},
    {"Edit", "Group", "Ctrl+G", EDIT(editor_group), .need = NEEDS_SELECTION, GROUP},
    {"Edit", "Ungroup", "Ctrl+Shift+G", EDIT(editor_ungroup), .need = NEEDS_GROUP},
    {"Edit", "Split into parts", "P", EDIT(editor_split), .need = NEEDS_WHOLE_MODEL},
    {"Edit", "Remove unused materials", "", EDIT(editor_remove_unused_materials), GROUP},

    {"Add", "Import mesh...", "Ctrl+I", ACT(browse, FILE_IMPORT), GROUP},

    {"Tools", "Move", "W", ACT(choose_tool, TOOL_MOVE)},
    {"Tools", "Rotate", "E", ACT(choose_tool, TOOL_ROTATE)},
    {"Tools", "Scale", "R", ACT(choose_tool, TOOL_SCALE)},
    {"Tools", "Snap", "S", TOGGLE(editor.pointer.snapping), GROUP},
    {"Tools", "Focus", "T", TOGGLE(editor.pointer.focusing), GROUP},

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
    default:
        return true;
    }
}

bool control_is_on(const viewer *v, const control *c) {
    if (c->act == toggle)
        return *(const bool *)((const char *)v + c->argument);
    return (c->act == choose_tool && c->argument == (int)v->editor.pointer.tool) ||
           (c->act == choose_mode && c->argument == (int)v->editor.mode);
}

bool control_run(viewer *v, const control *c) {
    editor *e = &v->editor;
    if (c->edit) // these explain for themselves
        return c->edit(e);
    if (!control_is_enabled(v, c))
        return editor_check(
            e, FAIL(&e->why, STATUS_USAGE, "Nothing to %c%s", c->label[0] | 0x20, c->label + 1));
    c->act(v, c->argument);
    return true;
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
    if (text[0])
        key->sym = SDL_GetKeyFromName(text);
    key->scancode = SDL_GetScancodeFromKey(key->sym);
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
        if (is_bound(c->keys, key) && (!repeated || c->need == NEEDS_UNDO || c->need == NEEDS_REDO))
            control_run(v, c);
}
