// One view of a scene, from the first sample to its files.
#pragma once

#include "render/film/denoise.h"
#include "scene/images/write.h"

// What is wanted beyond the scene's own settings. Zeroed, it is the plain picture.
typedef struct shot_options {
    double seconds; // stops sampling after about this long; 0 is no limit
    bool aovs[AOV_COUNT];
} shot_options;

// A finished view in host memory. It refers to no renderer and no scene.
typedef struct shot {
    image picture;  // blank until shot_finish, if it is to be denoised
    bool cancelled; // the shot is whole, but short of samples
    shot_options options;
    void *maps[AOV_COUNT]; // as renderer_read_aovs fills them; NULL where not wanted
    encoded_image id_table;
    denoiser *denoiser; // NULL once there is nothing left to denoise
    noisy_picture noisy;
} shot;

typedef struct shot_desc {
    const raysmith_scene *scene;
    raysmith_render_desc render; // but for its pixels and its time limit
    const shot_options *options;
    const char *path; // of the picture, whose format decides which pixels are read
} shot_desc;

// Leaves `taken` empty on failure.
bool shot_take(raysmith_renderer *r, const shot_desc *desc, shot *taken, failure *why);
void shot_free(shot *taken);

// Denoises the picture, if that was asked for and is not yet done.
bool shot_finish(shot *taken, failure *why);

enum {
    MOST_SHOT_FILES = 8
};

typedef struct shot_files {
    char *paths[MOST_SHOT_FILES]; // the picture's is the first
    uint32_t count;
} shot_files;

// The files that shot_write will write. Fails with STATUS_USAGE if `path` cannot hold such a shot.
bool shot_list_files(const shot_options *options, const char *path, shot_files *files,
                     failure *why);
void shot_files_free(shot_files *files);

// Finishes the shot and adds those files to `set`, the picture last. Any thread will do, and
// different shots may be written at once.
bool shot_write(file_set *set, shot *taken, const shot_files *files, failure *why);
