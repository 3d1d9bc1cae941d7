#include "scene/model_style.h"

#include <string.h>

bool model_styles_equal(const model_style *a, const model_style *b) {
    return strcmp(a->color_by, b->color_by) == 0 && a->color_map == b->color_map &&
           a->color_range[0] == b->color_range[0] && a->color_range[1] == b->color_range[1] &&
           a->point_radius == b->point_radius;
}

bool model_style_is_plain(const model_style *style) {
    return model_styles_equal(style, &(model_style){0});
}

bool model_style_color_by(model_style *style, const char *property, failure *why) {
    size_t length = strlen(property);
    if (length == 0 || length >= sizeof style->color_by)
        return FAIL(why, STATUS_USAGE, "a property's name must have from 1 to %zu bytes",
                    sizeof style->color_by - 1);
    memcpy(style->color_by, property, length + 1);
    return true;
}
