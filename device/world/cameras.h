// The kernel that constructs the cameras in their arena, and publishes them.
#pragma once

#include "device/array/pose.h"
#include "device/glass/passage.h"
#include "device/kernel_list.h"

// As in a camera file: pixel centres are whole numbers, and y runs down. False if it is no such K.
DEVICE_FN bool take_intrinsics(const create_cameras_args *args, uint32_t index,
                               camera_record *view) {
    array_row k = row_of(&args->intrinsics, index);
    double fx = row_number(k, 0, 0), fy = row_number(k, 1, 1);
    double half_width = 0.5 * args->width, half_height = 0.5 * args->height;
    view->half_width = (float)(half_width / fx);
    view->half_height = (float)(half_height / fy);
    view->shift_x = (float)((half_width - 0.5 - row_number(k, 0, 2)) / fx);
    view->shift_y = (float)((row_number(k, 1, 2) + 0.5 - half_height) / fy);
    float skew = (float)(row_number(k, 0, 1) / fx);
    if (view->lens.kind == LENS_PINHOLE)
        view->up = v3_add_scaled(view->up, view->right, skew);
    else
        view->lens.skew = skew;
    double stray = fabs(row_number(k, 1, 0)) + fabs(row_number(k, 2, 0)) +
                   fabs(row_number(k, 2, 1)) + fabs(row_number(k, 2, 2) - 1.0);
    float widest = view->half_width + view->half_height + fabsf(view->shift_x) +
                   fabsf(view->shift_y) + fabsf(skew);
    return minf(view->half_width, view->half_height) > 0.0f && widest < 1e9f && stray < 1e-4;
}

// False unless every coefficient is in range.
DEVICE_FN bool take_distortion(const create_cameras_args *args, uint32_t index,
                               camera_record *view) {
    double listed[MOST_COEFFICIENTS] = {0.0};
    for (uint32_t i = 0; i < args->coefficient_count; i++) {
        listed[i] = row_number(row_of(&args->distortion, index), 0, i);
        if (!(fabs(listed[i]) <= MAX_COEFFICIENT))
            return false;
    }
    view->lens = lens_create(view->lens.kind, listed);
    return true;
}

// OpenCV's axes: x right, y down, z forward. False unless they are at right angles.
DEVICE_FN bool take_camera_pose(const create_cameras_args *args, const array_view *poses,
                                uint32_t index, camera_record *view) {
    const double unscaled[3] = {1.0, 1.0, 1.0};
    pose_matrix pose;
    bool is_affine = read_pose(poses, index, unscaled, &pose);
    view->right = v3_normalize(pose_axis(&pose, 0));
    view->up = v3_negate(v3_normalize(pose_axis(&pose, 1)));
    view->forward = v3_normalize(pose_axis(&pose, 2));
    view->eye = pose_position(&pose, args->origin);
    float squareness = fabsf(v3_dot(v3_cross(view->right, view->up), view->forward));
    return is_affine && squareness > 0.999f && v3_is_finite(view->eye) &&
           v3_largest(v3_abs(view->eye)) <= args->farthest;
}

DEVICE_FN vec3 turn_about(vec3 v, vec3 unit_axis, float angle) {
    vec3 along = v3_scale(unit_axis, v3_dot(v, unit_axis));
    return v3_add_scaled(v3_add_scaled(along, v3_sub(v, along), cosf(angle)),
                         v3_cross(unit_axis, v), sinf(angle));
}

// Moves and turns it evenly, a share of the way to `next`.
DEVICE_FN void advance_camera(camera_record *view, const camera_record *next, float share) {
    vec3 twice_sine =
        v3_add(v3_add(v3_cross(view->right, next->right), v3_cross(view->up, next->up)),
               v3_cross(view->forward, next->forward));
    float twice_cosine = v3_dot(view->right, next->right) + v3_dot(view->up, next->up) +
                         v3_dot(view->forward, next->forward) - 1.0f;
    float angle = share * atan2f(v3_length(twice_sine), twice_cosine);
    vec3 axis = v3_normalize_or(twice_sine, view->up);
    view->right = turn_about(view->right, axis, angle);
    view->up = turn_about(view->up, axis, angle);
    view->forward = turn_about(view->forward, axis, angle);
    view->eye = v3_lerp(view->eye, next->eye, share);
}

// Gives the fault to report, or null.
DEVICE_FN uint32_t *take_camera(const create_cameras_args *args, uint32_t index, float frames,
                                camera_record *view) {
    if (!take_camera_pose(args, &args->poses, index, view))
        return &args->faults->pose;
    if (args->next_poses.data && frames > 0.0f) {
        camera_record next = *view;
        if (!take_camera_pose(args, &args->next_poses, index, &next))
            return &args->faults->next_pose;
        if (frames < 1.0f)
            advance_camera(view, &next, frames);
        else
            *view = next;
    }
    if (args->coefficient_count && !take_distortion(args, index, view))
        return &args->faults->distortion;
    if (view->lens.kind != LENS_PANORAMA && !take_intrinsics(args, index, view))
        return &args->faults->intrinsics;
    return NULL;
}

// One thread for each instant of each view.
DEVICE_FN void create_cameras(const create_cameras_args *args, uint32_t index) {
    uint32_t row = index / (args->instants.last + 1), instant = index % (args->instants.last + 1);
    const camera_instant *given = &args->cameras[instant];
    camera_record view = given->camera;
    uint32_t *fault = args->poses.data ? take_camera(args, row, given->frames, &view) : NULL;
    if (fault) {
        atomic_max(fault, ~row);
        view = given->camera;
    }
    uint32_t world = args->instants.have_worlds ? instant
                     : args->views_a_world      ? row / args->views_a_world
                                                : 0;
    view.inside = args->world.closed_solids
                      ? media_around(&args->world, world, view.eye, view.forward)
                      : media_none();
    args->arena[index] = view;
    if (index == 0)
        *args->d_camera = args->arena;
}
