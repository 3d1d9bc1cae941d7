#include <inttypes.h>
#include <stdio.h>

#include "app/commands.h"
#include "scene/open.h"
#include "scene/placement.h"

// Counts are of what is visible, with instances expanded.
typedef struct census {
    const scene *s;
    uint64_t triangles, points, objects, lights;
    dbox bounds;
} census;

static bool count_placement(void *context, const placement *placed) {
    census *total = context;
    total->lights += placed->kind == PLACED_LIGHT;
    total->objects += placed->kind != PLACED_LIGHT;
    if (placed->kind == PLACED_MESH) {
        const mesh *geometry = &total->s->meshes.items[placed->index];
        total->triangles += geometry->triangle_count;
        total->points += geometry->triangle_count ? 0 : geometry->vertex_count;
    }
    return true;
}

static json_t *vector_json(dvec3 v) {
    return json_pack("[fff]", v.x + 0.0, v.y + 0.0, v.z + 0.0); // the sums turn -0 into 0
}

static json_t *bounds_json(dbox bounds) {
    if (dbox_is_empty(bounds))
        return json_null();
    return json_pack("{so so}", "min", vector_json(bounds.min), "max", vector_json(bounds.max));
}

// A warning may quote a name that is not UTF-8, which JSON cannot hold.
static json_t *warning_json(const char *warning) {
    json_t *string = json_string(warning);
    char *plain = string ? NULL : strdup(warning);
    for (char *c = plain; c && *c; c++)
        if (*c & 0x80)
            *c = '?';
    string = string ? string : json_string(plain);
    free(plain);
    return string;
}

static json_t *warnings_json(const warning_list *warnings) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < warnings->count; i++) {
        if (json_array_append_new(list, warning_json(warnings->items[i])) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static json_t *census_json(const census *total) {
    const scene *s = total->s;
    return json_pack("{sI sI sI sI sI sI so s{so so} so}", "triangles",
                     (json_int_t)total->triangles, "points", (json_int_t)total->points, "objects",
                     (json_int_t)total->objects, "lights", (json_int_t)total->lights, "materials",
                     (json_int_t)s->materials.count, "images", (json_int_t)s->images.count,
                     "bounds", bounds_json(total->bounds), "camera", "eye",
                     vector_json(s->camera.eye), "target", vector_json(s->camera.target),
                     "warnings", warnings_json(&s->warnings));
}

// As a flag takes it. Far from the origin, a float's digits would not be enough.
static void print_vector(const char *before, dvec3 v, const char *after) {
    int digits = d3_length(v) < 1e4 ? 7 : 12;
    printf("%s%.*g,%.*g,%.*g%s", before, digits, v.x + 0.0, digits, v.y + 0.0, digits, v.z + 0.0,
           after);
}

static void print_census(const census *total) {
    const scene *s = total->s;
    printf("triangles  %" PRIu64 "\npoints     %" PRIu64 "\nobjects    %" PRIu64
           "\nlights     %" PRIu64 "\nmaterials  %u\nimages     %u\n",
           total->triangles, total->points, total->objects, total->lights, s->materials.count,
           s->images.count);
    if (dbox_is_empty(total->bounds)) {
        puts("bounds     none");
    } else {
        print_vector("bounds     ", total->bounds.min, "");
        print_vector(" to ", total->bounds.max, "\n");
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
    census total = {.s = &s, .bounds = scene_bounds(&s, 0, s.objects.count)};
    scene_visit(&s, 0, s.objects.count, count_placement, &total);
    bool ok = true;
    if (flag_text(args, "json"))
        ok = print_json(census_json(&total), why);
    else
        print_census(&total);
    // The warnings are part of the result, so they are repeated only as the cause of a failure.
    ok = ok && (!args->strict || report_warnings(args, &s, why));
    scene_free(&s);
    return ok;
}

static const flag info_flags[] = {{"json", NULL, "print JSON", 0}, {0}};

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
