#include "render/arrays/layout.h"

#include "device/math/rows.h"

static uint32_t number_bytes(number_type type) {
#define INTEGER_BYTES(name, c_type, ...) sizeof(c_type),
    static const uint8_t bytes[] = {sizeof(float), sizeof(double), INTEGER_LIST(INTEGER_BYTES)};
    return bytes[type];
}

size_t layout_row_bytes(const array_layout *layout) {
    return (size_t)layout->height * layout->width * number_bytes(layout->type);
}

array_layout dense_matrices(number_type type, uint32_t height, uint32_t width) {
    int64_t size = number_bytes(type);
    return (array_layout){type,
                          height,
                          width,
                          .down = size * width,
                          .across = size,
                          .axes = 1,
                          .steps = {size * width * height}};
}

array_layout dense_layout(number_type type, uint32_t width) {
    return dense_matrices(type, 1, width);
}

array_layout layout_packed(const array_layout *layout) {
    array_layout packed = dense_matrices(layout->type, layout->height, layout->width);
    if (layout->axes == 1 && layout->steps[0] == 0)
        packed.steps[0] = 0;
    return packed;
}

bool layouts_equal(const array_layout *a, const array_layout *b) {
    return a->type == b->type && a->height == b->height && a->width == b->width &&
           (a->height == 1 || a->down == b->down) && (a->width == 1 || a->across == b->across) &&
           a->axes == 1 && b->axes == 1 && a->steps[0] == b->steps[0];
}

void array_copy_on_host(const caller_array *to, const caller_array *from, uint32_t rows) {
    array_layout dense = dense_matrices(to->layout.type, to->layout.height, to->layout.width);
    if (layouts_equal(&to->layout, &dense) && layouts_equal(&from->layout, &dense)) {
        memcpy((char *)to->data + row_offset(&to->layout, 0),
               (char *)from->data + row_offset(&from->layout, 0), rows * layout_row_bytes(&dense));
        return;
    }
    for (uint32_t row = 0; row < rows; row++)
        copy_row(to->data, &to->layout, from->data, &from->layout, row);
}
