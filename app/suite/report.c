#include "app/suite/report.h"

typedef struct report_file {
    const char *name;
    void (*print)(const suite_report *report, FILE *out);
} report_file;

static const report_file FILES[] = {{"junit.xml", report_print_junit},
                                    {"index.html", report_print_html}};

static bool join_path(const char *folder, const char *name, char path[PATH_MAX], failure *why) {
    if (!folder[0])
        return FAIL(why, STATUS_USAGE, "the report's folder has no name");
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX ||
           FAIL(why, STATUS_OUTPUT, "the name of the report's folder is too long");
}

bool report_prepare(const char *folder, failure *why) {
    char path[PATH_MAX];
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        if (!join_path(folder, FILES[i].name, path, why) || !file_make_folders(path, why) ||
            !file_check_writable(path, why))
            return false;
    return true;
}

bool report_write(const char *folder, const suite_report *report, failure *why) {
    char path[PATH_MAX];
    file_set set = {0};
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        FILE *out =
            join_path(folder, FILES[i].name, path, why) ? file_set_open(&set, path, why) : NULL;
        if (!out)
            return file_set_finish(&set, false, why);
        FILES[i].print(report, out);
    }
    return file_set_finish(&set, true, why);
}
