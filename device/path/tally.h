// What each view shows of each object: how many pixels, within what box, and in what pose. Only
// integers are gathered, so the order of the pixels does not matter.
#pragma once

#include "device/array/pose.h"
#include "device/path/measure.h"
#include "device/world/pierce.h"

DEVICE_FN void tally_pixel(pixel_tally *tally, pixel_xy at) {
    atomic_count(&tally->count);
    atomic_raise(&tally->inverted_left, ~at.x);
    atomic_raise(&tally->inverted_top, ~at.y);
    atomic_raise(&tally->right, at.x + 1);
    atomic_raise(&tally->bottom, at.y + 1);
}

// What is visible comes from the instance map itself, so the two agree to the pixel.
DEVICE_FN void tally_objects(const tally_objects_args *args, uint32_t item) {
    const wave_desc *wave = &args->wave;
    uint32_t visible = args->instance[pixel_place(item, wave->width, wave->height)];
    if (!visible)
        return;
    pixel_xy at = pixel_position(path_pixel_in_view(wave, item), wave->width, wave->height);
    object_tally *tallies = args->tallies + (size_t)path_view(wave, item) * args->object_count;
    if (visible < args->object_count) {
        tally_pixel(&tallies[visible].visible, at);
        tally_pixel(&tallies[visible].whole, at);
    }
    ray_query query =
        path_first_ray(path_camera(&args->world, wave, item), wave, item, v2(0.0f, 0.0f));
    pierced_objects found;
    for (found.after = 0;; found.after = found.ids[MOST_PIERCED - 1]) {
        pierce_world(&found, &args->world, path_world(wave, item), &query);
        for (uint32_t i = 0; i < found.count; i++)
            if (found.ids[i] != visible && found.ids[i] < args->object_count)
                tally_pixel(&tallies[found.ids[i]].whole, at);
        if (found.count < MOST_PIERCED)
            return;
    }
}

DEVICE_FN void put_box(const array_view *boxes, uint32_t row, pixel_tally tally) {
    uint32_t left = tally.count ? ~tally.inverted_left : 0;
    uint32_t top = tally.count ? ~tally.inverted_top : 0;
    put_element(boxes, row, 0, 0, left);
    put_element(boxes, row, 0, 1, top);
    put_element(boxes, row, 0, 2, tally.right - left);
    put_element(boxes, row, 0, 3, tally.bottom - top);
}

DEVICE_FN void report_tallies(const report_tallies_args *args, uint32_t row) {
    object_tally tally = args->tallies[row];
    put_number(&args->visible_pixels, row, tally.visible.count);
    put_number(&args->whole_pixels, row, tally.whole.count);
    put_box(&args->visible_box, row, tally.visible);
    put_box(&args->whole_box, row, tally.whole);
    put_number(&args->visible_share, row, (double)tally.visible.count / maxu(tally.whole.count, 1));
}

// Turned towards the camera after the eye is subtracted, so that a far origin costs no digits.
DEVICE_FN pose_matrix pose_in_camera(pose_matrix placed, const camera_record *view,
                                     const double origin[3]) {
    mat3 axes = opencv_axes(view);
    pose_matrix turn = {{{axes.x.x, axes.x.y, axes.x.z, 0.0},
                         {axes.y.x, axes.y.y, axes.y.z, 0.0},
                         {axes.z.x, axes.z.y, axes.z.z, 0.0}}};
    UNROLL
    for (uint32_t i = 0; i < 3; i++)
        placed.rows[i][3] -= origin[i] + v3_axis(view->eye, i);
    return pose_after(&turn, placed.rows);
}

DEVICE_FN void put_pose(const array_view *poses, uint32_t row, const pose_matrix *pose,
                        bool exists) {
    for (uint32_t j = 0; j < 4; j++) {
        for (uint32_t i = 0; i < 3; i++)
            put_element(poses, row, i, j, exists ? pose->rows[i][j] : 0.0);
        put_element(poses, row, 3, j, exists && j == 3 ? 1.0 : 0.0);
    }
}

DEVICE_FN void report_poses(const report_poses_args *args, uint32_t row) {
    uint32_t view = row / args->object_count;
    uint32_t world = args->views_a_world ? view / args->views_a_world : 0;
    const follower_record *follower = &args->followers[row % args->object_count];
    bool exists = follower->column == NO_INDEX || follower->scale[1] != 0.0;
    pose_matrix leader = {{{1.0, 0.0, 0.0, 0.0}, {0.0, 1.0, 0.0, 0.0}, {0.0, 0.0, 1.0, 0.0}}};
    if (exists && follower->column != NO_INDEX)
        read_pose(&args->poses, world * args->columns + follower->column, follower->scale, &leader);
    pose_matrix placed = pose_after(&leader, follower->within);
    uint32_t camera = view * args->cameras_a_view;
    pose_matrix seen = pose_in_camera(placed, *args->d_camera + camera, args->origin);
    put_pose(&args->object_to_world, row, &placed, exists);
    put_pose(&args->object_to_camera, row, &seen, exists);
}
