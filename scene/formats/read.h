// Reads a mesh file of any format.
#pragma once

#include "scene/model.h"

// Whether some reader takes files of that extension.
bool path_is_model(const char *path);
// Picks a reader by the file's extension. On failure `loaded` is left empty.
bool model_read(const char *path, model *loaded, failure *why);
bool model_read_styled(const char *path, const model_style *style, model *loaded, failure *why);
