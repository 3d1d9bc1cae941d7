// Runs the renderer on a thread of its own, so that input never waits for a frame.
//
// The editor posts what it wants to see, and takes whatever is ready. While posts keep coming the
// picture is as small as it must be to stay smooth; when they stop it is refined at full size.
#pragma once

#include "app/editor/outline.h"
#include "render/renderer.h"

typedef struct render_thread render_thread;

typedef struct view_request {
    uint64_t number; // rises with each post
    camera camera;
    render_settings settings;
    view_mode mode;
    bool paused;          // stop as soon as every pixel of the full size has equally many samples
    uint64_t pick_number; // a new one asks for a pick
    double pick_x, pick_y;
} view_request;

typedef struct view_status {
    uint64_t request; // the number of the last post that the picture, or the error, is for
    uint64_t starts;  // tells a new view from a refinement of the last
    bool full_size, finished;
    renderer_stats stats;
    uint64_t pick_number;
    pick picked;
    failure error; // STATUS_OK, or why rendering has stopped until the scene next changes
} view_status;

typedef struct view_frame {
    view_status status;
    image picture;
    outline outline;
    bool new_picture, new_outline; // for their reader to clear
} view_frame;

// Takes over `r`, even on failure. `wake`, if any, is called from the thread when there is news.
bool render_thread_start(renderer *r, void (*wake)(void *), void *context, render_thread **started,
                         failure *why);
void render_thread_stop(render_thread *t);

// Takes the draft's change, and its selection if `reselected`. The first post loads the scene.
// False if the thread is busy with the last change: post again later.
bool render_thread_post(render_thread *t, draft *d, bool reselected, const view_request *request);

// Returns once the thread has let go of the scene, which may then be freed. The next post loads.
void render_thread_release_scene(render_thread *t);

// Brings `shown` up to date, waiting up to `seconds` for news. False if there was none.
bool render_thread_take(render_thread *t, view_frame *shown, double seconds);
void view_frame_free(view_frame *frame);

bool view_requests_equal(const view_request *a, const view_request *b);
