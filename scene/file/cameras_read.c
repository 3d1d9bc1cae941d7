#include "scene/file/cameras_reader.h"

bool cameras_read(const char *path, uint32_t width, uint32_t height, camera_list *list,
                  failure *why) {
    camera_listing to = {width, height, list};
    *list = (camera_list){0};
    return (path_is_colmap_model(path) ? cameras_read_colmap : cameras_read_json)(path, &to, why) &&
           (list->count || FAIL(why, STATUS_INPUT, "%s: holds no camera", path));
}
