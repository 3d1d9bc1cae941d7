// Loading small model files that a test writes, and comparing the results.
#pragma once

#include "scene/model.h"
#include "tests/support/check.h"

// These fail the test unless the file loads and keeps the promises of scene/model.h.
model load_model(const char *path);
model load_model_text(const char *name, const char *text);

// Asserts that `quirky` gives its clean twin's result, with no warning or, if `warning` is not
// NULL, with one that contains it.
void assert_twin(test_path quirky, test_path clean, const char *warning);

// Asserts that the file is refused as bad input, by a message that names it and contains `cause`.
void assert_model_refused(const char *path, const char *cause);

void assert_warned(const model *loaded, const char *warning);
// Asserts that the model has one warning, which holds `text`.
void assert_one_warning(const model *loaded, const char *text);
void assert_point(dvec3 point, double x, double y, double z);
void assert_vec3(vec3 actual, float x, float y, float z);

// A corner of one of a part's triangles, or one of its points, in the model's space.
dvec3 part_corner(const model *loaded, uint32_t part, size_t corner);

// The sum of the areas of the first mesh's triangles, which overlaps make too large.
double model_area(const model *loaded);

// Writes a PNG of two RGBA pixels, each given as 0xRRGGBBAA.
test_path scratch_png(const char *name, uint32_t left, uint32_t right);
