#include "app/suite/run_case.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "app/suite/preview.h"
#include "scene/images/read.h"
#include "scene/open/open.h"
#include "scene/util/clock.h"

enum {
    THUMBNAIL_SIDE = 128
};

typedef struct case_pictures {
    image render, reference;
    encoded_image file; // the render in the reference's format
} case_pictures;

static bool render_scene(renderer *r, const scene *s, pixel_format format, image *picture,
                         failure *why) {
    if (!renderer_begin(r, s, &(picture_desc){0}, why) ||
        !renderer_advance(r, &(render_goal){.samples = s->settings.samples}, why) ||
        !renderer_read_image(r, PIXELS_RGBA32F, &(render_settings){.denoise = false}, picture, why))
        return false;
    // Checked on the film, because a tone map would hide them.
    uint64_t non_finite = image_count_non_finite(picture);
    if (non_finite)
        return FAIL(why, STATUS_DIFFERENT, "NaN or infinity in %llu of the render's pixels",
                    (unsigned long long)non_finite);
    return renderer_read_image(r, format, NULL, picture, why);
}

static bool render_case(renderer *r, const suite_case *test, case_pictures *pictures,
                        warning_list *warnings, failure *why) {
    scene s;
    if (!scene_open(test->scene_path, &test->overrides, &s, why))
        return false;
    *warnings = s.warnings;
    s.warnings = (warning_list){0};
    bool ok = render_scene(r, &s, test->pixels, &pictures->render, why);
    scene_free(&s);
    if (!ok || !image_encode(test->reference_path, &pictures->render, &pictures->file, why))
        return false;
    // The render goes through the reference's format, so that what JPEG or HDR lose is lost to
    // both.
    image_free(&pictures->render);
    return image_decode(test->reference_path, pictures->file.bytes, pictures->file.size,
                        &pictures->render, why);
}

static bool save(const char *path, const encoded_image *file, failure *why) {
    return file_make_folders(path, why) && file_write(path, file->bytes, file->size, why);
}

static bool check_reference(const suite_case *test, case_pictures *pictures, comparison *compared,
                            failure *why) {
    if (access(test->reference_path, F_OK) != 0 && errno == ENOENT)
        return FAIL(why, STATUS_DIFFERENT, "there is no reference %s", test->reference_path);
    return image_read(test->reference_path, &pictures->reference, why) &&
           compare_images(&pictures->reference, &pictures->render, &test->limits, compared, why) &&
           (compared->passed || FAIL(why, STATUS_DIFFERENT, "%s", compared->reason));
}

// Adds to the problem where the candidate is, or why there is none.
static void leave_candidate(const suite_case *test, const encoded_image *file, failure *problem) {
    failure first = *problem, unsaved;
    if (save(test->candidate_path, file, &unsaved))
        failure_set(problem, first.status, "%s; the render is in %s", first.message,
                    test->candidate_path);
    else
        failure_set(problem, first.status, "%s; %s", first.message, unsaved.message);
}

static bool is_one_color(const image *picture) {
    size_t size = image_byte_count(picture), pixel = size / picture->width / picture->height;
    return memcmp(picture->pixels, (const char *)picture->pixels + pixel, size - pixel) == 0;
}

// Fails into the result's problem.
static bool try_case(renderer *r, const suite_case *test, bool update, case_pictures *pictures,
                     case_result *result) {
    failure *why = &result->problem;
    *why = test->mistake;
    if (why->status != STATUS_OK || !render_case(r, test, pictures, &result->warnings, why))
        return false;
    if (update && is_one_color(&pictures->render))
        warn(&result->warnings,
             "%s is all one colour, and so tests little; look at the case's camera and lights",
             test->reference_path);
    if (update && !file_holds(test->reference_path, pictures->file.bytes, pictures->file.size)) {
        result->outcome = CASE_UPDATED;
        return save(test->reference_path, &pictures->file, why);
    }
    if (update || check_reference(test, pictures, &result->compared, why))
        return true;
    leave_candidate(test, &pictures->file, why);
    return false;
}

static bool keep_previews(const case_pictures *pictures, case_result *result, failure *why) {
    if (result->problem.status == STATUS_OK)
        return preview_encode(&pictures->render, THUMBNAIL_SIDE, &result->render, why);
    image map = {0};
    bool ok = (!result->compared.measured ||
               comparison_heat_map(&result->compared, PIXELS_RGBA8, &map, why)) &&
              preview_encode(&map, UINT32_MAX, &result->difference, why) &&
              preview_encode(&pictures->reference, UINT32_MAX, &result->reference, why) &&
              preview_encode(&pictures->render, UINT32_MAX, &result->render, why);
    image_free(&map);
    return ok;
}

void case_run(renderer *r, const suite_case *test, case_options options, case_result *result) {
    double start = clock_seconds();
    case_pictures pictures = {0};
    *result = (case_result){.name = test->name, .outcome = CASE_PASSED};
    if (try_case(r, test, options.update, &pictures, result)) {
        result->problem = (failure){0}; // a step that succeeds may still have written there
        unlink(test->candidate_path);   // one from an earlier run would now mislead
    } else {
        result->outcome = result->problem.status == STATUS_DIFFERENT ? CASE_FAILED : CASE_BROKEN;
    }
    failure why;
    if (options.previews && !keep_previews(&pictures, result, &why))
        warn(&result->warnings, "the report lacks a picture: %s", why.message);
    free(result->compared.error_map);
    result->compared.error_map = NULL;
    image_free(&pictures.render);
    image_free(&pictures.reference);
    free(pictures.file.bytes);
    result->seconds = clock_seconds() - start;
}

void case_result_free(case_result *result) {
    warnings_free(&result->warnings);
    free(result->reference.bytes);
    free(result->render.bytes);
    free(result->difference.bytes);
    *result = (case_result){0};
}

const char *case_outcome_name(case_outcome outcome) {
    static const char *const names[CASE_OUTCOME_COUNT] = {"failed", "broken", "updated", "passed"};
    return names[outcome];
}
