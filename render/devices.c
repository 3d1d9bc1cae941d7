#include "render/devices.h"

#include "device/device.h"

cuda_facts devices_describe_cuda(void) {
    return device_survey_cuda();
}

bool devices_describe_gpu(uint32_t index, gpu_facts *facts, failure *why) {
    return device_survey_gpu(index, facts, why);
}

bool devices_try_gpu(uint32_t index, failure *why) {
    device *dev;
    if (!device_open_cuda(index, &dev, why))
        return false;
    device_close(dev);
    return true;
}
