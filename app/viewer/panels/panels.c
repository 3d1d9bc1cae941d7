// Lays the panels out, with the status line and the messages over the view.
#include "app/viewer/panels/panels.h"

#include "app/editor/open_actions.h"
#include "scene/util/clock.h"
#include "scene/util/paths.h"

static void status_line(const viewer *v, ui_rect place) {
    if (!ui_begin_panel("status", place, true))
        return;
    const editor *e = &v->editor;
    const view_status *status = &e->shown.status;
    const renderer_stats *stats = &status->stats;
    ui_text(UI_TEXT, "%s", stats->device ? stats->device : "");
    ui_beside(0);
    ui_text(UI_DIM, "%s", stats->device_name ? stats->device_name : "");
    ui_beside(0);
    if (status->error.status) {
        ui_text(UI_ERROR, "  Rendering has stopped");
    } else if (!stats->samples) {
        ui_text(UI_DIM, "  Building the world...");
    } else {
        double ms = fmax(stats->render_ms, 1e-3);
        ui_text(UI_TEXT, "     %u of %u samples%s", stats->samples,
                e->document.draft.scene.settings.samples, e->paused ? ", paused" : "");
        ui_beside(0);
        ui_text(UI_DIM, "     %u × %u%s      %.1f ms a frame      %.1f Mrays/s      %.0f MB",
                e->shown.picture.width, e->shown.picture.height,
                status->full_size ? "" : " (reduced)", ms / stats->mean_samples,
                (double)stats->rays / ms / 1e3, (double)stats->device_bytes / 1e6);
    }
    if (place.width > ui_ems(62)) {
        ui_beside(-6.5f);
        ui_text(UI_DIM, "F1 for controls");
    }
    ui_end_panel();
}

static float card_ems(const viewer *v) {
    return clampf(v->area.width / ui_ems(1) - 3, 10, 44);
}

static double notice_seconds_left(const viewer *v) {
    const notice *last = &v->editor.notice;
    double reading_time = 2.5 + (double)strlen(last->text) / 12;
    return last->text[0] ? last->time + (last->is_error ? 2 : 1) * reading_time - clock_seconds()
                         : -INFINITY;
}

static bool shows_placeholders(editor *e) {
    const missing_list *missing = &editor_summary(e)->missing;
    for (uint32_t i = 0; i < missing->count; i++)
        if (missing->items[i].kind != MISSING_SIDE_FILE)
            return true;
    return false;
}

static void missing_card(viewer *v) {
    ui_paragraph(UI_ACCENT, card_ems(v),
                 "These files are missing, and show in pink. Saving keeps their names.");
    list_missing_files(&v->editor, 6, card_ems(v));
    control_button(v, "Find files...", "Find files", 0);
    ui_beside(0);
    v->missing_dismissed = ui_button("Later", 0, false);
}

static void output_card(editor *e) {
    ui_paragraph(UI_TEXT, 20, "%s is on the server.", path_file_name(e->last_output));
    bool downloads = ui_button("Download", 0, true);
    if (downloads)
        screen_get_link()->send_file(e, e->last_output);
    ui_beside(0);
    if (ui_button("Dismiss", 0, false) || downloads)
        e->last_output[0] = '\0';
}

static void messages(viewer *v) {
    static const char *const errands[] = {[ERRAND_FOCUS] = "Click the point to focus on",
                                          [ERRAND_AIM] = "Click the point to aim at",
                                          [ERRAND_BOX] = "Drag a box around what to select"};
    editor *e = &v->editor;
    float middle = v->area.x + v->area.width / 2;
    ui_point top = {middle, v->area.y + ui_ems(2)};
    ui_point bottom = {middle, v->area.y + v->area.height - ui_ems(0.8f)};
    bool is_repeat = e->reload_error.status && strcmp(e->notice.text, e->reload_error.message) == 0;
    if ((e->pointer.errand || (notice_seconds_left(v) > 0 && !is_repeat)) &&
        ui_begin_card("notice", bottom, false, false)) {
        if (e->pointer.errand)
            ui_text(UI_ACCENT, "%s", errands[e->pointer.errand]);
        else
            ui_paragraph(e->notice.is_error ? UI_ERROR : UI_TEXT, card_ems(v), "%s",
                         e->notice.text);
        ui_end_panel();
    }
    if (e->last_output[0] && screen_get_link() && ui_begin_card("output", top, true, true)) {
        output_card(e);
        ui_end_panel();
    } else if (e->update.is_held_up && ui_begin_card("held", top, true, true)) {
        ui_paragraph(UI_ACCENT, card_ems(v),
                     "The scene has moved on. Its updates wait while you have unsaved edits.");
        e->update.overrules_edits |= ui_button("Go on and lose my edits", 0, false);
        ui_end_panel();
    } else if (e->changed_on_disk && ui_begin_card("changed", top, true, true)) {
        ui_paragraph(UI_ACCENT, card_ems(v), "%s, or a file that it uses, has changed on disk.",
                     document_name(&e->document));
        if (ui_button("Reload and lose my edits", 0, false))
            editor_reload(e);
        ui_beside(0);
        if (ui_button("Keep my edits", 0, false))
            e->changed_on_disk = false;
        ui_end_panel();
    } else if (e->reload_error.status && ui_begin_card("broken", top, true, true)) {
        ui_paragraph(UI_ERROR, card_ems(v), "%s", e->reload_error.message);
        ui_paragraph(UI_DIM, card_ems(v), "The scene stays as it was until the file is mended.");
        if (ui_button("Dismiss", 0, false))
            e->reload_error.status = STATUS_OK;
        ui_end_panel();
    } else if (!shows_placeholders(e)) {
        v->missing_dismissed = false;
    } else if (!v->missing_dismissed && ui_begin_card("missing", top, true, true)) {
        missing_card(v);
        ui_end_panel();
    }
}

bool panels_are_animated(const viewer *v) {
    return notice_seconds_left(v) > -1 || ui_is_holding();
}

void panels_frame(viewer *v, double seconds) {
    ui_begin_frame(v->size, v->input.mouse, v->input.modifiers, (float)seconds);
    ui_rect area = v->area;
    float right = area.x + area.width, bottom = area.y + area.height;
    menu_bar(v);
    if (area.x > 0) {
        outliner_panel(v, (ui_rect){0, area.y, area.x, area.height});
        inspector_panel(v, (ui_rect){right, area.y, ui_ems(INSPECTOR_EMS), area.height});
    }
    if (v->timeline_shown)
        timeline_panel(v, (ui_rect){0, bottom, v->size.x, ui_ems(TIMELINE_EMS)});
    status_line(v, (ui_rect){0, v->size.y - ui_ems(STATUS_EMS), v->size.x, ui_ems(STATUS_EMS)});
    messages(v);
    dialogs(v);
    char text[96];
    if (ui_take_refused_text(text, sizeof text))
        editor_check(&v->editor,
                     FAIL(&v->editor.why, STATUS_USAGE,
                          "\"%s\" is not a number, or a sum such as (1 + 0.5) / 2", text));
    if (!ui_is_holding())
        editor_settle(&v->editor);
    input_apply(v, seconds);
    overlay(v);
    ui_end_frame();
}

void panels_settle(viewer *v) {
    for (int i = 0; i < SETTLING_FRAMES; i++)
        panels_frame(v, 0);
}
