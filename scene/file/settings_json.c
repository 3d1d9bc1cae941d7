#include "scene/file/settings_json.h"

#include "scene/file/reader.h"

bool settings_read(json_node object, render_settings *settings, failure *why) {
    for (setting_key key = 0; render_fields[key].key; key++)
        settings->given[key] = json_member(&object, render_fields[key].key).value != NULL;
    return read_fields(object, render_fields, 0, settings, why) &&
           json_check_pixels(json_member(&object, "size"), settings->width, settings->height, why);
}

// A value that was given is written even if it is the default, which a later version may change.
static bool is_written(const render_settings *settings, setting_key key) {
    render_settings defaults = settings_default();
    return settings->given[key] || field_differs(&render_fields[key], settings, &defaults);
}

void settings_write(json_writer *w, const char *key, const render_settings *settings) {
    bool any = false;
    for (setting_key row = 0; render_fields[row].key; row++)
        any |= is_written(settings, row);
    if (!any)
        return;
    write_item(w, key);
    bool outer = write_open(w, '{', false);
    for (setting_key row = 0; render_fields[row].key; row++)
        if (is_written(settings, row))
            write_field(w, &render_fields[row], field_get(&render_fields[row], settings));
    write_close(w, '}', outer);
}

bool settings_need_added_keys(const render_settings *settings) {
    for (setting_key key = 0; render_fields[key].key; key++)
        if (setting_rows[key].added && is_written(settings, key))
            return true;
    return false;
}
