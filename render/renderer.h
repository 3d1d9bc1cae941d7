// The one renderer, under the command line, suites, the viewer and the C library:
//
//     sync     bring the device up to date with a scene
//     begin    any number of views, and the settings
//     advance  some samples, or some seconds
//     read     channels, such as colour or depth, into arrays
//     query    rays or points in, results out; see query/query.h
//
// It copies what it needs, and keeps no pointer into a scene. Use it from one thread at a time; any
// thread will do. After a failure, begin again.
#pragma once

#include "device/data/array.h"
#include "render/film/channel.h"
#include "render/film/wave_size.h"
#include "render/raysmith.h"
#include "render/world/batch.h"
#include "scene/revisions.h"
#include "scene/space/view.h"

typedef raysmith_renderer renderer;

enum {
    MOST_THREADS = 1024
};

typedef struct renderer_stats {
    const char *device;      // "cpu" or "cuda:N"
    const char *device_name; // "NVIDIA H100 80GB HBM3", "16 threads"
    const char *why_not_gpu; // when RAYSMITH_DEVICE_AUTO took the CPU; else NULL
    double build_ms;         // of the last sync that had work to do, uploads included
    uint32_t threads;        // as asked for
    uint64_t device_bytes, peak_device_bytes;
    uint64_t gpu_memory;  // that was free at the start; 0 on the CPU
    bool denoises_on_gpu; // known once the denoiser is open
    double denoise_ms;    // of the last view that was denoised, less setting up for its size
    // Since the scene was first synced:
    uint64_t meshes_built; // uploaded and given a BVH
    uint32_t layouts;      // of the whole world
    // Since renderer_begin:
    double render_ms;
    uint64_t rays;
    uint64_t non_finite_paths; // which count as black
    uint32_t samples;          // that every pixel has, unless it has converged
    double mean_samples;       // counting a pass that is under way
    bool stopped_short;        // the last advance was stopped by its slice or its progress function
} renderer_stats;

// Creating a CUDA context takes about 0.2 s, which is best spent while the scene is being read.
bool renderer_create(const raysmith_renderer_desc *desc, renderer **created, failure *why);
void renderer_destroy(renderer *r);
renderer_stats renderer_get_stats(const renderer *r);
// Says that so many renderers, this one included, will work on its device at once.
void renderer_share_device(renderer *r, uint32_t ways);

// Redoes only what the scene's revisions and its time say has changed. A new scene is built for
// about `paths` paths or rays, since many repay a finer BVH. Beginning and querying sync too, so
// this is only for those who want that work done, or timed, apart.
bool renderer_sync(renderer *r, const scene *s, double paths, failure *why);
// Frees the world, so that the next sync builds it anew.
void renderer_forget(renderer *r);

// Beginning and reading do this when they must, so it is only for those who want to know sooner.
bool renderer_open_denoiser(renderer *r, failure *why);

// Zeroed, it is the scene's own picture.
typedef struct picture_desc {
    const camera *view; // NULL is the scene's, as it moves
    // NULL is the scene's. Clay always is. Their time wins over the scene's. The samples only say
    // how much work to expect.
    const render_settings *settings;
    view_mode mode;
    // NULL is one view. Several learn nothing, and cannot be denoised or stopped by their noise;
    // and a query ends them. views.h sees to all that.
    const view_batch *batch;
    bool maps_only; // it will get no samples
    // 0 is as many as pay. A picture that may never get all its samples wants USUAL_WAVE_PATHS.
    uint32_t most_wave_paths;
    bool wants_flow;
    // Where `view` is, up to a frame later; NULL if it stands still. Called only while beginning.
    camera (*view_later)(const void *context, double frames);
    const void *context;
} picture_desc;

// Clears the film. A query ends a picture with blur or flow.
bool renderer_begin(renderer *r, const scene *given, const picture_desc *desc, failure *why);

// Each but `samples` may be zero, for none.
typedef struct render_goal {
    uint32_t samples; // in every pixel
    double seconds;   // after these, only the pass under way is finished, so that pixels stay even
    double slice;     // returns after about so many seconds, wherever it has got to
    raysmith_progress *progress; // stops likewise, by returning false
    void *context;
} render_goal;

// The render loop. How the work is cut into calls changes no pixel.
bool renderer_advance(renderer *r, const render_goal *goal, failure *why);

// Fills each channel whose array has data, view by view and row by row. `finish` gives the
// exposure and the tone map, and says whether to denoise; NULL is the settings that were begun
// with.
bool renderer_read(renderer *r, const caller_array into[CHANNEL_COUNT],
                   const render_settings *finish, failure *why);
// Reads the linear or display channel into an image of that format. Replaces its pixels if they do
// not fit; a zeroed image will do.
bool renderer_read_image(renderer *r, pixel_format format, const render_settings *finish,
                         image *picture, failure *why);

// The view that was begun. With a scene, fails unless it shows it as it now is.
bool renderer_get_view(const renderer *r, const scene *s, sized_camera *shown, failure *why);

// Casts a ray through (x, y) of the view, each in [0, 1] from the top left.
bool renderer_pick(renderer *r, double x, double y, pick *picked, failure *why);
