#include "app/editor/stage.h"
#include "app/viewer/panels/panels.h"
#include "scene/util/encoding.h"

// Typing "0.5" passes through "0", so a value that will not do is no error: it is just not taken.
static void offer(editor *e, property *p) {
    for (size_t i = 0; p->field->max > p->field->min && i < field_width(p->field); i++)
        p->value.numbers[i] = fmin(fmax(p->value.numbers[i], p->field->min), p->field->max);
    failure unwanted;
    if (property_check(e, p, &unwanted))
        property_adjust(e, p);
}

static void offer_numbers(editor *e, property *p, ui_edit edit) {
    p->kept = ~edit.changed;
    p->is_relative = edit.is_dragged && p->field->type == FIELD_VECTOR;
    if (edit.is_withdrawn)
        editor_withdraw(e);
    else if (edit.changed)
        offer(e, p);
}

static bool choice_row(const char *label, const char *const *words, double *chosen) {
    if (!ui_begin_choice(label, capitalised(words[(int)*chosen]).text, 0))
        return false;
    double before = *chosen;
    for (int i = 0; words[i]; i++)
        if (ui_option(capitalised(words[i]).text, i == before))
            *chosen = i;
    ui_end_choice();
    return *chosen != before;
}

void property_row(editor *e, subject of, const char *key, const char *label, double speed) {
    property p;
    if (!property_find(e, of, key, &p))
        return;
    const field *row = p.field;
    double *numbers = p.value.numbers;
    bool changed = false, on = numbers[0] != 0;
    if (row->words) {
        changed = choice_row(label, row->words, numbers);
    } else if (field_is_switch(row)) {
        changed = ui_check(label, &on);
        numbers[0] = on;
    } else {
        bool whole = field_holds_counts(row);
        speed = speed > 0 ? speed : fmax(fabs(numbers[0]) / 100, whole ? 0.1 : 1e-3);
        offer_numbers(e, &p,
                      ui_numbers(label, numbers, (uint32_t)field_width(row), speed, row->min,
                                 row->max, whole ? "%.0f" : "%.4g"));
    }
    if (changed)
        offer(e, &p);
}

void property_slider(editor *e, subject of, const char *key, const char *label, double min,
                     double max) {
    property p;
    if (property_find(e, of, key, &p))
        offer_numbers(
            e, &p,
            ui_numbers(label, p.value.numbers, 1, 0, min, max, max - min > 20 ? "%.1f°" : "%.3f"));
}

void property_color(editor *e, subject of, const char *key, const char *label,
                    const char *strength_label) {
    property p;
    if (!property_find(e, of, key, &p))
        return;
    double *linear = p.value.numbers, largest = fmax(linear[0], fmax(linear[1], linear[2]));
    double strength = strength_label ? largest : fmax(largest, 1);
    float srgb[3];
    for (int i = 0; i < 3; i++)
        srgb[i] = strength > 0 ? linear_to_srgb((float)(linear[i] / strength)) : 0;
    bool changed = ui_color_field(label, srgb);
    for (int i = 0; changed && i < 3; i++)
        linear[i] = srgb_to_linear(srgb[i]) * (strength > 0 ? strength : 1);
    ui_edit edit = {0};
    if (strength_label)
        edit = ui_numbers(strength_label, &strength, 1, fmax(strength / 100, 0.02), 0, 1e9, "%.5g");
    if (edit.is_withdrawn) {
        editor_withdraw(e);
    } else if (edit.changed) {
        changed = true;
        for (int i = 0; i < 3; i++)
            linear[i] = largest > 0 ? linear[i] / largest * strength : strength;
    }
    if (changed)
        offer(e, &p);
}

void control_button(viewer *v, const char *label, const char *item, float width_ems) {
    const control *c = control_labelled(item);
    if (ui_button(label, width_ems, control_is_on(v, c)))
        control_run(v, c);
    char tip[96];
    snprintf(tip, sizeof tip, "%s (%s)", c->label, c->keys);
    if (c->keys[0])
        ui_tooltip(tip);
}

void control_row(viewer *v, const char *heading, const char *label, const char *item) {
    ui_label(heading);
    control_button(v, label, item, UI_FILL);
}

double drag_speed(const editor *e) {
    return stage_unit(&e->document.draft.scene) / 100;
}

void name_row(editor *e, const char *label, const char *name, bool take_focus,
              bool (*rename)(editor *e, const char *name)) {
    char text[256];
    utf8_copy_into(text, name, sizeof text);
    if (ui_text_field(label, text, sizeof text, take_focus) == UI_TYPED)
        rename(e, text);
}
