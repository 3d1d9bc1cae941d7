// The editor's picture, made a slice at a time. While the view keeps changing it is as small as it
// must be to stay smooth; when that stops it is refined at full size. It knows nothing of threads.
#pragma once

#include "app/editor/outline.h"
#include "render/renderer.h"
#include "scene/edit/history.h"

typedef struct view_request {
    uint64_t number; // rises with each post
    scene_version version;
    uint64_t selection_number;
    camera camera;
    render_settings settings;
    view_mode mode;
    bool paused;          // stop as soon as every pixel of the full size has equally many samples
    uint64_t pick_number; // a new one asks for a pick
    double pick_x, pick_y;
    uint32_t last_input; // only handed back, with the picture
} view_request;

typedef struct view_status {
    uint64_t request; // the number of the last post that the picture, or the error, is for
    uint64_t starts;  // tells a new view from a refinement of the last
    uint32_t last_input;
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

// Zeroed around a renderer, which it owns, it is ready for its first request.
typedef struct live_view {
    renderer *renderer;
    view_frame frame;
    bool has_news; // in `frame`; for its reader to clear

    uint32_t awaited_samples; // before a refinement is worth showing
    view_request request;
    uint32_t divisor, width, height;  // of the film
    uint32_t moving_divisor;          // when the view last moved
    double seconds_per_pixel;         // of one sample; 0 until measured
    double denoise_seconds_per_pixel; // likewise
    double moved_at, published_at;
    bool just_moved, just_reselected, picture_is_stale, outline_is_stale;
    index_list regions; // by object id: which selected subtree holds it, from 1; empty if none is
    index_list objects; // of each pixel; empty until an outline needs them
} live_view;

// A turn is these three. Only the first reads the scene; its `request` is NULL if none is new.
bool live_view_follow(live_view *v, const scene *s, const index_list *selection,
                      const view_request *request, failure *why);
// Answers any new pick, and outlines a new selection.
bool live_view_answer(live_view *v, failure *why);
// Renders for one slice of time.
bool live_view_advance(live_view *v, failure *why);

void live_view_free(live_view *v);
void view_frame_free(view_frame *frame);
bool view_requests_equal(const view_request *a, const view_request *b);
