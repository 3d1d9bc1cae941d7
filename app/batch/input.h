// One of a batch's inputs, opened: when and from where each of its pictures is seen.
#pragma once

#include "app/batch/plan.h"
#include "scene/util/parallel.h"

typedef struct open_input {
    const plan *p;
    uint32_t index;
    const batch_input *planned; // the plan's input at that index
    ARRAY(uint32_t) pictures;   // those left for this process to render
    task reading;
    bool ok; // else `why` says what is wrong with this input
    failure why;
    scene s;                 // empty if it could not be opened
    camera_list own_cameras; // if it has a camera file of its own
    dvec3 center;            // for listed cameras
    json_t *transforms;      // if they are wanted, and among `pictures` is the first
    double load_ms;
    bool came_out_blank; // in some view, and the user has been told
} open_input;

static inline open_input open_input_unread(const plan *p, uint32_t index) {
    return (open_input){p, index, .planned = &p->inputs.items[index]};
}

// Takes an unread one, which may have been given `pictures`.
void open_input_read(void *context);
void open_input_free(open_input *input);

// Those that --cameras gives it. Empty if they are in a file of its own that has not been read.
const camera_list *open_input_listed_cameras(const open_input *input);

// A shallow copy of its scene, at the picture's time.
scene open_input_scene(const open_input *input, uint32_t picture);
sized_camera open_input_camera(const open_input *input, uint32_t picture);
// That scene's, with that camera's size.
render_settings open_input_settings(const open_input *input, uint32_t picture);
// Whether its views, one a frame, are the path of one camera.
bool open_input_has_camera_path(const open_input *input);
// Where that camera is, up to a frame after the picture.
camera open_input_camera_later(const open_input *input, uint32_t picture, double frames);

// Adds to a picture's .camera.json its time, and what was done to the input.
bool open_input_annotate(const open_input *input, uint32_t picture, json_t *record, failure *why);
// Fills in its `transforms`, for a file at `path`.
bool open_input_make_transforms(open_input *input, const char *path, failure *why);
