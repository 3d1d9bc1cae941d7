#include "app/editor/pointer.h"
#include "app/viewer/panels/panels.h"
#include "scene/edit/tree.h"

#define HOT 0xffe97dffu
#define SHADE 0x15161ab0u

static ui_point in_window(const viewer *v, vec2 pixel) {
    return (ui_point){v->view.x + pixel.x, v->view.y + pixel.y};
}

static void draw_segment(const viewer *v, const viewport *view, dvec3 from, dvec3 to,
                         ui_color color) {
    vec2 a, b;
    if (viewport_project(view, from, &a) && viewport_project(view, to, &b))
        ui_draw_line((ui_point[]){in_window(v, a), in_window(v, b)}, 2, color,
                     1.5f * (float)v->editor.ui_scale);
}

static void draw_lights(viewer *v, const viewport *view) {
    editor *e = &v->editor;
    const draft *d = &e->document.draft;
    const index_list *lights = &editor_summary(e)->lights;
    for (uint32_t i = 0; i < minu(lights->count, MAX_LIGHT_ICONS); i++) {
        uint32_t object = lights->items[i];
        affine place = scene_world_transform(&d->scene, object);
        vec2 at;
        if (!viewport_project(view, place.origin, &at))
            continue;
        bool selected = is_selected(d, object);
        ui_color color = selected ? UI_ACCENT : 0xfff3c4ffu;
        double beam = (selected ? 150 : 40) * e->ui_scale * viewport_pixel_size(view, place.origin);
        if (d->scene.objects.items[object].light.kind != LIGHT_POINT && d3_length(place.y) > 0)
            draw_segment(v, view, place.origin,
                         d3_sub(place.origin, d3_scale(d3_normalize(place.y), beam)), color);
        ui_draw_disk(in_window(v, at), LIGHT_ICON_RADIUS * (float)e->ui_scale, SHADE | 0xff);
        ui_draw_icon(UI_ICON_LIGHT, in_window(v, at), color);
    }
}

static void draw_handle(const viewer *v, const handle_shape *shape, gizmo_handle handle, bool hot) {
    static const char *const names[] = {"handle",    "handle x",  "handle y", "handle z",
                                        "handle yz", "handle xz", "handle xy"};
    ui_color color = hot                     ? HOT
                     : handle == HANDLE_FREE ? UI_TEXT
                                             : UI_AXIS_COLOR((handle - HANDLE_X) % 3);
    ui_point line[COUNT_OF(shape->line)], patch[COUNT_OF(shape->patch)], middle = {0};
    for (uint32_t i = 0; i < shape->line_count; i++)
        line[i] = in_window(v, shape->line[i]);
    for (uint32_t i = 0; i < shape->patch_count; i++) {
        patch[i] = in_window(v, shape->patch[i]);
        middle.x += patch[i].x / (float)shape->patch_count;
        middle.y += patch[i].y / (float)shape->patch_count;
    }
    // A dark edge keeps it clear of a picture of its own colour.
    float width = 2.5f * (float)v->editor.ui_scale;
    ui_draw_line(line, shape->line_count, SHADE & ~0x80u, 1.8f * width);
    ui_draw_line(line, shape->line_count, color, width);
    ui_draw_patch(patch, shape->patch_count,
                  handle >= HANDLE_NOT_X && !hot ? color & ~0x50u : color);
    if (shape->patch_count || shape->line_count)
        ui_mark(names[handle], shape->patch_count ? middle : line[shape->line_count / 3]);
}

static void draw_gizmo(viewer *v, const viewport *view) {
    const pointer *p = &v->editor.pointer;
    gizmo g;
    if (!pointer_gizmo(&v->editor, &g))
        return;
    bool dragging = p->gesture == GESTURE_GIZMO;
    gizmo_handle hot = dragging || p->gesture == GESTURE_CLICK ? p->drag.handle
                       : p->gesture || ui_wants_mouse()        ? HANDLE_NONE
                                                               : gizmo_handle_at(&g, view, p->at);
    if (dragging && g.tool == TOOL_MOVE)
        draw_segment(v, view, p->drag.start.pivot, g.pivot, UI_TEXT);
    for (gizmo_handle handle = HANDLE_NONE; handle-- > 0;) {
        handle_shape shape = gizmo_shape(&g, view, handle);
        if (!dragging || handle == hot)
            draw_handle(v, &shape, handle, handle == hot);
    }
    if (dragging)
        ui_draw_text(in_window(v, v2(p->at.x, p->at.y + ui_ems(2.4f))), p->drag.readout, UI_TEXT,
                     SHADE);
}

static void draw_compass(const viewer *v, const viewport *view) {
    float arm = ui_ems(1.7f);
    ui_point center = {v->view.x + v->view.width - ui_ems(3), v->view.y + ui_ems(3)};
    for (int axis = 0; axis < 3; axis++) {
        dvec3 along = d3(axis == 0, axis == 1, axis == 2);
        ui_point tip = {center.x + arm * (float)d3_dot(along, view->axes.right),
                        center.y - arm * (float)d3_dot(along, view->axes.up)};
        ui_draw_line((ui_point[]){center, tip}, 2, UI_AXIS_COLOR(axis), ui_ems(0.15f));
        ui_draw_disk(tip, ui_ems(0.6f), UI_AXIS_COLOR(axis));
        ui_draw_text(tip, (char[]){(char)('X' + axis), 0}, UI_BACKDROP, 0);
    }
}

void overlay(viewer *v) {
    viewport view = editor_viewport(&v->editor);
    ui_clip_overlay(v->view);
    if (!v->panels_hidden)
        draw_compass(v, &view);
    draw_lights(v, &view);
    draw_gizmo(v, &view);
}
