// Camera files, to and from arrays of either public struct.
#include "render/api/handles.h"
#include "scene/file/cameras.h"
#include "scene/space/distortion.h"
#include "scene/space/placement.h"

// Each converts item `index` of a caller's array. The first only checks if `array` is NULL.
typedef bool camera_giver(const sized_camera *shown, up_axis up, void *array, size_t index,
                          failure *why);
typedef bool camera_taker(const void *array, size_t index, sized_camera *shown, failure *why);

static bool give_view(const sized_camera *shown, up_axis up, void *array, size_t index,
                      failure *why) {
    (void)up;
    if (camera_bends_rays(&shown->view))
        return FAIL(why, STATUS_INPUT,
                    "a raysmith_view cannot hold distortion, a fisheye or a panorama; use "
                    "raysmith_calibrations_load");
    if (array)
        ((raysmith_view *)array)[index] =
            (raysmith_view){camera_to_public(&shown->view), shown->width, shown->height};
    return true;
}

static bool take_view(const void *array, size_t index, sized_camera *shown, failure *why) {
    const raysmith_view *given = (const raysmith_view *)array + index;
    *shown = (sized_camera){.width = given->width, .height = given->height};
    return check_picture_size(shown->width, shown->height, why) &&
           camera_from_public(&given->camera, &shown->view, why);
}

static bool give_calibration(const sized_camera *shown, up_axis up, void *array, size_t index,
                             failure *why) {
    const camera *view = &shown->view;
    if (view->projection == PROJECTION_ORTHOGRAPHIC || view->aperture > 0)
        return FAIL(why, STATUS_USAGE,
                    "its cameras must be pinholes, fisheyes or panoramas, with no depth of field");
    if (!array)
        return true;
    calibration k = camera_calibration(shown);
    raysmith_calibration *given = (raysmith_calibration *)array + index;
    *given = (raysmith_calibration){
        .K = {{k.fx, 0, k.cx - 0.5}, {0, k.fy, k.cy - 0.5}, {0, 0, 1}},
        .lens = view->projection == PROJECTION_FISHEYE           ? RAYSMITH_LENS_FISHEYE
                : view->projection == PROJECTION_EQUIRECTANGULAR ? RAYSMITH_LENS_EQUIRECTANGULAR
                                                                 : RAYSMITH_LENS_PERSPECTIVE,
        .width = shown->width,
        .height = shown->height};
    affine_to_matrix(camera_to_world(view, up, AXES_OF_OPENCV), given->camera_to_world);
    coefficient_list listed = camera_coefficients(view);
    memcpy(given->distortion, listed.values, sizeof given->distortion);
    return true;
}

static bool take_lens(const raysmith_calibration *given, camera *view, failure *why) {
    if (!projection_of_lens(given->lens, &view->projection, why))
        return false;
    camera_set_coefficients(view, given->distortion);
    coefficient_list taken = camera_coefficients(view);
    for (size_t i = 0; i < MOST_COEFFICIENTS; i++)
        if (taken.values[i] != given->distortion[i] || fabs(taken.values[i]) > MAX_COEFFICIENT)
            return FAIL(why, STATUS_USAGE, "distortion[%zu] cannot be %g for this lens", i,
                        given->distortion[i]);
    return true;
}

// It passes for a pinhole of the same K, to be held to the same ranges.
static bool take_calibration(const void *array, size_t index, sized_camera *shown, failure *why) {
    const raysmith_calibration *given = (const raysmith_calibration *)array + index;
    const double(*m)[4] = given->camera_to_world, (*k)[3] = given->K;
    dvec3 axes[3];
    for (int i = 0; i < 3; i++)
        axes[i] = d3_normalize(d3(m[0][i], m[1][i], m[2][i]));
    if (!(d3_dot(d3_cross(axes[0], axes[1]), axes[2]) > 0.9999) ||
        fabs(m[3][0]) + fabs(m[3][1]) + fabs(m[3][2]) > 1e-4)
        return FAIL(why, STATUS_USAGE,
                    "camera_to_world must have right-handed axes at right angles, and its position "
                    "in the last column");
    raysmith_view pinhole = {{.eye = {m[0][3], m[1][3], m[2][3]},
                              .target = {m[0][3] + m[0][2], m[1][3] + m[1][2], m[2][3] + m[2][2]},
                              .up = {-m[0][1], -m[1][1], -m[2][1]}},
                             given->width,
                             given->height};
    if (given->lens != RAYSMITH_LENS_EQUIRECTANGULAR) {
        if (k[0][1] != 0)
            return FAIL(why, STATUS_USAGE, "K has a skew, which a camera file cannot hold");
        if (fabs(k[1][0]) + fabs(k[2][0]) + fabs(k[2][1]) + fabs(k[2][2] - 1) > 1e-4)
            return FAIL(why, STATUS_USAGE, "K is not [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]");
        if (!(k[0][0] > 0 && k[1][1] > 0 && isfinite(k[0][0] + k[1][1])))
            return FAIL(why, STATUS_USAGE, "K's fx and fy must be finite, and above 0");
        pinhole.camera.fov = 2 * atan(given->height / (2 * k[1][1])) / radians(1);
        pinhole.camera.pixel_aspect = k[1][1] / k[0][0];
        pinhole.camera.shift[0] = 1 - (2 * k[0][2] + 1) / given->width;
        pinhole.camera.shift[1] = (2 * k[1][2] + 1) / given->height - 1;
    }
    if (!take_view(&pinhole, 0, shown, why))
        return false;
    shown->view.fisheye_fov = 2 * tan(radians(shown->view.fov) / 2) / radians(1);
    return take_lens(given, &shown->view, why);
}

static raysmith_status load(const raysmith_scene *scene, const char *path, camera_giver *give,
                            void *views, size_t capacity, size_t *count, raysmith_error *error) {
    failure why;
    camera_list list = {0};
    bool ok = GIVEN(scene, &why) && GIVEN(path, &why) && GIVEN(count, &why) &&
              (!capacity || GIVEN(views, &why)) && cameras_read(path, 0, 0, &list, &why);
    dvec3 subject = ok ? scene_center(&scene->draft.scene) : d3(0, 0, 0);
    for (size_t i = 0; ok && i < list.count; i++) {
        sized_camera shown =
            listed_camera_resolve(&list.items[i], &scene->draft.scene.settings, subject);
        ok = give(&shown, scene->draft.scene.up, i < capacity ? views : NULL, i, &why) ||
             FAIL_IN(&why, "%s", path);
    }
    if (count)
        *count = ok ? list.count : 0;
    ARRAY_FREE(list);
    return conclude(ok, &why, error);
}

static raysmith_status save(const raysmith_scene *scene, const char *path, camera_taker *take,
                            const void *views, const char *const *pictures, size_t count,
                            raysmith_error *error) {
    failure why;
    json_t *transforms = NULL;
    bool ok = GIVEN(scene, &why) && GIVEN(path, &why) && GIVEN(views, &why) &&
              GIVEN(pictures, &why) && (count || FAIL(&why, STATUS_USAGE, "count is 0"));
    for (size_t i = 0; ok && i < count; i++) {
        sized_camera shown;
        ok = GIVEN(pictures[i], &why) && take(views, i, &shown, &why) &&
             transforms_add_frame(&transforms, path, &shown, scene->draft.scene.up, pictures[i],
                                  &why);
    }
    file_set one = {0};
    ok = ok && transforms_finish(transforms, &why) &&
         file_set_finish(&one, cameras_write(&one, path, transforms, &why), &why);
    json_decref(transforms);
    return conclude(ok, &why, error);
}

raysmith_status raysmith_views_load(const raysmith_scene *scene, const char *path,
                                    raysmith_view *views, size_t capacity, size_t *count,
                                    raysmith_error *error) {
    return load(scene, path, give_view, views, capacity, count, error);
}

raysmith_status raysmith_views_save(const raysmith_scene *scene, const char *path,
                                    const raysmith_view *views, const char *const *pictures,
                                    size_t count, raysmith_error *error) {
    return save(scene, path, take_view, views, pictures, count, error);
}

raysmith_status raysmith_calibrations_load(const raysmith_scene *scene, const char *path,
                                           raysmith_calibration *cameras, size_t capacity,
                                           size_t *count, raysmith_error *error) {
    return load(scene, path, give_calibration, cameras, capacity, count, error);
}

raysmith_status raysmith_calibrations_save(const raysmith_scene *scene, const char *path,
                                           const raysmith_calibration *cameras,
                                           const char *const *pictures, size_t count,
                                           raysmith_error *error) {
    return save(scene, path, take_calibration, cameras, pictures, count, error);
}
