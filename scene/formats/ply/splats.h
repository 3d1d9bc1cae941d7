// Gaussian Splatting's PLY: vertices with no faces, whose further properties make them splats.
#pragma once

#include "scene/formats/ply/ply.h"
#include "scene/mesh.h"

// Its vertex element if it holds splats, and else NULL.
const ply_element *ply_find_splats(const ply_header *header);
// Of the properties and elements that are no part of them.
void ply_warn_beside_splats(const char *path, const ply_header *header, warning_list *warnings);
void ply_warn_of_partial_splats(const char *path, const ply_header *header, warning_list *warnings);

// Gives `set`, which has its positions, the rest. `start` is at the element's first record. A splat
// that is not sound becomes a gap.
bool ply_read_splats(const ply_cursor *start, const ply_element *element, mesh *set, failure *why);

// A file that reads back as the same splats. The caller frees it.
bool ply_encode_splats(const mesh *set, char **bytes, size_t *size, failure *why);
