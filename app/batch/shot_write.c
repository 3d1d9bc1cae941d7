// A shot's files. An EXR holds the maps as layers; beside any other picture each is a NumPy file.
#include <stdio.h>

#include "app/batch/shot.h"
#include "scene/util/files.h"

static const char *const channel_letters[AOV_COUNT] = {
    [AOV_DEPTH] = "Z",    [AOV_DISTANCE] = "Z",   [AOV_NORMAL] = "XYZ",
    [AOV_ALBEDO] = "RGB", [AOV_POSITION] = "XYZ", [AOV_ID] = "X"};

// From "out/cat.png" makes "out/cat.NAME.EXTENSION".
static bool add_file_beside(shot_files *files, const char *name, const char *extension,
                            failure *why) {
    const char *picture = files->paths[0];
    int stem = (int)(strrchr(picture, '.') - picture);
    char *path;
    if (asprintf(&path, "%.*s.%s.%s", stem, picture, name, extension) < 0)
        return FAIL_OUT_OF_MEMORY(why);
    files->paths[files->count++] = path;
    return true;
}

bool shot_list_files(const shot_options *options, const char *path, shot_files *files,
                     failure *why) {
    pixel_format format;
    *files = (shot_files){0};
    if (!image_file_pixels(path, &format, why))
        return false;
    files->paths[files->count++] = strdup(path);
    bool ok = files->paths[0] || FAIL_OUT_OF_MEMORY(why);
    for (uint32_t kind = 0; ok && kind < AOV_COUNT; kind++)
        if (options->aovs[kind] && !path_has_extension(path, ".exr"))
            ok = add_file_beside(files, aov_names[kind], "npy", why);
    ok = ok && (!options->aovs[AOV_ID] || add_file_beside(files, "ids", "json", why));
    if (!ok)
        shot_files_free(files);
    return ok;
}

void shot_files_free(shot_files *files) {
    for (uint32_t i = 0; i < files->count; i++)
        free(files->paths[i]);
    *files = (shot_files){0};
}

static bool write_files(file_set *set, const shot *taken, const shot_files *files, failure *why) {
    const image *picture = &taken->picture;
    pixel_map maps[AOV_COUNT];
    size_t count = 0;
    for (uint32_t kind = 0; kind < AOV_COUNT; kind++)
        if (taken->maps[kind])
            maps[count++] = (pixel_map){aov_names[kind], channel_letters[kind], aov_channels(kind),
                                        kind == AOV_ID, taken->maps[kind]};
    if (taken->id_table.bytes && !file_set_add(set, files->paths[files->count - 1],
                                               taken->id_table.bytes, taken->id_table.size, why))
        return false;
    if (path_has_extension(files->paths[0], ".exr"))
        return image_write_layers(set, files->paths[0], picture, maps, count, why);
    for (size_t i = 0; i < count; i++)
        if (!pixel_map_write(set, files->paths[1 + i], &maps[i], picture->width, picture->height,
                             why))
            return false;
    encoded_image encoded;
    bool ok = image_encode(files->paths[0], picture, &encoded, why) &&
              file_set_add(set, files->paths[0], encoded.bytes, encoded.size, why);
    free(encoded.bytes);
    return ok;
}

bool shot_write(file_set *set, shot *taken, const shot_files *files, failure *why) {
    return shot_finish(taken, why) && write_files(set, taken, files, why);
}
