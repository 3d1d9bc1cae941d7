// Where a glTF file keeps its bytes: the GLB chunk, data URIs, and files beside it.
#pragma once

#include "scene/formats/gltf/document.h"

// Of the buffer view that `owner` must name. The bytes last until the file is read.
bool gltf_view_bytes(gltf_value owner, byte_span *bytes);

bool gltf_is_data_uri(const char *uri);
bool gltf_data_uri_bytes(gltf_value owner, const char *uri, byte_span *bytes);

// Gives the path of the file that `uri` names, and returns NULL; or returns the problem.
const char *gltf_find_file(gltf *file, const char *uri, char path[PATH_MAX]);
