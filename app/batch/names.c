#include "app/batch/names.h"

#include "scene/open/in_use.h"
#include "scene/util/paths.h"

// A batch may have millions of files, so only their hashes are kept.
static set_key key_of_path(const char *path) {
    return key_of_name(span_of(path_absolute(path).text));
}

static bool add_output(key_set *outputs, const char *path, const char *advice, failure *why) {
    uint32_t count = outputs->keys.count;
    if (key_set_add(outputs, key_of_path(path)) == NO_INDEX)
        return FAIL_OUT_OF_MEMORY(why);
    return outputs->keys.count > count ||
           FAIL(why, STATUS_USAGE, "%s: two outputs would share this name%s", path, advice);
}

static const char *advice_for(const plan *p, uint32_t input, uint32_t picture,
                              const char *pattern) {
    if (picture > 0 && !pattern_has(pattern, "{frame"))
        return "; put {frame:3} in -o";
    if (input > 0 && !pattern_has(pattern, "{name}"))
        return pattern == p->picture_pattern ? "; put {name} in -o"
                                             : "; put {name} in --write-cameras";
    return input > 0 ? "; in a --list, a tab after an input gives it another name" : "";
}

static bool add_picture(key_set *outputs, const plan *p, uint32_t input, uint32_t picture,
                        failure *why) {
    shot_files files;
    bool ok = plan_list_files(p, input, picture, &files, why);
    for (uint32_t i = 0; ok && i < files.count; i++) {
        bool is_transforms = files.has_transforms && i + 1 == files.count;
        const char *pattern = is_transforms ? p->transforms_pattern : p->picture_pattern;
        ok = add_output(outputs, files.paths[i], advice_for(p, input, picture, pattern), why);
    }
    // Links can give one file two names. For a whole batch, looking would take too long.
    if (ok && p->lone && plan_has_stats_file(p) && path_same_file(p->stats.text, files.paths[0]))
        return FAIL(why, STATUS_USAGE, "%s: --stats and -o name the same file", p->stats.text);
    return ok;
}

static bool check_not_output(const key_set *outputs, const char *input, failure *why) {
    return !input || key_set_find(outputs, key_of_path(input)) == NO_INDEX ||
           refuse_input(input, why);
}

static bool check_input(const key_set *outputs, const plan *p, const batch_input *input,
                        failure *why) {
    path_text cameras;
    bool has_new_cameras = p->views.camera_file && (!p->views.count || input == p->inputs.items);
    return check_not_output(outputs, input->path, why) &&
           (!has_new_cameras || (views_name_camera_file(&p->views, input->name, &cameras, why) &&
                                 check_not_output(outputs, cameras.text, why)));
}

bool plan_check_names(const plan *p, failure *why) {
    key_set outputs = {0};
    bool ok = !plan_has_stats_file(p) || add_output(&outputs, p->stats.text, "", why);
    ok = ok && (!p->coco.text[0] || add_output(&outputs, p->coco.text, "", why));
    for (uint32_t input = 0; ok && input < p->inputs.count; input++)
        for (uint32_t picture = 0; ok && picture < p->inputs.items[input].pictures;
             picture += plan_pictures_a_file(p, input))
            ok = add_picture(&outputs, p, input, picture, why);
    for (uint32_t input = 0; ok && input < p->inputs.count; input++)
        ok = check_input(&outputs, p, &p->inputs.items[input], why);
    for (uint32_t i = 0; ok && i < p->environments.count; i++)
        ok = check_not_output(&outputs, p->environments.items[i], why);
    bool has_panorama = p->args->overrides.env.kind == ENVIRONMENT_IMAGE;
    ok = ok && check_not_output(&outputs, flag_text(p->args, "list"), why) &&
         check_not_output(&outputs, flag_text(p->args, "env-list"), why) &&
         check_not_output(&outputs, flag_text(p->args, "categories"), why) &&
         check_not_output(&outputs, has_panorama ? p->args->overrides.env.path : NULL, why);
    key_set_free(&outputs);
    return ok;
}
