// The limits on files and scenes. docs/limits.md gives those that users meet.
#pragma once

// Files
#define MAX_FILE_BYTES (64ull << 30)
#define MAX_ASSIMP_FILE_BYTES ((4ull << 30) - 1) // its sizes are 32-bit
#define MAX_LIST_BYTES (1 << 30)
#define MAX_CASE_SEARCH (1 << 24) // names compared while mending the case of a model's file names

// Counts
#define MAX_RECORDS (1 << 30)          // in one of a file's arrays
#define MAX_MESH_ITEMS ((1 << 28) - 8) // triangles or points; as many as one BVH holds
#define MAX_INSTANCES ((1 << 28) - 8)  // likewise
#define MAX_POLYGON_CORNERS (1 << 22)
#define MAX_TEXTURES (1 << 16) // of one model
#define MAX_VARIANTS 1024      // likewise
#define MAX_SUITE_CASES 100000
#define MAX_WARNINGS 100

// Nesting
#define MAX_GROUP_DEPTH 500
#define MAX_RIG_DEPTH 1000  // of a node tree whose clips play
#define MAX_JSON_DEPTH 2048 // Jansson's own

// Expansion. Instances, shared data and compression let a small file describe an endless scene, so
// what is made of some files may take a base amount of memory, and so much more for each byte.
#define GEOMETRY_BASE_BYTES (512 << 20)
#define DECODED_BASE_BYTES (1 << 30) // for pixels, and for the work of Assimp or Draco
#define MAX_EXPANSION 256
#define SCENE_BASE_INSTANCES (1 << 24) // and one more for each byte
// Jansson takes over 200 bytes for "{}".
#define JSON_BASE_CONTAINERS (1 << 21)
#define JSON_BYTES_PER_CONTAINER 8

// Time
#define DECODER_BASE_SECONDS 5 // of a processor, for Assimp or Draco
#define DECODER_SECONDS_PER_MB 10
#define MAX_EAR_TESTS_PER_CORNER 4096 // enough for a concave outline of several thousand corners
#define MAX_EAR_TESTS (1 << 28)       // for a whole file, beside what its corners earn
#define EAR_TESTS_EARNED_PER_CORNER 256

// Images that are read, and pictures that are rendered
#define MAX_TEXTURE_SIDE 65536
#define MAX_IMAGE_SIDE 32768
#define MAX_IMAGE_PIXELS (1 << 28)

// Values
#define MAX_MAGNITUDE 1e30 // leaves room for sums and differences, as floats
// The products in a triangle test, and the inverse of a transform, must stay within a float.
#define MAX_CAMERA_DISTANCE 1e18
#define MAX_SCALE 1e15
#define MAX_SECONDS 1e9
#define MAX_SAMPLES (1u << 24)
#define MAX_BOUNCES 1024
#define MAX_EXPOSURE 64.0
#define MAX_BACKGROUND_BLUR 45.0 // degrees
#define MAX_WIRE_WIDTH 100.0
#define MAX_DISPERSION 100.0f
#define MAX_FILM_IOR 100.0f
#define MAX_FILM_THICKNESS 1e5f // nanometres
#define MIN_FOV 0.001
#define MAX_FOV 179.999
