#include "scene/formats/gltf/scene.h"

#include "scene/expansion.h"
#include "scene/formats/gltf/extras.h"
#include "scene/formats/gltf/material.h"
#include "scene/formats/gltf/mesh.h"
#include "scene/formats/gltf/variants.h"

typedef struct scene_walk {
    gltf *file;
    uint32_t node_count;
    uint32_t *parents; // for each node, or NO_INDEX
    uint32_t *stack;   // a file may nest nodes too deeply for recursion
    bool *visited;
    uint32_t **shared_meshes; // for each of the file's meshes, its primitives' indices in the model
    double *mesh_forecasts;   // likewise, the bytes that it will take; 0 until known
    double forecast_bytes, forecast_parts, forecast_part_bytes;
    ARRAY(gltf_shown_primitive) varied; // those that have variants
} scene_walk;

typedef void node_visitor(scene_walk *walk, gltf_value node);

static pose_matrix compose(const double move[3], double turn[4], const double scale[3]) {
    if (turn[0] * turn[0] + turn[1] * turn[1] + turn[2] * turn[2] + turn[3] * turn[3] == 0)
        turn[3] = 1;
    return pose_of_parts(move, turn, scale);
}

static rig_node read_node(gltf_value node, uint32_t parent) {
    double matrix[16] = {0};
    if (gltf_numbers(node, "matrix", 16, matrix))
        return rig_node_of(gltf_matrix(matrix), parent);
    rig_node read = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}, .parent = parent};
    gltf_numbers(node, "translation", 3, read.translation);
    gltf_numbers(node, "rotation", 4, read.rotation);
    gltf_numbers(node, "scale", 3, read.scale);
    read.rest = compose(read.translation, read.rotation, read.scale);
    return read;
}

static void find_parents(scene_walk *walk) {
    memset(walk->parents, 0xff, walk->node_count * sizeof *walk->parents);
    for (uint32_t n = 0; n < walk->node_count; n++) {
        gltf_value children = gltf_array(gltf_item(walk->file, "nodes", n), "children");
        for (uint32_t i = 0; i < gltf_count(children); i++) {
            gltf_value child = gltf_resolve(gltf_element(children, i), "nodes");
            if (!child.json)
                return;
            if (walk->parents[child.index] != NO_INDEX)
                gltf_fail(child, "is a child twice over: nodes must form trees, with no cycle");
            walk->parents[child.index] = n;
        }
    }
}

// Parents first, in the file's order.
static void visit_tree(scene_walk *walk, uint32_t root, node_visitor *visit) {
    uint32_t depth = 0;
    walk->stack[depth++] = root;
    while (depth > 0 && !walk->file->failed) {
        gltf_value node = gltf_item(walk->file, "nodes", walk->stack[--depth]);
        if (walk->visited[node.index])
            continue;
        walk->visited[node.index] = true;
        visit(walk, node);
        gltf_value children = gltf_array(node, "children");
        for (uint32_t i = gltf_count(children); i-- > 0;)
            walk->stack[depth++] = gltf_resolve(gltf_element(children, i), "nodes").index;
    }
}

static void visit_all_trees(scene_walk *walk, node_visitor *visit) {
    for (uint32_t n = 0; n < walk->node_count; n++)
        if (walk->parents[n] == NO_INDEX)
            visit_tree(walk, n, visit);
}

static void find_world_transform(scene_walk *walk, gltf_value node) {
    uint32_t parent = walk->parents[node.index];
    rig_node read = read_node(node, parent);
    rig *r = &walk->file->out->rig;
    if (r->nodes.count)
        r->nodes.items[node.index] = read;
    affine *world = walk->file->world, local = affine_of_pose(&read.rest);
    world[node.index] = parent == NO_INDEX ? local : affine_multiply(world[parent], local);
}

// Takes its name from the node, or else from what the node shows. The forecast has allowed for the
// parts of meshes.
static void add_part(gltf_value node, gltf_value shown, model_part part, mount riding) {
    model *out = node.file->out;
    part.transform = riding.node == NO_INDEX
                         ? riding.within
                         : affine_multiply(node.file->world[riding.node], riding.within);
    if (!affine_is_finite(part.transform))
        gltf_fail(node, "the transform is not finite");
    if (node.file->failed)
        return;
    const char *name = gltf_name(node) ? gltf_name(node) : gltf_name(shown);
    part.name = name ? strdup(name) : NULL;
    bool added = (part.name || !name) &&
                 (!out->rig.clips.count || ARRAY_PUSH(out->rig.mounts, riding)) &&
                 ARRAY_PUSH(out->parts, part);
    if (!added)
        free(part.name);
    gltf_allocated(node.file, added);
}

// Then it has a copy of its mesh to itself.
static bool is_posed(gltf_value node) {
    return gltf_follow(node, "skin", "skins").json || gltf_array(node, "weights").json ||
           node.file->is_morphed[node.index];
}

// The index in the model of each primitive's mesh, or NO_INDEX where there is nothing to draw.
static const uint32_t *find_meshes(scene_walk *walk, gltf_value node, gltf_value source) {
    gltf *file = walk->file;
    bool posed = is_posed(node);
    if (!posed && walk->shared_meshes[source.index])
        return walk->shared_meshes[source.index];
    uint32_t count = gltf_count(gltf_array(source, "primitives"));
    uint32_t *indices = gltf_scratch(file, count, sizeof *indices);
    for (uint32_t i = 0; indices && i < count && gltf_charge(source, sizeof(mesh)); i++) {
        mesh geometry;
        indices[i] = file->out->meshes.count;
        if (!gltf_read_primitive(node, source, i, &geometry) || !geometry.vertex_count ||
            !gltf_allocated(file, ARRAY_PUSH(file->out->meshes, geometry))) {
            indices[i] = NO_INDEX;
            mesh_free(&geometry);
        }
    }
    if (!posed)
        walk->shared_meshes[source.index] = indices;
    return file->failed ? NULL : indices;
}

// EXT_mesh_gpu_instancing. A node without it is one instance with none of the arrays.
typedef struct instances {
    uint32_t count;
    gltf_accessor translation, rotation, scale;
    vec3 *translations, *scales;
    vec4 *rotations;
} instances;

static instances open_instances(gltf_value node) {
    gltf_value attributes =
        gltf_object(gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    instances all = {.translation = gltf_open_accessor(attributes, "TRANSLATION", 3, 3)};
    all.rotation = gltf_open_accessor(attributes, "ROTATION", 4, 4);
    all.scale = gltf_open_accessor(attributes, "SCALE", 3, 3);
    all.count = maxu(maxu(all.translation.count, all.rotation.count), maxu(all.scale.count, 1));
    return all;
}

static instances read_instances(gltf_value node) {
    instances read = open_instances(node);
    read.translations = gltf_read_floats(&read.translation, gltf_select_first(read.count), 3);
    read.rotations = gltf_read_floats(&read.rotation, gltf_select_first(read.count), 4);
    read.scales = gltf_read_floats(&read.scale, gltf_select_first(read.count), 3);
    return read;
}

static affine instance_transform(const instances *all, uint32_t i) {
    vec4 q = all->rotations ? all->rotations[i] : v4(0, 0, 0, 1);
    vec3 move = all->translations ? all->translations[i] : v3_all(0.0f);
    vec3 scale = all->scales ? all->scales[i] : v3_all(1.0f);
    pose_matrix placed = compose((double[]){move.x, move.y, move.z}, (double[]){q.x, q.y, q.z, q.w},
                                 (double[]){scale.x, scale.y, scale.z});
    return affine_of_pose(&placed);
}

static void add_mesh(scene_walk *walk, gltf_value node, gltf_value source) {
    gltf *file = walk->file;
    const uint32_t *meshes = find_meshes(walk, node, source);
    gltf_value primitives = gltf_array(source, "primitives");
    instances copies = read_instances(node);
    for (uint32_t p = 0; meshes && p < gltf_count(primitives) && gltf_charge(node, 16); p++) {
        if (meshes[p] == NO_INDEX)
            continue;
        gltf_value primitive = gltf_element(primitives, p);
        model_part part = {.mesh = meshes[p], .material = gltf_find_material(primitive, primitive)};
        uint32_t carrier = gltf_is_skinned(node, primitive) ? NO_INDEX : node.index;
        gltf_shown_primitive shown = {primitive, .first_part = file->out->parts.count};
        for (uint32_t i = 0; i < copies.count && !file->failed; i++)
            add_part(node, source, part, (mount){carrier, instance_transform(&copies, i)});
        shown.end_part = file->out->parts.count;
        if (gltf_extension(primitive, "KHR_materials_variants").json)
            gltf_allocated(file, ARRAY_PUSH(walk->varied, shown));
    }
    free(copies.translations);
    free(copies.rotations);
    free(copies.scales);
}

static float cone_degrees(gltf_value spot, const char *key, double fallback) {
    return clampf((float)(gltf_number(spot, key, fallback) / radians(1)), 0.0f, 90.0f);
}

static void add_light(gltf_value node, gltf_value source) {
    light lamp = {.color = gltf_color(source, "color", 1.0f),
                  .intensity = maxf((float)gltf_number(source, "intensity", 1), 0.0f)};
    const char *type = gltf_text(source, "type", "");
    if (strcmp(type, "directional") == 0) {
        lamp.kind = LIGHT_SUN;
        lamp.angle = (float)gltf_own_size(source.json, "angle", 180);
    } else if (strcmp(type, "spot") == 0) {
        gltf_value spot = gltf_object(source, "spot");
        lamp.kind = LIGHT_SPOT;
        lamp.angle = cone_degrees(spot, "outerConeAngle", M_PI / 4);
        lamp.inner_angle = minf(cone_degrees(spot, "innerConeAngle", 0), lamp.angle);
    } else if (strcmp(type, "point") != 0) {
        gltf_warn(source, "a light of the unknown type \"%.40s\" is left out", type);
        return;
    }
    if (lamp.kind != LIGHT_SUN)
        lamp.radius = (float)gltf_own_size(source.json, "radius", MAX_MAGNITUDE);
    if (lamp.kind != LIGHT_SUN && gltf_number(source, "range", 0) > 0)
        gltf_warn(source, "\"range\" is ignored: light fades with the square of distance alone");
    if (gltf_name(source))
        gltf_charge(source, (double)strlen(gltf_name(source)));
    // glTF's lights shine along -z, and ours along -y.
    affine turned = {.x = {1, 0, 0}, .y = {0, 0, 1}, .z = {0, -1, 0}};
    add_part(node, source, (model_part){.mesh = NO_INDEX, .material = NO_INDEX, .light = lamp},
             (mount){node.index, turned});
}

static void add_node(scene_walk *walk, gltf_value node) {
    gltf_value shown = gltf_follow(node, "mesh", "meshes");
    if (shown.json)
        add_mesh(walk, node, shown);
    shown = gltf_follow(gltf_extension(node, "KHR_lights_punctual"), "light", "lights");
    if (shown.json)
        add_light(node, shown);
    shown = gltf_follow(node, "camera", "cameras");
    if (shown.json)
        gltf_read_camera(node, shown);
}

static void forecast_node(scene_walk *walk, gltf_value node) {
    gltf_value source = gltf_follow(node, "mesh", "meshes");
    if (!source.json)
        return;
    gltf_value primitives = gltf_array(source, "primitives");
    double *mesh_bytes = &walk->mesh_forecasts[source.index];
    bool is_first = *mesh_bytes == 0;
    for (uint32_t p = 0; is_first && p < gltf_count(primitives); p++)
        *mesh_bytes += gltf_forecast_primitive(gltf_element(primitives, p));
    double parts = (double)open_instances(node).count * gltf_count(primitives);
    size_t name_size = json_string_length(json_object_get(node.json, "name")) +
                       json_string_length(json_object_get(source.json, "name"));
    walk->forecast_parts += parts;
    size_t mount_size = walk->file->out->rig.clips.count ? sizeof(mount) : 0;
    walk->forecast_part_bytes += parts * (double)(sizeof(model_part) + mount_size + name_size);
    walk->forecast_bytes += is_first || is_posed(node) ? *mesh_bytes : 0;
}

// So that a model which is past a limit is refused before any of it is made.
static bool check_forecast(const scene_walk *walk) {
    gltf *file = walk->file;
    if (walk->forecast_parts > MAX_INSTANCES)
        return GLTF_FAIL(gltf_root(file), "%.0f instances are past the limit of %d",
                         walk->forecast_parts, MAX_INSTANCES);
    failure why;
    if (!check_room("the model", GEOMETRY_BASE_BYTES, (double)file->input_bytes,
                    walk->forecast_bytes + walk->forecast_part_bytes, &why))
        return gltf_pass_on(gltf_root(file), &why);
    return gltf_afford(gltf_root(file), walk->forecast_bytes) &&
           gltf_allocated(file, ARRAY_RESERVE(file->out->parts, (size_t)walk->forecast_parts));
}

// A file with no scene is a library of nodes, and all of them are shown.
static void visit_default_scene(scene_walk *walk, node_visitor *visit) {
    gltf *file = walk->file;
    memset(walk->visited, 0, walk->node_count * sizeof *walk->visited);
    if (gltf_list_count(file, "scenes") == 0) {
        visit_all_trees(walk, visit);
        return;
    }
    gltf_value chosen = gltf_follow(gltf_root(file), "scene", "scenes");
    gltf_value roots = gltf_array(chosen.json ? chosen : gltf_item(file, "scenes", 0), "nodes");
    for (uint32_t i = 0; i < gltf_count(roots); i++)
        visit_tree(walk, gltf_resolve(gltf_element(roots, i), "nodes").index, visit);
}

// One with no nodes either is a library of meshes, and each is given a node.
static void add_missing_nodes(gltf *file) {
    if (gltf_list_count(file, "scenes") || gltf_list_count(file, "nodes"))
        return;
    json_t *nodes = json_array();
    bool ok = json_object_set_new(file->root, "nodes", nodes) == 0;
    for (uint32_t i = 0; ok && i < gltf_list_count(file, "meshes"); i++)
        ok = json_array_append_new(nodes, json_pack("{sf}", "mesh", (double)i)) == 0;
    gltf_allocated(file, ok);
}

bool gltf_read_scene(gltf *file) {
    add_missing_nodes(file);
    scene_walk walk = {.file = file, .node_count = gltf_list_count(file, "nodes")};
    walk.parents = gltf_scratch(file, walk.node_count, sizeof *walk.parents);
    walk.stack = gltf_scratch(file, walk.node_count, sizeof *walk.stack);
    walk.visited = gltf_scratch(file, walk.node_count, sizeof *walk.visited);
    walk.shared_meshes = gltf_scratch(file, gltf_list_count(file, "meshes"), sizeof(uint32_t *));
    walk.mesh_forecasts = gltf_scratch(file, gltf_list_count(file, "meshes"), sizeof(double));
    file->world = gltf_scratch(file, walk.node_count, sizeof *file->world);
    file->is_morphed = gltf_scratch(file, walk.node_count, sizeof *file->is_morphed);
    rig *r = &file->out->rig;
    if (gltf_list_count(file, "animations") &&
        gltf_allocated(file, ARRAY_RESERVE(r->nodes, walk.node_count)))
        r->nodes.count = walk.node_count;
    if (file->failed)
        return false;

    // Every node gets a transform first, since a skin's joints may be anywhere.
    find_parents(&walk);
    visit_all_trees(&walk, find_world_transform);
    for (uint32_t n = 0; n < walk.node_count; n++)
        if (!walk.visited[n])
            return GLTF_FAIL(gltf_item(file, "nodes", n), "its ancestors form a cycle");
    if (!file->failed)
        gltf_read_clips(file);
    visit_default_scene(&walk, forecast_node);
    if (check_forecast(&walk))
        visit_default_scene(&walk, add_node);
    gltf_read_variants(file, walk.varied.items, walk.varied.count);
    ARRAY_FREE(walk.varied);
    gltf_extend_materials(file);
    return !file->failed;
}
