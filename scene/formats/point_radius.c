// Measures, for a few points spread through the cloud, how far away their neighbours are. That
// suits curves, surfaces and volumes alike, and stray points far from the rest do not sway it.
#include "scene/formats/point_radius.h"

#include "scene/util/parallel.h"

enum {
    PROBE_COUNT = 31,
    NEIGHBOUR_COUNT = 4,
    BLOCK_SIZE = 1 << 12, // points that stay in the cache while every probe visits them
    TASK_COUNT = 32
};

// Squared distances to the nearest distinct points, ascending.
typedef struct neighbours {
    float distances[NEIGHBOUR_COUNT];
} neighbours;

typedef struct search {
    const mesh *cloud;
    float scale; // brings the cloud to unit size, where squares neither overflow nor vanish
    vec3 probes[PROBE_COUNT];
    neighbours found[TASK_COUNT][PROBE_COUNT];
} search;

static void offer(neighbours *nearest, float distance) {
    float *slots = nearest->distances;
    if (distance >= slots[NEIGHBOUR_COUNT - 1] || distance == 0.0f)
        return;
    int i = NEIGHBOUR_COUNT - 1;
    for (; i > 0 && slots[i - 1] > distance; i--)
        slots[i] = slots[i - 1];
    slots[i] = distance;
}

static void search_share(void *context, size_t task) {
    search *s = context;
    neighbours *found = s->found[task];
    for (int probe = 0; probe < PROBE_COUNT; probe++)
        for (int i = 0; i < NEIGHBOUR_COUNT; i++)
            found[probe].distances[i] = INFINITY;
    size_t count = s->cloud->vertex_count;
    for (size_t first = task * BLOCK_SIZE; first < count;
         first += (size_t)TASK_COUNT * BLOCK_SIZE) {
        size_t end = first + BLOCK_SIZE < count ? first + BLOCK_SIZE : count;
        const vec3 *points = s->cloud->positions;
        aabb block = aabb_empty();
        for (size_t i = first; i < end; i++)
            block = aabb_grow(block, points[i]);
        for (int probe = 0; probe < PROBE_COUNT; probe++) {
            vec3 center = s->probes[probe];
            // Scanners write neighbours together, so most blocks can be passed over.
            vec3 gap =
                v3_scale(v3_sub(v3_min(v3_max(center, block.min), block.max), center), s->scale);
            if (v3_dot(gap, gap) >= found[probe].distances[NEIGHBOUR_COUNT - 1])
                continue;
            for (size_t i = first; i < end; i++) {
                vec3 offset = v3_scale(v3_sub(points[i], center), s->scale);
                offer(&found[probe], v3_dot(offset, offset));
            }
        }
    }
}

// The squared distance to the last of the probe's neighbours; 0 if it has none.
static float probe_reach(search *s, int probe) {
    neighbours *nearest = &s->found[0][probe];
    for (int task = 1; task < TASK_COUNT; task++)
        for (int i = 0; i < NEIGHBOUR_COUNT; i++)
            offer(nearest, s->found[task][probe].distances[i]);
    for (int i = NEIGHBOUR_COUNT - 1; i >= 0; i--)
        if (nearest->distances[i] < INFINITY)
            return nearest->distances[i];
    return 0.0f;
}

static int compare_floats(const void *left, const void *right) {
    float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

float point_cloud_radius(const mesh *cloud) {
    float extent = v3_largest(aabb_size(cloud->bounds));
    if (!(extent > 1e-30f && extent < 1e37f)) // a single point has no scale but its place
        return maxf(0.01f * v3_largest(v3_abs(cloud->bounds.max)), 0.01f);

    search s = {.cloud = cloud, .scale = 1.0f / extent};
    for (int probe = 0; probe < PROBE_COUNT; probe++) {
        double golden_sequence = fmod(probe * 0.6180339887498949, 1.0);
        s.probes[probe] = cloud->positions[(size_t)(golden_sequence * cloud->vertex_count)];
    }
    parallel_for(TASK_COUNT, search_share, &s);
    float reaches[PROBE_COUNT];
    for (int probe = 0; probe < PROBE_COUNT; probe++)
        reaches[probe] = probe_reach(&s, probe);
    qsort(reaches, PROBE_COUNT, sizeof *reaches, compare_floats);

    // Discs of 0.71 of its spacing cover a square grid. The cap keeps a sparse cloud's points
    // apart.
    return extent * clampf(0.75f * sqrtf(reaches[PROBE_COUNT / 2]), 1e-7f, 0.025f);
}
