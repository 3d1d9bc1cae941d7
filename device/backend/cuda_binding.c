#include "device/backend/cuda_binding.h"

#include <dlfcn.h>

cudaError_t cuda_bind(cuda_binding *binding, int gpu_index) {
    if (!binding->get_current) {
        void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD); // the runtime has loaded it
        if (!driver)
            return cudaErrorInsufficientDriver;
        binding->get_current = dlsym(driver, "cuCtxGetCurrent");
        binding->set_current = dlsym(driver, "cuCtxSetCurrent");
        dlclose(driver);
    }
    void *current = NULL;
    binding->get_current(&current);
    if (current && current == binding->own)
        return cudaSuccess;
    cudaError_t result = cudaSetDevice(gpu_index);
    binding->get_current(&binding->own);
    binding->displaced = current;
    binding->must_restore = current || gpu_index; // a thread with no context takes GPU 0
    return result;
}

void cuda_unbind(cuda_binding *binding) {
    if (binding->must_restore)
        binding->set_current(binding->displaced);
    binding->must_restore = false;
}
