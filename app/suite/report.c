#include "app/suite/report.h"

#include "scene/util/paths.h"

typedef struct report_file {
    const char *name;
    void (*print)(const suite_report *report, FILE *out);
} report_file;

static const report_file FILES[] = {{"junit.xml", report_print_junit},
                                    {"index.html", report_print_html}};

bool report_prepare(const char *folder, failure *why) {
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        path_text path = path_within(folder, FILES[i].name);
        if (strlen(path.text) >= PATH_MAX) // which would leave a message no room for the cause
            return FAIL(why, STATUS_OUTPUT, "the name of the report's folder is too long");
        if (!file_make_folders(path.text, why) || !file_check_writable(path.text, why))
            return false;
    }
    return true;
}

bool report_write(const char *folder, const suite_report *report, failure *why) {
    file_set set = {0};
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        FILE *out = file_set_open(&set, path_within(folder, FILES[i].name).text, why);
        if (!out)
            return file_set_finish(&set, false, why);
        FILES[i].print(report, out);
    }
    return file_set_finish(&set, true, why);
}
