// Work for every thread that the product starts, for ThreadSanitizer to watch. In any build, each
// workload must give the same on all cores as on one.
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "scene/util/parallel.h"
#include "tests/faults/editing.h"
#include "tests/faults/embedding.h"
#include "tests/faults/workload.h"
#include "tests/faults/wrap.h"

#define CPU " --device cpu --threads 3"
#define ALONE " --device cpu --threads 1"

static atomic_uint threads_started;

WRAPPER(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes,
        void *(*work)(void *), void *context) {
    threads_started++;
    return real_pthread_create(thread, attributes, work, context);
}

static const workload workloads[] = {
    {.name = "render grid.obj -o out/a.exr --size 48x32 --spp 2 --aov all,labels --ground" CPU},
    {.name = "render crowd.json -o out/a.png --size 48x32 --spp 24 --noise 0.1" CPU},
    {.name = "render throng.json -o out/a.png --size 16x16 --spp 1 --bounces 1" CPU},
    {.name = "render throng.json -o out/a.png --size 16x16 --spp 1 --bounces 1" ALONE},
    {.name = "render parts.obj posed.glb points.ply scene.json -o out/{name}/{frame}.png"
             " --turntable 3 --size 16x16 --spp 1 --env sky" CPU},
    {.name = "render grid.obj crowd.json -o out/{name}.png --size 700x500 --spp 1 --bounces 0 "
             "--env sky" ALONE},
    {.name = "compare picture.png picture.jpg --diff out/diff.png", .expected = STATUS_DIFFERENT},
    {"two renderers share a scene", render_on_two_threads, STATUS_OK},
    {"the editor renders", edit_while_rendering, STATUS_OK},
    {"the editor autosaves", edit_while_autosaving, STATUS_OK},
};

// In rows of 25. `kind` is the JSON of what each one is.
static void make_crowd(const char *name, int count, const char *kind) {
    FILE *crowd = fopen(scratch_path(name).text, "w");
    assert_non_null(crowd);
    fputs("{\"version\": 1, \"environment\": \"sky\", \"objects\": [{\"type\": \"box\"}", crowd);
    for (int i = 0; i < count; i++)
        fprintf(crowd, ", {%s, \"position\": [%d, 0, %d]}", kind, i % 25, i / 25);
    fputs("]}", crowd);
    assert_int_equal(fclose(crowd), 0);
}

// Large enough for readers and builders to share out their work.
static void make_large_inputs(void) {
    enum {
        SIDE = 100
    };
    FILE *grid = fopen(scratch_path("grid.obj").text, "w");
    assert_non_null(grid);
    for (int i = 0; i < SIDE * SIDE; i++)
        fprintf(grid, "v %d %.180f %d\n", i % SIDE, i % 7 * 0.1, i / SIDE);
    for (int i = 1; i < SIDE * (SIDE - 1); i++)
        fprintf(grid, "f %d %d %d\n", i, i + SIDE, i + 1);
    assert_int_equal(fclose(grid), 0);
    make_crowd("crowd.json", 600, "\"type\": \"sphere\"");
    make_crowd("throng.json", 2 * SLICE_ITEMS, "\"type\": \"mesh\", \"file\": \"parts.obj\"");
}

static void cores_change_nothing(void **state) {
    cpu_set_t all, one;
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    threads_started = 0;
    outcome shared = workload_expect(*state);
    const char *name = ((const workload *)*state)->name;
    if (strstr(name, "--threads"))
        assert_int_equal(threads_started == 0, strstr(name, ALONE) != NULL);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    outcome alone = workload_expect(*state);
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
    assert_true(same_outcome(&shared, &alone));
}

int test_main(int argc, char **argv) {
    (void)argc;
    make_large_inputs();
    return run_workloads(workloads, COUNT_OF(workloads), cores_change_nothing, argv);
}
