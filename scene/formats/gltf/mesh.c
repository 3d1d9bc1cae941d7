#include "scene/formats/gltf/mesh.h"

#include "scene/formats/vertices.h"

enum primitive_mode {
    MODE_POINTS,
    MODE_LINES,
    MODE_LINE_LOOP,
    MODE_LINE_STRIP,
    MODE_TRIANGLES,
    MODE_TRIANGLE_STRIP,
    MODE_TRIANGLE_FAN
};

// The vertices in drawing order.
typedef struct corner_list {
    uint32_t *items;
    uint32_t count;
} corner_list;

static bool is_line_mode(uint64_t mode) {
    return mode >= MODE_LINES && mode <= MODE_LINE_STRIP;
}

static bool open_accessors(gltf_primitive *primitive) {
    gltf_value attributes = gltf_object(primitive->source, "attributes");
    for (int i = 0; i < GLTF_ATTRIBUTE_COUNT; i++) {
        gltf_attribute_type type = gltf_attribute_types[i];
        primitive->attributes[i] =
            gltf_open_accessor(attributes, type.name, type.least_width, type.width);
    }
    primitive->indices = gltf_open_accessor(primitive->source, "indices", 1, 1);
    primitive->vertices = gltf_select_first(primitive->attributes[GLTF_POSITION].count);
    return !primitive->source.file->failed;
}

static uint32_t drawn_count(const gltf_primitive *primitive) {
    return primitive->indices.source.json ? primitive->indices.count : primitive->vertices.count;
}

double gltf_forecast_primitive(gltf_value source) {
    gltf_primitive primitive = {.source = source};
    uint64_t mode = gltf_size(source, "mode", MODE_TRIANGLES);
    if (is_line_mode(mode) || !open_accessors(&primitive))
        return sizeof(mesh);
    double drawn = drawn_count(&primitive), numbers = mode > MODE_TRIANGLES ? 4 * drawn : drawn;
    for (int i = 0; i < GLTF_ATTRIBUTE_COUNT; i++)
        numbers += primitive.attributes[i].width * fmin(drawn, primitive.vertices.count);
    return sizeof(mesh) + numbers * sizeof(float);
}

static bool open_primitive(gltf_primitive *primitive) {
    if (!open_accessors(primitive))
        return false;
    const gltf_accessor *positions = &primitive->attributes[GLTF_POSITION];
    // A compressed primitive may carry a plain copy too, which needs no decoder.
    gltf_value draco = gltf_extension(primitive->source, "KHR_draco_mesh_compression");
    return !draco.json || !positions->count || positions->stride ||
           gltf_decode_draco(primitive, draco);
}

static bool read_drawing_order(const gltf_primitive *primitive, corner_list *order) {
    uint32_t vertex_count = primitive->vertices.count;
    if (!primitive->indices.source.json) {
        *order = (corner_list){gltf_allocate(primitive->source, vertex_count, sizeof(uint32_t)),
                               vertex_count};
        for (uint32_t i = 0; order->items && i < vertex_count; i++)
            order->items[i] = i;
        return order->items;
    }
    *order = (corner_list){gltf_read_indices(&primitive->indices), primitive->indices.count};
    if (!order->items)
        return false;
    uint32_t largest = 0;
    for (uint32_t i = 0; i < order->count; i++)
        largest = maxu(largest, order->items[i]);
    return largest < vertex_count ||
           GLTF_FAIL(primitive->indices.source, "index %u is out of range for %u vertices", largest,
                     vertex_count);
}

static int compare_indices(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

// Some exporters give all primitives one large set of vertices. Each keeps only those that it uses,
// or memory would grow with the square of the file's size.
static bool select_used_vertices(gltf_primitive *primitive, corner_list order) {
    uint32_t *used = gltf_allocate(primitive->source, order.count, sizeof *used);
    if (!used)
        return false;
    memcpy(used, order.items, order.count * sizeof *used);
    qsort(used, order.count, sizeof *used, compare_indices);
    uint32_t count = 1;
    for (uint32_t i = 1; i < order.count; i++)
        if (used[i] != used[count - 1])
            used[count++] = used[i];
    for (uint32_t i = 0; i < order.count; i++) {
        const uint32_t *found =
            bsearch(&order.items[i], used, count, sizeof *used, compare_indices);
        order.items[i] = (uint32_t)(found - used);
    }
    primitive->vertices = (gltf_selection){count, used, used[count - 1] + 1};
    return true;
}

// May take over the list's memory.
static bool make_triangles(gltf_value place, uint64_t mode, corner_list *order, mesh *geometry) {
    if (mode == MODE_TRIANGLES) {
        if (order->count % 3)
            gltf_warn(place, "the vertices left over after the last triangle are not drawn");
        geometry->triangle_count = order->count / 3;
        geometry->indices = order->items;
        order->items = NULL;
        return true;
    }
    geometry->triangle_count = order->count - 2;
    geometry->indices = gltf_allocate(place, geometry->triangle_count, 3 * sizeof(uint32_t));
    for (size_t i = 0; geometry->indices && i < geometry->triangle_count; i++) {
        size_t turn = mode == MODE_TRIANGLE_STRIP ? i % 2 : 0;
        geometry->indices[3 * i] = order->items[mode == MODE_TRIANGLE_FAN ? 0 : i];
        geometry->indices[3 * i + 1] = order->items[i + 1 + turn];
        geometry->indices[3 * i + 2] = order->items[i + 2 - turn];
    }
    return geometry->indices;
}

static bool read_topology(gltf_primitive *primitive, uint64_t mode, mesh *geometry) {
    bool points = mode == MODE_POINTS;
    if (points && !primitive->indices.source.json)
        return true;
    corner_list order;
    bool ok = read_drawing_order(primitive, &order);
    if (ok && (points || order.count < primitive->vertices.count))
        ok = select_used_vertices(primitive, order);
    ok = ok && (points || make_triangles(primitive->source, mode, &order, geometry));
    free(order.items);
    return ok;
}

// Exporters do write NaN normals and tangents for degenerate triangles, so those only earn a
// warning.
static void *read_attribute(const gltf_primitive *primitive, gltf_value weights, int attribute) {
    const gltf_accessor *accessor = &primitive->attributes[attribute];
    gltf_attribute_type type = gltf_attribute_types[attribute];
    float *values = gltf_read_floats(accessor, primitive->vertices, type.width);
    if (!values)
        return NULL;
    gltf_apply_morphs(primitive, weights, attribute, values);
    size_t count = (size_t)primitive->vertices.count * type.width;
    if (attribute == GLTF_POSITION || floats_are_finite(values, count))
        return values;
    gltf_warn(accessor->source, "%s values that are not finite are taken as 0", type.name);
    for (size_t i = 0; i < count; i++)
        values[i] = isfinite(values[i]) ? values[i] : 0.0f;
    return values;
}

static void read_vertices(const gltf_primitive *primitive, gltf_value node, gltf_value weights,
                          mesh *geometry) {
    gltf_value lasting = weights;
    if (gltf_is_morphed(node, primitive->source))
        lasting.json = NULL;
    geometry->vertex_count = primitive->vertices.count;
    geometry->positions = read_attribute(primitive, lasting, GLTF_POSITION);
    geometry->normals = read_attribute(primitive, lasting, GLTF_NORMAL);
    if (geometry->normals)
        geometry->tangents = read_attribute(primitive, lasting, GLTF_TANGENT);
    geometry->uvs[0] = read_attribute(primitive, weights, GLTF_TEXCOORD_0);
    geometry->uvs[1] = read_attribute(primitive, weights, GLTF_TEXCOORD_1);
    geometry->colors = read_attribute(primitive, weights, GLTF_COLOR_0);
    gltf_read_deformer(primitive, node, weights, geometry);
}

bool gltf_read_primitive(gltf_value node, gltf_value mesh_source, uint32_t index, mesh *geometry) {
    gltf *file = node.file;
    *geometry = (mesh){0};
    gltf_primitive primitive = {.source =
                                    gltf_element(gltf_array(mesh_source, "primitives"), index)};
    uint64_t mode = gltf_size(primitive.source, "mode", MODE_TRIANGLES);
    if (mode > MODE_TRIANGLE_FAN)
        return GLTF_FAIL(mesh_source, "primitive %u has an unknown \"mode\"", index);
    if (is_line_mode(mode)) {
        gltf_warn(mesh_source, "lines have no surface, and are not drawn");
        file->has_lines = true;
        return true;
    }
    if (!open_primitive(&primitive))
        return false;
    uint32_t drawn = drawn_count(&primitive);
    if (!primitive.attributes[GLTF_POSITION].source.json || drawn < (mode == MODE_POINTS ? 1 : 3)) {
        gltf_warn(mesh_source, "primitive %u has too few positions to draw", index);
        return true;
    }

    gltf_value weights = gltf_array(node, "weights");
    if (read_topology(&primitive, mode, geometry))
        read_vertices(&primitive, node, weights.json ? weights : gltf_array(mesh_source, "weights"),
                      geometry);
    failure why;
    if (!file->failed && !mesh_close_gaps(geometry, file->path, &file->out->warnings, &why))
        gltf_pass_on(primitive.attributes[GLTF_POSITION].source, &why);
    free(primitive.vertices.list);
    return !file->failed;
}
