// Makes meshes of an object, whose every corner may have a colour or a place on an image.
#include "scene/formats/3mf/document.h"

// NULL for triangles that have no properties, or ones of a kind that is not read.
static const mf_resource *group_of(const mf_document *document, const mf_triangle *triangle) {
    const mf_resource *group =
        triangle->group == NO_INDEX ? NULL : &document->resources.items[triangle->group];
    return group && (group->kind == RESOURCE_COLORS || group->kind == RESOURCE_UVS) ? group : NULL;
}

static bool check_properties(const mf_resource *group, const mf_triangle *triangle, failure *why) {
    for (int i = 0; i < 3; i++)
        if (triangle->properties[i] >= group->values.count)
            return FAIL(why, STATUS_INPUT, "property %u is out of range: group %u has %u",
                        triangle->properties[i], group->id, group->values.count);
    return true;
}

// Puts the first layer's properties in place of a group of layers.
static bool resolve_properties(const mf_document *document, mf_triangle *triangle, failure *why) {
    const mf_resource *group =
        triangle->group == NO_INDEX ? NULL : &document->resources.items[triangle->group];
    if (group && group->kind == RESOURCE_LAYERS) {
        if (!check_properties(group, triangle, why))
            return false;
        for (int i = 0; i < 3; i++)
            triangle->properties[i] =
                (uint32_t)minf(group->values.items[triangle->properties[i]].x, MAX_RECORDS);
        triangle->group = group->source;
    }
    group = group_of(document, triangle);
    return !group || check_properties(group, triangle, why);
}

static uint32_t image_of(const mf_document *document, const mf_triangle *triangle) {
    const mf_resource *group = group_of(document, triangle);
    return group && group->kind == RESOURCE_UVS ? group->source : NO_INDEX;
}

// A UV if the triangle has an image, and else a colour.
static vec3 corner_value(const mf_document *document, const mf_triangle *triangle, int corner) {
    const mf_resource *group = group_of(document, triangle);
    return group && (group->kind == RESOURCE_COLORS || group->source != NO_INDEX)
               ? group->values.items[triangle->properties[corner]]
               : material_default().color;
}

typedef struct piece_maker {
    const mf_document *document;
    const mf_resource *object;
    index_list order; // of the triangles, by their image
} piece_maker;

static const mf_triangle *triangle_at(const piece_maker *maker, size_t place) {
    return &maker->object->triangles.items[maker->order.items[place]];
}

static int compare_images(const void *left, const void *right, void *context) {
    const piece_maker *maker = context;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    uint32_t a_image = image_of(maker->document, &maker->object->triangles.items[a]);
    uint32_t b_image = image_of(maker->document, &maker->object->triangles.items[b]);
    return a_image != b_image ? (a_image < b_image ? -1 : 1) : (a > b) - (a < b);
}

// Where corners have values of their own, each becomes a vertex.
static bool make_piece(const piece_maker *maker, uint32_t first, uint32_t end, mf_piece *piece) {
    const mf_document *document = maker->document;
    size_t corner_count = 3 * (size_t)(end - first);
    piece->image = image_of(document, triangle_at(maker, first));
    piece->color = corner_value(document, triangle_at(maker, first), 0);
    bool is_plain = piece->image == NO_INDEX;
    for (size_t i = 0; is_plain && i < corner_count; i++)
        is_plain = v3_equal(
            piece->color, corner_value(document, triangle_at(maker, first + i / 3), (int)(i % 3)));
    mesh *out = &piece->geometry;
    out->triangle_count = end - first;
    out->vertex_count = is_plain ? maker->object->positions.count : (uint32_t)corner_count;
    if (!(out->indices = calloc(corner_count + 1, sizeof *out->indices)) ||
        !mesh_allocate_vertices(out,
                                (vertex_arrays){.uvs = piece->image != NO_INDEX,
                                                .colors = piece->image == NO_INDEX && !is_plain}))
        return false;
    if (is_plain)
        memcpy(out->positions, maker->object->positions.items, out->vertex_count * sizeof(vec3));
    else
        piece->color = out->colors ? v3_all(1.0f) : material_default().color;
    for (uint32_t i = 0; i < corner_count; i++) {
        const mf_triangle *triangle = triangle_at(maker, first + i / 3);
        uint32_t vertex = triangle->corners[i % 3];
        vec3 value = corner_value(document, triangle, (int)(i % 3));
        out->indices[i] = is_plain ? vertex : i;
        out->positions[out->indices[i]] = maker->object->positions.items[vertex];
        if (out->uvs[0])
            out->uvs[0][i] = v2(value.x, value.y);
        if (out->colors)
            out->colors[i] = v4(value.x, value.y, value.z, 1.0f);
    }
    return true;
}

static bool make_all(piece_maker *maker, mf_piece_list *pieces) {
    uint32_t count = maker->object->triangles.count;
    bool is_sorted = true;
    for (uint32_t i = 0; i < count; i++) {
        if (!ARRAY_PUSH(maker->order, i))
            return false;
        is_sorted &= i == 0 || compare_images(&(uint32_t){i - 1}, &i, maker) < 0;
    }
    if (!is_sorted)
        qsort_r(maker->order.items, count, sizeof(uint32_t), compare_images, maker);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        uint32_t shared = image_of(maker->document, triangle_at(maker, first));
        while (end < count && image_of(maker->document, triangle_at(maker, end)) == shared)
            end++;
        if (!ARRAY_PUSH(*pieces, (mf_piece){0}) ||
            !make_piece(maker, first, end, &pieces->items[pieces->count - 1]))
            return false;
    }
    return true;
}

bool mf_make_pieces(const mf_document *document, mf_resource *object, mf_piece_list *pieces,
                    failure *why) {
    if (object->triangles.count > MAX_MESH_ITEMS)
        return FAIL(why, STATUS_INPUT, "%u triangles are past the limit of %d",
                    object->triangles.count, MAX_MESH_ITEMS);
    for (uint32_t i = 0; i < object->triangles.count; i++)
        if (!resolve_properties(document, &object->triangles.items[i], why))
            return FAIL_IN(why, "triangle %u", i);
    piece_maker maker = {.document = document, .object = object};
    bool ok = make_all(&maker, pieces);
    ARRAY_FREE(maker.order);
    return ok || FAIL_OUT_OF_MEMORY(why);
}
