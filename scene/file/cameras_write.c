#include "scene/file/cameras.h"

#include "scene/file/schema.h"
#include "scene/space/distortion.h"
#include "scene/util/encoding.h"
#include "scene/util/paths.h"

// Adding 0 turns -0 into 0.
static json_t *row_json(double a, double b, double c, double d) {
    return json_pack("[ffff]", a + 0.0, b + 0.0, c + 0.0, d + 0.0);
}

static json_t *matrix_json(affine t) {
    return json_pack("[oooo]", row_json(t.x.x, t.y.x, t.z.x, t.origin.x),
                     row_json(t.x.y, t.y.y, t.z.y, t.origin.y),
                     row_json(t.x.z, t.y.z, t.z.z, t.origin.z), row_json(0, 0, 0, 1));
}

// Adds the keys of `more`, and releases it. On failure, which NULL for either is, releases both.
static json_t *joined(json_t *object, json_t *more) {
    if (json_object_update_new(object, more) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *with_focus(json_t *object, const camera *view) {
    double focus = camera_focus_distance(view);
    return view->aperture == 0 ? object
                               : joined(object, json_pack("{sf sf}", "aperture", view->aperture,
                                                          "focus_distance", focus));
}

static json_t *with_distortion(json_t *object, const camera *view) {
    coefficient_list listed = camera_coefficients(view);
    if (!listed.count)
        return object;
    json_t *numbers = json_array();
    for (size_t i = 0; i < listed.count; i++)
        if (json_array_append_new(numbers, json_real(listed.values[i])) != 0) {
            json_decref(numbers);
            return joined(object, NULL);
        }
    return joined(object, json_pack("{so}", "distortion", numbers));
}

json_t *camera_to_json(const sized_camera *shown, up_axis up) {
    const camera *view = &shown->view;
    calibration k = camera_calibration(shown);
    affine to_world = camera_to_world(view, up, AXES_OF_OPENCV), to_camera = affine_identity();
    affine_invert(to_world, &to_camera);
    // The oldest version that will do, so that the first release reads whatever it can.
    json_t *record =
        json_pack("{si si si ss s[[fff][fff][fff]] so so}", "version",
                  camera_bends_rays(view) ? 2 : 1, "width", (int)shown->width, "height",
                  (int)shown->height, "projection", projection_names[view->projection], "K", k.fx,
                  0.0, k.cx - 0.5, 0.0, k.fy, k.cy - 0.5, 0.0, 0.0, 1.0, "camera_to_world",
                  matrix_json(to_world), "world_to_camera", matrix_json(to_camera));
    return with_focus(with_distortion(record, view), view);
}

static const char *const intrinsic_keys[] = {"w",
                                             "h",
                                             "fl_x",
                                             "fl_y",
                                             "cx",
                                             "cy",
                                             "camera_angle_x",
                                             "camera_angle_y",
                                             "is_fisheye",
                                             "latlong",
                                             "k1",
                                             "k2",
                                             "k3",
                                             "k4",
                                             "k5",
                                             "k6",
                                             "p1",
                                             "p2",
                                             "s1",
                                             "s2",
                                             "s3",
                                             "s4"};

// nerfstudio would misread a rational model's k4, and refuses this name for it.
static const char *model_name(const camera *view) {
    return view->projection == PROJECTION_FISHEYE           ? "OPENCV_FISHEYE"
           : view->projection == PROJECTION_EQUIRECTANGULAR ? "EQUIRECTANGULAR"
           : camera_coefficients(view).count > 5            ? "FULL_OPENCV"
                                                            : "OPENCV";
}

// Instant NGP goes by these switches, and not by the model's name.
static json_t *with_lens(json_t *frame, const camera *view) {
    static const char *const keys[] = {"k1", "k2", "p1", "p2", "k3", "k4",
                                       "k5", "k6", "s1", "s2", "s3", "s4"};
    static const char *const fisheye_keys[] = {"k1", "k2", "k3", "k4"};
    bool is_fisheye = view->projection == PROJECTION_FISHEYE;
    if (is_fisheye || view->projection == PROJECTION_EQUIRECTANGULAR)
        frame = joined(frame, json_pack("{sb}", is_fisheye ? "is_fisheye" : "latlong", true));
    coefficient_list listed = camera_coefficients(view);
    for (size_t i = 0; i < (is_fisheye ? FISHEYE_COEFFICIENTS : listed.count); i++)
        frame = joined(frame,
                       json_pack("{sf}", (is_fisheye ? fisheye_keys : keys)[i], listed.values[i]));
    return frame;
}

// The readers of transforms_train.json and its like add ".png" themselves.
static path_text name_in_transforms(const char *transforms, const char *picture) {
    path_text name = path_relative(transforms, picture);
    if (strncmp(path_file_name(transforms), "transforms_", 11) == 0 &&
        path_has_extension(name.text, ".png"))
        *strrchr(name.text, '.') = '\0';
    return name;
}

static bool add_frame(json_t **transforms, const sized_camera *shown, up_axis up,
                      const char *file_path, failure *why) {
    if (shown->view.projection == PROJECTION_ORTHOGRAPHIC)
        return FAIL(why, STATUS_USAGE, "a transforms.json cannot hold an orthographic camera");
    if (!is_utf8(file_path))
        return FAIL(why, STATUS_USAGE, "%s: JSON cannot hold a name that is not UTF-8", file_path);
    const char *model = model_name(&shown->view);
    if (!*transforms && !(*transforms = json_pack("{ss s[]}", "camera_model", model, "frames")))
        return FAIL_OUT_OF_MEMORY(why);
    calibration k = camera_calibration(shown);
    if (shown->view.projection == PROJECTION_EQUIRECTANGULAR) { // nerfstudio's are per half turn
        k.fx = shown->width / 2.0;
        k.fy = shown->height;
    }
    json_t *frame = json_pack(
        "{ss si si sf sf sf sf sf sf so}", "file_path", file_path, "w", (int)shown->width, "h",
        (int)shown->height, "fl_x", k.fx, "fl_y", k.fy, "cx", k.cx, "cy", k.cy, "camera_angle_x",
        2 * atan(shown->width / (2 * k.fx)), "camera_angle_y", 2 * atan(shown->height / (2 * k.fy)),
        "transform_matrix", matrix_json(camera_to_world(&shown->view, up, AXES_OF_OPENGL)));
    if (strcmp(model, json_string_value(json_object_get(*transforms, "camera_model"))) != 0)
        frame = joined(frame, json_pack("{ss}", "camera_model", model));
    frame = with_focus(with_lens(frame, &shown->view), &shown->view);
    return json_array_append_new(json_object_get(*transforms, "frames"), frame) == 0 ||
           FAIL_OUT_OF_MEMORY(why);
}

bool transforms_add_frame(json_t **transforms, const char *path, const sized_camera *shown,
                          up_axis up, const char *picture, failure *why) {
    return add_frame(transforms, shown, up, name_in_transforms(path, picture).text, why);
}

static bool share_intrinsics(const json_t *a, const json_t *b) {
    for (size_t k = 0; k < COUNT_OF(intrinsic_keys); k++) {
        const json_t *own = json_object_get(a, intrinsic_keys[k]);
        const json_t *other = json_object_get(b, intrinsic_keys[k]);
        if (own != other && !json_equal(own, other))
            return false;
    }
    return true;
}

static bool copy_to_top(json_t *transforms, const json_t *frame, const char *key, failure *why) {
    json_t *value = json_object_get(frame, key);
    return !value || json_object_set(transforms, key, value) == 0 || FAIL_OUT_OF_MEMORY(why);
}

bool transforms_finish(json_t *transforms, failure *why) {
    json_t *frames = json_object_get(transforms, "frames"), *first = json_array_get(frames, 0);
    size_t count = json_array_size(frames);
    for (size_t i = 1; i < count; i++)
        if (!share_intrinsics(first, json_array_get(frames, i)))
            return copy_to_top(transforms, first, "camera_angle_x", why);
    for (size_t k = 0; k < COUNT_OF(intrinsic_keys); k++) {
        if (!copy_to_top(transforms, first, intrinsic_keys[k], why))
            return false;
        for (size_t i = 0; i < count; i++)
            json_object_del(json_array_get(frames, i), intrinsic_keys[k]);
    }
    return true;
}

bool cameras_write(file_set *set, const char *path, const json_t *document, failure *why) {
    FILE *out = file_set_open(set, path, why);
    return out && ((json_dumpf(document, out, JSON_INDENT(2)) == 0 && fputc('\n', out) != EOF) ||
                   FAIL_OUT_OF_MEMORY(why));
}
