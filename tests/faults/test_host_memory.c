// Fails in turn each host allocation that may have grown with the input. A workload must then give
// the result that it gives with memory enough, or else say that it ran out; and it must leak
// nothing.
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "scene/file/scene_file.h"
#include "scene/formats/isolate.h"
#include "scene/formats/read.h"
#include "scene/open/open.h"
#include "tests/faults/allocations.h"
#include "tests/faults/editing.h"
#include "tests/faults/embedding.h"
#include "tests/faults/workload.h"

#define TINY " --size 12x8 --spp 1 --device cpu --threads 1"

static bool read_and_write_a_scene(failure *why) {
    scene s;
    if (!scene_open("scene.json", NULL, &s, why))
        return false;
    bool ok = scene_file_write(&s, "out/scene.json", why);
    scene_free(&s);
    return ok;
}

static bool read_parts(void *made) {
    failure why;
    return model_read("parts.obj", made, &why);
}

static bool do_nothing(void *made) {
    return made;
}

// As Assimp's and Draco's models do.
static bool read_in_a_child(failure *why) {
    model made = {0};
    isolated_work work = {
        "a test",         .opens_files = true, .decode = read_parts, .finish = do_nothing,
        .context = &made, .made = &made};
    bool ok = run_isolated(&work, why);
    if (ok)
        printf("%u parts, %u images, %u warnings\n", made.parts.count, made.images.count,
               made.warnings.count);
    model_free(&made);
    return ok;
}

static const workload workloads[] = {
    {.name = "render parts.obj -o out/a.png --env studio" TINY},
    {.name = "render faces.ply -o out/a.jpg --env picture.hdr" TINY},
    {.name = "render points.ply -o out/a.hdr --env picture.jpg" TINY},
    {.name = "render binary.stl -o out/a.pfm --env picture.exr" TINY " --size 40x40"},
    {.name = "render posed.glb -o out/a.pfm --env none" TINY},
    {.name = "render posed.glb -o out/a.exr --at 0 --shutter 1 --aov flow" TINY},
    {.name = "render scene.json -o out/a.exr --aov all --stats out/stats.json" TINY},
    {.name = "render facet.stl -o out/a.png --aov all --transparent --ground --wireframe 1 --clay"
             " --env sky" TINY},
    {.name = "render --list list.txt -o out/{name}/{frame}.png --turntable 2 --env sky"
             " --write-cameras out/{name}/transforms.json --skip-existing" TINY},
    {.name = "render ball.json -o out/a.png --aov labels --category toy --coco out/coco.json" TINY},
    {.name = "render ball.json -o out/{frame}.png --cameras views.json" TINY},
    {.name = "render tiles.ply strip.ply binary.ply -o out/{name}.pfm --env sky" TINY},
    {.name = "render painted.obj apart.gltf wide.json -o out/{name}.pfm --env sky" TINY},
    {.name = "render inline.gltf facets.stl -o out/{name}.pfm --env sky" TINY},
    {.name = "pack scene.json -o out/packed"},
    {.name = "export scene.json -o out/a.glb"},
    {.name = "export posed.glb -o out/a.glb --loop"},
    {.name = "info brief.gltf"},
    {.name = "info seeds/off/features.off --env seeds/image/strips.tif"},
    {.name = "info seeds/3mf/parts.3mf --env seeds/image/inks.jpg"},
    {.name = "info facet.stl --env seeds/image/deep.png"},
    {.name = "info facet.stl --env seeds/image/apple.png"},
    {.name = "bench facet.stl --size 12x8 --env sky --device cpu --threads 1"},
    {.name = "info parts.obj --json"},
    {.name = "info broken.json", .expected = STATUS_INPUT},
    {.name = "compare picture.png picture.jpg --json --diff out/diff.png",
     .expected = STATUS_DIFFERENT},
    {.name = "compare picture.pfm picture.pfm"},
    {.name = "test out/suite.json --init parts.obj ball.json"},
    {.name = "test new-suite.json --update --device cpu --threads 2"},
    {.name = "test failing-suite.json --report out/report --device cpu --threads 1",
     .expected = STATUS_DIFFERENT},
    {"a scene file is read and written", read_and_write_a_scene, STATUS_OK},
    {"a model comes from a child process", read_in_a_child, STATUS_OK},
    {"the library is embedded", embed_the_library, STATUS_OK},
    {"edits are undone and saved", edit_undo_and_save, STATUS_OK},
    {"the editor renders", edit_while_rendering, STATUS_OK},
    {"the editor autosaves", leave_an_autosave, STATUS_OK},
};

// NULL if there is nothing to complain of.
static const char *judge(const outcome *result, const outcome *expected) {
    if (same_outcome(result, expected))
        return NULL;
    if (!strstr(result->said, "out of memory") && !strstr(result->said, strerror(ENOMEM)))
        return result->status == expected->status ? "a different result" : "the wrong cause";
    if (result->status == STATUS_OK || result->status == STATUS_USAGE)
        return "the wrong status";
    for (uint32_t i = 0; i < result->file_count; i++) {
        const written_file *file = &result->files[i];
        bool tells_of_it = strstr(file->path, "report/") && find_file(expected, file->path);
        if (!tells_of_it && !has_same_file(expected, file))
            return "a wrong file";
    }
    return NULL;
}

static void explain_crash(int number) {
    allocations_print_failed(); // NOLINT(bugprone-signal-handler): it allocates nothing
    signal(number, SIG_DFL);
}

// Starts the shortage at each allocation in turn. Gives the number of complaints.
static size_t sweep(const workload *job, const outcome *expected, shortage plan) {
    for (size_t complaints = 0;; plan.first++) {
        outcome result;
        clear_output();
        allocations_start(plan);
        workload_run(job, &result);
        allocation_report report = allocations_stop();
        list_output(&result);
        const char *complaint = report.leaked ? "a leak" : judge(&result, expected);
        if (complaint) {
            print_error("Failing %s allocation %zu gave %s. Status %d:\n%s",
                        plan.count == 1 ? "only" : "from", plan.first, complaint, result.status,
                        result.said);
            allocations_print_failed();
            complaints++;
        }
        if (report.asked <= plan.first) {
            assert_true(plan.first > 0 && same_outcome(&result, expected));
            print_message("%zu allocations\n", plan.first);
            return complaints;
        }
    }
}

// One failure alone finds what goes on regardless; a lasting one, errors that need memory to tell.
static void each_allocation_fails(void **state) {
    const workload *job = *state;
    signal(SIGSEGV, explain_crash);
    signal(SIGABRT, explain_crash);
    outcome expected = workload_expect(job);
    shortage brief = {.count = 1, .no_threads = job->run != edit_while_rendering};
    size_t complaints = sweep(job, &expected, brief);
    assert_int_equal(complaints + sweep(job, &expected, (shortage){.count = SIZE_MAX}), 0);
}

int test_main(int argc, char **argv) {
    (void)argc;
    return run_workloads(workloads, COUNT_OF(workloads), each_allocation_fails, argv);
}
