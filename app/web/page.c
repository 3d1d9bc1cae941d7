#include "app/web/page.h"

#include <string.h>

#include "scene/util/array.h"

#define EMBED(name, file)                                                                          \
    extern const char name[]; /* NOLINT(bugprone-macro-parentheses): a name takes none */          \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" PAGE_FOLDER "/" file "\"\n"              \
            ".byte 0\n.popsection")

EMBED(index_html, "index.html");
EMBED(page_css, "page.css");
EMBED(display_js, "display.js");
EMBED(input_js, "input.js");
EMBED(files_js, "files.js");
EMBED(link_js, "link.js");

#define SCRIPT "text/javascript; charset=utf-8"

const page_file *page_find(const char *path) {
    static const page_file files[] = {{"/", "text/html; charset=utf-8", index_html},
                                      {"/page.css", "text/css; charset=utf-8", page_css},
                                      {"/display.js", SCRIPT, display_js},
                                      {"/input.js", SCRIPT, input_js},
                                      {"/files.js", SCRIPT, files_js},
                                      {"/link.js", SCRIPT, link_js}};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (strcmp(path, files[i].path) == 0)
            return &files[i];
    return NULL;
}
