// raysmith info: what a scene holds.
#include <inttypes.h>
#include <stdio.h>

#include "app/cli/commands.h"
#include "scene/animate/cameras.h"
#include "scene/open/open.h"
#include "scene/space/placement.h"
#include "scene/util/paths.h"

static json_t *vector_json(dvec3 v) {
    return json_pack("[fff]", v.x + 0.0, v.y + 0.0, v.z + 0.0); // the sums turn -0 into 0
}

static json_t *name_json(const char *name) {
    return name ? message_json(name) : json_null();
}

static json_t *clips_json(const scene *s) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < s->models.count; i++) {
        const scene_model *source = &s->models.items[i];
        for (uint32_t c = 0; source->rig && c < source->rig->clips.count; c++) {
            const rig_clip *listed = &source->rig->clips.items[c];
            json_array_append_new(list,
                                  json_pack("{so sI so sf}", "file", name_json(source->path),
                                            "index", (json_int_t)c, "name", name_json(listed->name),
                                            "seconds", listed->seconds));
        }
    }
    return list;
}

static json_t *variants_json(const scene *s) {
    json_t *list = json_array();
    for (uint32_t m = 0; m < s->models.count; m++) {
        const scene_model *source = &s->models.items[m];
        for (uint32_t i = 0; i < source->variants.names.count; i++)
            json_array_append_new(list, json_pack("{so sI so}", "file", name_json(source->path),
                                                  "index", (json_int_t)i, "name",
                                                  name_json(source->variants.names.items[i])));
    }
    return list;
}

static void add_camera_name(void *list, const named_camera *listed) {
    json_array_append_new(list, name_json(listed->name));
}

static json_t *info_json(const scene *s, scene_census found, dbox bounds) {
    json_t *warnings = json_array(), *cameras = json_array();
    camera view = scene_camera_now(s);
    scene_list_cameras(s, add_camera_name, cameras);
    for (uint32_t i = 0; i < s->warnings.count; i++)
        json_array_append_new(warnings, message_json(s->warnings.items[i]));
    json_t *box = dbox_is_empty(bounds) ? json_null()
                                        : json_pack("{so so}", "min", vector_json(bounds.min),
                                                    "max", vector_json(bounds.max));
    return json_pack("{sI sI sI sI sI sI sI so s{so so} so so so so}", "triangles",
                     (json_int_t)found.triangles, "points", (json_int_t)found.points, "splats",
                     (json_int_t)found.splats, "objects", (json_int_t)found.objects, "lights",
                     (json_int_t)found.lights, "materials", (json_int_t)s->materials.count,
                     "images", (json_int_t)s->images.count, "bounds", box, "camera", "eye",
                     vector_json(view.eye), "target", vector_json(view.target), "cameras", cameras,
                     "clips", clips_json(s), "variants", variants_json(s), "warnings", warnings);
}

// As a flag takes it. Far from the origin, a float's digits would not be enough.
static void print_vector(const char *before, dvec3 v, const char *after) {
    int digits = d3_length(v) < 1e4 ? 7 : 12;
    printf("%s%.*g,%.*g,%.*g%s", before, digits, v.x + 0.0, digits, v.y + 0.0, digits, v.z + 0.0,
           after);
}

static void print_camera_name(void *count, const named_camera *listed) {
    printf("  --camera %u  %s\n", (*(uint32_t *)count)++, listed->name ? listed->name : "");
}

static void print_clips(const scene *s) {
    for (uint32_t i = 0; i < s->models.count; i++) {
        const scene_model *source = &s->models.items[i];
        if (!source->rig)
            continue;
        printf("clips      %u in %s\n", source->rig->clips.count, path_file_name(source->path));
        for (uint32_t c = 0; c < source->rig->clips.count; c++) {
            const rig_clip *listed = &source->rig->clips.items[c];
            printf("  --clip %u  %.4g s  %s\n", c, listed->seconds,
                   listed->name ? listed->name : "");
        }
    }
}

static void print_variants(const scene *s) {
    for (uint32_t m = 0; m < s->models.count; m++) {
        const scene_model *source = &s->models.items[m];
        if (source->variants.names.count)
            printf("variants   %u in %s\n", source->variants.names.count,
                   path_file_name(source->path));
        for (uint32_t i = 0; i < source->variants.names.count; i++)
            printf("  --variant %u  %s\n", i, source->variants.names.items[i]);
    }
}

static void print_info(const scene *s, scene_census found, dbox bounds) {
    printf("triangles  %" PRIu64 "\npoints     %" PRIu64 "\nobjects    %" PRIu64
           "\nlights     %" PRIu64 "\nmaterials  %u\nimages     %u\n",
           found.triangles, found.points, found.objects, found.lights, s->materials.count,
           s->images.count);
    if (found.splats)
        printf("splats     %" PRIu64 "\n", found.splats);
    if (dbox_is_empty(bounds)) {
        puts("bounds     none");
    } else {
        print_vector("bounds     ", bounds.min, "");
        print_vector(" to ", bounds.max, "\n");
    }
    camera view = scene_camera_now(s);
    print_vector("camera     --eye ", view.eye, "");
    print_vector(" --target ", view.target, "");
    if (view.projection == PROJECTION_PERSPECTIVE)
        printf(" --fov %.7g", view.fov);
    putchar('\n');
    scene_list_cameras(s, print_camera_name, &(uint32_t){0});
    print_clips(s);
    print_variants(s);
    printf("warnings   %u\n", s->warnings.count);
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
