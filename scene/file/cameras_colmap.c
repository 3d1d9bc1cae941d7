// COLMAP's sparse models: a file of lenses and a file of posed images, both text or both binary.
#include <sys/stat.h>

#include "scene/file/cameras_reader.h"
#include "scene/formats/text.h"
#include "scene/space/distortion.h"
#include "scene/util/paths.h"

// After one focal length or two comes the principal point, and then the coefficients in OpenCV's
// order. A binary file names a model by its place here.
typedef struct colmap_model {
    const char *name;
    uint32_t focals, coefficients; // no focal lengths: it cannot be rendered
    projection projection;
} colmap_model;

static const colmap_model models[] = {
    {"SIMPLE_PINHOLE", 1, 0, PROJECTION_PERSPECTIVE},
    {"PINHOLE", 2, 0, PROJECTION_PERSPECTIVE},
    {"SIMPLE_RADIAL", 1, 1, PROJECTION_PERSPECTIVE},
    {"RADIAL", 1, 2, PROJECTION_PERSPECTIVE},
    {"OPENCV", 2, 4, PROJECTION_PERSPECTIVE},
    {"OPENCV_FISHEYE", 2, 4, PROJECTION_FISHEYE},
    {"FULL_OPENCV", 2, 8, PROJECTION_PERSPECTIVE},
    {.name = "FOV"},
    {"SIMPLE_RADIAL_FISHEYE", 1, 1, PROJECTION_FISHEYE},
    {"RADIAL_FISHEYE", 1, 2, PROJECTION_FISHEYE},
    {.name = "THIN_PRISM_FISHEYE"},
    {.name = "RAD_TAN_THIN_PRISM_FISHEYE"},
};

typedef struct colmap_lens {
    uint32_t id;
    intrinsics in;
} colmap_lens;

typedef struct colmap_image {
    span name;
    listed_camera camera;
} colmap_image;

typedef struct colmap_reader {
    const camera_listing *to;
    bool is_binary;
    span rest; // of the file, or of a text file's line
    ARRAY(colmap_lens) lenses;
    ARRAY(colmap_image) images;
} colmap_reader;

typedef bool record_reader(colmap_reader *r, failure *why);

// ---- Values, from either kind of file

static bool take_bytes(colmap_reader *r, void *value, size_t size, failure *why) {
    if (span_length(r->rest) < size)
        return FAIL(why, STATUS_INPUT, "the file is cut short");
    memcpy(value, r->rest.at, size);
    r->rest.at += size;
    return true;
}

static bool take_text_number(colmap_reader *r, double *value, failure *why) {
    span before = r->rest;
    return (take_number(&r->rest, value) && isfinite(*value)) || fail_number(before, why);
}

static bool take_real(colmap_reader *r, const char *what, double min, double max, double *value,
                      failure *why) {
    bool ok =
        r->is_binary ? take_bytes(r, value, sizeof *value, why) : take_text_number(r, value, why);
    return (ok && ((*value >= min && *value <= max) ||
                   FAIL(why, STATUS_INPUT, "must be from %g to %g, not %g", min, max, *value))) ||
           FAIL_IN(why, "%s", what);
}

// A binary file holds it in `bytes` bytes, the lowest first.
static bool take_count(colmap_reader *r, const char *what, size_t bytes, uint32_t min, uint32_t max,
                       uint32_t *value, failure *why) {
    uint64_t stored = 0;
    double number = 0;
    if (!(r->is_binary ? take_bytes(r, &stored, bytes, why) : take_text_number(r, &number, why)))
        return FAIL_IN(why, "%s", what);
    number += (double)stored;
    if (number < min || number > max || number != floor(number))
        return FAIL(why, STATUS_INPUT, "%s: must be a whole number from %u to %u, not %.15g", what,
                    min, max, number);
    *value = (uint32_t)number;
    return true;
}

// ---- Records

static bool take_model(colmap_reader *r, const colmap_model **model, failure *why) {
    uint32_t index = 0;
    span word = r->is_binary ? span_of("") : take_word(&r->rest);
    if (r->is_binary && !take_count(r, "the model", 4, 0, UINT32_MAX, &index, why))
        return false;
    while (!r->is_binary && index < COUNT_OF(models) && !word_is(word, models[index].name))
        index++;
    *model = index < COUNT_OF(models) ? &models[index] : NULL;
    if (*model && (*model)->focals)
        return true;
    failure_set(why, STATUS_INPUT,
                "not supported; `colmap image_undistorter` makes a PINHOLE model");
    if (r->is_binary && !*model)
        return FAIL_IN(why, "camera model %u", index);
    return FAIL_IN(why, "camera model '%s'", *model ? (*model)->name : excerpt(word).text);
}

static bool read_lens(colmap_reader *r, failure *why) {
    colmap_lens lens = {0};
    side *x = &lens.in.x, *y = &lens.in.y;
    const colmap_model *model;
    if (!take_count(r, "the camera's id", 4, 0, UINT32_MAX, &lens.id, why) ||
        !take_model(r, &model, why) ||
        !take_count(r, "the width", 8, 1, MAX_IMAGE_SIDE, &x->pixels, why) ||
        !take_count(r, "the height", 8, 1, MAX_IMAGE_SIDE, &y->pixels, why) ||
        !take_real(r, "the focal length", MIN_FOCAL, MAX_FOCAL, &x->focal, why) ||
        (model->focals == 2 && !take_real(r, "fy", MIN_FOCAL, MAX_FOCAL, &y->focal, why)) ||
        !take_real(r, "cx", -MAX_FOCAL, MAX_FOCAL, &x->center, why) ||
        !take_real(r, "cy", -MAX_FOCAL, MAX_FOCAL, &y->center, why))
        return false;
    double values[MOST_COEFFICIENTS] = {0};
    for (uint32_t i = 0; i < model->coefficients; i++)
        if (!take_real(r, "distortion", -MAX_COEFFICIENT, MAX_COEFFICIENT, &values[i], why))
            return false;
    if (!r->is_binary && has_more(&r->rest))
        return FAIL(why, STATUS_INPUT, "%s has %u parameters, and this line has more", model->name,
                    model->focals + 2 + model->coefficients);
    lens.in.view.projection = model->projection;
    camera_set_coefficients(&lens.in.view, values);
    return ARRAY_PUSH(r->lenses, lens) || FAIL_OUT_OF_MEMORY(why);
}

// The file has the inverse: a quaternion, w first, and then a translation.
static bool take_pose(colmap_reader *r, affine *to_world, failure *why) {
    double n[7];
    for (size_t i = 0; i < COUNT_OF(n); i++)
        if (!take_real(r, "the pose", -MAX_MAGNITUDE, MAX_MAGNITUDE, &n[i], why))
            return false;
    double length = hypot(n[0], d3_length(d3(n[1], n[2], n[3])));
    if (fabs(length - 1) > 0.01)
        return FAIL(why, STATUS_INPUT, "the pose's quaternion has a length of %g, not 1", length);
    *to_world = affine_of_quaternion((double[]){-n[1], -n[2], -n[3], n[0]});
    to_world->origin = affine_vector(*to_world, d3(-n[4], -n[5], -n[6]));
    return true;
}

// In a binary file it passes over the image's points too.
static bool take_image_name(colmap_reader *r, span *name, failure *why) {
    const size_t point_bytes = 24;
    if (!r->is_binary) {
        has_more(&r->rest);
        *name = r->rest;
        return span_length(*name) || FAIL(why, STATUS_INPUT, "the image's name is missing");
    }
    *name = (span){r->rest.at, r->rest.at + strnlen(r->rest.at, span_length(r->rest))};
    r->rest.at = name->end + (name->end < r->rest.end);
    uint64_t points;
    if (!take_bytes(r, &points, sizeof points, why))
        return false;
    if (points > span_length(r->rest) / point_bytes)
        return FAIL(why, STATUS_INPUT, "the file is cut short");
    r->rest.at += points * point_bytes;
    return true;
}

static int compare_lenses(const void *a, const void *b) {
    uint32_t first = ((const colmap_lens *)a)->id, second = ((const colmap_lens *)b)->id;
    return (first > second) - (first < second);
}

static bool read_image(colmap_reader *r, failure *why) {
    colmap_image image;
    colmap_lens wanted;
    affine to_world;
    uint32_t id;
    if (!take_count(r, "the image's id", 4, 0, UINT32_MAX, &id, why) ||
        !take_pose(r, &to_world, why) ||
        !take_count(r, "the camera's id", 4, 0, UINT32_MAX, &wanted.id, why) ||
        !take_image_name(r, &image.name, why))
        return false;
    const colmap_lens *lens =
        bsearch(&wanted, r->lenses.items, r->lenses.count, sizeof wanted, compare_lenses);
    if (!lens)
        return FAIL(why, STATUS_INPUT, "the model has no camera %u", wanted.id);
    intrinsics in = lens->in;
    if (!intrinsics_set_pose(&in, to_world, AXES_OF_OPENCV, why) ||
        !camera_listing_add(r->to, in, why))
        return false;
    image.camera = r->to->list->items[r->images.count];
    return ARRAY_PUSH(r->images, image) || FAIL_OUT_OF_MEMORY(why);
}

// ---- Files

static bool read_binary(colmap_reader *r, span all, record_reader *read, failure *why) {
    uint32_t count;
    r->rest = all;
    if (!take_count(r, "the number of records", 8, 0, MAX_RECORDS, &count, why))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!read(r, why))
            return FAIL_IN(why, "record %u of %u", i + 1, count);
    return !span_length(r->rest) ||
           FAIL(why, STATUS_INPUT, "%zu bytes follow its last record", span_length(r->rest));
}

// Files that scripts write may lack an image's line of points, so the next image must be told from
// one: points come as three numbers each, and an image's tenth word is its name.
static bool lists_points(span line) {
    double number;
    size_t count = 0;
    while (count < 12 && take_number(&line, &number))
        count++;
    return count == 12 || (count % 3 == 0 && !has_more(&line));
}

static bool read_text(colmap_reader *r, span all, record_reader *read, failure *why) {
    bool follows_image = false;
    for (span text = all; span_length(text);) {
        span line = r->rest = take_line(&text);
        if (!has_more(&r->rest))
            continue;
        bool skips = follows_image && lists_points(line);
        follows_image = !skips && read == read_image;
        if (!skips && !read(r, why))
            return FAIL_IN(why, "line %zu", text_line_number(all, line.at));
    }
    return true;
}

static bool sort_lenses(colmap_reader *r, failure *why) {
    if (!r->lenses.count)
        return FAIL(why, STATUS_INPUT, "holds no camera");
    qsort(r->lenses.items, r->lenses.count, sizeof(colmap_lens), compare_lenses);
    for (uint32_t i = 1; i < r->lenses.count; i++)
        if (r->lenses.items[i].id == r->lenses.items[i - 1].id)
            return FAIL(why, STATUS_INPUT, "camera %u is listed twice", r->lenses.items[i].id);
    return true;
}

static int compare_images(const void *a, const void *b) {
    span first = ((const colmap_image *)a)->name, second = ((const colmap_image *)b)->name;
    size_t length = span_length(first), other = span_length(second);
    int order = memcmp(first.at, second.at, length < other ? length : other);
    if (order || length != other)
        return order ? order : length < other ? -1 : 1;
    return (first.at > second.at) - (first.at < second.at);
}

// COLMAP writes them in no order, and not in the same one as text and as binary.
static bool sort_images(colmap_reader *r, failure *why) {
    if (!r->images.count)
        return FAIL(why, STATUS_INPUT, "holds no image");
    qsort(r->images.items, r->images.count, sizeof(colmap_image), compare_images);
    for (uint32_t i = 0; i < r->images.count; i++)
        r->to->list->items[i] = r->images.items[i].camera;
    return true;
}

static bool read_file(colmap_reader *r, const char *path, record_reader *read, record_reader *sort,
                      failure *why) {
    file_contents file;
    text_file text = {0};
    if (!file_read(path, &file, why))
        return false;
    bool ok = r->is_binary
                  ? read_binary(r, (span){file.bytes, file.bytes + file.size}, read, why)
                  : text_open(file, false, &text, why) && read_text(r, text.all, read, why);
    ok = (ok && sort(r, why)) || FAIL_IN(why, "%s", path);
    text_close(&text);
    file_contents_free(&file);
    return ok;
}

static bool is_folder(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

bool path_is_colmap_model(const char *path) {
    span name = span_of(path_file_name(path));
    if (is_folder(path) || word_is_any(name, "cameras.bin images.bin points3D.bin"))
        return true;
    // JSON is JSON under any name.
    json_t *json = NULL;
    bool is_text = word_is_any(name, "cameras.txt images.txt points3D.txt") &&
                   !(file_is_regular(path) && (json = json_load_file(path, 0, NULL)));
    json_decref(json);
    return is_text;
}

// Gives one of the model's files.
static bool find_model(const char *path, path_text *file, failure *why) {
    static const char *const places[] = {"", "/sparse/0", "/sparse", "/0"};
    snprintf(file->text, sizeof file->text, "%s", path);
    if (!is_folder(path))
        return true;
    for (size_t i = 0; i < 2 * COUNT_OF(places); i++) {
        snprintf(file->text, sizeof file->text, "%s%s/cameras.%s", path, places[i / 2],
                 i % 2 ? "txt" : "bin");
        if (file_is_regular(file->text))
            return true;
    }
    return FAIL(why, STATUS_INPUT,
                "%s: is a folder, with no cameras.bin or cameras.txt of COLMAP's in it or in "
                "sparse/0",
                path);
}

bool cameras_read_colmap(const char *path, const camera_listing *to, failure *why) {
    path_text file;
    if (!find_model(path, &file, why))
        return false;
    colmap_reader r = {to, .is_binary = path_has_extension(file.text, ".bin")};
    path_text lenses = path_beside(file.text, r.is_binary ? "cameras.bin" : "cameras.txt");
    path_text images = path_beside(file.text, r.is_binary ? "images.bin" : "images.txt");
    bool ok = read_file(&r, lenses.text, read_lens, sort_lenses, why) &&
              read_file(&r, images.text, read_image, sort_images, why);
    ARRAY_FREE(r.lenses);
    ARRAY_FREE(r.images);
    return ok;
}
