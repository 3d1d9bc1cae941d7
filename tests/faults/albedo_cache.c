// Filling the albedo table would be most of the time that a tiny world takes on the CPU, and these
// tests build thousands. So each entry is computed once, and after that copied.
#include "device/device.h"
#include "tests/faults/wrap.h"

static float known[ALBEDO_TABLE_SIZE];
static uint32_t known_count;

WRAPPER(void, device_launch, device *dev, kernel_id kernel, work_size size, const void *args) {
    if (kernel != KERNEL_fill_albedo_table || device_failed(dev) || device_describe(dev)->is_gpu) {
        real_device_launch(dev, kernel, size, args);
        return;
    }
    const fill_albedo_table_args *fill = args;
    float *table = (float *)(uintptr_t)fill->table.bits;
    uint32_t end = fill->first + size.most;
    if (end > known_count) {
        real_device_launch(dev, kernel, size, args);
        memcpy(known, table, end * sizeof *known);
        known_count = end;
    }
    memcpy(table + fill->first, known + fill->first, size.most * sizeof *known);
}
