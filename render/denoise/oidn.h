// Finds Open Image Denoise at run time.
#pragma once

#include <limits.h>
#include <stddef.h>

#include "device/data/failure.h"

// The part of the library's version 2 interface that is used here, so that building needs none of
// its files. Devices and filters are opaque pointers.
enum {
    OIDN_DEVICE_TYPE_CPU = 1,
    OIDN_FORMAT_FLOAT3 = 3
};

#define OIDN_FUNCTIONS(FUNCTION)                                                                   \
    FUNCTION(void *, NewDevice, (int type))                                                        \
    FUNCTION(void *, NewCUDADevice, (const int *gpus, void *const *streams, int count))            \
    FUNCTION(void, SetDeviceBool, (void *device, const char *name, bool value))                    \
    FUNCTION(void, SetDeviceInt, (void *device, const char *name, int value))                      \
    FUNCTION(void, CommitDevice, (void *device))                                                   \
    FUNCTION(int, GetDeviceError, (void *device, const char **message))                            \
    FUNCTION(void, ReleaseDevice, (void *device))                                                  \
    FUNCTION(void *, NewFilter, (void *device, const char *type))                                  \
    FUNCTION(void, SetSharedFilterImage,                                                           \
             (void *filter, const char *name, void *pixels, int format, size_t width,              \
              size_t height, size_t offset, size_t pixel_stride, size_t row_stride))               \
    FUNCTION(void, SetFilterBool, (void *filter, const char *name, bool value))                    \
    FUNCTION(void, CommitFilter, (void *filter))                                                   \
    FUNCTION(void, ExecuteFilter, (void *filter))                                                  \
    FUNCTION(void, ReleaseFilter, (void *filter))

typedef struct oidn_library {
// NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator takes none
#define OIDN_DECLARE(result, name, parameters) result(*name) parameters;
    OIDN_FUNCTIONS(OIDN_DECLARE)
} oidn_library;

// Where the library is absent, fails with STATUS_DEVICE and says how to get it.
bool oidn_load(oidn_library *loaded, failure *why);

// Whether the library comes with a newer C++ runtime than this process has, as Conda's often does.
// It may then work only if the process starts with that one.
bool oidn_find_newer_runtime(char path[PATH_MAX]);
