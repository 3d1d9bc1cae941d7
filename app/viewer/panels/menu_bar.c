#include <stdio.h>

#include "app/editor/add_actions.h"
#include "app/editor/pointer.h"
#include "app/viewer/panels/panels.h"

void menu_item(viewer *v, const control *c) {
    const draft *d = &v->editor.document.draft;
    bool enabled = control_is_enabled(v, c),
         names_step = enabled && (c->need == NEEDS_UNDO || c->need == NEEDS_REDO);
    char label[96];
    snprintf(label, sizeof label, "%s%s%s", c->label, names_step ? " " : "",
             names_step ? d->steps.items[d->applied - (c->need == NEEDS_UNDO)].label : "");
    if (ui_menu_item(label, c->keys, control_is_on(v, c), enabled))
        control_run(v, c);
}

static void additions(editor *e) {
    for (uint32_t i = 0; i < ADDITION_COUNT; i++) {
        if (i == SHAPE_backdrop || i == ADD_POINT_LIGHT)
            ui_rule();
        if (ui_menu_item(addition_name(i).text, "", false, true))
            editor_add(e, i);
    }
}

static void snap_step(const char *label, double *step, double now, double max, const char *format) {
    if (ui_numbers(label, &now, 1, now / 100, 1e-9, max, format).changed && now > 0)
        *step = now;
}

static void snap_settings(editor *e) {
    if (!ui_begin_menu("Snap steps"))
        return;
    snap_steps now = pointer_snap_steps(e), *chosen = &e->pointer.steps;
    ui_text(UI_DIM, "Holding Ctrl in a drag snaps too.");
    snap_step("Distance", &chosen->distance, now.distance, 1e9, "%.4g");
    snap_step("Angle", &chosen->degrees, now.degrees, 180, "%.3g°");
    snap_step("Factor", &chosen->factor, now.factor, 10, "%.3g");
    ui_end_menu();
}

static void menu(viewer *v, const char *name) {
    if (!ui_begin_menu(name))
        return;
    if (strcmp(name, "Add") == 0)
        additions(&v->editor);
    for (const control *c = controls; c->menu; c++) {
        if (strcmp(c->menu, name) != 0 || (c->need == NEEDS_BROWSER && !screen_get_link()))
            continue;
        if (c->starts_group)
            ui_rule();
        menu_item(v, c);
        if (c == control_labelled("Snap to the grid"))
            snap_settings(&v->editor);
    }
    ui_end_menu();
}

static void tool_buttons(viewer *v) {
    for (const control *c = controls; c->menu; c++) {
        if (!c->has_button)
            continue;
        if (c->starts_group)
            ui_gap();
        control_button(v, c->label, c->label, 3.7f);
    }
    ui_gap();
    const control *modes = control_labelled("Shaded");
    if (!ui_begin_choice("##mode", modes[v->editor.mode].label, 7))
        return;
    for (const control *c = modes; c < modes + VIEW_MODE_COUNT; c++)
        if (ui_option(c->label, control_is_on(v, c)))
            control_run(v, c);
    ui_end_choice();
}

void menu_bar(viewer *v) {
    if (!ui_begin_menu_bar())
        return;
    for (const control *c = controls; c->menu; c++)
        if (c == controls || strcmp(c->menu, c[-1].menu) != 0)
            menu(v, c->menu);
    ui_gap();
    tool_buttons(v);
    ui_end_menu_bar();
}
