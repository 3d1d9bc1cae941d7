#include "app/batch/resume.h"

#include <unistd.h>

#include "app/batch/categories.h"
#include "app/batch/whole.h"
#include "scene/util/paths.h"
#include "scene/util/text.h"

#define REFUSE(why, format, ...)                                                                   \
    FAIL(why, STATUS_USAGE,                                                                        \
         format "; to use --skip-existing, give the flags that made it, or another folder in -o",  \
         __VA_ARGS__)

// The first release could leave these out.
static const char *const newer_keys[] = {"normalization", "camera_angle_x", NULL};
// Pictures that were made with these are not those that would be made without.
static const char *const telling_keys[] = {
    "time",          "clip", "loop",     "shutter", "environment",
    "normalization", "k1",   "aperture", "variant", NULL};

// Numbers may differ by rounding, and `found` may have other keys.
static bool json_holds(const json_t *found, json_t *wanted) {
    for (const char *const *key = telling_keys; *key; key++)
        if (json_object_get(found, *key) && !json_object_get(wanted, *key))
            return false;
    const char *key;
    size_t index;
    json_t *item;
    json_object_foreach (wanted, key, item) {
        const json_t *held = json_object_get(found, key);
        if (held ? !json_holds(held, item) : word_index(newer_keys, key) < 0)
            return false;
    }
    json_array_foreach (wanted, index, item) {
        if (!json_holds(json_array_get(found, index), item))
            return false;
    }
    double number = json_number_value(wanted);
    if (json_is_number(wanted) && json_is_number(found))
        return fabs(json_number_value(found) - number) <= 1e-6 + 1e-9 * fabs(number);
    return json_is_object(wanted) || json_is_array(wanted) || json_equal(found, wanted);
}

// Takes a transforms.json or one view's camera; `wanted` may be NULL. A file that is missing or cut
// short passes, since it will be written again.
static bool check_camera_file(const char *path, json_t *wanted, uint32_t frames, failure *why) {
    json_document document;
    bool ok = true;
    if (json_document_read(path, &document, why)) {
        size_t listed = json_array_size(json_object_get(document.root, "frames"));
        ok = (listed == frames ||
              REFUSE(why, "%s lists %zu views, but this run has %u", path, listed, frames)) &&
             (!wanted || json_holds(document.root, wanted) ||
              REFUSE(why, "%s does not match this run's cameras, times or environment", path));
    } else {
        ok = why->kind != FAILURE_NO_MEMORY;
    }
    json_document_free(&document);
    return ok;
}

static bool check_transforms(open_input *input, failure *why) {
    shot_files files;
    if (!plan_list_files(input->p, input->index, 0, &files, why))
        return false;
    const char *path = files.paths[files.count - 1];
    // If they cannot be made, the input is reported in its turn.
    bool known = input->ok && open_input_make_transforms(input, path, &input->why);
    return check_camera_file(path, known ? input->transforms : NULL, input->planned->pictures, why);
}

static bool check_camera(const open_input *input, uint32_t picture, const shot_files *files,
                         failure *why) {
    sized_camera shown = open_input_camera(input, picture);
    json_t *wanted = camera_to_json(&shown, input->s.up);
    const char *path = files->paths[files->count - 1 - files->has_transforms];
    bool ok = (wanted || FAIL_OUT_OF_MEMORY(why)) &&
              open_input_annotate(input, picture, wanted, why) &&
              check_camera_file(path, wanted, 0, why);
    json_decref(wanted);
    return ok;
}

// With no cameras on record, only a view too many shows that a turntable had more.
static bool check_last_view(const open_input *input, failure *why) {
    const plan *p = input->p;
    shot_files files;
    if (p->views.source != VIEWS_TURNTABLE ||
        !(p->views.each_sees_all_frames || pattern_has(p->picture_pattern, "{frame")))
        return true;
    return plan_list_files(p, input->index, input->planned->pictures, &files, why) &&
           (!file_looks_whole(files.paths[0]) ||
            REFUSE(why, "%s is past the end of --turntable %u", files.paths[0], p->views.count));
}

// 0 by 0 if that is up to an input that is not open.
static sized_camera wanted_size(const open_input *input, uint32_t picture) {
    const plan *p = input->p;
    if (input->ok)
        return open_input_camera(input, picture);
    if (p->views.cameras.count)
        return p->views.cameras.items[views_place_picture(&p->views, p->views.count, picture).view]
            .known;
    return (sized_camera){.width = p->overrides.settings.width,
                          .height = p->overrides.settings.height};
}

static bool check_shape(const open_input *input, uint32_t picture, const char *path,
                        picture_shape found, failure *why) {
    sized_camera wanted = wanted_size(input, picture);
    if (wanted.width && (found.width != wanted.width || found.height != wanted.height))
        return REFUSE(why, "%s is %ux%u, but this run's --size is %ux%u", path, found.width,
                      found.height, wanted.width, wanted.height);
    return !input->ok || !found.has_alpha || input->s.settings.transparent ||
           REFUSE(why, "%s was made with --transparent", path);
}

static map_set maps_beside(const char *picture) {
    map_set found = 0;
    for (channel map = 0; map < MAP_COUNT; map++) {
        shot_files files;
        failure impossible;
        shot_list_files(picture, 1u << map, &files, &impossible);
        found |= (map_set)(access(files.paths[1], F_OK) == 0) << map;
    }
    return found;
}

static bool check_maps(const char *path, map_set found, map_set wanted, failure *why) {
    for (channel map = 0; map < MAP_COUNT; map++)
        if ((found ^ wanted) >> map & 1)
            return REFUSE(why, "%s was made %s --aov %s", path,
                          found >> map & 1 ? "with" : "without", map_names[map]);
    return true;
}

// A table that is missing or cut short passes, as a camera does.
static bool check_categories(const plan *p, const char *path, failure *why) {
    json_document document;
    bool ok = json_document_read(path, &document, why) || why->kind != FAILURE_NO_MEMORY;
    const json_t *objects = json_object_get(document.root, "objects");
    for (size_t i = 0; ok && i < json_array_size(objects); i++) {
        const char *name = plan_renumbered_category(p, json_array_get(objects, i));
        ok = !name ||
             REFUSE(why, "%s has the category \"%s\", which this run %s", path, name,
                    category_number(&p->categories, name) ? "numbers differently" : "lacks");
    }
    json_document_free(&document);
    return ok;
}

static bool check_view(const open_input *input, uint32_t picture, const shot_files *files,
                       resume_tally *tally, failure *why) {
    const char *path = files->paths[0];
    picture_shape shape = picture_read_shape(path);
    bool has_layers = path_has_extension(path, ".exr");
    map_set found = has_layers ? shape.layers : maps_beside(path);
    if (tally->pictures++ == 0)
        snprintf(tally->first.text, sizeof tally->first.text, "%.*s", PATH_MAX - 1, path);
    tally->maps |= found;
    // A map's own file may have been deleted, to have its view rendered again.
    return check_shape(input, picture, path, shape, why) &&
           check_maps(path, has_layers ? found : found | files->maps, files->maps, why) &&
           (!input->ok || !files->maps || check_camera(input, picture, files, why));
}

static bool has_cameras_on_record(const open_input *input) {
    shot_files files;
    failure impossible;
    return input->p->maps || (plan_list_files(input->p, input->index, 0, &files, &impossible) &&
                              files.has_transforms && file_size(files.paths[files.count - 1]) > 0);
}

// Other shards' views count too, since this one's must fit in among them.
bool resume_check_input(open_input *input, resume_tally *tally, failure *why) {
    const plan *p = input->p;
    uint32_t before = tally->pictures, wanted = input->planned->pictures;
    for (uint32_t picture = 0; !p->is_video && picture < wanted; picture++) {
        shot_files files;
        if (!plan_list_files(p, input->index, picture, &files, why) ||
            (file_looks_whole(files.paths[0]) && !check_view(input, picture, &files, tally, why)))
            return false;
        // An input's pictures all have the same categories, so its first will do.
        if (files.object_table && tally->pictures == before + 1 &&
            !check_categories(p, files.paths[files.object_table], why))
            return false;
    }
    uint32_t found = tally->pictures - before;
    if (found == 0)
        return true;
    tally->lacks_cameras |=
        p->views.source == VIEWS_TURNTABLE && found < wanted && !has_cameras_on_record(input);
    return p->transforms_pattern ? check_transforms(input, why) : check_last_view(input, why);
}

bool resume_check_tally(const plan *p, const resume_tally *tally, failure *why) {
    return tally->pictures < 2 || check_maps(tally->first.text, tally->maps, p->maps, why);
}
