// Cameras, between the public struct and the scene's.
#include <float.h>

#include "render/api/handles.h"
#include "scene/space/view.h"

raysmith_camera camera_to_public(const camera *view) {
    bool orthographic = view->projection == PROJECTION_ORTHOGRAPHIC;
    return (raysmith_camera){.eye = XYZ(view->eye),
                             .target = XYZ(view->target),
                             .up = XYZ(view->up),
                             .fov = view->fov,
                             .orthographic_height = orthographic ? view->height : 0,
                             .aperture = view->aperture,
                             .focus_distance = view->focus_distance,
                             .pixel_aspect = view->pixel_aspect,
                             .shift = {view->shift_x, view->shift_y}};
}

raysmith_camera raysmith_scene_frame(const raysmith_scene *scene, uint32_t width, uint32_t height) {
    if (!scene)
        return (raysmith_camera){0};
    struct scene borrowed = scene->draft.scene;
    borrowed.settings.width = maxu(width, 1);
    borrowed.settings.height = maxu(height, 1);
    borrowed.camera.up = d3(0, 0, 0);
    camera_look_from_corner(&borrowed.camera, borrowed.up);
    camera_frame_scene(&borrowed);
    return camera_to_public(&borrowed.camera);
}

bool camera_from_public(const raysmith_camera *given, camera *view, failure *why) {
    // Wider than a scene file's ranges: whatever camera a file may bring must come back in.
#define ROW(key, type, member, least, most)                                                        \
    { key, type, offsetof(camera, member), (least), .max = (most) }
    static const field ranges[] = {
        ROW("eye", FIELD_VECTOR, eye, -FLT_MAX, FLT_MAX),
        ROW("target", FIELD_VECTOR, target, -FLT_MAX, FLT_MAX),
        ROW("up", FIELD_VECTOR, up, -FLT_MAX, FLT_MAX),
        ROW("fov", FIELD_DOUBLE, fov, 0, 180),
        ROW("orthographic_height", FIELD_DOUBLE, height, 0, FLT_MAX),
        ROW("aperture", FIELD_DOUBLE, aperture, 0, FLT_MAX),
        ROW("focus_distance", FIELD_DOUBLE, focus_distance, 0, FLT_MAX),
        ROW("pixel_aspect", FIELD_DOUBLE, pixel_aspect, 0, FLT_MAX),
        ROW("shift", FIELD_DOUBLE, shift_x, -FLT_MAX, FLT_MAX),
        ROW("shift", FIELD_DOUBLE, shift_y, -FLT_MAX, FLT_MAX),
        {0},
    };
    *view = (camera){.projection = given->orthographic_height != 0 ? PROJECTION_ORTHOGRAPHIC
                                                                   : PROJECTION_PERSPECTIVE,
                     .eye = d3_from_array(given->eye),
                     .target = d3_from_array(given->target),
                     .up = d3_from_array(given->up),
                     .fov = given->fov != 0 ? given->fov : DEFAULT_FOV,
                     .height = given->orthographic_height,
                     .aperture = given->aperture,
                     .focus_distance = given->focus_distance,
                     .pixel_aspect = given->pixel_aspect,
                     .shift_x = given->shift[0],
                     .shift_y = given->shift[1]};
    return check_record("camera", ranges, 0, view, why) &&
           (!d3_equal(view->eye, view->target) ||
            FAIL(why, STATUS_USAGE, "camera: eye and target are the same point"));
}

bool check_picture_size(uint32_t width, uint32_t height, failure *why) {
    return (minu(width, height) > 0 && maxu(width, height) <= MAX_IMAGE_SIDE) ||
           FAIL(why, STATUS_USAGE, "width and height must be from 1 to %u, not %u and %u",
                (unsigned)MAX_IMAGE_SIDE, width, height);
}

bool projection_of_lens(raysmith_lens lens, projection *kind, failure *why) {
    *kind = lens == RAYSMITH_LENS_FISHEYE           ? PROJECTION_FISHEYE
            : lens == RAYSMITH_LENS_EQUIRECTANGULAR ? PROJECTION_EQUIRECTANGULAR
                                                    : PROJECTION_PERSPECTIVE;
    return (unsigned)lens <= RAYSMITH_LENS_EQUIRECTANGULAR ||
           FAIL(why, STATUS_USAGE, "lens: %d is no raysmith_lens", (int)lens);
}
