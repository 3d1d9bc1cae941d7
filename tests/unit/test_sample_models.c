// The public sample files, in every format.
#include <stdio.h>
#include <string.h>

#include "scene/formats/read.h"
#include "scene/formats/text.h"
#include "tests/support/models.h"

static uint64_t count_triangles(const model *loaded) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < loaded->parts.count; i++)
        if (loaded->parts.items[i].mesh != NO_INDEX)
            count += loaded->meshes.items[loaded->parts.items[i].mesh].triangle_count;
    return count;
}

// Draco's library is optional.
static bool lacks_draco(const char *path) {
    if (!strstr(path, "Draco"))
        return false;
    model loaded;
    failure why;
    bool ok = model_read(path, &loaded, &why);
    model_free(&loaded);
    return !ok && strcasestr(why.message, "install");
}

static void every_listed_file_has_its_triangle_count(void **state) {
    (void)state;
    file_contents table;
    failure why;
    assert_ok(file_read(test_data_path("triangles.tsv").text, &table, &why), why);
    span rows = span_of(table.bytes);
    take_line(&rows);
    assert_true(rows.at < rows.end);
    while (rows.at < rows.end) {
        span row = take_line(&rows), name = {row.at, strchrnul(row.at, '\t')};
        test_path path = test_data_path(excerpt(name).text);
        if (lacks_draco(path.text)) {
            print_message("%s is skipped: this build cannot decode Draco\n", path.text);
            continue;
        }
        model loaded = load_model(path.text);
        uint64_t count = count_triangles(&loaded);
        if (count != strtoull(name.end, NULL, 10))
            fail_msg("%s: got %llu", excerpt(row).text, (unsigned long long)count);
        model_free(&loaded);
    }
    file_contents_free(&table);
}

static void ordinary_files_give_no_warning(void **state) {
    (void)state;
    static const char *const names[] = {"cornell/CornellBox-Original.obj",
                                        "cornell/CornellBox-Glossy.obj",
                                        "cornell/CornellBox-Mirror.obj",
                                        "cornell/CornellBox-Sphere.obj",
                                        "reference/blocks.obj",
                                        "formats/assimp/OBJ/spider.obj",
                                        "formats/assimp/PLY/float-color.ply",
                                        "formats/assimp/STL/3DSMaxExport.STL"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        model loaded = load_model(test_data_path(names[i]).text);
        assert_warned(&loaded, NULL);
        model_free(&loaded);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_listed_file_has_its_triangle_count),
        cmocka_unit_test(ordinary_files_give_no_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
