// Sums, as they are typed into a field: numbers, + - * / and brackets.
#pragma once

#include <stdbool.h>

// False unless the whole text is one, with a finite value.
bool arithmetic_evaluate(const char *text, double *value);
