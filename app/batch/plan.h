// What a render command is to make: every input from every view, and the names of the files.
#pragma once

#include "app/batch/pattern.h"
#include "app/batch/shard.h"
#include "app/batch/shot.h"
#include "app/console/flags.h"
#include "scene/file/cameras.h"

typedef struct batch_input {
    char *path, *name;
} batch_input;

typedef struct plan {
    const arguments *args;
    option_list scene_options;
    shot_options options;
    ARRAY(batch_input) inputs;
    uint32_t frames;     // of each input
    camera_list cameras; // one a frame; if there are none, the scene's own goes round
    const char *picture_pattern, *transforms_pattern; // the second may be NULL
    filled_path stats;                                // empty if not wanted
    shard share;
    bool skip_existing;
    bool lone; // one picture, named in full, that no later run will take for finished
} plan;

// Checks all that can be known without opening an input. Free the plan in any case.
bool plan_make(const arguments *args, plan *p, failure *why);
void plan_free(plan *p);

// Whether the user wants a file of statistics, rather than none or standard output.
bool plan_has_stats_file(const plan *p);

typedef struct frame_files {
    shot_files shot;
    char *camera, *transforms; // NULL where not wanted; the first frame brings the transforms
    const char *all[MOST_SHOT_FILES + 3]; // ends with NULL
} frame_files;

// Free them in any case.
bool plan_list_files(const plan *p, uint32_t input, uint32_t frame, frame_files *files,
                     failure *why);
void frame_files_free(frame_files *files);

// Refuses two outputs of one name, and an output that is named as an input.
bool plan_check_names(const plan *p, failure *why);

// Refuses to write over a file that `s`, opened from `input`, was read from, under whatever name.
bool check_spares_scene(const char *output, const char *input, const scene *s, failure *why);
