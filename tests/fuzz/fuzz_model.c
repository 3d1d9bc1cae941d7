// A libFuzzer target for the model readers. RAYSMITH_FUZZ_FORMAT gives the extension that the input
// is read under, such as "ply"; "mtl" reads it as the library of a small OBJ file.
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "scene/util/files.h"
#include "tests/support/model_promises.h"

static char folder[256], input_path[300], model_path[300];

static void stop(const char *cause) {
    fprintf(stderr, "%s\n", cause);
    abort();
}

static void save(const char *path, const void *bytes, size_t size) {
    failure why;
    if (!file_write(path, bytes, size, &why))
        stop(why.message);
}

static void clean_up(void) {
    unlink(input_path);
    unlink(model_path);
    rmdir(folder);
}

static void set_up(void) {
    const char *format = getenv("RAYSMITH_FUZZ_FORMAT"), *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/raysmith-fuzz-XXXXXX", parent ? parent : "/tmp");
    if (!format || !mkdtemp(folder))
        stop("needs RAYSMITH_FUZZ_FORMAT, such as obj, and a temporary folder");
    atexit(clean_up);
    bool is_library = strcmp(format, "mtl") == 0;
    snprintf(input_path, sizeof input_path, "%s/seed.%s", folder, format);
    snprintf(model_path, sizeof model_path, "%s/seed.%s", folder, is_library ? "obj" : format);
    static const char obj[] = "mtllib seed.mtl\nv 0 0 0\nusemtl m\nf 1 1 1\nusemtl n\nf 1 1 1\n";
    if (is_library)
        save(model_path, obj, strlen(obj));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (!input_path[0])
        set_up();
    save(input_path, bytes, size);
    model loaded;
    failure why;
    if (model_read(model_path, &loaded, &why)) {
        const char *broken = model_broken_promise(&loaded);
        if (broken)
            stop(broken);
        model_free(&loaded);
    } else if (why.status != STATUS_INPUT || !strstr(why.message, model_path)) {
        stop(why.message);
    }
    return 0;
}
