#include "app/viewer/panels/panels.h"
#include "scene/edit/tree.h"

static ui_row object_row(const void *context, uint32_t index) {
    static const ui_icon icons[] = {UI_ICON_FOLDER, UI_ICON_SHAPE, UI_ICON_MESH, UI_ICON_LIGHT};
    const editor *e = context;
    const draft *d = &e->document.draft;
    const scene_object *objects = d->scene.objects.items;
    uint32_t i = e->summary.rows.items[index];
    ui_row row = {.label = object_label(&d->scene, i),
                  .icon = icons[objects[i].kind],
                  .selected = is_selected(d, i),
                  .dimmed = objects[i].hidden,
                  .in_tree = true,
                  .can_fold = i + 1 < d->scene.objects.count && objects[i + 1].parent == i,
                  .folded = objects[i].folded,
                  .hidden = objects[i].hidden,
                  .takes_drops = objects[i].kind == OBJECT_GROUP};
    for (uint32_t above = objects[i].parent; above != NO_INDEX; above = objects[above].parent) {
        row.depth++;
        row.dimmed |= objects[above].hidden;
    }
    return row;
}

static void take_event(viewer *v, ui_row_event event, uint32_t object) {
    editor *e = &v->editor;
    const draft *d = &e->document.draft;
    if (event == UI_ROW_DROPPED_ON)
        editor_reparent(e, object);
    if (event == UI_ROW_FOLD)
        editor_fold(e, object, !d->scene.objects.items[object].folded);
    if (event == UI_ROW_EYE)
        editor_set_hidden(e, object, !d->scene.objects.items[object].hidden);
    if (event == UI_ROW_DOUBLE_CLICKED)
        editor_frame(e);
    if (event == UI_ROW_CLICKED && v->input.modifiers & KMOD_SHIFT &&
        v->anchor < d->scene.objects.count)
        editor_select_range(e, minu(v->anchor, object), maxu(v->anchor, object) + 1);
    else if (event == UI_ROW_CLICKED || (event == UI_ROW_GRABBED && !is_selected(d, object)))
        editor_select(e, v->anchor = object, v->input.modifiers & KMOD_CTRL);
    v->revealed = editor_active_object(e);
}

static void context_menu(viewer *v) {
    if (!ui_begin_context_menu())
        return;
    for (const control *c = controls; c->menu; c++)
        if (c->need == NEEDS_SELECTION || c->need == NEEDS_GROUP || c->need == NEEDS_WHOLE_MODEL)
            menu_item(v, c);
    ui_end_context_menu();
}

void outliner_panel(viewer *v, ui_rect place) {
    if (!ui_begin_panel("outliner", place, false))
        return;
    editor *e = &v->editor;
    const draft *d = &e->document.draft;
    ui_label("Outliner");
    ui_beside(5.2f);
    ui_text(UI_DIM, "%u object%s", d->scene.objects.count, d->scene.objects.count == 1 ? "" : "s");
    ui_rule();

    const index_list *rows = &editor_summary(e)->rows;
    uint32_t active = editor_active_object(e);
    uint32_t reveal = active == v->revealed ? NO_INDEX : index_list_search(rows, active);
    if (active != v->revealed)
        v->revealed = v->anchor = active;
    ui_begin_scroll("objects", 0, false);
    uint32_t touched;
    ui_row_event event = ui_list(rows->count, reveal, object_row, e, &touched);
    if (ui_drop_area())
        take_event(v, UI_ROW_DROPPED_ON, NO_INDEX);
    else if (event)
        take_event(v, event, rows->items[touched]);
    context_menu(v);
    ui_end_scroll();
    ui_end_panel();
}
