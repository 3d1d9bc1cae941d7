#include "scene/file/cameras.h"

#include "scene/file/schema.h"

#define TINY 1e-30
#define AXIS_TOLERANCE 1e-3 // files keep as few as four digits

// What a file says along one side of the picture.
typedef struct side {
    uint32_t pixels;
    double focal, angle; // in pixels and radians; 0 where not given
    double center;       // in pixels from the picture's edge; NAN where not given
} side;

typedef struct intrinsics {
    side x, y;
    double aperture, focus_distance;
} intrinsics;

typedef struct reader {
    uint32_t width, height;
    intrinsics common;
    camera_list *list;
} reader;

// Takes `rows` rows of `columns` numbers, and leaves `values` as it was for the rows that follow.
static bool read_rows(json_node node, size_t rows, size_t columns, double values[4][4],
                      failure *why) {
    for (size_t i = 0; i < rows; i++) {
        json_node row = json_element(&node, i);
        if (json_array_size(node.value) != rows || json_array_size(row.value) != columns)
            return JSON_FAIL(node, why, "expected %zu rows of %zu numbers", columns, columns);
        if (!json_get_doubles(row, -MAX_MAGNITUDE, MAX_MAGNITUDE, values[i], columns, why))
            return false;
    }
    return true;
}

// `flip` is 1 for a camera that looks along -z with y up, and -1 for OpenCV's. A uniform scale, as
// Blender's cameras may have, means nothing to a camera.
static bool read_pose(json_node node, double flip, camera *view, failure *why) {
    double m[4][4] = {[3] = {0, 0, 0, 1}};
    if (!json_require(node, why) ||
        !read_rows(node, json_array_size(node.value) == 3 ? 3 : 4, 4, m, why))
        return false;
    if (m[3][0] != 0 || m[3][1] != 0 || m[3][2] != 0 || fabs(m[3][3] - 1) > AXIS_TOLERANCE)
        return JSON_FAIL(node, why, "the last row must be 0, 0, 0, 1");
    dvec3 x = d3(m[0][0], m[1][0], m[2][0]), y = d3(m[0][1], m[1][1], m[2][1]);
    dvec3 z = d3(m[0][2], m[1][2], m[2][2]);
    double scale = d3_length(z), slack = AXIS_TOLERANCE * scale;
    if (scale < TINY || fabs(d3_length(y) - scale) > slack || fabs(d3_dot(y, z)) > slack * scale ||
        d3_length(d3_sub(x, d3_scale(d3_cross(y, z), 1 / scale))) > slack)
        return JSON_FAIL(node, why, "not a rotation: its axes are mirrored, sheared or stretched");
    view->eye = d3(m[0][3], m[1][3], m[2][3]);
    view->up = d3_scale(y, flip / scale);
    view->target = d3_scale(z, -flip / scale); // a direction, until it is resolved
    return true;
}

static bool is_zero(const json_t *value) {
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!is_zero(json_array_get(value, i)))
            return false;
    return !value || json_is_array(value) || json_is_null(value) || json_is_false(value) ||
           (json_is_number(value) && json_number_value(value) == 0);
}

static bool check_pinhole(json_node node, failure *why) {
    static const char *const refused[] = {"k1",
                                          "k2",
                                          "k3",
                                          "k4",
                                          "k5",
                                          "k6",
                                          "p1",
                                          "p2",
                                          "distortion_params",
                                          "sk_x",
                                          "sk_y",
                                          "ftheta_p1",
                                          "is_fisheye",
                                          "latlong",
                                          "equirectangular",
                                          "orthographic",
                                          "rolling_shutter",
                                          "transform_matrix_end"};
    static const char *const models[] = {
        "OPENCV", "PINHOLE", "SIMPLE_PINHOLE", "SIMPLE_RADIAL", "RADIAL", "FULL_OPENCV", NULL};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        json_node key = json_member(&node, refused[i]);
        if (!is_zero(key.value))
            return JSON_FAIL(key, why,
                             "not supported: only a still, undistorted perspective "
                             "camera can be rendered");
    }
    uint32_t unused;
    return json_get_choice(json_member(&node, "camera_model"), models, &unused, why);
}

// The keys are of the size, the angle in degrees and in radians, the focal length and the centre.
static bool read_side(json_node node, const char *const keys[5], side *s, failure *why) {
    double degrees = 0, angle = 0;
    if (!json_get_double(json_member(&node, keys[1]), MIN_FOV, MAX_FOV, &degrees, why) ||
        !json_get_double(json_member(&node, keys[2]), radians(MIN_FOV), radians(MAX_FOV), &angle,
                         why))
        return false;
    if (angle > 0 || degrees > 0) {
        s->angle = angle > 0 ? angle : radians(degrees);
        s->focal = 0;
    }
    return json_get_count(json_member(&node, keys[0]), 1, MAX_IMAGE_SIDE, &s->pixels, why) &&
           json_get_double(json_member(&node, keys[3]), 1e-3, 1e9, &s->focal, why) &&
           json_get_double(json_member(&node, keys[4]), -1e9, 1e9, &s->center, why);
}

static bool read_focus(json_node node, intrinsics *in, failure *why) {
    return json_get_double(json_member(&node, "aperture"), 0, MAX_MAGNITUDE, &in->aperture, why) &&
           json_get_double(json_member(&node, "focus_distance"), 0, MAX_MAGNITUDE,
                           &in->focus_distance, why);
}

static bool read_intrinsics(json_node node, intrinsics *in, failure *why) {
    static const char *const x_keys[] = {"w", "x_fov", "camera_angle_x", "fl_x", "cx"};
    static const char *const y_keys[] = {"h", "y_fov", "camera_angle_y", "fl_y", "cy"};
    return json_check_object(node, why) && check_pinhole(node, why) &&
           read_side(node, x_keys, &in->x, why) && read_side(node, y_keys, &in->y, why) &&
           read_focus(node, in, why);
}

static double half_extent(side s) {
    return s.focal > 0 ? s.pixels / (2 * s.focal) : tan(s.angle / 2);
}

static double center_offset(side s) {
    return isnan(s.center) ? 0 : 2 * s.center / s.pixels - 1;
}

static bool add_camera(const reader *r, json_node node, intrinsics in, camera view, failure *why) {
    if (!in.x.pixels != !in.y.pixels)
        return JSON_FAIL(node, why, "needs both w and h, or neither");
    if (!r->width && !json_check_pixels(node, in.x.pixels, in.y.pixels, why))
        return false;
    if (!in.x.pixels) {
        in.x.pixels = r->width;
        in.y.pixels = r->height;
    }
    bool in_pixels = in.x.focal > 0 || in.y.focal > 0 || !isnan(in.x.center) || !isnan(in.y.center);
    if (in_pixels && !in.x.pixels)
        return JSON_FAIL(node, why, "fl_x, fl_y, cx and cy are in pixels: give w and h, or --size");
    view_window window = {half_extent(in.x), half_extent(in.y)};
    if (window.half_width == 0 && window.half_height == 0)
        return JSON_FAIL(node, why, "needs camera_angle_x or fl_x, here or at the top");
    // Halving an odd size is let pass.
    double mismatch = fabs((double)r->width * in.y.pixels - (double)r->height * in.x.pixels);
    if (mismatch > fmax(in.x.pixels, in.y.pixels))
        return JSON_FAIL(node, why, "a picture of %ux%u would be stretched by --size %ux%u",
                         in.x.pixels, in.y.pixels, r->width, r->height);
    view.shift_x = -center_offset(in.x);
    view.shift_y = center_offset(in.y);
    view.aperture = in.aperture;
    view.focus_distance = in.focus_distance;
    listed_camera listed = {
        {view, r->width ? r->width : in.x.pixels, r->height ? r->height : in.y.pixels}, window};
    return ARRAY_PUSH(*r->list, listed) || FAIL_OUT_OF_MEMORY(why);
}

static bool read_frame(void *context, json_node node, failure *why) {
    const reader *r = context;
    intrinsics in = r->common;
    camera view = {0};
    return read_intrinsics(node, &in, why) &&
           read_pose(json_member(&node, "transform_matrix"), 1, &view, why) &&
           add_camera(r, node, in, view, why);
}

static bool read_calibration(json_node node, intrinsics *in, failure *why) {
    double k[4][4];
    if (!json_require(node, why) || !read_rows(node, 3, 3, k, why))
        return false;
    if (k[0][1] != 0)
        return JSON_FAIL(node, why, "skew is not supported");
    if (k[0][0] < TINY || k[1][1] < TINY || k[1][0] != 0 || k[2][0] != 0 || k[2][1] != 0 ||
        k[2][2] != 1)
        return JSON_FAIL(node, why,
                         "expected [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], fx and fy > 0");
    // OpenCV counts from the first pixel's centre.
    in->x = (side){.focal = k[0][0], .center = k[0][2] + 0.5};
    in->y = (side){.focal = k[1][1], .center = k[1][2] + 0.5};
    return true;
}

static bool read_pixels(json_node node, side *s, failure *why) {
    return json_require(node, why) && json_get_count(node, 1, MAX_IMAGE_SIDE, &s->pixels, why);
}

static bool read_record(void *context, json_node node, failure *why) {
    static const char *const keys[] = {
        "version",         "width",           "height",   "projection",     "K",
        "camera_to_world", "world_to_camera", "aperture", "focus_distance", NULL};
    intrinsics in = {0};
    camera view = {0};
    uint32_t kind = PROJECTION_PERSPECTIVE;
    if (!json_check_object(node, why) || !json_check_version(node, CAMERA_FILE_VERSION, why) ||
        !json_check_keys(node, keys, why) ||
        !json_get_choice(json_member(&node, "projection"), projection_names, &kind, why) ||
        !read_calibration(json_member(&node, "K"), &in, why) ||
        !read_pixels(json_member(&node, "width"), &in.x, why) ||
        !read_pixels(json_member(&node, "height"), &in.y, why) || !read_focus(node, &in, why) ||
        !read_pose(json_member(&node, "camera_to_world"), -1, &view, why))
        return false;
    view.projection = (projection)kind;
    return add_camera(context, node, in, view, why);
}

static bool read_document(reader *r, json_node root, failure *why) {
    json_node frames = json_member(&root, "frames");
    if (json_is_array(root.value))
        return json_for_each(root, read_record, r, why);
    if (json_member(&root, "K").value && !frames.value)
        return read_record(r, root, why);
    return read_intrinsics(root, &r->common, why) && json_require(frames, why) &&
           json_check_array(frames, why) && json_for_each(frames, read_frame, r, why);
}

bool cameras_read(const char *path, uint32_t width, uint32_t height, camera_list *list,
                  failure *why) {
    reader r = {width, height, {.x.center = NAN, .y.center = NAN}, list};
    json_document document;
    *list = (camera_list){0};
    bool ok = json_document_read(path, &document, why) &&
              read_document(&r, json_root(&document), why) &&
              (list->count || FAIL(why, STATUS_INPUT, "%s: holds no camera", path));
    json_document_free(&document);
    return ok;
}

sized_camera listed_camera_resolve(const listed_camera *listed, const render_settings *settings,
                                   dvec3 subject) {
    sized_camera shown = listed->known;
    if (!shown.width) {
        shown.width = settings->width;
        shown.height = settings->height;
    }
    camera *view = &shown.view;
    view_window window = listed->window;
    double aspect = (double)shown.width / shown.height;
    if (window.half_height == 0)
        window.half_height = window.half_width / aspect;
    view->pixel_aspect = window.half_width / (window.half_height * aspect);
    view->height = 2 * window.half_height;
    view->fov = 2 * atan(window.half_height) / radians(1);
    // Far enough from the eye that the direction survives the sum.
    double distance = fmax(d3_length(d3_sub(subject, view->eye)), 1e-6 * d3_length(view->eye));
    view->target = d3_add(view->eye, d3_scale(view->target, distance > 0 ? distance : 1));
    return shown;
}
