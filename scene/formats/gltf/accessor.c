#include "scene/formats/gltf/accessor.h"

#include "scene/formats/gltf/buffer.h"
#include "scene/util/memory.h"
#include "scene/util/parallel.h"

const gltf_attribute_type gltf_attribute_types[GLTF_ATTRIBUTE_COUNT] = {
    {"POSITION", 3, 3},   {"NORMAL", 3, 3},    {"TANGENT", 3, 4},  {"TEXCOORD_0", 2, 2},
    {"TEXCOORD_1", 2, 2}, {"COLOR_0", 3, 4},   {"JOINTS_0", 4, 4}, {"WEIGHTS_0", 4, 4},
    {"JOINTS_1", 4, 4},   {"WEIGHTS_1", 4, 4},
};

enum {
    ELEMENTS_PER_TASK = 1 << 18
};

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "glTF's numbers are copied as they lie");

static size_t component_size(gltf_component component) {
    return component <= GLTF_UINT8 ? 1 : component <= GLTF_UINT16 ? 2 : 4;
}

static size_t element_size(const gltf_accessor *accessor) {
    return accessor->width * component_size(accessor->component);
}

float gltf_full_scale(gltf_component component) {
    static const float scales[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX, 1, 0x1p32f, 1};
    return scales[component - GLTF_INT8];
}

static inline uint32_t load_unsigned(const uint8_t *bytes, gltf_component component) {
    if (component <= GLTF_UINT8)
        return bytes[0];
    if (component <= GLTF_UINT16)
        return (uint32_t)(bytes[0] | bytes[1] << 8);
    return load_u32(bytes);
}

static inline float load_number(const uint8_t *bytes, gltf_component component) {
    uint32_t bits = load_unsigned(bytes, component);
    return component == GLTF_FLOAT   ? bits_to_float(bits)
           : component == GLTF_INT8  ? (float)(int8_t)bits
           : component == GLTF_INT16 ? (float)(int16_t)bits
                                     : (float)bits;
}

static uint32_t sparse_index(const gltf_accessor *accessor, uint32_t i) {
    gltf_component component = accessor->sparse_index_component;
    return load_unsigned(accessor->sparse_indices + i * component_size(component), component);
}

static inline const uint8_t *find_element(const gltf_accessor *accessor, uint32_t index) {
    for (uint32_t low = 0, high = accessor->sparse_count; low < high;) {
        uint32_t middle = low + (high - low) / 2, found = sparse_index(accessor, middle);
        if (found == index)
            return accessor->sparse_elements + middle * element_size(accessor);
        if (found < index)
            low = middle + 1;
        else
            high = middle;
    }
    return accessor->elements + index * accessor->stride;
}

static gltf_component read_component(gltf_value parent) {
    uint64_t code = gltf_size(parent, "componentType", 0);
    if ((code >= GLTF_INT8 && code <= GLTF_UINT16) || code == GLTF_UINT32 || code == GLTF_FLOAT)
        return (gltf_component)code;
    gltf_fail(parent, "\"componentType\" is missing or unknown");
    return GLTF_FLOAT;
}

// The 2x2 and 3x3 matrices are left out: nothing in a scene can be one.
static uint32_t read_width(gltf_value accessor) {
    static const struct {
        const char *type;
        uint32_t width;
    } types[] = {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    const char *type = gltf_text(accessor, "type", "");
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strcmp(type, types[i].type) == 0)
            return types[i].width;
    return 0;
}

// The first of `count` elements in the buffer view that `owner` names, or NULL after a failure.
static const uint8_t *locate(gltf_value owner, uint32_t count, size_t size, size_t stride) {
    size_t offset = gltf_size(owner, "byteOffset", 0);
    byte_span bytes;
    if (!gltf_view_bytes(owner, &bytes))
        return NULL;
    size_t end = offset + (count ? (count - 1) * stride + size : 0);
    if (end <= bytes.size)
        return bytes.bytes + offset;
    gltf_fail(owner, "a count of %u needs %zu bytes, but its buffer view has %zu", count, end,
              bytes.size);
    return NULL;
}

static void open_sparse(gltf_accessor *accessor, gltf_value sparse) {
    uint64_t count = gltf_size(sparse, "count", 0);
    if (count > accessor->count)
        gltf_fail(sparse, "has more sparse elements than elements");
    if (count == 0 || !gltf_charge(sparse, (double)count))
        return;
    gltf_value indices = gltf_object(sparse, "indices"), values = gltf_object(sparse, "values");
    accessor->sparse_count = (uint32_t)count;
    accessor->sparse_index_component = read_component(indices);
    size_t index_size = component_size(accessor->sparse_index_component);
    size_t size = element_size(accessor);
    accessor->sparse_indices = locate(indices, accessor->sparse_count, index_size, index_size);
    accessor->sparse_elements = locate(values, accessor->sparse_count, size, size);
    for (uint32_t i = 0; i < count && !sparse.file->failed; i++) {
        uint32_t index = sparse_index(accessor, i);
        if (index >= accessor->count || (i > 0 && index <= sparse_index(accessor, i - 1)))
            gltf_fail(sparse, "sparse index %u is out of range or out of order", index);
    }
}

gltf_accessor gltf_open_accessor(gltf_value parent, const char *key, uint32_t least_width,
                                 uint32_t most_width) {
    static const uint8_t zeros[16 * sizeof(float)] = {0};
    gltf_value source = gltf_follow(parent, key, "accessors");
    gltf_accessor absent = {.source = {.file = parent.file}};
    if (!source.json || !gltf_require(source, "count"))
        return absent;
    uint64_t count = gltf_size(source, "count", 0);
    if (count > MAX_RECORDS)
        gltf_fail(source, "a count of %zu is past the limit of %d", (size_t)count, MAX_RECORDS);
    gltf_accessor accessor = {.source = source, .count = (uint32_t)count, .elements = zeros};
    accessor.component = read_component(source);
    accessor.normalized = gltf_flag(source, "normalized") && accessor.component != GLTF_FLOAT;
    accessor.width = read_width(source);
    if (accessor.width < least_width || accessor.width > most_width)
        gltf_fail(source, "the type \"%.40s\" does not suit %s", gltf_text(source, "type", ""),
                  key);

    gltf_value view = gltf_follow(source, "bufferView", "bufferViews");
    if (view.json) {
        size_t size = element_size(&accessor), stride = gltf_size(view, "byteStride", 0);
        if (stride && (stride < size || stride > UINT16_MAX))
            gltf_fail(view, "a stride of %zu does not suit elements of %zu bytes", stride, size);
        accessor.stride = stride ? stride : size;
        accessor.elements = locate(source, accessor.count, size, accessor.stride);
    }
    open_sparse(&accessor, gltf_object(source, "sparse"));
    return parent.file->failed ? absent : accessor;
}

typedef struct read_job {
    gltf_accessor from;
    gltf_selection selection;
    uint32_t width; // of `out`; 0 for indices
    void *out;
} read_job;

// `size` is a constant at each call, so that the copy is inlined.
static inline void copy_strided(uint8_t *out, const uint8_t *in, size_t count, size_t size,
                                size_t stride) {
    for (size_t i = 0; i < count; i++)
        memcpy(out + i * size, in + i * stride, size);
}

// What most files hold: 16-bit indices, or elements that need no conversion. False for the rest.
static bool read_directly(const read_job *job, size_t first, size_t count) {
    const gltf_accessor *from = &job->from;
    if (job->selection.list || from->sparse_count)
        return false;
    const uint8_t *in = from->elements + first * from->stride;
    size_t size = element_size(from);
    if (job->width == 0 && from->component == GLTF_UINT16 && from->stride == size) {
        uint32_t *indices = (uint32_t *)job->out + first;
        for (size_t i = 0; i < count; i++)
            indices[i] = load_unsigned(in + 2 * i, GLTF_UINT16);
        return true;
    }
    if (job->width ? from->component != GLTF_FLOAT || from->width != job->width
                   : from->component != GLTF_UINT32)
        return false;
    uint8_t *out = (uint8_t *)job->out + first * size;
    if (from->stride == size)
        memcpy(out, in, count * size);
    else if (size == sizeof(vec3))
        copy_strided(out, in, count, sizeof(vec3), from->stride);
    else if (size == sizeof(vec2))
        copy_strided(out, in, count, sizeof(vec2), from->stride);
    else
        copy_strided(out, in, count, size, from->stride);
    return true;
}

static void convert_element(const gltf_accessor *from, const uint8_t *element, uint32_t width,
                            float *out) {
    for (uint32_t c = 0; c < from->width; c++) {
        float value = load_number(element + c * component_size(from->component), from->component);
        out[c] = from->normalized ? maxf(value / gltf_full_scale(from->component), -1.0f) : value;
    }
    for (uint32_t c = from->width; c < width; c++)
        out[c] = 1.0f;
}

static void read_some(void *context, slice own) {
    const read_job job = *(const read_job *)context;
    if (read_directly(&job, own.first, own.end - own.first))
        return;
    for (uint32_t i = own.first; i < own.end; i++) {
        const uint8_t *element =
            find_element(&job.from, job.selection.list ? job.selection.list[i] : i);
        if (job.width)
            convert_element(&job.from, element, job.width,
                            (float *)job.out + (size_t)i * job.width);
        else
            ((uint32_t *)job.out)[i] = load_unsigned(element, job.from.component);
    }
}

// A width of 0, which only this file uses, reads indices.
void *gltf_read_floats(const gltf_accessor *accessor, gltf_selection selection, uint32_t width) {
    if (!accessor->source.json)
        return NULL;
    if (accessor->count < selection.needed)
        gltf_fail(accessor->source, "has %u elements where %u are needed", accessor->count,
                  selection.needed);
    read_job job = {
        *accessor, selection, width,
        gltf_allocate(accessor->source, selection.count, maxu(width, 1) * sizeof(float))};
    if (job.out)
        parallel_slices(selection.count, ELEMENTS_PER_TASK, read_some, &job);
    return job.out;
}

uint32_t *gltf_read_indices(const gltf_accessor *accessor) {
    if (accessor->component == GLTF_FLOAT)
        gltf_fail(accessor->source, "indices must be whole numbers");
    return gltf_read_floats(accessor, gltf_select_first(accessor->count), 0);
}
