#include "app/batch/views.h"

#include "app/batch/pattern.h"
#include "scene/util/text.h"

enum {
    MOST_VIEWS = 1000000,
    MOST_FRAMES = 1000000
};

static const char *const source_flags[] = {
    [VIEWS_TURNTABLE] = "turntable", [VIEWS_RANDOM] = "random-views", [VIEWS_LISTED] = "cameras"};

static bool refuse_rivals(view_source source, const char *rival, failure *why) {
    return FAIL(why, STATUS_USAGE, "--%s and --%s both set the camera", source_flags[source],
                rival);
}

static bool read_source(const arguments *args, view_source *source, failure *why) {
    // Random views set the first two, and listed views all.
    static const setting_key aiming[] = {SETTING_azimuth, SETTING_elevation, SETTING_eye,
                                         SETTING_target,  SETTING_fov,       SETTING_camera};
    for (view_source next = VIEWS_TURNTABLE; next <= VIEWS_LISTED; next++) {
        if (!flag_text(args, source_flags[next]))
            continue;
        if (*source != VIEWS_OWN)
            return refuse_rivals(next, source_flags[*source], why);
        *source = next;
    }
    size_t count = *source == VIEWS_LISTED ? COUNT_OF(aiming) : *source == VIEWS_RANDOM ? 2 : 0;
    for (size_t i = 0; i < count; i++)
        if (args->overrides.settings.given[aiming[i]])
            return refuse_rivals(*source, setting_names[aiming[i]], why);
    return true;
}

static bool read_elevations(const arguments *args, view_plan *views, failure *why) {
    const char *text = flag_text(args, "elevations");
    double *range = views->elevations;
    if (text && views->source != VIEWS_RANDOM)
        return FAIL(why, STATUS_USAGE, "--elevations needs --random-views");
    return !text ||
           (parse_numbers(text, ',', range, 2) && -90 <= range[0] && range[0] <= range[1] &&
            range[1] <= 90) ||
           FAIL(why, STATUS_USAGE, "--elevations: expected LOW,HIGH from -90 to 90, not \"%s\"",
                text);
}

bool views_read(const arguments *args, const char *output, view_plan *views, failure *why) {
    *views = (view_plan){.count = 1,
                         .camera_file = flag_text(args, "cameras"),
                         .elevations = {-90, 90},
                         .each_sees_all_frames = pattern_has(output, "{view")};
    if (!read_source(args, &views->source, why) || !read_elevations(args, views, why) ||
        !flag_count(args, "frames", 1, MOST_FRAMES, &views->frames, why))
        return false;
    if (views->source != VIEWS_LISTED)
        return views->source == VIEWS_OWN ||
               flag_count(args, source_flags[views->source], 1, MOST_VIEWS, &views->count, why);
    bool ok = pattern_has(views->camera_file, "{name}") ||
              views_read_camera_file(views, args, "", &views->cameras, why);
    views->count = views->cameras.count;
    return ok;
}

// Without a {name}, braces are part of the file's name.
bool views_name_camera_file(const view_plan *views, const char *name, path_text *path,
                            failure *why) {
    filled_path filled;
    bool has_name = pattern_has(views->camera_file, "{name}");
    if (has_name && !pattern_fill(views->camera_file, (blanks){.name = name}, &filled, why))
        return false;
    snprintf(path->text, sizeof path->text, "%s", has_name ? filled.text : views->camera_file);
    return true;
}

bool views_read_camera_file(const view_plan *views, const arguments *args, const char *name,
                            camera_list *list, failure *why) {
    const render_settings *given = &args->overrides.settings;
    path_text path;
    *list = (camera_list){0};
    return views_name_camera_file(views, name, &path, why) &&
           cameras_read(path.text, given->width, given->height, list, why);
}

bool views_count_pictures(const view_plan *views, uint32_t count, uint64_t *pictures,
                          failure *why) {
    uint32_t frames = maxu(views->frames, 1);
    *pictures = views->each_sees_all_frames ? (uint64_t)count * frames : maxu(count, frames);
    return views->each_sees_all_frames || !views->frames || count == 1 || count == frames ||
           FAIL(why, STATUS_USAGE,
                "--%s gives %u views, and --frames is %u: make them equal for a moving camera, or "
                "put {view} in -o for every view to see every frame",
                source_flags[views->source], count, frames);
}

picture_place views_place_picture(const view_plan *views, uint32_t count, uint32_t picture) {
    uint32_t frames = maxu(views->frames, 1);
    if (views->each_sees_all_frames)
        return (picture_place){picture / frames, picture % frames};
    return (picture_place){count == 1 && views->frames ? 0 : picture, picture};
}
