#include "scene/util/array.h"

void *array_grow(void *items, uint32_t *capacity, size_t wanted, size_t item_size) {
    size_t roomy = (size_t)*capacity * 2;
    if (roomy < wanted || roomy >= UINT32_MAX)
        roomy = wanted;
    void *grown = roomy < UINT32_MAX ? reallocarray(items, roomy, item_size) : NULL;
    if (!grown)
        return items;
    *capacity = (uint32_t)roomy;
    return grown;
}

static int compare_doubles(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

void sort_doubles(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
}
