#include "render/devices.h"

#include "device/device.h"

cuda_facts devices_describe_cuda(void) {
    return device_survey_cuda();
}

bool devices_describe_gpu(uint32_t index, gpu_facts *facts, failure *why) {
    return device_survey_gpu(index, facts, why);
}
