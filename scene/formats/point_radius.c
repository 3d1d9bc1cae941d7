// Measures, for a few points spread through the cloud, how far away their neighbours are. That
// suits curves, surfaces and volumes alike.
#include "scene/formats/point_radius.h"

#include "scene/space/crowd.h"
#include "scene/util/array.h"
#include "scene/util/parallel.h"

enum {
    PROBE_COUNT = 31,
    NEIGHBOUR_COUNT = 4,
    SAMPLE_COUNT = 1 << 13,
    SLAB_COUNT = 256,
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
    // Slabs divide each axis. Each has a bit for the probes that may have a neighbour in it.
    uint32_t slabs[3][SLAB_COUNT];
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

static neighbours no_neighbours(void) {
    neighbours none;
    for (int i = 0; i < NEIGHBOUR_COUNT; i++)
        none.distances[i] = INFINITY;
    return none;
}

// Evenly spread over the cloud for any count, and out of step with any rows that it has.
static vec3 sample_point(const mesh *cloud, uint32_t number) {
    return cloud->positions[(uint64_t)(number * 0x9e3779b9u) * cloud->vertex_count >> 32];
}

static float probe_distance(const search *s, int probe, vec3 point) {
    vec3 offset = v3_scale(v3_sub(point, s->probes[probe]), s->scale);
    return v3_dot(offset, offset);
}

static vec3 to_unit_cube(const search *s, vec3 point) {
    return v3_scale(v3_sub(point, s->cloud->bounds.min), s->scale);
}

static int slab_of(float coordinate) {
    return (int)clampf(coordinate * SLAB_COUNT, 0.0f, SLAB_COUNT - 1);
}

// A probe's true neighbours are no further off than these. In a small cloud they are the same.
static neighbours sample_neighbours(const search *s, int probe) {
    neighbours nearest = no_neighbours();
    uint32_t count = s->cloud->vertex_count, step = count / SAMPLE_COUNT + 1;
    for (size_t i = 0; i < count; i += step)
        offer(&nearest, probe_distance(s, probe, s->cloud->positions[i]));
    return nearest;
}

static void mark_slabs(search *s, int probe) {
    float reach = 1.01f * sqrtf(sample_neighbours(s, probe).distances[NEIGHBOUR_COUNT - 1]);
    for (uint32_t axis = 0; axis < 3; axis++) {
        float center = v3_axis(to_unit_cube(s, s->probes[probe]), axis);
        for (int slab = slab_of(center - reach); slab <= slab_of(center + reach); slab++)
            s->slabs[axis][slab] |= 1u << probe;
    }
}

static void search_share(void *context, size_t task) {
    search *s = context;
    neighbours *found = s->found[task];
    for (int probe = 0; probe < PROBE_COUNT; probe++)
        found[probe] = no_neighbours();
    size_t count = s->cloud->vertex_count, end = (task + 1) * count / TASK_COUNT;
    for (size_t i = task * count / TASK_COUNT; i < end; i++) {
        vec3 point = s->cloud->positions[i], unit = to_unit_cube(s, point);
        uint32_t near = s->slabs[0][slab_of(unit.x)] & s->slabs[1][slab_of(unit.y)] &
                        s->slabs[2][slab_of(unit.z)];
        for (; near; near &= near - 1) {
            int probe = __builtin_ctz(near);
            offer(&found[probe], probe_distance(s, probe, point));
        }
    }
}

static neighbours gather_shares(const search *s, int probe) {
    neighbours nearest = no_neighbours();
    for (int task = 0; task < TASK_COUNT; task++)
        for (int i = 0; i < NEIGHBOUR_COUNT; i++)
            offer(&nearest, s->found[task][probe].distances[i]);
    return nearest;
}

// The squared distance to the last of them; 0 if there are none.
static float reach_of(neighbours nearest) {
    for (int i = NEIGHBOUR_COUNT - 1; i >= 0; i--)
        if (nearest.distances[i] < INFINITY)
            return nearest.distances[i];
    return 0.0f;
}

static float radius_of(const mesh *cloud) {
    float extent = v3_largest(aabb_size(cloud->bounds));
    if (!(extent > 1e-30f && extent < 1e37f)) // a single point has no scale but its place
        return maxf(0.01f * v3_largest(v3_abs(cloud->bounds.max)), 0.01f);

    search s = {.cloud = cloud, .scale = 1.0f / extent};
    bool is_large = cloud->vertex_count >= SAMPLE_COUNT;
    for (int probe = 0; probe < PROBE_COUNT; probe++) {
        s.probes[probe] = sample_point(cloud, (uint32_t)probe);
        if (is_large)
            mark_slabs(&s, probe);
    }
    if (is_large)
        parallel_for(TASK_COUNT, search_share, &s);
    double reaches[PROBE_COUNT];
    for (int probe = 0; probe < PROBE_COUNT; probe++)
        reaches[probe] =
            reach_of(is_large ? gather_shares(&s, probe) : sample_neighbours(&s, probe));
    sort_doubles(reaches, PROBE_COUNT);

    // Discs of 0.71 of its spacing cover a square grid. The cap keeps a sparse cloud's points
    // apart.
    return extent * clampf(0.75f * sqrtf((float)reaches[PROBE_COUNT / 2]), 1e-7f, 0.025f);
}

// Strays would set the scale, and move the probes.
float point_cloud_radius(const mesh *cloud) {
    crowd most = crowd_of_positions(cloud->positions, cloud->vertex_count);
    mesh near = {0};
    if (!crowd_is_lost_in(most, v3_largest(aabb_size(cloud->bounds))) ||
        !(near.positions = calloc(cloud->vertex_count, sizeof(vec3))))
        return radius_of(cloud);
    for (uint32_t i = 0; i < cloud->vertex_count; i++)
        if (!crowd_is_far_from(most, d3_from_float(cloud->positions[i])))
            near.positions[near.vertex_count++] = cloud->positions[i];
    near.bounds = mesh_find_bounds(&near);
    float radius = radius_of(&near);
    mesh_free(&near);
    return radius;
}
