// Renders scenes on one device. Use a renderer from one thread at a time; any thread will do.
//
// A renderer copies what it needs, and keeps no pointer into a scene. After a failure, load the
// scene again or destroy the renderer.
#pragma once

#include "render/raysmith.h"
#include "scene/scene.h"

typedef struct renderer renderer;

enum {
    MOST_THREADS = 1024
};

typedef struct renderer_stats {
    const char *device;      // "cpu" or "cuda:N"
    const char *device_name; // "NVIDIA H100 80GB HBM3", "16 threads"
    const char *why_not_gpu; // when RAYSMITH_DEVICE_AUTO took the CPU; else NULL
    double build_ms;         // of the last load or update, uploads included
    double bvh_ms;           // the part of that spent building BVHs
    uint64_t device_bytes, peak_device_bytes;
    uint64_t meshes_built; // uploaded and given a BVH, since the scene was loaded
    // Since renderer_start:
    double render_ms;
    uint64_t rays;
    uint32_t samples;    // that every pixel has, unless it has converged
    double mean_samples; // counting a pass that is under way
} renderer_stats;

// Creating a CUDA context takes about 0.2 s, which is best spent while the scene is being read.
bool renderer_create(const raysmith_renderer_desc *desc, renderer **created, failure *why);
void renderer_destroy(renderer *r);
renderer_stats renderer_get_stats(const renderer *r);

// Frees the present world, and builds one for `s`.
bool renderer_load(renderer *r, const scene *s, failure *why);
// The same, for about this many paths instead of the scene's own: many repay a finer BVH.
bool renderer_load_for(renderer *r, const scene *s, double paths, failure *why);
// Brings the world up to date with edits to the scene that was loaded. Start again afterwards.
bool renderer_update(renderer *r, const scene *s, scene_change change, failure *why);

// Fails with STATUS_USAGE if no film can be that size.
bool film_check_size(uint32_t width, uint32_t height, failure *why);

// Clears the film for a picture of the loaded scene. `view` and `settings` need not be the scene's
// own. Samples and tone map are not read here, and exposure only to judge noise. Clay is as it was
// when the scene was loaded.
bool renderer_start(renderer *r, const scene *s, const camera *view,
                    const render_settings *settings, view_mode mode, failure *why);

// Works towards `samples` in every pixel, and returns on reaching that or after about `seconds`,
// which may be INFINITY. How the work is cut into calls changes no pixel.
bool renderer_advance(renderer *r, uint32_t samples, double seconds, failure *why);

// Both fill in a picture of the film's size, replacing `picture`'s pixels if they do not fit; a
// zeroed image will do. A pixel with no sample yet is black. Linear pixels are premultiplied by
// their alpha, and those for display are not.
bool renderer_read_linear(renderer *r, image *picture, failure *why);
bool renderer_read_display(renderer *r, float exposure, tonemap curve, image *picture,
                           failure *why);

typedef struct pick {
    uint32_t object; // NO_INDEX where the ray met nothing
    uint32_t material;
    dvec3 point;
    double depth; // along the camera's line of sight: the focus distance that makes it sharp
} pick;

// Casts a ray through (x, y) of the started view, each in [0, 1] from the top left.
bool renderer_pick(renderer *r, double x, double y, pick *picked, failure *why);

// Writes, for each pixel of the film, the object that its centre ray meets, or NO_INDEX.
bool renderer_read_objects(renderer *r, uint32_t *objects, failure *why);

// Finds each ray's closest hit in the loaded scene. Start again afterwards.
bool renderer_probe(renderer *r, const scene *s, const raysmith_ray *rays, size_t count,
                    raysmith_hit *hits, failure *why);

// Facts about the surface that a pixel's centre ray meets. Each is 0 where it meets nothing.
typedef enum aov {
    AOV_DEPTH,    // along the camera's line of sight
    AOV_DISTANCE, // along the ray
    AOV_NORMAL,   // interpolated, in the scene's axes, on the camera's side
    AOV_ALBEDO,
    AOV_POSITION,
    AOV_ID, // the one integer: 1 + the place of the surface in scene_visit's order
    AOV_COUNT
} aov;

extern const char *const aov_names[AOV_COUNT + 1]; // ends with NULL
uint32_t aov_channels(aov kind);

// Fills each map that is not NULL, row by row, with aov_channels() 32-bit values a pixel.
bool renderer_read_aovs(renderer *r, void *const maps[AOV_COUNT], failure *why);

// Fills in a guide for each pixel, row by row, from the same rays as the film's first samples.
bool renderer_read_guides(renderer *r, guide_pixel *guides, failure *why);
