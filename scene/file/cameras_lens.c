// The ways in which JSON camera files spell a lens.
#include <strings.h>

#include "scene/file/cameras_reader.h"
#include "scene/file/schema.h"
#include "scene/space/distortion.h"
#include "scene/util/text.h"

// Whether it asks for nothing.
static bool is_zero(json_t *value) {
    const char *key, *word = json_string_value(value);
    size_t index;
    json_t *item;
    json_array_foreach (value, index, item) {
        if (!is_zero(item))
            return false;
    }
    json_object_foreach (value, key, item) {
        if (!is_zero(item))
            return false;
    }
    return word ? !*word || strcasecmp(word, "none") == 0
                : !json_is_true(value) && json_number_value(value) == 0;
}

static bool read_coefficient(json_node node, double *value, failure *why) {
    return json_get_double(node, -MAX_COEFFICIENT, MAX_COEFFICIENT, value, why);
}

bool read_coefficients(json_node node, camera *view, failure *why) {
    double values[MOST_COEFFICIENTS] = {0};
    if (is_zero(node.value)) {
        if (node.value)
            camera_set_coefficients(view, values);
        return true;
    }
    // OpenCV gives a matrix of one row, or of one column.
    json_node first = json_element(&node, 0);
    json_node list = json_array_size(node.value) == 1 && json_is_array(first.value) ? first : node;
    size_t count = json_array_size(list.value);
    if (!json_check_array(list, why))
        return false;
    if (count == 14 && is_zero(json_array_get(list.value, 12)) &&
        is_zero(json_array_get(list.value, 13))) // a sensor's tilt
        count = MOST_COEFFICIENTS;
    if (!check_coefficient_count(view->projection, count, STATUS_INPUT, why))
        return json_blame(node, why);
    for (size_t i = 0; i < count; i++) {
        json_node item = json_element(&list, i);
        if (!read_coefficient(json_array_size(item.value) == 1 ? json_element(&item, 0) : item,
                              &values[i], why))
            return false;
    }
    camera_set_coefficients(view, values);
    return true;
}

static bool is_unknown_distortion(const char *key) {
    static const char *const known[] = {"distortion", "distortion_params", NULL};
    static const char *const others[] = {"dist", "D", "sx1", "sy1", NULL};
    bool says_so = (strcasestr(key, "distortion") && !strcasestr(key, "undistortion")) ||
                   (strncasecmp(key, "dist", 4) == 0 && strcasestr(key, "coef"));
    return says_so ? word_index(known, key) < 0 : word_index(others, key) >= 0;
}

static bool check_honoured(json_node node, failure *why) {
    static const char *const refused[][2] = {
        {"sk_x", "skew"},
        {"sk_y", "skew"},
        {"ftheta_p1", "an f-theta lens"},
        {"equirectangular", "Instant NGP's equal-area panorama (its latlong is the usual kind)"},
        {"orthographic", "an orthographic camera outside a .camera.json"},
        {"rolling_shutter", "a rolling shutter"},
        {"transform_matrix_end", "a camera that moves within a frame"}};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        json_node member = json_member(&node, refused[i][0]);
        if (!is_zero(member.value))
            return JSON_FAIL(member, why, "not supported: %s", refused[i][1]);
    }
    const char *key;
    json_t *value;
    json_object_foreach (node.value, key, value) {
        if (is_unknown_distortion(key) && !is_zero(value))
            return JSON_FAIL(json_member(&node, key), why,
                             "not supported: give camera_model, and k1, k2, p1, p2 and so on, or "
                             "\"distortion\" with a list in OpenCV's order");
    }
    return true;
}

static bool read_projection(json_node node, projection *kind, failure *why) {
    static const char *const models[] = {"OPENCV",
                                         "PINHOLE",
                                         "SIMPLE_PINHOLE",
                                         "SIMPLE_RADIAL",
                                         "RADIAL",
                                         "FULL_OPENCV",
                                         "OPENCV_FISHEYE",
                                         "SIMPLE_RADIAL_FISHEYE",
                                         "RADIAL_FISHEYE",
                                         "EQUIRECTANGULAR",
                                         NULL};
    json_node name = json_member(&node, "camera_model"), fisheye = json_member(&node, "is_fisheye");
    uint32_t model = 0;
    if (!json_get_choice(name, models, &model, why))
        return false;
    if (name.value)
        *kind = strstr(models[model], "FISHEYE")                ? PROJECTION_FISHEYE
                : strcmp(models[model], "EQUIRECTANGULAR") == 0 ? PROJECTION_EQUIRECTANGULAR
                                                                : PROJECTION_PERSPECTIVE;
    else if (fisheye.value && *kind == PROJECTION_FISHEYE)
        *kind = PROJECTION_PERSPECTIVE;
    if (!is_zero(fisheye.value))
        *kind = PROJECTION_FISHEYE;
    if (!is_zero(json_member(&node, "latlong").value))
        *kind = PROJECTION_EQUIRECTANGULAR;
    return true;
}

// nerfstudio's list.
static bool read_distortion_params(json_node node, distortion *lens, failure *why) {
    double *const places[] = {&lens->k[0], &lens->k[1], &lens->k[2],
                              &lens->k[3], &lens->p[0], &lens->p[1]};
    if (node.value)
        *lens = (distortion){0};
    if (is_zero(node.value))
        return true;
    if (json_array_size(node.value) != COUNT_OF(places))
        return json_fail_type(node, "[k1, k2, k3, k4, p1, p2]", why);
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (!read_coefficient(json_element(&node, i), places[i], why))
            return false;
    return true;
}

static bool is_coefficient(const field *row) {
    return row->offset - offsetof(camera, distortion) < sizeof(distortion);
}

// The scene file has the same names for them.
static bool read_named_coefficients(json_node node, camera *view, failure *why) {
    for (const field *row = camera_fields; row->key; row++) {
        if (!is_coefficient(row))
            continue;
        json_node member = json_member(&node, row->key);
        field_value value = member.value ? (field_value){{0}} : field_get(row, view);
        if (!is_zero(member.value) && !read_coefficient(member, value.numbers, why))
            return false;
        if (value.numbers[0] != 0 && !field_applies(row, view->projection))
            return JSON_FAIL(member.value ? member : node, why, "the %s model has no %s",
                             projection_names[view->projection], row->key);
        field_set(row, view, value);
    }
    return true;
}

// Whether this node, or one around it, has what only OpenCV's rational model has.
static bool means_rational_model(const json_node *node) {
    const char *model = json_string_value(json_member(node, "camera_model").value);
    return json_member(node, "k5").value || json_member(node, "k6").value ||
           json_member(node, "distortion").value || (model && strcmp(model, "FULL_OPENCV") == 0) ||
           (node->parent && means_rational_model(node->parent));
}

bool read_lens_keys(json_node node, camera *view, failure *why) {
    json_node params = json_member(&node, "distortion_params");
    if (!check_honoured(node, why) || !read_projection(node, &view->projection, why) ||
        !read_distortion_params(params, &view->distortion, why) ||
        !read_coefficients(json_member(&node, "distortion"), view, why) ||
        !read_named_coefficients(node, view, why))
        return false;
    // The top may hold coefficients for a model that each frame names.
    if (node.parent && view->projection == PROJECTION_PERSPECTIVE && view->distortion.k[3] != 0 &&
        !means_rational_model(&node))
        return JSON_FAIL(node, why,
                         "k4 alone is not supported: nerfstudio multiplies r^8 by it, and OpenCV "
                         "divides by it. For OpenCV's meaning, add \"k5\": 0");
    return true;
}
