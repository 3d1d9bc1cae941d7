// A shot's files.
#include "render/image_write.h"
#include "render/shot.h"

bool shot_list_files(const shot_options *options, const char *path, shot_files *files,
                     failure *why) {
    (void)options;
    pixel_format format;
    *files = (shot_files){0};
    if (!image_file_pixels(path, &format, why))
        return false;
    files->paths[0] = strdup(path);
    files->count = files->paths[0] != NULL;
    return files->count || FAIL_OUT_OF_MEMORY(why);
}

void shot_files_free(shot_files *files) {
    for (uint32_t i = 0; i < files->count; i++)
        free(files->paths[i]);
    *files = (shot_files){0};
}

bool shot_write(shot *taken, const char *path, failure *why) {
    return image_write(path, &taken->picture, why);
}
