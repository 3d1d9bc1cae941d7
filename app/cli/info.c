// raysmith info: what a scene holds.
#include <inttypes.h>
#include <stdio.h>

#include "app/cli/commands.h"
#include "render/api/handles.h"

static json_t *vector_json(const double v[3]) {
    return json_pack("[fff]", v[0] + 0.0, v[1] + 0.0, v[2] + 0.0); // the sums turn -0 into 0
}

static bool has_bounds(const raysmith_scene_info *info) {
    return info->min[0] <= info->max[0];
}

static json_t *bounds_json(const raysmith_scene_info *info) {
    if (!has_bounds(info))
        return json_null();
    return json_pack("{so so}", "min", vector_json(info->min), "max", vector_json(info->max));
}

static json_t *warnings_json(const raysmith_scene *s) {
    json_t *list = json_array();
    const char *warning;
    for (uint32_t i = 0; (warning = raysmith_scene_warning(s, i)); i++) {
        if (json_array_append_new(list, message_json(warning)) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static json_t *info_json(const raysmith_scene *s, const raysmith_scene_info *info) {
    return json_pack("{sI sI sI sI sI sI so s{so so} so}", "triangles", (json_int_t)info->triangles,
                     "points", (json_int_t)info->points, "objects", (json_int_t)info->objects,
                     "lights", (json_int_t)info->lights, "materials", (json_int_t)info->materials,
                     "images", (json_int_t)info->images, "bounds", bounds_json(info), "camera",
                     "eye", vector_json(info->camera.eye), "target",
                     vector_json(info->camera.target), "warnings", warnings_json(s));
}

// As a flag takes it. Far from the origin, a float's digits would not be enough.
static void print_vector(const char *before, const double v[3], const char *after) {
    int digits = hypot(hypot(v[0], v[1]), v[2]) < 1e4 ? 7 : 12;
    printf("%s%.*g,%.*g,%.*g%s", before, digits, v[0] + 0.0, digits, v[1] + 0.0, digits, v[2] + 0.0,
           after);
}

static void print_info(const raysmith_scene *s, const raysmith_scene_info *info) {
    printf("triangles  %" PRIu64 "\npoints     %" PRIu64 "\nobjects    %" PRIu64
           "\nlights     %" PRIu64 "\nmaterials  %u\nimages     %u\n",
           info->triangles, info->points, info->objects, info->lights, info->materials,
           info->images);
    if (has_bounds(info)) {
        print_vector("bounds     ", info->min, "");
        print_vector(" to ", info->max, "\n");
    } else {
        puts("bounds     none");
    }
    print_vector("camera     --eye ", info->camera.eye, "");
    print_vector(" --target ", info->camera.target, "");
    if (info->camera.orthographic_height == 0)
        printf(" --fov %.7g", info->camera.fov);
    printf("\nwarnings   %u\n", info->warnings);
    for (uint32_t i = 0; i < info->warnings; i++)
        printf("  %s\n", raysmith_scene_warning(s, i));
}

static bool run_info(const arguments *args, failure *why) {
    raysmith_scene *s;
    raysmith_error error;
    if (raysmith_scene_load(args->operands[0], args->options.items, &s, &error) != RAYSMITH_OK)
        return fail_with(why, &error);
    raysmith_scene_info info = raysmith_scene_describe(s);
    bool ok = true;
    if (flag_text(args, "json"))
        ok = print_json(info_json(s, &info), why);
    else
        print_info(s, &info);
    // The warnings are part of the result, so they are repeated only as the cause of a failure.
    ok = ok && (!args->strict || report_warnings(args, &s->contents, why));
    raysmith_scene_destroy(s);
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
