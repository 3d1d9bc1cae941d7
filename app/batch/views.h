// The views and frames that a batch makes of each input, and how they pair up into pictures.
#pragma once

#include "app/console/flags.h"
#include "scene/file/cameras.h"
#include "scene/util/paths.h"

typedef enum view_source {
    VIEWS_OWN, // the input's one camera
    VIEWS_TURNTABLE,
    VIEWS_RANDOM,
    VIEWS_LISTED
} view_source;

typedef struct view_plan {
    view_source source;
    uint32_t count;            // 0 if each input has a camera file of its own
    const char *camera_file;   // for listed views
    camera_list cameras;       // if all inputs share that
    double elevations[2];      // between which random views lie
    uint32_t frames;           // of a film; 0 if time stands still
    bool each_sees_all_frames; // else views and frames advance together
} view_plan;

// One of an input's pictures.
typedef struct picture_place {
    uint32_t view, frame;
} picture_place;

// Reads the flags, and any camera file that all inputs share. Free `cameras` in any case.
bool views_read(const arguments *args, const char *output, view_plan *views, failure *why);
// The camera file of the input of that name.
bool views_name_camera_file(const view_plan *views, const char *name, path_text *path,
                            failure *why);
// Free `list` in any case.
bool views_read_camera_file(const view_plan *views, const arguments *args, const char *name,
                            camera_list *list, failure *why);

// Both are for an input that has `count` views. A view's frames follow each other.
bool views_count_pictures(const view_plan *views, uint32_t count, uint64_t *pictures, failure *why);
picture_place views_place_picture(const view_plan *views, uint32_t count, uint32_t picture);
