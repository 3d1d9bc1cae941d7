#include "scene/settings.h"

#include "scene/color_map.h"
#include "scene/util/array.h"

const char *const integrator_names[] = {"auto", "plain", NULL};
static const char *const lights_names[] = {"file", "none", NULL};
static const char *const look_names[] = {"auto", "plain", NULL};
static const char *const tonemap_names[] = {"neutral", "aces", "reinhard", "none", NULL};
const char *const up_axis_names[] = {"y", "z", "-y", NULL};
static const char *const plain_environment_names[] = {"none", "sky", "studio", NULL};
static_assert(COUNT_OF(tonemap_names) == TONEMAP_COUNT + 1, "a name for each");

#define ALWAYS(...) .usual = {{__VA_ARGS__}}, .released = {{__VA_ARGS__}}
#define IMPROVED(today, first) .usual = {{today}}, .released = {{first}}
#define ADDED(today, first) IMPROVED(today, first), .added = true
#define ADDED_UNSET ALWAYS(FIELD_UNSET, FIELD_UNSET, FIELD_UNSET), .added = true
#define FIELD_NAME FIELD_SPECIAL
#define FIELD_OF(key, type, place, ...)                                                            \
    { #key, FIELD_##type, .offset = (place), __VA_ARGS__ }
#define STORED_FIELD(key, flag, member, type, usual, effect, value, help, ...)                     \
    FIELD_OF(key, type, offsetof(render_settings, member), __VA_ARGS__),
#define STORED_ROW(key, flag, member, type, defaults, redone, shown, text, ...)                    \
    {{flag, FIELD_##type, .offset = offsetof(render_settings, member), __VA_ARGS__},               \
     defaults,                                                                                     \
     .effect = EFFECT_##redone,                                                                    \
     .value = (shown),                                                                             \
     .help = (text)},
#define PASSING_ROW(member, flag, type, shown, text, ...)                                          \
    {{flag, FIELD_##type, .offset = offsetof(scene_overrides, member), __VA_ARGS__},               \
     .value = (shown),                                                                             \
     .help = (text)},
#define STYLE_FIELD(member, flag, type, shown, text, ...)                                          \
    FIELD_OF(member, type, offsetof(model_style, member), __VA_ARGS__),
#define STYLE_ROW(member, flag, type, shown, text, ...)                                            \
    {{flag, FIELD_##type, .offset = offsetof(model_style, member), __VA_ARGS__},                   \
     .value = (shown),                                                                             \
     .help = (text)},
#define FLAG(member, flag, ...) flag,

const setting setting_rows[] = {STORED_SETTINGS(STORED_ROW) PASSING_SETTINGS(PASSING_ROW)
                                    STYLE_SETTINGS(STYLE_ROW)};
const char *const setting_names[] = {STORED_SETTINGS(FLAG) PASSING_SETTINGS(FLAG)
                                         STYLE_SETTINGS(FLAG) NULL};
const field render_fields[] = {STORED_SETTINGS(STORED_FIELD){0}};
const field style_fields[] = {STYLE_SETTINGS(STYLE_FIELD){0}};

render_settings settings_default(void) {
    render_settings settings = {0};
    for (setting_key key = 0; render_fields[key].key; key++)
        field_set(&render_fields[key], &settings, setting_rows[key].usual);
    return settings;
}

render_settings settings_released(void) {
    render_settings settings = {0};
    for (setting_key key = 0; render_fields[key].key; key++)
        field_set(&render_fields[key], &settings, setting_rows[key].released);
    return settings;
}

setting_effect settings_compare(const render_settings *a, const render_settings *b) {
    setting_effect greatest = EFFECT_NONE;
    for (setting_key key = 0; render_fields[key].key; key++)
        if (field_differs(&render_fields[key], a, b))
            greatest = maxu(greatest, setting_rows[key].effect);
    if (a->given[SETTING_at] != b->given[SETTING_at])
        greatest = maxu(greatest, EFFECT_FILM);
    // Noise is judged as it is displayed.
    return a->noise > 0 && a->exposure != b->exposure ? maxu(greatest, EFFECT_FILM) : greatest;
}
