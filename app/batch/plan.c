#include "app/batch/plan.h"

#include "app/batch/list.h"
#include "app/batch/whole.h"
#include "scene/file/scene_file.h"
#include "scene/util/encoding.h"
#include "scene/util/paths.h"

enum {
    MOST_PICTURES = 1 << 28
};

// Without a `name`, it is the file's own less its extension.
static bool add_input(void *context, const list_line *line, failure *why) {
    plan *p = context;
    const char *path = line->input, *name = line->name;
    const char *file = path_file_name(path);
    size_t stem = path_stem_length(file) ? path_stem_length(file) : strlen(file);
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

// A camera file that is bad is reported in its input's turn, which needs a picture to come.
static bool count_listed_views(const plan *p, batch_input *input, failure *why) {
    camera_list cameras;
    bool ok = views_read_camera_file(&p->views, p->args, input->name, &cameras, why);
    input->views = ok ? cameras.count : 1;
    ARRAY_FREE(cameras);
    return ok || (why->status == STATUS_INPUT && why->kind != FAILURE_NO_MEMORY);
}

static bool read_views(plan *p, failure *why) {
    const view_plan *views = &p->views;
    if (!views_read(p->args, p->picture_pattern, &p->views, why))
        return false;
    p->overrides.any_view = views->source == VIEWS_RANDOM;
    p->overrides.turntable = views->source == VIEWS_TURNTABLE || p->overrides.any_view;
    p->overrides.has_time = views->frames > 0;
    for (batch_input *input = p->inputs.items; input < p->inputs.items + p->inputs.count; input++) {
        uint64_t pictures;
        input->views = views->count;
        if (!views->count && !count_listed_views(p, input, why))
            return false;
        if (!views_count_pictures(views, input->views, &pictures, why))
            return !views->count && FAIL_IN(why, "%s", input->path);
        if (p->pictures + pictures > MOST_PICTURES)
            return FAIL(why, STATUS_USAGE, "a batch has at most %d pictures", MOST_PICTURES);
        input->first = p->pictures;
        input->pictures = (uint32_t)pictures;
        p->pictures += input->pictures;
    }
    return true;
}

static bool check_environment(const char *text, failure *why) {
    scene_overrides trial = {0};
    return overrides_set(&trial, SETTING_env, text, why) &&
           (trial.env.kind != ENVIRONMENT_IMAGE || file_is_regular(text) ||
            FAIL(why, STATUS_INPUT, "there is no such file"));
}

static bool add_environment(void *context, const list_line *line, failure *why) {
    plan *p = context;
    if (!check_environment(line->input, why)) {
        why->status = STATUS_INPUT;
        return FAIL_IN(why, "%s: %s", flag_text(p->args, "env-list"), line->input);
    }
    char *copy = strdup(line->input);
    if (copy && ARRAY_PUSH(p->environments, copy))
        return true;
    free(copy);
    return FAIL_OUT_OF_MEMORY(why);
}

static bool read_environments(plan *p, failure *why) {
    const char *path = flag_text(p->args, "env-list");
    if (path && p->overrides.settings.given[SETTING_env])
        return FAIL(why, STATUS_USAGE, "--env-list and --env both set the environment");
    return !path ||
           (list_read(path, add_environment, p, why) &&
            (p->environments.count || FAIL(why, STATUS_INPUT, "%s: lists no environment", path)));
}

static bool check_video(const plan *p, failure *why) {
    static const char *const needing_pictures[] = {"aov", "coco", "write-cameras"};
    for (size_t i = 0; i < COUNT_OF(needing_pictures); i++)
        if (flag_text(p->args, needing_pictures[i]))
            return FAIL(why, STATUS_USAGE,
                        "--%s goes with pictures, not with an .mp4; use a name such as -o "
                        "film/{frame:4}.png",
                        needing_pictures[i]);
    return p->share.count == 1 || p->pictures > plan_pictures_a_file(p, 0) ||
           FAIL(why, STATUS_USAGE,
                "%s: shards cannot share one .mp4; give them -o film/{frame:4}.png, and then run "
                "ffmpeg -framerate 24 -i film/%%04d.png -pix_fmt yuv420p film.mp4",
                p->picture_pattern);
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

static bool fill_picture(const plan *p, uint32_t input, uint32_t picture, filled_path *path,
                         failure *why) {
    const batch_input *of = &p->inputs.items[input];
    picture_place place = views_place_picture(&p->views, of->views, picture);
    blanks values = {of->name, p->is_video ? NULL : &place.frame, .view = &place.view};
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
    p->is_video = path_has_extension(p->picture_pattern, ".mp4");
    if (!read_views(p, why) || !read_shot_options(p, why) || !read_shard(p, why) ||
        !read_environments(p, why) || (p->is_video && !check_video(p, why)) ||
        !read_labels(p, why) || !fill_picture(p, 0, 0, &first, why))
        return false;
    p->lone = !first.had_blanks && !p->is_video && !p->skip_existing && !flag_text(args, "shard");
    return true;
}

void plan_free(plan *p) {
    for (uint32_t i = 0; i < p->inputs.count; i++) {
        free(p->inputs.items[i].path);
        free(p->inputs.items[i].name);
        free(p->inputs.items[i].category);
    }
    ARRAY_FREE(p->inputs);
    ARRAY_FREE(p->views.cameras);
    for (uint32_t i = 0; i < p->environments.count; i++)
        free(p->environments.items[i]);
    ARRAY_FREE(p->environments);
    categories_free(&p->categories);
}

uint32_t plan_find_input(const plan *p, uint32_t picture) {
    uint32_t low = 0;
    for (uint32_t high = p->inputs.count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        if (p->inputs.items[middle].first <= picture)
            low = middle;
        else
            high = middle;
    }
    return low;
}

uint32_t plan_pictures_a_file(const plan *p, uint32_t input) {
    const batch_input *of = &p->inputs.items[input];
    return !p->is_video                    ? 1
           : p->views.each_sees_all_frames ? of->pictures / of->views
                                           : of->pictures;
}

static uint32_t start_of_share(const plan *p, uint32_t index) {
    uint32_t start = shard_start(index, p->share.count, p->pictures);
    uint32_t input = plan_find_input(p, start);
    return start - (start - p->inputs.items[input].first) % plan_pictures_a_file(p, input);
}

uint32_t plan_share_start(const plan *p) {
    return start_of_share(p, p->share.index);
}

uint32_t plan_share_end(const plan *p) {
    return start_of_share(p, p->share.index + 1);
}

bool plan_has_stats_file(const plan *p) {
    return p->stats.text[0] && strcmp(p->stats.text, "-") != 0;
}

static void list_video(const char *path, shot_files *files) {
    snprintf(files->paths[0], sizeof *files->paths, "%s", path);
    files->count = 1;
    files->maps = files->object_table = 0;
    files->has_transforms = false;
}

bool plan_list_files(const plan *p, uint32_t input, uint32_t picture, shot_files *files,
                     failure *why) {
    filled_path path;
    if (!fill_picture(p, input, picture, &path, why))
        return false;
    if (p->is_video)
        list_video(path.text, files);
    else if (!shot_list_files(path.text, p->maps, files, why))
        return false;
    if (picture > 0 || !p->transforms_pattern)
        return true;
    bool ok = pattern_fill(p->transforms_pattern, (blanks){.name = p->inputs.items[input].name},
                           &path, why);
    memcpy(files->paths[files->count++], path.text, sizeof path.text);
    return files->has_transforms = ok;
}

bool plan_check_writable(const plan *p, const char *path, failure *why) {
    return (p->lone || file_make_folders(path, why)) && file_check_writable(path, why);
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
