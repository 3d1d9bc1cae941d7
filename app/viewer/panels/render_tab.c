#include "app/viewer/panels/panels.h"

void list_missing_files(editor *e, uint32_t most, float width_ems) {
    const missing_list *missing = &editor_summary(e)->missing;
    for (uint32_t i = 0; i < minu(missing->count, most); i++) {
        const missing_file *file = &missing->items[i];
        ui_paragraph(UI_TEXT, width_ems, "%s%s%s", file->path,
                     !file->detail                     ? ""
                     : file->kind == MISSING_SIDE_FILE ? ", for "
                                                       : ": ",
                     file->detail ? file->detail : "");
    }
    if (missing->count > most)
        ui_text(UI_DIM, "and %u more, which the Render tab lists", missing->count - most);
}

void render_tab(viewer *v) {
    editor *e = &v->editor;
    if (ui_section("Film", true)) {
        property_slider(e, SUBJECT_RENDER, "exposure", "Exposure", -8, 8);
        property_row(e, SUBJECT_RENDER, "tonemap", "Tone map", 0);
    }
    if (ui_section("Sampling", true)) {
        property_row(e, SUBJECT_RENDER, "spp", "Samples", 0);
        property_row(e, SUBJECT_RENDER, "bounces", "Bounces", 0);
        property_row(e, SUBJECT_RENDER, "integrator", "Integrator", 0);
        ui_tooltip("Auto is clean soonest. Plain is simple path tracing.");
        property_row(e, SUBJECT_RENDER, "clamp", "Clamp", 0.1);
        ui_tooltip("The most that one path may add. 0 is off.");
        property_row(e, SUBJECT_RENDER, "seed", "Seed", 0.1);
        property_row(e, SUBJECT_RENDER, "denoise", "Denoise", 0);
    }
    if (ui_section("Figure", false)) {
        property_row(e, SUBJECT_RENDER, "transparent", "Transparent", 0);
        property_row(e, SUBJECT_RENDER, "ground", "Ground", 0);
        property_row(e, SUBJECT_RENDER, "clay", "Clay", 0);
        property_row(e, SUBJECT_RENDER, "wireframe", "Wireframe", 0.02);
    }
    if (ui_section("Output", true)) {
        property_row(e, SUBJECT_RENDER, "size", "Size", 2);
        control_row(v, "", "Match its shape", "Match output shape");
        control_row(v, "", "Render to a file...", "Render picture");
        control_row(v, "", "Save the view as PNG", "Save picture");
    }
    if (editor_summary(e)->missing.count && ui_section("Missing files", true)) {
        list_missing_files(e, NO_INDEX, 0);
        control_row(v, "", "Find files...", "Find files");
    }
    const warning_list *warnings = &e->document.draft.scene.warnings;
    if (warnings->count && ui_section("Warnings", true))
        for (uint32_t i = 0; i < warnings->count; i++)
            ui_paragraph(UI_ACCENT, 0, "%s", warnings->items[i]);
}
