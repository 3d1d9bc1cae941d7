// From what a file says of a camera to the camera itself, whatever the format.
#include "scene/file/cameras_reader.h"

#define AXIS_TOLERANCE 1e-3 // files keep as few as four digits

bool intrinsics_set_pose(intrinsics *in, affine to_world, axes_convention convention,
                         failure *why) {
    dvec3 x = to_world.x, y = to_world.y, z = to_world.z;
    double scale = d3_length(z), slack = AXIS_TOLERANCE * scale;
    if (scale < TINY || fabs(d3_length(y) - scale) > slack || fabs(d3_dot(y, z)) > slack * scale ||
        d3_length(d3_sub(x, d3_scale(d3_cross(y, z), 1 / scale))) > slack)
        return FAIL(why, STATUS_INPUT,
                    "not a rotation: its axes are mirrored, sheared or stretched");
    double flip = convention == AXES_OF_OPENGL ? 1 : -1;
    in->view.eye = to_world.origin;
    in->view.up = d3_scale(y, flip / scale);
    in->view.target = d3_scale(z, -flip / scale); // a direction, until it is resolved
    return true;
}

static double half_extent(side s) {
    return s.focal > 0 ? s.pixels / (2 * s.focal) : tan(s.angle / 2);
}

static double center_offset(side s) {
    return isnan(s.center) ? 0 : 2 * s.center / s.pixels - 1;
}

bool camera_listing_add(const camera_listing *to, intrinsics in, failure *why) {
    if (!in.x.pixels != !in.y.pixels)
        return FAIL(why, STATUS_INPUT, "needs both w and h, or neither");
    if (!to->width && (uint64_t)in.x.pixels * in.y.pixels > MAX_IMAGE_PIXELS)
        return FAIL(why, STATUS_INPUT, "a picture of %ux%u is past the limit of %d pixels",
                    in.x.pixels, in.y.pixels, MAX_IMAGE_PIXELS);
    if (!in.x.pixels) {
        in.x.pixels = to->width;
        in.y.pixels = to->height;
    }
    if (in.view.projection == PROJECTION_EQUIRECTANGULAR) { // its size says all
        in.x = (side){in.x.pixels, .angle = radians(DEFAULT_FOV), .center = NAN};
        in.y = (side){in.y.pixels, .center = NAN};
    }
    bool in_pixels = in.x.focal > 0 || in.y.focal > 0 || !isnan(in.x.center) || !isnan(in.y.center);
    if (in_pixels && !in.x.pixels)
        return FAIL(why, STATUS_INPUT,
                    "fl_x, fl_y, cx and cy are in pixels: give w and h, or --size");
    view_window window = {half_extent(in.x), half_extent(in.y)};
    if (window.half_width == 0 && window.half_height == 0)
        return FAIL(why, STATUS_INPUT, "needs camera_angle_x or fl_x, here or at the top");
    // Halving an odd size is let pass.
    double mismatch = fabs((double)to->width * in.y.pixels - (double)to->height * in.x.pixels);
    if (mismatch > fmax(in.x.pixels, in.y.pixels))
        return FAIL(why, STATUS_INPUT, "a picture of %ux%u would be stretched by --size %ux%u",
                    in.x.pixels, in.y.pixels, to->width, to->height);
    in.view.shift_x = -center_offset(in.x);
    in.view.shift_y = center_offset(in.y);
    listed_camera listed = {
        {in.view, to->width ? to->width : in.x.pixels, to->height ? to->height : in.y.pixels},
        window};
    return ARRAY_PUSH(*to->list, listed) || FAIL_OUT_OF_MEMORY(why);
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
    view->fisheye_fov = 2 * window.half_height / radians(1);
    view->fov = 2 * atan(window.half_height) / radians(1);
    // Far enough from the eye that the direction survives the sum.
    double distance = fmax(d3_length(d3_sub(subject, view->eye)), 1e-6 * d3_length(view->eye));
    view->target = d3_add(view->eye, d3_scale(view->target, distance > 0 ? distance : 1));
    return shown;
}
