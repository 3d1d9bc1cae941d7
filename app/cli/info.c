// raysmith info: what a scene holds.
#include <inttypes.h>
#include <stdio.h>

#include "app/cli/commands.h"
#include "scene/open/open.h"
#include "scene/space/placement.h"

static json_t *vector_json(dvec3 v) {
    return json_pack("[fff]", v.x + 0.0, v.y + 0.0, v.z + 0.0); // the sums turn -0 into 0
}

static json_t *info_json(const scene *s, scene_census found, dbox bounds) {
    json_t *warnings = json_array();
    for (uint32_t i = 0; i < s->warnings.count; i++)
        json_array_append_new(warnings, message_json(s->warnings.items[i]));
    json_t *box = dbox_is_empty(bounds) ? json_null()
                                        : json_pack("{so so}", "min", vector_json(bounds.min),
                                                    "max", vector_json(bounds.max));
    return json_pack("{sI sI sI sI sI sI so s{so so} so}", "triangles", (json_int_t)found.triangles,
                     "points", (json_int_t)found.points, "objects", (json_int_t)found.objects,
                     "lights", (json_int_t)found.lights, "materials",
                     (json_int_t)s->materials.count, "images", (json_int_t)s->images.count,
                     "bounds", box, "camera", "eye", vector_json(s->camera.eye), "target",
                     vector_json(s->camera.target), "warnings", warnings);
}

// As a flag takes it. Far from the origin, a float's digits would not be enough.
static void print_vector(const char *before, dvec3 v, const char *after) {
    int digits = d3_length(v) < 1e4 ? 7 : 12;
    printf("%s%.*g,%.*g,%.*g%s", before, digits, v.x + 0.0, digits, v.y + 0.0, digits, v.z + 0.0,
           after);
}

static void print_info(const scene *s, scene_census found, dbox bounds) {
    printf("triangles  %" PRIu64 "\npoints     %" PRIu64 "\nobjects    %" PRIu64
           "\nlights     %" PRIu64 "\nmaterials  %u\nimages     %u\n",
           found.triangles, found.points, found.objects, found.lights, s->materials.count,
           s->images.count);
    if (dbox_is_empty(bounds)) {
        puts("bounds     none");
    } else {
        print_vector("bounds     ", bounds.min, "");
        print_vector(" to ", bounds.max, "\n");
    }
    print_vector("camera     --eye ", s->camera.eye, "");
    print_vector(" --target ", s->camera.target, "");
    if (s->camera.projection == PROJECTION_PERSPECTIVE)
        printf(" --fov %.7g", s->camera.fov);
    printf("\nwarnings   %u\n", s->warnings.count);
    for (uint32_t i = 0; i < s->warnings.count; i++)
        printf("  %s\n", s->warnings.items[i]);
}

static bool run_info(const arguments *args, failure *why) {
    scene s;
    if (!scene_open(args->operands[0], &args->overrides, &s, why))
        return false;
    scene_census found = scene_take_census(&s);
    dbox bounds = scene_bounds(&s, 0, s.objects.count);
    bool ok = true;
    if (flag_text(args, "json"))
        ok = print_json(info_json(&s, found, bounds), why);
    else
        print_info(&s, found, bounds);
    // The warnings are part of the result, so they are repeated only as the cause of a failure.
    ok = ok && (!flag_text(args, "strict") || report_warnings(args, &s, why));
    scene_free(&s);
    return ok;
}

static const flag info_flags[] = {{"json", NULL, .help = "print JSON"}, {0}};

const command info_command = {
    .name = "info",
    .operands = "INPUT",
    .summary = "Count what a scene or mesh file holds, and list its warnings",
    .min_operands = 1,
    .max_operands = 1,
    .flags = info_flags,
    .shared_flags = FLAGS_SCENE,
    .run = run_info,
};
