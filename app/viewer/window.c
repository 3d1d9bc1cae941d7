// The window: its size and scale, and the view's place in it.
#include "app/viewer/viewer.h"

bool window_open(viewer *v, const arguments *args, failure *why) {
    if (!screen_open(args, why))
        return false;
    ui_start();
    v->is_open = true;
    v->zoom = 1;
    v->outliner_ems = OUTLINER_EMS;
    v->input.mouse = (ui_point){-1, -1};
    return window_lay_out(v, why);
}

void window_close(viewer *v) {
    ARRAY_FREE(v->outline);
    if (v->is_open)
        ui_stop();
    screen_close();
}

// What the panels take of the window: x and y before the view, and width and height in all.
static ui_rect margins(const viewer *v) {
    float sides = v->panels_hidden ? 0 : 1, top = ui_ems(UI_MENU_BAR_EMS);
    return (ui_rect){sides * ui_ems(v->outliner_ems), top,
                     sides * (ui_ems(v->outliner_ems) + ui_ems(INSPECTOR_EMS)),
                     top + ui_ems(STATUS_EMS) + (v->timeline_shown ? ui_ems(TIMELINE_EMS) : 0)};
}

void window_fit_view(viewer *v, uint32_t width, uint32_t height) {
    screen_resize((ui_point){(float)width + margins(v).width, (float)height + margins(v).height});
}

bool window_lay_out(viewer *v, failure *why) {
    editor *e = &v->editor;
    screen_shape shape = screen_measure();
    if (!shape.size.x)
        return true;
    v->size = shape.size;
    v->density = shape.density;
    float scale = shape.scale * v->zoom;
    if (scale != e->ui_scale && !ui_set_scale(scale))
        return FAIL(why, STATUS_DEVICE, "cannot make the font's texture");
    e->ui_scale = scale;

    ui_rect margin = margins(v);
    v->view = v->area = (ui_rect){margin.x, margin.y, maxf(v->size.x - margin.width, 1),
                                  maxf(v->size.y - margin.height, 1)};
    if (v->output_shape) {
        const render_settings *output = &e->document.draft.scene.settings;
        float aspect = (float)output->width / (float)output->height;
        v->view.width = clampf(roundf(v->area.height * aspect), 1, v->area.width);
        v->view.height = clampf(roundf(v->area.width / aspect), 1, v->area.height);
        v->view.x += floorf((v->area.width - v->view.width) / 2);
        v->view.y += floorf((v->area.height - v->view.height) / 2);
    }
    e->width = (uint32_t)v->view.width;
    e->height = (uint32_t)v->view.height;
    return true;
}
