#include "app/viewer/panels/panels.h"

void inspector_panel(viewer *v, ui_rect place) {
    static const char *const names[] = {"Object", "Library", "Camera", "World", "Render", NULL};
    static void (*const tabs[])(viewer *) = {object_tab, library_tab, camera_tab, world_tab,
                                             render_tab};
    if (!ui_begin_panel("inspector", place, false))
        return;
    // Whoever selects something wants to see it, unless it is to be given a material.
    uint32_t active = editor_active_object(&v->editor);
    if (active != v->inspected && active != NO_INDEX && tabs[v->tab] != library_tab)
        v->tab = 0;
    v->inspected = active;
    ui_tabs(names, &v->tab, true);
    ui_begin_scroll(names[v->tab], 0, false);
    ui_gap();
    tabs[v->tab](v);
    ui_end_scroll();
    v->renaming = false;
    ui_end_panel();
}
