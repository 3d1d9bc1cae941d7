#include "device/backend/cuda_survey.h"

#include <dlfcn.h>
#include <stdio.h>

cuda_facts device_survey_cuda(void) {
    int driver = 0, count = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || cudaGetDeviceCount(&count) != cudaSuccess)
        count = 0;
    return (cuda_facts){(uint32_t)driver, (uint32_t)count};
}

bool cuda_find_gpu(uint32_t index, struct cudaDeviceProp *properties, failure *why) {
    int driver = 0, count = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
        return FAIL(why, STATUS_DEVICE,
                    "no NVIDIA driver was found; install one (in a container, pass the GPU in), or "
                    "use --device cpu");
    cudaError_t result = cudaGetDeviceCount(&count);
    if (result == cudaErrorInsufficientDriver)
        return FAIL(why, STATUS_DEVICE,
                    "the NVIDIA driver supports CUDA %d.%d, and this build needs %d; update the "
                    "driver, build with an older toolkit, or use --device cpu",
                    driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
    if (result == cudaSuccess && index >= (uint32_t)count)
        return FAIL(why, STATUS_DEVICE, "there is no cuda:%u; the GPUs found are cuda:0 to cuda:%d",
                    index, count - 1);
    if (result == cudaSuccess)
        result = cudaGetDeviceProperties(properties, (int)index);
    return result == cudaSuccess ||
           FAIL(why, STATUS_DEVICE,
                "the NVIDIA driver offers no GPU (%s); check nvidia-smi and "
                "CUDA_VISIBLE_DEVICES, or use --device cpu",
                cudaGetErrorString(result));
}

bool device_survey_gpu(uint32_t index, gpu_facts *facts, failure *why) {
    struct cudaDeviceProp properties;
    if (!cuda_find_gpu(index, &properties, why))
        return false;
    *facts = (gpu_facts){.memory_bytes = properties.totalGlobalMem,
                         .capability_major = (uint32_t)properties.major,
                         .capability_minor = (uint32_t)properties.minor};
    snprintf(facts->name, sizeof facts->name, "%s", properties.name);
    return true;
}

// NVML, the library behind nvidia-smi, comes with the driver. Its functions return 0 on success.
static bool ask_nvml(void *nvml, const char *bus, size_t *free_bytes, size_t *total_bytes) {
    struct {
        uint64_t total, unused, used;
    } memory;
    void *gpu = NULL;
    int (*start)(void) = dlsym(nvml, "nvmlInit_v2"), (*stop)(void) = dlsym(nvml, "nvmlShutdown");
    int (*find)(const char *, void **) = dlsym(nvml, "nvmlDeviceGetHandleByPciBusId_v2");
    int (*measure)(void *, void *) = dlsym(nvml, "nvmlDeviceGetMemoryInfo");
    if (!start || !stop || !find || !measure || start() != 0)
        return false;
    bool known = find(bus, &gpu) == 0 && measure(gpu, &memory) == 0;
    stop();
    *free_bytes = known ? memory.unused : 0;
    *total_bytes = known ? memory.total : 0;
    return known;
}

bool cuda_free_memory(int index, size_t *free_bytes, size_t *total_bytes) {
    if (cudaMemGetInfo(free_bytes, total_bytes) == cudaSuccess)
        return true;
    char bus[32];
    if (cudaDeviceGetPCIBusId(bus, sizeof bus, index) != cudaSuccess)
        return false;
    void *nvml = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    bool known = nvml && ask_nvml(nvml, bus, free_bytes, total_bytes);
    if (nvml)
        dlclose(nvml);
    return known;
}
