#include "app/suite/defaults.h"

#include <ctype.h>
#include <sys/stat.h>

#include "scene/file/json_scan.h"
#include "scene/file/settings_json.h"

bool suite_defaults_read(json_node root, suite_defaults *defaults, failure *why) {
    json_node recorded = json_member(&root, "defaults");
    bool is_first_version = json_number_value(json_member(&root, "version").value) == 1;
    if (is_first_version && recorded.value)
        return JSON_FAIL(recorded, why,
                         "needs \"version\": 2; version 1 has the first release's defaults");
    // A record lacks the settings that came after it, whose released values act as it expects.
    defaults->unrecorded = !is_first_version && !recorded.value;
    defaults->settings = defaults->unrecorded ? settings_default() : settings_released();
    return settings_read(recorded, &defaults->settings, why);
}

// The record goes last, after the line end and indent that the first key has.
static void write_with_record(json_writer *w, const json_document *document,
                              render_settings settings) {
    const char *text = document->contents.bytes, *indent = json_root(document).text + 1;
    const char *end = strrchr(text, '}');
    while (isspace((unsigned char)end[-1]))
        end--;
    for (setting_key key = 0; render_fields[key].key; key++)
        settings.given[key] = true;
    write_text(w, "%.*s,%.*s", (int)(end - text), text, (int)(json_skip_space(indent) - indent),
               indent);
    settings_write(w, "defaults", &settings);
    write_text(w, "%s", end);
}

bool suite_defaults_record(const json_document *document, const suite_defaults *defaults,
                           failure *why) {
    struct stat facts;
    if (stat(document->path, &facts) == 0 && !S_ISREG(facts.st_mode))
        return FAIL(why, STATUS_OUTPUT,
                    "%s: cannot record the suite's defaults, since it is not a regular file",
                    document->path);
    file_set one = {0};
    json_writer w = {file_set_open(&one, document->path, why), .first = true, .why = why};
    if (w.stream)
        write_with_record(&w, document, defaults->settings);
    bool ok = w.stream && (!w.failed || FAIL_IN(why, "%s: cannot write", document->path));
    return file_set_finish(&one, ok, why);
}
