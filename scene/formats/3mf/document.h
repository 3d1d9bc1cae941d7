// A 3MF file between its parsing (parse.c) and its becoming a model (read.c).
#pragma once

#include "scene/formats/3mf/archive.h"
#include "scene/formats/key_set.h"
#include "scene/model.h"

typedef enum resource_kind {
    RESOURCE_UNDEFINED, // only referred to, so far
    RESOURCE_OBJECT,
    RESOURCE_COLORS,
    RESOURCE_IMAGE,
    RESOURCE_UVS,
    RESOURCE_LAYERS, // several groups of properties at once, of which the first is read
    RESOURCE_OTHER
} resource_kind;

typedef struct mf_triangle {
    uint32_t corners[3];
    uint32_t group;         // a resource, or NO_INDEX
    uint32_t properties[3]; // of each corner, within that group
} mf_triangle;

typedef struct mf_component {
    uint32_t object; // a resource
    affine transform;
} mf_component;

typedef struct mf_resource {
    resource_kind kind;
    uint32_t id;
    char *name; // of an image, its place in the archive
    // A group has one value for each property: a linear colour, a UV, or in x its first layer's.
    ARRAY(vec3) values;
    uint32_t source; // the image of UVs, or the first group of layers
    texture mapping; // of an image
    // An object.
    ARRAY(vec3) positions;
    ARRAY(mf_triangle) triangles;
    ARRAY(mf_component) components;
    uint32_t group, property; // of the triangles that name none
} mf_resource;

// A zeroed one is empty.
typedef struct mf_document {
    mf_archive archive;
    ARRAY(char *) files; // the archive's models; the first is the root, which has the build
    key_set file_keys, resource_keys;
    ARRAY(mf_resource) resources; // of all the files
    ARRAY(mf_component) build;
    bool has_beams;
} mf_document;

// Reads the root model of the open archive, and each model that it refers to.
bool mf_parse(mf_document *document, failure *why);
void mf_document_free(mf_document *document);

// One of an object's meshes, which has the triangles of one image, or all those that have none.
typedef struct mf_piece {
    mesh geometry;
    uint32_t image; // a resource, or NO_INDEX
    vec3 color;     // white if the vertices have colours
} mf_piece;

typedef ARRAY(mf_piece) mf_piece_list;

// Appends to `pieces`, whose meshes the caller frees even after a failure.
bool mf_make_pieces(const mf_document *document, mf_resource *object, mf_piece_list *pieces,
                    failure *why);
