// Files that come from the browser. They are kept, since saved scenes will name them.
#pragma once

#include "scene/util/array.h"
#include "scene/util/files.h"

// Zeroed, nothing has come.
typedef struct uploads {
    uint64_t bytes;
    uint32_t count;
} uploads;

// `name` is a relative path, of which no part is empty, "." or "..". Opens a stream in `set`, whose
// finishing gives the file its name. Fails with STATUS_USAGE for a name that is bad or taken, and
// with FAILURE_TOO_LARGE past a limit.
FILE *uploads_begin(uploads *u, const char *name, uint64_t size, file_set *set, failure *why);

typedef bool upload_visitor(void *context, const char *path, failure *why);

// Of the files that were dropped together, and so went into that folder, visits what the user
// meant: a scene, or else the models, or else the first file. The rest are what those use.
bool uploads_visit_meant(const char *folder, upload_visitor *visit, void *context, failure *why);
