// The targets for files of data.
#include <unistd.h>

#include "app/batch/whole.h"
#include "app/suite/suite.h"
#include "scene/animate/cameras.h"
#include "scene/file/cameras.h"
#include "scene/file/scene_file.h"
#include "scene/formats/import.h"
#include "scene/formats/read.h"
#include "scene/images/read.h"
#include "scene/open/open.h"
#include "scene/revisions.h"
#include "scene/share/export.h"
#include "scene/space/placement.h"
#include "scene/util/paths.h"
#include "tests/fuzz/sandbox.h"
#include "tests/fuzz/targets.h"
#include "tests/support/model_promises.h"
#include "tests/support/scene_text.h"
#include "tests/support/zip_file.h"

// Evaluates every track, joint and key, for the sanitizers to watch.
static void play_scene(const scene *s) {
    scene then = scene_at(s, 0.5);
    scene_swept_bounds(&then, affine_identity());
    scene_camera_now(&then);
}

// Only its size, or splats with nothing beside them, may stop an export.
static void export_scene(const scene *s) {
    warning_list warnings = {0};
    failure why = {0};
    require(scene_export(s, "export.glb", false, &warnings, &why) || why.status == STATUS_OUTPUT ||
                (why.status == STATUS_INPUT && scene_take_census(s).splats),
            why.message);
    warnings_free(&warnings);
}

static bool check_styled_model(const char *path, const model_style *style) {
    model loaded;
    failure why = {0};
    if (!require_blame(model_read_styled(path, style, &loaded, &why), path, &why))
        return false;
    const char *broken = model_broken_promise(&loaded);
    require(!broken, broken);
    scene s;
    scene_init(&s);
    scene_object object = scene_object_default(OBJECT_MODEL);
    if (scene_add_model(&s, NULL, &loaded, &object.model, &why) &&
        scene_add_object(&s, &object, &why))
        play_scene(&s);
    scene_free(&s);
    return true;
}

bool check_model(const char *path) {
    if (path_has_extension(path, ".ply"))
        check_styled_model(path, &(model_style){.color_by = "z"});
    return check_styled_model(path, &(model_style){0});
}

bool check_library(const char *path) {
    (void)path; // user.obj names it
    return check_model("user.obj");
}

// An archive's checksums would stop nearly every change to the XML within it.
bool check_3mf_model(const char *path) {
    file_contents file;
    failure why = {0};
    require(file_read(path, &file, &why), why.message);
    const zip_entry entries[] = {{"3D/3dmodel.model", file.bytes, file.size},
                                 {"again.model", file.bytes, file.size},
                                 {"map.pfm", .bytes = "PF\n1 1\n-1\n>>>>>>>>>>>>"},
                                 {0}};
    require(zip_file_write("packed.3mf", entries), "cannot write an archive");
    file_contents_free(&file);
    return check_model("packed.3mf");
}

static void require_sound_camera(const camera *view, up_axis up) {
    view_axes axes = camera_axes(view, up);
    require(isfinite(d3_length(view->eye) + d3_length(view->target)), "a camera is not finite");
    require(fabs(d3_dot(d3_cross(axes.up, axes.right), axes.forward) - 1) < 1e-3,
            "a camera's axes are not at right angles");
}

// The text that the scene in `path` is saved as, or NULL if it does not load.
static char *resave(const char *path, bool is_lenient, failure *why) {
    scene s;
    scene_choices chosen;
    char *text = NULL;
    if (!scene_file_read(path, NULL, is_lenient, &s, &chosen, why))
        return NULL;
    require(scene_file_text(&s, path, &text, why), why->message);
    play_scene(&s);
    scene_free(&s);
    return text;
}

// Whatever loads can be saved, and then loads and saves as the same text. Takes over `text`.
static void require_lasting(const char *path, bool is_lenient, char *text) {
    failure why = {0};
    sandbox_save(path, text, strlen(text));
    char *again = resave(path, is_lenient, &why);
    require(again, why.message);
    require(again && strcmp(text, again) == 0, "a saved scene changes when it is saved again");
    free(text);
    free(again);
}

bool check_scene(const char *path) {
    failure why = {0};
    char *text = resave(path, false, &why);
    if (!require_blame(text, path, &why)) {
        if ((text = resave(path, true, &why)))
            require_lasting(path, true, text);
        return false;
    }
    scene s;
    if (require_blame(scene_open(path, NULL, &s, &why), path, &why)) {
        require_sound_camera(&s.camera, s.up);
        export_scene(&s);
        scene_free(&s);
    }
    require_lasting(path, false, text);
    return true;
}

bool check_image(const char *path) {
    // A resumed batch judges a file by its name. For .hdr it reads it, as below.
    static const char *const names[] = {"a.png", "a.jpg", "a.pfm", "a.npy", "a.exr", "a.json"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        require(access(names[i], F_OK) == 0 || link(path, names[i]) == 0, "cannot make a link");
        file_looks_whole(names[i]);
        picture_read_shape(names[i]);
    }
    image picture;
    failure why = {0};
    if (!require_blame(image_read(path, &picture, &why), path, &why))
        return false;
    require(picture.width && picture.height, "an image has no pixels");
    (void)((volatile char *)picture.pixels)[image_byte_count(&picture) - 1];
    image_free(&picture);
    return true;
}

static bool check_cameras_at(const char *path, const char *blamed, uint32_t width,
                             uint32_t height) {
    const render_settings settings = {.width = 64, .height = 48};
    camera_list list;
    failure why = {0};
    bool accepted = require_blame(cameras_read(path, width, height, &list, &why), blamed, &why);
    for (uint32_t i = 0; accepted && i < list.count; i++) {
        sized_camera shown = listed_camera_resolve(&list.items[i], &settings, d3(0, 0, 0));
        require_sound_camera(&shown.view, UP_Y);
        json_t *record = camera_to_json(&shown, UP_Y);
        require(record, "a camera that loads cannot be written");
        json_decref(record);
    }
    ARRAY_FREE(list);
    return accepted;
}

bool check_cameras(const char *path) {
    check_cameras_at(path, path, 64, 48);
    return check_cameras_at(path, path, 0, 0);
}

// The input is both files of a model, with "====" between them.
static bool check_colmap(const char *path, const char *cameras, const char *images) {
    file_contents file;
    failure why = {0};
    require(file_read(path, &file, &why), why.message);
    const char *gap = memmem(file.bytes, file.size, "====", 4), *end = file.bytes + file.size;
    const char *rest = gap ? gap + 4 : end;
    sandbox_save(cameras, file.bytes, (size_t)((gap ? gap : end) - file.bytes));
    sandbox_save(images, rest, (size_t)(end - rest));
    file_contents_free(&file);
    return check_cameras_at(cameras, strchr(cameras, '.'), 0, 0);
}

bool check_colmap_text(const char *path) {
    return check_colmap(path, "cameras.txt", "images.txt");
}

bool check_colmap_binary(const char *path) {
    return check_colmap(path, "cameras.bin", "images.bin");
}

bool check_suite(const char *path) {
    suite loaded;
    failure why = {0};
    bool accepted = require_blame(suite_read(path, &loaded, &why), path, &why);
    for (size_t i = 0; accepted && i < loaded.case_count; i++) {
        const suite_case *test = &loaded.cases[i];
        require(suite_case_matches(test, test->name), "a case does not match its own name");
        if (require_blame(test->mistake.status == STATUS_OK, path, &test->mistake))
            require(test->scene_path && strcmp(test->reference_path, test->candidate_path) != 0,
                    "a case lacks a scene, or a run would overwrite its reference");
    }
    suite_free(&loaded);
    return accepted;
}
