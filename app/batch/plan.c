#include "app/batch/plan.h"

#include "app/batch/list.h"
#include "app/batch/whole.h"
#include "scene/file/scene_file.h"
#include "scene/file/schema.h"
#include "scene/util/encoding.h"
#include "scene/util/text.h"

enum {
    MOST_TURNTABLE_FRAMES = 1000000,
    MOST_PICTURES = 1 << 28
};

// Without a `name`, it is the file's own less its extension.
static bool add_input(void *context, const list_line *line, failure *why) {
    plan *p = context;
    const char *path = line->input, *name = line->name;
    const char *file = path_file_name(path);
    const char *dot = strrchr(file, '.');
    size_t stem = dot && dot > file ? (size_t)(dot - file) : strlen(file);
    batch_input input = {strdup(path), .name = *name ? strdup(name) : strndup(file, stem)};
    const char *category = *line->category ? line->category : flag_text(p->args, "category");
    category = category || path_is_scene_file(path) ? category : input.name;
    input.category = category ? utf8_copy(category, STRAY_AS_LATIN1) : NULL;
    if (input.path && input.name && (input.category || !category) && ARRAY_PUSH(p->inputs, input))
        return true;
    free(input.path);
    free(input.name);
    free(input.category);
    return FAIL_OUT_OF_MEMORY(why);
}

static bool read_inputs(plan *p, failure *why) {
    for (char *const *operand = p->args->operands; *operand; operand++)
        if (!add_input(p, &(list_line){*operand, "", ""}, why))
            return false;
    const char *path = flag_text(p->args, "list");
    if (!path)
        return p->inputs.count ||
               FAIL(why, STATUS_USAGE, "too few arguments; usage: raysmith %s %s",
                    p->args->command->name, p->args->command->operands);
    return list_read(path, add_input, p, why) &&
           (p->inputs.count || FAIL(why, STATUS_INPUT, "%s: lists no input", path));
}

static bool read_views(plan *p, failure *why) {
    static const setting_key aiming[] = {SETTING_eye, SETTING_target, SETTING_fov, SETTING_azimuth,
                                         SETTING_elevation};
    const char *path = flag_text(p->args, "cameras");
    p->frames = 1;
    const char *rival = flag_text(p->args, "turntable") ? "turntable" : NULL;
    p->overrides.turntable = rival != NULL;
    if (!path)
        return flag_count(p->args, "turntable", 1, MOST_TURNTABLE_FRAMES, &p->frames, why);
    for (size_t i = 0; i < COUNT_OF(aiming); i++)
        rival = p->args->overrides.settings.given[aiming[i]] ? setting_names[aiming[i]] : rival;
    if (rival)
        return FAIL(why, STATUS_USAGE, "--cameras and --%s both set the camera", rival);
    const render_settings *given = &p->args->overrides.settings;
    bool ok = cameras_read(path, given->width, given->height, &p->cameras, why);
    p->frames = p->cameras.count;
    return ok;
}

static bool read_shot_options(plan *p, failure *why) {
    render_settings *settings = &p->overrides.settings;
    if (flag_text(p->args, "time") &&
        !settings->given[SETTING_spp]) { // the time alone is to end it
        settings->samples = MAX_SAMPLES;
        settings->given[SETTING_spp] = true;
    }
    return (map_set_parse(flag_text(p->args, "aov"), &p->maps, why) || FAIL_IN(why, "--aov")) &&
           flag_number(p->args, "time", 0.001, 1e6, &p->seconds, why);
}

static bool read_labels(plan *p, failure *why) {
    const char *coco = flag_text(p->args, "coco");
    if (coco && !pattern_fill(coco, (blanks){0}, &p->coco, why))
        return FAIL(why, STATUS_USAGE, "--coco: %s must name one file for all pictures and shards",
                    coco);
    p->maps |= (map_set)(coco != NULL) << CHANNEL_instance;
    return maps_name_objects(p->maps) ||
           !(flag_text(p->args, "category") || flag_text(p->args, "categories")) ||
           FAIL(why, STATUS_USAGE,
                "categories show only with --coco, or --aov instance, category or labels");
}

static bool read_shard(plan *p, failure *why) {
    const char *text = flag_text(p->args, "shard"), *stats = flag_text(p->args, "stats");
    p->share = (shard){.count = 1};
    if (text && !shard_parse(text, &p->share, why))
        return FAIL_IN(why, "--shard");
    if (stats && !pattern_fill(stats, (blanks){.shard = &p->share.index}, &p->stats, why))
        return false;
    bool shared = p->share.count > 1 && plan_has_stats_file(p) && !p->stats.had_blanks &&
                  strncmp(p->stats.text, "/dev/", 5) != 0;
    return !shared || FAIL(why, STATUS_USAGE,
                           "%s: every shard would write it; put {shard} in the name", stats);
}

static bool fill_picture(const plan *p, uint32_t input, uint32_t frame, filled_path *path,
                         failure *why) {
    blanks values = {.name = p->inputs.items[input].name, .frame = &frame};
    return pattern_fill(p->picture_pattern, values, path, why);
}

bool plan_make(const arguments *args, plan *p, failure *why) {
    *p = (plan){.args = args,
                .overrides = args->overrides,
                .picture_pattern = flag_text(args, "output"),
                .transforms_pattern = flag_text(args, "write-cameras"),
                .skip_existing = flag_text(args, "skip-existing") != NULL};
    if (!read_inputs(p, why))
        return false;
    if (!p->picture_pattern)
        return FAIL(why, STATUS_USAGE, "render needs a picture to write, as in -o picture.png");
    filled_path first;
    if (!read_views(p, why) || !read_shot_options(p, why) || !read_shard(p, why) ||
        !read_labels(p, why) || !fill_picture(p, 0, 0, &first, why))
        return false;
    if ((uint64_t)p->inputs.count * p->frames > MOST_PICTURES)
        return FAIL(why, STATUS_USAGE, "a batch has at most %d pictures", MOST_PICTURES);
    p->lone = !first.had_blanks && !p->skip_existing && !flag_text(args, "shard");
    return true;
}

void plan_free(plan *p) {
    for (uint32_t i = 0; i < p->inputs.count; i++) {
        free(p->inputs.items[i].path);
        free(p->inputs.items[i].name);
        free(p->inputs.items[i].category);
    }
    ARRAY_FREE(p->inputs);
    ARRAY_FREE(p->cameras);
    categories_free(&p->categories);
}

bool plan_has_stats_file(const plan *p) {
    return p->stats.text[0] && strcmp(p->stats.text, "-") != 0;
}

bool plan_list_files(const plan *p, uint32_t input, uint32_t frame, shot_files *files,
                     failure *why) {
    filled_path path;
    if (!fill_picture(p, input, frame, &path, why) ||
        !shot_list_files(path.text, p->maps, files, why))
        return false;
    if (frame > 0 || !p->transforms_pattern)
        return true;
    bool ok = pattern_fill(p->transforms_pattern, (blanks){.name = p->inputs.items[input].name},
                           &path, why);
    memcpy(files->paths[files->count++], path.text, sizeof path.text);
    return files->has_transforms = ok;
}

bool plan_keeps(const plan *p, const shot_files *files) {
    if (!p->skip_existing)
        return false;
    for (uint32_t i = 0; i < files->count; i++)
        if (!file_looks_whole(files->paths[i]))
            return false;
    // The first release left alpha out of a frame that the model fills.
    return !p->overrides.settings.transparent || picture_read_shape(files->paths[0]).has_alpha;
}
