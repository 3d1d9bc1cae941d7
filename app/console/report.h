// What commands print: warnings, the device, and results as JSON.
#pragma once

#include "app/console/flags.h"

void print_warnings(const warning_list *warnings);
// Prints the scene's warnings. Under --strict, any is a failure.
bool report_warnings(const arguments *args, const scene *s, failure *why);

// Says on standard error which device --device auto took, and why if that is not a GPU.
void report_device(const arguments *args, const renderer *r);

// A message may quote a name that is not UTF-8, which JSON cannot hold.
json_t *message_json(const char *message);

// Prints a result on standard output, and releases it. NULL, as from a failed json_pack, fails.
bool print_json(json_t *result, failure *why);
bool print_json_to(FILE *out, json_t *result, failure *why);

// Rounds a measurement for JSON, where more digits would be noise.
static inline double thousandths(double value) {
    return round(value * 1e3) / 1e3;
}
