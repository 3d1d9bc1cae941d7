#include "scene/space/distortion.h"

static size_t most_coefficients(projection kind) {
    return kind == PROJECTION_PERSPECTIVE ? MOST_COEFFICIENTS
           : kind == PROJECTION_FISHEYE   ? FISHEYE_COEFFICIENTS
                                          : 0;
}

static bool is_list_length(size_t count) {
    return count == 4 || count == 5 || count == 8 || count == MOST_COEFFICIENTS;
}

static double *coefficient(distortion *of, projection kind, size_t place) {
    if (kind == PROJECTION_FISHEYE || place < 2)
        return &of->k[place];
    return place < 4 ? &of->p[place - 2] : place < 8 ? &of->k[place - 2] : &of->s[place - 8];
}

coefficient_list camera_coefficients(const camera *view) {
    coefficient_list list = {0};
    distortion held = view->distortion;
    for (size_t i = 0; i < most_coefficients(view->projection); i++) {
        list.values[i] = *coefficient(&held, view->projection, i);
        list.count = list.values[i] != 0 ? i + 1 : list.count;
    }
    while (list.count && !is_list_length(list.count))
        list.count++;
    return list;
}

void camera_set_coefficients(camera *view, const double values[MOST_COEFFICIENTS]) {
    view->distortion = (distortion){0};
    for (size_t i = 0; i < most_coefficients(view->projection); i++)
        *coefficient(&view->distortion, view->projection, i) = values[i];
}

bool check_coefficient_count(projection kind, size_t count, status code, failure *why) {
    if (is_list_length(count) && count <= most_coefficients(kind))
        return true;
    if (kind == PROJECTION_FISHEYE)
        return FAIL(why, code, "a fisheye has 4 coefficients, k1 to k4, not %zu", count);
    if (kind != PROJECTION_PERSPECTIVE)
        return FAIL(why, code, "only a perspective camera or a fisheye can be distorted");
    return FAIL(why, code,
                "expected 4, 5, 8 or 12 coefficients (k1, k2, p1, p2, k3 to k6, s1 to s4), not %zu",
                count);
}

bool camera_bends_rays(const camera *view) {
    return view->projection >= PROJECTION_FISHEYE || camera_coefficients(view).count;
}
