// A glTF file while it is read, and checked access to its JSON.
//
// The first error is kept in the `gltf` and later ones are dropped. A getter that fails gives its
// fallback, so a caller reads a run of properties and then looks at `failed` once.
#pragma once

#include <jansson.h>

#include "scene/formats/texture_files.h"
#include "scene/util/files.h"

typedef struct byte_span {
    const uint8_t *bytes;
    size_t size;
} byte_span;

typedef struct gltf {
    const char *path;
    json_t *root;
    model *out;
    failure *why;
    bool failed, has_lines;
    size_t input_bytes; // of the file, and of those buffers that have been read
    double made_bytes;

    byte_span binary_chunk;
    byte_span *buffers;       // one for each in the file; empty until first used
    byte_span *decoded_views; // likewise, for compressed buffer views
    key_set side_keys;        // numbers the files of buffers, which several may share
    ARRAY(file_contents) side_files;
    ARRAY(void *) blocks; // from gltf_scratch

    texture_files images;
    byte_span *embedded_images; // as for `buffers`
    uint32_t *materials; // for the default, then each in the file: 1 + its index in `out`, or 0
    affine *world;       // for each node
    bool *is_morphed;    // likewise: some clip sets its weights
} gltf;

// Some JSON, or NULL where the file has none, and the top-level item that holds it: nodes[3], say.
typedef struct gltf_value {
    gltf *file;
    json_t *json;
    const char *list;
    uint32_t index;
} gltf_value;

__attribute__((format(printf, 2, 3))) void gltf_fail(gltf_value place, const char *format, ...);
__attribute__((format(printf, 2, 3))) void gltf_warn(gltf_value place, const char *format, ...);
#define GLTF_FAIL(...) (gltf_fail(__VA_ARGS__), false)
// The same for a failure from elsewhere, which keeps its kind.
bool gltf_pass_on(gltf_value place, const failure *cause);
// Passes on whether an allocation succeeded, and fails if it did not.
bool gltf_allocated(gltf *file, bool succeeded);

// Instances, shared accessors and compression let a small file describe an endless model. So all
// that the reader makes is charged against the limit on expansion.
bool gltf_charge(gltf_value place, double bytes);
// Fails if so many more bytes could not be charged.
bool gltf_afford(gltf_value place, double bytes);
// Charged memory for the caller to free; not zeroed. NULL after any failure.
void *gltf_allocate(gltf_value place, size_t count, size_t item_size);
// Zeroed memory that lasts until the file is read. NULL after any failure.
void *gltf_scratch(gltf *file, size_t count, size_t item_size);

gltf_value gltf_root(gltf *file);
gltf_value gltf_object(gltf_value parent, const char *key);
gltf_value gltf_array(gltf_value parent, const char *key);
gltf_value gltf_extension(gltf_value parent, const char *name);
uint32_t gltf_count(gltf_value array);
gltf_value gltf_element(gltf_value array, uint32_t index);

// `list` names a top-level array, such as "nodes".
uint32_t gltf_list_count(gltf *file, const char *list);
gltf_value gltf_item(gltf *file, const char *list, uint32_t index);
// The item of `list` whose index is `reference` itself, or is its member `key`.
gltf_value gltf_resolve(gltf_value reference, const char *list);
gltf_value gltf_follow(gltf_value parent, const char *key, const char *list);
// Fails unless `parent` has the member.
bool gltf_require(gltf_value parent, const char *key);

bool gltf_flag(gltf_value parent, const char *key);
const char *gltf_text(gltf_value parent, const char *key, const char *fallback);
// NULL if it has none.
const char *gltf_name(gltf_value parent);
// A copy of that for the caller to free, or NULL.
char *gltf_copy_name(gltf_value parent);
// A whole number from 0 to 2^48, so that sums of a few cannot overflow.
uint64_t gltf_size(gltf_value parent, const char *key, uint64_t fallback);
// These fit a float.
double gltf_number(gltf_value parent, const char *key, double fallback);
// Leaves `numbers` as they are, and is false, if the member is absent.
bool gltf_numbers(gltf_value parent, const char *key, uint32_t count, double *numbers);
// Negative channels become 0.
vec3 gltf_color(gltf_value parent, const char *key, float fallback);
