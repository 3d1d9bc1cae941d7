// The camera files that are JSON: transforms.json, Gaussian Splatting's cameras.json, and our own.
#include "scene/file/cameras_reader.h"
#include "scene/file/schema.h"

typedef struct reader {
    const camera_listing *to;
    intrinsics common;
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

static affine affine_of_rows(double m[4][4]) {
    return (affine){d3(m[0][0], m[1][0], m[2][0]), d3(m[0][1], m[1][1], m[2][1]),
                    d3(m[0][2], m[1][2], m[2][2]), d3(m[0][3], m[1][3], m[2][3])};
}

static bool read_pose(json_node node, axes_convention convention, intrinsics *in, failure *why) {
    double m[4][4] = {[3] = {0, 0, 0, 1}};
    if (!json_require(node, why) ||
        !read_rows(node, json_array_size(node.value) == 3 ? 3 : 4, 4, m, why))
        return false;
    if (m[3][0] != 0 || m[3][1] != 0 || m[3][2] != 0 || fabs(m[3][3] - 1) > 1e-3)
        return JSON_FAIL(node, why, "the last row must be 0, 0, 0, 1");
    return intrinsics_set_pose(in, affine_of_rows(m), convention, why) || json_blame(node, why);
}

static bool add_camera(const reader *r, json_node node, intrinsics in, failure *why) {
    return camera_listing_add(r->to, in, why) ||
           (why->kind != FAILURE_NO_MEMORY && json_blame(node, why));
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
           json_get_double(json_member(&node, keys[3]), MIN_FOCAL, MAX_FOCAL, &s->focal, why) &&
           json_get_double(json_member(&node, keys[4]), -MAX_FOCAL, MAX_FOCAL, &s->center, why);
}

static bool read_focus(json_node node, intrinsics *in, failure *why) {
    return json_get_double(json_member(&node, "aperture"), 0, MAX_MAGNITUDE, &in->view.aperture,
                           why) &&
           json_get_double(json_member(&node, "focus_distance"), 0, MAX_MAGNITUDE,
                           &in->view.focus_distance, why);
}

static bool gives_focal_length(json_node node, const char *const keys[5]) {
    return json_member(&node, keys[1]).value || json_member(&node, keys[2]).value ||
           json_member(&node, keys[3]).value;
}

static bool read_intrinsics(json_node node, intrinsics *in, failure *why) {
    static const char *const x_keys[] = {"w", "x_fov", "camera_angle_x", "fl_x", "cx"};
    static const char *const y_keys[] = {"h", "y_fov", "camera_angle_y", "fl_y", "cy"};
    // One alone means square pixels, and not that the other comes from the top.
    if (gives_focal_length(node, x_keys) || gives_focal_length(node, y_keys))
        in->x.focal = in->y.focal = in->x.angle = in->y.angle = 0;
    return json_check_object(node, why) && read_lens_keys(node, &in->view, why) &&
           read_side(node, x_keys, &in->x, why) && read_side(node, y_keys, &in->y, why) &&
           read_focus(node, in, why);
}

static bool read_frame(void *context, json_node node, failure *why) {
    const reader *r = context;
    intrinsics in = r->common;
    return read_intrinsics(node, &in, why) &&
           read_pose(json_member(&node, "transform_matrix"), AXES_OF_OPENGL, &in, why) &&
           add_camera(r, node, in, why);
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

static bool is_whole_sphere(side s, double degrees) {
    return fabs(s.focal * radians(degrees) / s.pixels - 1) < 1e-3 &&
           fabs(s.center / s.pixels - 0.5) < 1e-3;
}

static bool read_record(const reader *r, json_node node, failure *why) {
    static const char *const keys[] = {"version",
                                       "width",
                                       "height",
                                       "projection",
                                       "K",
                                       "distortion",
                                       "camera_to_world",
                                       "world_to_camera",
                                       "aperture",
                                       "focus_distance",
                                       "time",
                                       "normalization",
                                       "environment",
                                       "clip",
                                       "loop",
                                       "variant",
                                       "shutter",
                                       NULL};
    intrinsics in = {0};
    uint32_t kind = PROJECTION_PERSPECTIVE;
    json_node k = json_member(&node, "K");
    if (!json_check_object(node, why) || !json_check_version(node, CAMERA_FILE_VERSION, why) ||
        !json_check_keys(node, keys, why) ||
        !json_get_choice(json_member(&node, "projection"), projection_names, &kind, why))
        return false;
    in.view.projection = (projection)kind;
    bool is_panorama = kind == PROJECTION_EQUIRECTANGULAR;
    if (((k.value || !is_panorama) && !read_calibration(k, &in, why)) ||
        !read_pixels(json_member(&node, "width"), &in.x, why) ||
        !read_pixels(json_member(&node, "height"), &in.y, why))
        return false;
    if (is_panorama && k.value && !(is_whole_sphere(in.x, 360) && is_whole_sphere(in.y, 180)))
        return JSON_FAIL(k, why, "a panorama shows the whole sphere; leave K out");
    return read_coefficients(json_member(&node, "distortion"), &in.view, why) &&
           read_focus(node, &in, why) &&
           read_pose(json_member(&node, "camera_to_world"), AXES_OF_OPENCV, &in, why) &&
           add_camera(r, node, in, why);
}

// The keys are of the size, the focal length and the centre.
static bool read_splatting_side(json_node node, const char *const keys[3], side *s, failure *why) {
    json_node focal = json_member(&node, keys[1]);
    s->center = NAN;
    return read_pixels(json_member(&node, keys[0]), s, why) && json_require(focal, why) &&
           json_get_double(focal, MIN_FOCAL, MAX_FOCAL, &s->focal, why) &&
           json_get_double(json_member(&node, keys[2]), -MAX_FOCAL, MAX_FOCAL, &s->center, why);
}

static bool read_splatting_camera(const reader *r, json_node node, failure *why) {
    static const char *const x_keys[] = {"width", "fx", "cx"};
    static const char *const y_keys[] = {"height", "fy", "cy"};
    json_node rotation = json_member(&node, "rotation"), position = json_member(&node, "position");
    intrinsics in = {0};
    double m[4][4] = {0}, eye[3];
    if (!read_splatting_side(node, x_keys, &in.x, why) ||
        !read_splatting_side(node, y_keys, &in.y, why) || !read_lens_keys(node, &in.view, why) ||
        !json_require(rotation, why) || !read_rows(rotation, 3, 3, m, why) ||
        !json_require(position, why) ||
        !json_get_doubles(position, -MAX_MAGNITUDE, MAX_MAGNITUDE, eye, 3, why))
        return false;
    affine to_world = affine_of_rows(m);
    to_world.origin = d3(eye[0], eye[1], eye[2]);
    return (intrinsics_set_pose(&in, to_world, AXES_OF_OPENCV, why) || json_blame(rotation, why)) &&
           add_camera(r, node, in, why);
}

static bool read_element(void *context, json_node node, failure *why) {
    bool is_splatting = json_member(&node, "fx").value || json_member(&node, "rotation").value;
    return (is_splatting ? read_splatting_camera : read_record)(context, node, why);
}

static bool read_document(reader *r, json_node root, failure *why) {
    json_node frames = json_member(&root, "frames");
    if (json_is_array(root.value))
        return json_for_each(root, read_element, r, why);
    if (!frames.value &&
        (json_member(&root, "K").value || json_member(&root, "camera_to_world").value))
        return read_record(r, root, why);
    return read_intrinsics(root, &r->common, why) && json_require(frames, why) &&
           json_check_array(frames, why) && json_for_each(frames, read_frame, r, why);
}

bool cameras_read_json(const char *path, const camera_listing *to, failure *why) {
    reader r = {to, {.x.center = NAN, .y.center = NAN}};
    json_document document;
    bool ok =
        json_document_read(path, &document, why) && read_document(&r, json_root(&document), why);
    json_document_free(&document);
    return ok;
}
