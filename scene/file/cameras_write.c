#include "scene/file/cameras.h"

#include "scene/util/encoding.h"

// In pixels, from the picture's top left corner.
typedef struct calibration {
    double fx, fy, cx, cy;
} calibration;

static calibration calibration_of(const sized_camera *shown) {
    view_window window = camera_window(&shown->view, (double)shown->width / shown->height);
    double x = shown->width / 2.0, y = shown->height / 2.0;
    double fx = x / window.half_width, fy = y / window.half_height;
    // Some readers want square pixels to the last digit.
    return (calibration){fabs(fx / fy - 1) < 1e-14 ? fy : fx, fy, x * (1 - shown->view.shift_x),
                         y * (1 + shown->view.shift_y)};
}

// Adding 0 turns -0 into 0.
static json_t *row_json(double a, double b, double c, double d) {
    return json_pack("[ffff]", a + 0.0, b + 0.0, c + 0.0, d + 0.0);
}

static json_t *matrix_json(affine t) {
    return json_pack("[oooo]", row_json(t.x.x, t.y.x, t.z.x, t.origin.x),
                     row_json(t.x.y, t.y.y, t.z.y, t.origin.y),
                     row_json(t.x.z, t.y.z, t.z.z, t.origin.z), row_json(0, 0, 0, 1));
}

// `flip` is 1 for a camera that looks along -z with y up, and -1 for OpenCV's.
static affine camera_to_world(const camera *view, up_axis up, double flip) {
    view_axes axes = camera_axes(view, up);
    return (affine){axes.right, d3_scale(axes.up, flip), d3_scale(axes.forward, -flip), view->eye};
}

// Releases `object` on failure.
static json_t *with_focus(json_t *object, const camera *view) {
    double focus = view->focus_distance > 0 ? view->focus_distance : camera_distance(view);
    if (view->aperture == 0 ||
        json_object_update_new(
            object, json_pack("{sf sf}", "aperture", view->aperture, "focus_distance", focus)) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *camera_to_json(const sized_camera *shown, up_axis up) {
    calibration k = calibration_of(shown);
    affine to_world = camera_to_world(&shown->view, up, -1), to_camera = affine_identity();
    affine_invert(to_world, &to_camera);
    bool orthographic = shown->view.projection == PROJECTION_ORTHOGRAPHIC;
    return with_focus(json_pack("{si si si ss s[[fff][fff][fff]] so so}", "version",
                                CAMERA_FILE_VERSION, "width", (int)shown->width, "height",
                                (int)shown->height, "projection",
                                orthographic ? "orthographic" : "perspective", "K", k.fx, 0.0,
                                k.cx - 0.5, 0.0, k.fy, k.cy - 0.5, 0.0, 0.0, 1.0, "camera_to_world",
                                matrix_json(to_world), "world_to_camera", matrix_json(to_camera)),
                      &shown->view);
}

static const char *const intrinsic_keys[] = {"w",  "h",  "fl_x",           "fl_y",
                                             "cx", "cy", "camera_angle_x", "camera_angle_y"};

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
    if (!*transforms)
        *transforms = json_pack("{ss s[]}", "camera_model", "OPENCV", "frames");
    calibration k = calibration_of(shown);
    json_t *frame = json_pack(
        "{ss si si sf sf sf sf sf sf so}", "file_path", file_path, "w", (int)shown->width, "h",
        (int)shown->height, "fl_x", k.fx, "fl_y", k.fy, "cx", k.cx, "cy", k.cy, "camera_angle_x",
        2 * atan(shown->width / (2 * k.fx)), "camera_angle_y", 2 * atan(shown->height / (2 * k.fy)),
        "transform_matrix", matrix_json(camera_to_world(&shown->view, up, 1)));
    return json_array_append_new(json_object_get(*transforms, "frames"),
                                 with_focus(frame, &shown->view)) == 0 ||
           FAIL_OUT_OF_MEMORY(why);
}

bool transforms_add_frame(json_t **transforms, const char *path, const sized_camera *shown,
                          up_axis up, const char *picture, failure *why) {
    return add_frame(transforms, shown, up, name_in_transforms(path, picture).text, why);
}

bool transforms_finish(json_t *transforms, failure *why) {
    json_t *frames = json_object_get(transforms, "frames"), *first = json_array_get(frames, 0);
    size_t count = json_array_size(frames);
    for (size_t i = 1; i < count; i++)
        for (size_t k = 0; k < COUNT_OF(intrinsic_keys); k++)
            if (!json_equal(json_object_get(first, intrinsic_keys[k]),
                            json_object_get(json_array_get(frames, i), intrinsic_keys[k])))
                return true;
    for (size_t k = 0; k < COUNT_OF(intrinsic_keys); k++) {
        const char *key = intrinsic_keys[k];
        if (json_object_set(transforms, key, json_object_get(first, key)) != 0)
            return FAIL_OUT_OF_MEMORY(why);
        for (size_t i = 0; i < count; i++)
            json_object_del(json_array_get(frames, i), key);
    }
    return true;
}

bool cameras_write(file_set *set, const char *path, const json_t *document, failure *why) {
    FILE *out = file_set_open(set, path, why);
    return out && ((json_dumpf(document, out, JSON_INDENT(2)) == 0 && fputc('\n', out) != EOF) ||
                   FAIL_OUT_OF_MEMORY(why));
}
