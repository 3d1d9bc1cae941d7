// Assimp's C functions, found at run time.
#pragma once

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <assimp/version.h>

#include "device/data/failure.h"

#define ASSIMP_FUNCTIONS(FUNCTION)                                                                 \
    FUNCTION(aiGetVersionMinor)                                                                    \
    FUNCTION(aiImportFileFromMemory)                                                               \
    FUNCTION(aiApplyPostProcessing)                                                                \
    FUNCTION(aiAttachLogStream)                                                                    \
    FUNCTION(aiGetErrorString)                                                                     \
    FUNCTION(aiGetMaterialColor)                                                                   \
    FUNCTION(aiGetMaterialFloatArray)                                                              \
    FUNCTION(aiGetMaterialString)                                                                  \
    FUNCTION(aiGetMaterialTexture)

#define ASSIMP_POINTER(name) __typeof__(name) *(name);
typedef struct assimp_library {
    ASSIMP_FUNCTIONS(ASSIMP_POINTER)
} assimp_library;

// The library stays loaded, so there is nothing to close.
bool assimp_open(assimp_library *library, failure *why);
