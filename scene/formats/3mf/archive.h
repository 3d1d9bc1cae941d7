// The ZIP archive that a 3MF file is, through minizip.
#pragma once

#include <unzip.h>

#include "scene/formats/key_set.h"

// A zeroed one is closed.
typedef struct mf_archive {
    unzFile zip;
    key_set names;
    ARRAY(unz64_file_pos) entries; // by the number of their name
    double packed_bytes, unpacked_bytes;
} mf_archive;

// Close it even after a failure.
bool mf_archive_open(const char *path, size_t size, mf_archive *archive, failure *why);
void mf_archive_close(mf_archive *archive);

// Stands for an entry's name, whatever its case, percent signs or leading slash.
set_key mf_key_of_entry(const char *name);
bool mf_archive_has(const mf_archive *archive, const char *name);

// Is given an entry a block at a time, and then an empty block.
typedef bool block_taker(void *context, const char *bytes, size_t size, failure *why);
bool mf_archive_read(mf_archive *archive, const char *name, block_taker *take, void *context,
                     failure *why);
