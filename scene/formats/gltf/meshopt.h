// EXT_meshopt_compression: a buffer view that is stored compressed.
#pragma once

#include "scene/formats/gltf/document.h"

// `extension` is the view's, and `packed` the bytes that it names. The result lasts until the file
// is read.
bool gltf_decode_meshopt(gltf_value extension, byte_span packed, byte_span *bytes);
