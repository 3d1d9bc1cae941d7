// Stands in for the CUDA back end in a build without the toolkit.
#include "device/device.h"

cuda_facts device_survey_cuda(void) {
    return (cuda_facts){0};
}

bool device_survey_gpu(uint32_t index, gpu_facts *facts, failure *why) {
    (void)index, (void)facts;
    return FAIL(why, STATUS_DEVICE,
                "this raysmith was built without CUDA; to use a GPU, install CUDA Toolkit 12 or 13 "
                "and build again in a fresh folder");
}

bool device_open_cuda(uint32_t index, device **opened, failure *why) {
    (void)opened;
    return device_survey_gpu(index, NULL, why);
}
