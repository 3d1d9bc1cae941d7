// A fuzz target gives any bytes to one parser, and aborts if the parser breaks a promise. libFuzzer
// and the property tests drive the same targets.
#pragma once

#include <stddef.h>

#include "device/data/failure.h"

// Says whether the parser accepted the file `path`.
typedef bool fuzz_check(const char *path);

typedef struct fuzz_target {
    const char *name; // also of its folder in seeds/; NULL ends the list
    const char *path; // of the input, in the sandbox
    fuzz_check *check;
} fuzz_target;

extern const fuzz_target fuzz_targets[];

fuzz_check check_model, check_library, check_3mf_model, check_scene, check_image, check_cameras,
    check_colmap_text, check_colmap_binary, check_suite, check_command_line, check_script,
    check_messages;

// Says whether the parser accepted the bytes.
bool fuzz_run(const fuzz_target *target, const void *bytes, size_t size);

// Aborts with `cause` unless `holds`.
void require(bool holds, const char *cause);
// A refusal must be of the input, and name the file. Returns `accepted`.
bool require_blame(bool accepted, const char *path, const failure *why);
