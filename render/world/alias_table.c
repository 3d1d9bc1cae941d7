#include "render/world/alias_table.h"

#include <stdlib.h>

static uint32_t next_heavy(const double *weights, uint32_t count, double mean, uint32_t from) {
    while (from < count && weights[from] < mean)
        from++;
    return from;
}

// One sweep: each light bucket is topped up from the present heavy one, and a heavy one that has
// given away its excess is topped up from the next.
static void fill_table(const double *weights, uint32_t count, double mean, alias_entry *entries) {
    uint32_t heaviest = 0;
    for (uint32_t i = 0; i < count; i++) {
        entries[i] = (alias_entry){1.0f, i};
        heaviest = weights[i] > weights[heaviest] ? i : heaviest;
    }
    uint32_t heavy = next_heavy(weights, count, mean, 0);
    double left = heavy < count ? weights[heavy] : 0.0;
    for (uint32_t i = 0; i < count; i++) {
        if (weights[i] >= mean)
            continue;
        // Only rounding can use up the heavy buckets early.
        entries[i] = (alias_entry){(float)(weights[i] / mean), heavy < count ? heavy : heaviest};
        left -= mean - weights[i];
        while (heavy < count && left < mean) {
            uint32_t next = next_heavy(weights, count, mean, heavy + 1);
            if (next < count) {
                entries[heavy] = (alias_entry){(float)(left / mean), next};
                left += weights[next] - mean;
            }
            heavy = next;
        }
    }
}

bool alias_table_upload(device *dev, const double *weights, uint32_t count, device_buffer *table,
                        double *sum, failure *why) {
    *sum = 0.0;
    for (uint32_t i = 0; i < count; i++)
        *sum += weights[i];
    if (count == 0 || !(*sum > 0.0)) {
        device_free(dev, table);
        return true;
    }
    alias_entry *entries = calloc(count, sizeof *entries);
    if (!entries)
        return FAIL_OUT_OF_MEMORY(why);
    fill_table(weights, count, *sum / count, entries);
    device_store(dev, table, entries, count * sizeof *entries);
    free(entries);
    return true;
}
