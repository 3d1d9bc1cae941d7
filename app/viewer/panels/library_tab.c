#include "app/editor/material_actions.h"
#include "app/viewer/panels/panels.h"

enum {
    COLUMNS = 4
};

void library_tab(viewer *v) {
    editor *e = &v->editor;
    uint32_t shown;
    bool has_one = editor_shown_material(e, &shown) && shown != NO_INDEX;
    swatches_start(&v->swatches, v->device, e->hooks.wake);
    ui_paragraph(UI_DIM, 0, "%s",
                 editor_active_object(e) == NO_INDEX
                     ? "Select something, and then click a material."
                     : "A click gives the selection that material.");
    for (uint32_t i = 0; i < LIBRARY_SIZE; i++) {
        screen_texture **thumbnail = &v->swatch_textures[i];
        if (!*thumbnail && i < v->swatches.done)
            ui_set_picture(thumbnail, v->swatches.pictures[i].pixels, SWATCH_SIDE, SWATCH_SIDE);
        bool is_used = has_one && strcmp(e->document.draft.scene.materials.items[shown].name,
                                         library_name(i)) == 0;
        if (ui_swatch(library_name(i), *thumbnail, i, COLUMNS, is_used))
            editor_use_library(e, i);
    }
}
