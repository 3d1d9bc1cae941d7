// An OBJ file between its parsing (parse.c) and its sorting into meshes (read.c).
#pragma once

#include "scene/formats/text.h"
#include "scene/model.h"

// Indices into the file's arrays. `uv` and `normal` may be NO_INDEX.
typedef struct obj_corner {
    uint32_t position, uv, normal;
} obj_corner;

typedef enum obj_keyword {
    OBJ_POSITION,
    OBJ_UV,
    OBJ_NORMAL,
    OBJ_FACE,
    OBJ_OBJECT,
    OBJ_GROUP,
    OBJ_MATERIAL,
    OBJ_LIBRARY,
    OBJ_SMOOTHING,
    OBJ_OTHER
} obj_keyword;

// The first keywords each add to one of the file's arrays.
enum {
    OBJ_ARRAY_COUNT = OBJ_NORMAL + 1
};

// A statement that bears on the faces after it.
typedef struct obj_statement {
    obj_keyword keyword;
    span argument;
    uint32_t first_corner; // of those faces, in its chunk
} obj_statement;

// What can be passed over with a warning.
typedef enum obj_flaw {
    FLAW_POINTS,
    FLAW_LINES,
    FLAW_CURVES,
    FLAW_UNKNOWN,
    FLAW_SHORT_FACE,
    FLAW_INTRICATE_FACE,
    FLAW_UV_INDEX,
    FLAW_NORMAL_INDEX,
    FLAW_NOT_FINITE,
    FLAW_GAP,
    FLAW_SPARE_VALUES,
    FLAW_ALPHA,
    FLAW_POLYPAINT,
    FLAW_COUNT
} obj_flaw;

// Whole lines, which one thread parses.
typedef struct obj_chunk {
    span text;
    size_t first[OBJ_ARRAY_COUNT], count[OBJ_ARRAY_COUNT], face_count;
    double intricacy;          // grows as the time that its long faces could take to split
    ARRAY(obj_corner) corners; // three a triangle
    ARRAY(obj_statement) statements;
    bool has_colors, has_polypaint;
    const char *flaws[FLAW_COUNT]; // the line where each first appears
    const char *failed_line;
    failure why;
} obj_chunk;

typedef struct obj_file {
    span text;
    obj_chunk *chunks;
    size_t chunk_count;
    double intricacy; // of them all
    size_t count[OBJ_ARRAY_COUNT];
    dvec3 origin;
    bool has_gaps;
    vec3 *positions; // relative to `origin`
    vec4 *colors;    // NULL, or one for each position: linear, with w = 0 where the file gives none
    vec2 *uvs;
    vec3 *normals;                 // unit or zero
    const char *flaws[FLAW_COUNT]; // as in a chunk
} obj_file;

// Call obj_file_free whether it succeeds or not.
bool obj_parse(span text, obj_file *obj, failure *why);
void obj_file_free(obj_file *obj);

// ZBrush keeps the colours of vertices in comments.
static inline bool obj_is_polypaint(const char *comment) {
    return strncmp(comment, "#MRGB ", 6) == 0;
}
// False when out of memory.
bool obj_read_polypaint(obj_file *obj);

// Consecutive triangles that share a mesh and a smoothing group.
typedef struct obj_run {
    obj_corner *corners;
    uint32_t corner_count;
    uint32_t smoothing; // 0 is off
    uint32_t next;      // the next run of the same mesh, or NO_INDEX
} obj_run;

// Gives a normal to each corner that is in a smoothing group and has none. False when out of
// memory, as is the next.
bool obj_smooth(obj_file *obj, const obj_run *runs, uint32_t run_count);

// Makes a mesh of the chain of runs from `first`. If only some of its vertices have colours, the
// others get `blank`.
bool obj_build_mesh(const obj_file *obj, const obj_run *runs, uint32_t first, float blank,
                    mesh *built);

// The short cut for a file of one mesh with no UVs or normals, as scans are: the mesh takes over
// the file's positions and colours. With no `runs` it is a point cloud.
bool obj_take_whole_mesh(obj_file *obj, const obj_run *runs, float blank, mesh *built);
