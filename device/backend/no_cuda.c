// Stands in for the CUDA back end in a build without the toolkit.
#include "device/device.h"

bool device_open_cuda(uint32_t index, device **opened, failure *why) {
    (void)index, (void)opened;
    return FAIL(why, STATUS_DEVICE,
                "this raysmith was built without CUDA; to use a GPU, install CUDA Toolkit 12 or 13 "
                "and build again in a fresh folder");
}

uint32_t device_count_cuda(void) {
    return 0;
}
