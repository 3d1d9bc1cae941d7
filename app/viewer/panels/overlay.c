#include "app/editor/camera_actions.h"
#include "app/editor/pointer.h"
#include "app/editor/time_actions.h"
#include "app/viewer/panels/panels.h"
#include "scene/edit/tree.h"
#include "scene/space/placement.h"

#define HOT 0xffe97dffu
#define CAMERA_COLOR 0x8cc4ffffu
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

typedef struct sketch {
    const viewer *v;
    const viewport *view;
    ui_color color;
} sketch;

static bool outline_lamp(void *context, const placement *placed) {
    const sketch *pen = context;
    static const dvec3 corners[] = {{-1, 0, -1}, {1, 0, -1}, {1, 0, 1}, {-1, 0, 1}};
    for (int i = 0; i < 4; i++)
        draw_segment(pen->v, pen->view, affine_point(placed->transform, corners[i]),
                     affine_point(placed->transform, corners[(i + 1) % 4]), pen->color);
    return true;
}

// Along its y: -1 for an aimed light, 1 for a flat lamp, and 0 for what shines every way.
static double way_of_shining(const scene *s, listed_thing thing) {
    const scene_object *own = &s->objects.items[thing.object];
    if (own->kind == OBJECT_SHAPE)
        return shape_half_height(own->shape) == 0;
    light lamp =
        thing.part == NO_INDEX ? own->light : s->models.items[own->model].parts[thing.part].light;
    return lamp.kind == LIGHT_POINT ? 0 : -1;
}

static void draw_lights(viewer *v, const viewport *view) {
    editor *e = &v->editor;
    scene now = draft_now(&e->document.draft);
    const thing_list *unseen = &editor_summary(e)->unseen;
    for (uint32_t i = 0; i < minu(unseen->count, MAX_LIGHT_ICONS); i++) {
        listed_thing thing = unseen->items[i];
        affine place = thing_transform(&now, thing);
        vec2 at;
        if (!viewport_project(view, place.origin, &at))
            continue;
        bool selected = is_selected(&e->document.draft, thing.object);
        ui_color color = selected ? UI_ACCENT : 0xfff3c4ffu;
        double way = way_of_shining(&now, thing);
        double beam = (selected ? 150 : 40) * e->ui_scale * viewport_pixel_size(view, place.origin);
        if (way != 0 && d3_length(place.y) > 0)
            draw_segment(v, view, place.origin,
                         d3_add(place.origin, d3_scale(d3_normalize(place.y), way * beam)), color);
        if (way > 0 && selected)
            scene_visit(&now, thing.object, thing.object + 1, outline_lamp,
                        &(sketch){v, view, color});
        ui_draw_disk(in_window(v, at), LIGHT_ICON_RADIUS * (float)e->ui_scale, SHADE | 0xff);
        ui_draw_icon(UI_ICON_LIGHT, in_window(v, at), color);
    }
}

static void draw_box(const viewer *v, vec2 a, vec2 b, ui_color color) {
    ui_point corners[] = {in_window(v, a), in_window(v, v2(b.x, a.y)), in_window(v, b),
                          in_window(v, v2(a.x, b.y)), in_window(v, a)};
    ui_draw_line(corners, COUNT_OF(corners), color, 1.5f * (float)v->editor.ui_scale);
}

// The field of view is vertical, so the frame is as high as the view.
static void draw_frame(const viewer *v, const char *name, float aspect) {
    float width = v->view.width, height = v->view.height,
          edge = roundf((width - height * aspect) / 2);
    for (int side = 0; side < 2 && edge >= 1; side++) {
        float from = side ? width - edge : 0, to = from + edge;
        ui_draw_patch((ui_point[]){in_window(v, v2(from, 0)), in_window(v, v2(to, 0)),
                                   in_window(v, v2(to, height)), in_window(v, v2(from, height))},
                      4, SHADE);
    }
    draw_box(v, v2(edge + 1, 1), v2(width - edge - 2, height - 2), CAMERA_COLOR);
    ui_draw_text(in_window(v, v2(width / 2, ui_ems(0.9f))), name, CAMERA_COLOR, SHADE);
}

static void draw_camera(const viewer *v, const viewport *view, const scene *seen_by,
                        const char *name, ui_color color) {
    camera drawn = scene_camera_now(seen_by);
    vec2 at;
    if (!viewport_project(view, drawn.eye, &at))
        return;
    view_axes axes = camera_axes(&drawn, seen_by->up);
    double size = 30 * v->editor.ui_scale * viewport_pixel_size(view, drawn.eye);
    double aspect = (double)seen_by->settings.width / seen_by->settings.height;
    dvec3 corners[4], middle = d3_add(drawn.eye, d3_scale(axes.forward, 1.6 * size));
    for (int i = 0; i < 4; i++)
        corners[i] =
            d3_add(middle, d3_add(d3_scale(axes.right, (i % 3 ? 0.5 : -0.5) * size * aspect),
                                  d3_scale(axes.up, (i < 2 ? 0.5 : -0.5) * size)));
    for (int i = 0; i < 4; i++) {
        draw_segment(v, view, drawn.eye, corners[i], color);
        draw_segment(v, view, corners[i], corners[(i + 1) % 4], color);
    }
    ui_draw_text(in_window(v, v2(at.x, at.y + ui_ems(1.4f))), name, color, SHADE);
}

static void draw_path(const viewer *v, const viewport *view, scene seen_by) {
    const int steps = 96;
    double seconds = editor_last_frame(&v->editor) / seen_by.settings.fps;
    dvec3 last = d3(0, 0, 0);
    for (int step = 0; step <= steps; step++) {
        scene then = scene_at(&seen_by, seconds * step / steps);
        dvec3 eye = scene_camera_now(&then).eye;
        if (step)
            draw_segment(v, view, last, eye, CAMERA_COLOR & ~0x60u);
        last = eye;
    }
}

static void draw_cameras(const viewer *v, const viewport *view) {
    const document *doc = &v->editor.document;
    scene now = draft_now(&doc->draft);
    if (doc->in_camera) {
        draw_frame(v, camera_label(document_camera(doc)),
                   (float)now.settings.width / (float)now.settings.height);
        return;
    }
    for (uint32_t i = 0; i < minu(now.cameras.count, MAX_LIGHT_ICONS); i++) {
        const named_camera *listed = &now.cameras.items[i];
        bool is_output = i == doc->draft.output_camera;
        now.camera = listed->view;
        now.camera_motion = listed->motion;
        draw_camera(v, view, &now, camera_label(listed), is_output ? CAMERA_COLOR : UI_DIM);
        if (is_output && v->timeline_shown && scene_camera_moves(&now))
            draw_path(v, view, now);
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
    if (dragging && (g.tool == TOOL_MOVE || g.tool == TOOL_SLIDE))
        draw_segment(v, view, p->drag.start.pivot, g.pivot, UI_TEXT);
    for (gizmo_handle handle = HANDLE_NONE; handle-- > 0;) {
        handle_shape shape = gizmo_shape(&g, view, handle);
        if (!dragging || handle == hot)
            draw_handle(v, &shape, handle, handle == hot);
    }
    if (dragging && p->drag.readout[0])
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
    if (!v->panels_hidden) {
        draw_cameras(v, &view);
        draw_compass(v, &view);
    }
    draw_lights(v, &view);
    draw_gizmo(v, &view);
    if (v->editor.pointer.gesture == GESTURE_BOX)
        draw_box(v, v->editor.pointer.pressed_at, v->editor.pointer.at, UI_ACCENT);
}
