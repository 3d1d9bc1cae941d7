// Scenes made in memory, for tests that render or cast rays.
#pragma once

#include "scene/scene.h"
#include "tests/support/check.h"

// A scene file's keys, without the outer braces or the version, and with ' for ". It is read from
// the scratch folder. The caller frees the scene.
__attribute__((format(printf, 1, 2))) scene scene_from_json(const char *format, ...);

// The pointers last until the next object is added.
scene_object *add_shape(scene *s, shape_kind shape, dvec3 position, double size);
scene_object *add_instance(scene *s, uint32_t model_index);

// Takes over the meshes, and returns a model that has each as a part, of the default material.
uint32_t add_meshes(scene *s, mesh *meshes, uint32_t count);

// Triangles that share no corners, or with `corners_each` of 1, points. Positions start as zero.
mesh mesh_of_loose(uint32_t count, uint32_t corners_each);
// A grid of cells, each two triangles, over [-1, 1] in x and z.
mesh mesh_of_grid(uint32_t columns, uint32_t rows);
// A closed ball of radius 1, with degenerate triangles at its poles.
mesh mesh_of_ball(uint32_t rings);
// Splats of all shapes, within [-1, 1] and of degree 1.
mesh mesh_of_splats(uint32_t count);

// Each coordinate is in [-reach, reach).
dvec3 random_point(uint64_t *seed, double reach);
// Turned, stretched and perhaps mirrored.
pose random_pose(uint64_t *seed, double reach);

// A small picture that uses every part of the world: shapes, instances, meshes that share a tree,
// vertex attributes, points, cut-outs, and lights of each kind. Object 0 is a group of the rest.
scene busy_scene(void);
