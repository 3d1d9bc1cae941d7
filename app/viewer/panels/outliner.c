#include "app/viewer/panels/panels.h"
#include "scene/edit/tree.h"

static ui_row thing_row(const void *context, uint32_t index) {
    static const ui_icon icons[] = {UI_ICON_FOLDER, UI_ICON_SHAPE, UI_ICON_MESH, UI_ICON_LIGHT};
    const editor *e = context;
    const draft *d = &e->document.draft;
    const scene_object *objects = d->scene.objects.items;
    const thing_list *rows = &e->summary.rows;
    listed_thing thing = rows->items[index];
    uint32_t i = thing.object;
    bool is_object = thing.part == NO_INDEX, is_tree = !e->summary.search[0];
    bool has_part_rows = index + 1 < rows->count && rows->items[index + 1].object == i;
    bool has_members = i + 1 < d->scene.objects.count && objects[i + 1].parent == i;
    ui_row row = {.label = thing_label(&d->scene, thing),
                  .icon = thing_is_light(&d->scene, thing) ? UI_ICON_LIGHT : icons[objects[i].kind],
                  .depth = is_tree && !is_object,
                  .selected = is_object && is_selected(d, i),
                  .dimmed = objects[i].hidden || scene_object_is_missing(&d->scene, &objects[i]),
                  .in_tree = true,
                  .can_drag = is_object,
                  .can_fold =
                      is_tree && is_object && (has_members || has_part_rows || objects[i].folded),
                  .folded = objects[i].folded,
                  .hidden = is_object && objects[i].hidden,
                  .takes_drops = objects[i].kind == OBJECT_GROUP};
    for (uint32_t above = objects[i].parent; above != NO_INDEX; above = objects[above].parent) {
        row.depth += is_tree;
        row.dimmed |= objects[above].hidden;
    }
    return row;
}

static uint32_t row_of(const thing_list *rows, uint32_t object) {
    uint32_t row = 0;
    while (row < rows->count && rows->items[row].object != object)
        row++;
    return row;
}

// Among the results of a search, a range takes only those.
static void select_rows(editor *e, uint32_t first, uint32_t last) {
    const thing_list *rows = &e->summary.rows;
    if (!e->summary.search[0]) {
        editor_select_range(e, first, last + 1);
        return;
    }
    editor_select(e, NO_INDEX, false);
    for (const listed_thing *row = rows->items; row < rows->items + rows->count; row++)
        if (row->part == NO_INDEX && row->object >= first && row->object <= last)
            editor_select(e, row->object, true);
}

static void take_event(viewer *v, ui_row_event event, listed_thing thing) {
    editor *e = &v->editor;
    const draft *d = &e->document.draft;
    uint32_t object = thing.object;
    if (thing.part != NO_INDEX) {
        if (!editor_select_thing(e, thing, false) || event != UI_ROW_EYE)
            return;
        object = editor_active_object(e);
    }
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
        select_rows(e, minu(v->anchor, object), maxu(v->anchor, object));
    else if (event == UI_ROW_CLICKED || (event == UI_ROW_GRABBED && !is_selected(d, object)))
        editor_select(e, v->anchor = object, v->input.modifiers & KMOD_CTRL);
    v->revealed = editor_active_object(e);
}

// Enter selects all that it finds.
static void search_row(editor *e) {
    scene_summary *summary = &e->summary;
    char before[sizeof summary->search];
    memcpy(before, summary->search, sizeof before);
    ui_typing typing = ui_search_field("##Search", summary->search, sizeof summary->search);
    summary->rows_are_stale |= strcmp(before, summary->search) != 0;
    if (typing == UI_ENTERED && editor_summary(e)->search[0])
        select_rows(e, 0, NO_INDEX);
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
    search_row(e);

    const thing_list *rows = &editor_summary(e)->rows;
    uint32_t active = editor_active_object(e);
    uint32_t reveal = active == v->revealed ? NO_INDEX : row_of(rows, active);
    if (active != v->revealed)
        v->revealed = v->anchor = active;
    ui_begin_scroll("objects", 0, false);
    uint32_t touched;
    ui_row_event event = ui_list(rows->count, reveal, thing_row, e, &touched);
    if (ui_drop_area())
        take_event(v, UI_ROW_DROPPED_ON, (listed_thing){NO_INDEX, NO_INDEX});
    else if (event)
        take_event(v, event, rows->items[touched]);
    context_menu(v);
    ui_end_scroll();
    ui_end_panel();
    float grip = ui_ems(0.4f), most = v->outliner_ems + v->area.width / ui_ems(1) - 4;
    if (ui_divider("outliner's edge", (ui_rect){place.width - grip, place.y, grip, place.height}))
        v->outliner_ems = maxf(minf((v->input.mouse.x + grip / 2) / ui_ems(1), most), 8);
}
