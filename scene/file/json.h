// Reading JSON that people wrote. Errors say "file: line 7: key.path[2]: cause", as STATUS_INPUT.
#pragma once

#include <jansson.h>

#include "scene/space/transform.h"
#include "scene/util/files.h"

typedef struct json_document {
    const char *path; // borrowed
    file_contents contents;
    json_t *root;
    const char *deferred_key; // see json_document_read_deferring
} json_document;

// A place in a document, whether or not a value is there. It refers to its parent, which must
// outlive it.
typedef struct json_node {
    const json_document *document;
    const struct json_node *parent;
    const char *key; // NULL for an element of an array
    size_t index;
    json_t *value;    // NULL where the file has nothing
    const char *text; // where the value starts, if that is known without a search
} json_node;

// Takes UTF-8 or UTF-16, and refuses a repeated key. Free the document even after a failure.
bool json_document_read(const char *path, json_document *document, failure *why);
void json_document_free(json_document *document);

// A parsed tree takes ten times the memory of its text. This leaves the arrays under `key` empty,
// in the root and in those arrays' own elements, for json_for_each to parse a batch at a time.
bool json_document_read_deferring(const char *path, const char *key, json_document *document,
                                  failure *why);

typedef bool json_visitor(void *context, json_node element, failure *why);
bool json_for_each(json_node array, json_visitor *visit, void *context, failure *why);

json_node json_root(const json_document *document);
json_node json_member(const json_node *object, const char *key);
json_node json_element(const json_node *array, size_t index);

// Puts the node's file, line and key path in front of the message in `why`. Returns false.
bool json_blame(json_node node, failure *why);
// Likewise, for nodes that come in the file's order: lines are counted on from the last. A bookmark
// starts as zero.
typedef struct json_bookmark {
    size_t offset, lines_before;
} json_bookmark;
void json_blame_onwards(json_node node, json_bookmark *last, failure *why);

#define JSON_FAIL(node, why, ...)                                                                  \
    (failure_set(why, STATUS_INPUT, __VA_ARGS__), json_blame(node, why), false)

// Fails with "expected EXPECTED, not" and what is there. Returns false.
bool json_fail_type(json_node node, const char *expected, failure *why);

// Fails if there is no value. Everything below passes then, and leaves its result as it was.
bool json_require(json_node node, failure *why);

// The node must be an object with no keys but these, or at the root "$schema". Lists of words end
// with NULL.
bool json_check_keys(json_node node, const char *const *keys, failure *why);
bool json_check_object(json_node node, failure *why);
bool json_check_array(json_node node, failure *why);
// The root must have a "version", no newer than `newest`.
bool json_check_version(json_node root, uint32_t newest, failure *why);
// Blames the node if a picture of that size is past the limit.
bool json_check_pixels(json_node node, uint32_t width, uint32_t height, failure *why);

bool json_get_bool(json_node node, bool *value, failure *why);
bool json_get_double(json_node node, double min, double max, double *value, failure *why);
bool json_get_count(json_node node, uint32_t min, uint32_t max, uint32_t *value, failure *why);
// An array of exactly `count` numbers: two, three or four.
bool json_get_doubles(json_node node, double min, double max, double *values, size_t count,
                      failure *why);
// The text lasts as long as the document.
bool json_get_string(json_node node, const char **value, failure *why);
// The index of the word in `words`.
bool json_get_choice(json_node node, const char *const *words, uint32_t *value, failure *why);
// A file's name, seen from the document's folder. The caller frees it.
bool json_get_path(json_node node, char **path, failure *why);
