// Times closest-hit casts through the loaded world; docs/performance.md gives the method.
#pragma once

#include "render/renderer.h"

enum {
    MOST_BENCH_RUNS = 99,
    RAY_SET_COUNT = 3 // primary, first bounce, second bounce
};

typedef struct ray_set_result {
    uint64_t rays, hits;
    double mean_distance; // of the hits
    double mrays_per_s;
    uint32_t checked, wrong; // rays of the set that were compared with brute force
} ray_set_result;

typedef struct ray_bench_result {
    double build_ms;  // all BVHs, from triangles that are already on the device
    double refine_ms; // more, for the stage that long renders add; the rays are cast after it
    ray_set_result sets[RAY_SET_COUNT];
} ray_bench_result;

// Loads `s` and casts from its camera, at the size in its settings. Times are medians of `runs`.
bool ray_bench_run(renderer *r, const scene *s, uint32_t runs, ray_bench_result *result,
                   failure *why);
