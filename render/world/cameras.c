#include "render/world/cameras.h"

#include "render/arrays/loans.h"
#include "render/world/world.h"
#include "scene/space/distortion.h"
#include "scene/space/view.h"

// Snapped to a coarse grid: most scenes get zero, and a moving camera seldom changes it.
dvec3 origin_for_camera(const camera *view) {
    int exponent;
    frexp(camera_distance(view), &exponent);
    double grid = ldexp(64.0, exponent);
    return d3(round(view->target.x / grid) * grid, round(view->target.y / grid) * grid,
              round(view->target.z / grid) * grid);
}

static lens_record describe_lens(const camera *view) {
    lens_kind kind = view->projection == PROJECTION_FISHEYE           ? LENS_FISHEYE
                     : view->projection == PROJECTION_EQUIRECTANGULAR ? LENS_PANORAMA
                                                                      : LENS_PINHOLE;
    coefficient_list listed = camera_coefficients(view);
    return lens_create(kind, listed.values);
}

static camera_record describe_camera(const camera *view, up_axis up, dvec3 origin, double aspect) {
    view_axes axes = camera_axes(view, up);
    bool orthographic = view->projection == PROJECTION_ORTHOGRAPHIC;
    view_window window = camera_window(view, aspect);
    double focus = camera_focus_distance(view);
    return (camera_record){.eye = d3_to_float(d3_sub(view->eye, origin)),
                           .right = d3_to_float(axes.right),
                           .up = d3_to_float(axes.up),
                           .forward = d3_to_float(axes.forward),
                           .half_width = (float)window.half_width,
                           .half_height = (float)window.half_height,
                           .shift_x = (float)(view->shift_x * window.half_width),
                           .shift_y = (float)(view->shift_y * window.half_height),
                           .lens_radius = (float)(view->aperture / 2.0),
                           .focus_distance = focus > 0.0 ? (float)focus : 1.0f,
                           .orthographic = orthographic,
                           .lens = describe_lens(view)};
}

static bool check_faults(camera_faults found, const camera_arrays *given, failure *why) {
    const caller_array *poses = found.pose ? &given->poses : &given->next_poses;
    if (found.pose || found.next_pose)
        return FAIL(why, STATUS_USAGE,
                    "%s of view %u is no rigid pose: it must be finite, with axes at right angles, "
                    "and its position in the last column",
                    poses->name,
                    poses->layout.first_row + ~(found.pose ? found.pose : found.next_pose));
    if (found.distortion)
        return FAIL(why, STATUS_USAGE, "%s of view %u must be finite, and within %g",
                    given->distortion.name, given->distortion.layout.first_row + ~found.distortion,
                    MAX_COEFFICIENT);
    return !found.intrinsics ||
           FAIL(why, STATUS_USAGE,
                "%s of view %u is not [[fx, skew, cx], [0, fy, cy], [0, 0, 1]], with fx and fy "
                "above 0",
                given->intrinsics.name, given->intrinsics.layout.first_row + ~found.intrinsics);
}

bool cameras_create(world *w, device *dev, const camera *view, camera_path path,
                    const instant_plan *instants, const view_batch *batch,
                    const render_settings *settings, up_axis up, failure *why) {
    const camera_arrays *given = &batch->cameras;
    // Cameras from arrays start as this one, which also stands in for any that is bad.
    const camera plain = {given->projection, .eye = w->origin, .target = w->origin,
                          .fov = DEFAULT_FOV};
    camera_instant described[MOST_INSTANTS];
    uint32_t count = instants->counts.last + 1;
    for (uint32_t i = 0; i < count; i++) {
        double frames = instant_frames(instants, i);
        camera then = given->poses.data ? plain
                      : i && path.later ? path.later(path.context, frames)
                                        : *view;
        described[i] = (camera_instant){
            describe_camera(&then, up, w->origin, (double)settings->width / settings->height),
            (float)frames};
    }
    camera_faults found = {0};
    array_loans loans = {.dev = dev};
    device_buffer faults = device_alloc(dev, given->poses.data ? sizeof found : 0), cameras = {0};
    device_store(dev, &cameras, described, count * sizeof *described);
    device_resize(dev, &w->camera_arena, sizeof(camera_record) * batch->view_count * count);
    create_cameras_args args = {cameras.address,
                                instants->counts,
                                world_get_view(w),
                                loan_input(&loans, &given->intrinsics, batch->view_count),
                                loan_input(&loans, &given->poses, batch->view_count),
                                loan_input(&loans, &given->next_poses, batch->view_count),
                                loan_input(&loans, &given->distortion, batch->view_count),
                                {w->origin.x, w->origin.y, w->origin.z},
                                (float)MAX_CAMERA_DISTANCE,
                                settings->width,
                                settings->height,
                                share_of_each_world(&batch->worlds, batch->view_count),
                                given->coefficient_count,
                                faults.address,
                                w->camera_arena.address,
                                world_handle(w, offsetof(world_handles, camera))};
    device_fill(dev, faults, 0);
    launch_create_cameras(dev, work_exactly(batch->view_count * count), &args);
    loans_return(&loans);
    device_download(dev, &found, faults, faults.bytes);
    device_free(dev, &faults);
    device_free(dev, &cameras);
    return check_faults(found, given, why);
}

dvec3 cameras_first_eye(const world *w, device *dev) {
    camera_record first;
    device_download(dev, &first, w->camera_arena, sizeof first);
    return d3_add(d3_from_float(first.eye), w->origin);
}
