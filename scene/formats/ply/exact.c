#include "scene/formats/ply/exact.h"

#include "scene/formats/parts.h"
#include "scene/formats/ply/splats.h"
#include "scene/formats/vertices.h"
#include "scene/util/memory.h"
#include "scene/util/text.h"

#define RADIUS_LINE "comment raysmith point_radius "
#define VERTEX_LINE "element vertex "
#define FACE_LINE "element face "

// Where sRGB's line meets its curve. The standard's rounded value would make the two overlap.
#define SRGB_KNEE 0.00313066844250063

enum {
    MOST_HEADER_BYTES = 1024,
    FACE_BYTES = 1 + 3 * sizeof(uint32_t)
};

// PLY's conventions differ from a mesh's in the last two. They are doubles, which round back to the
// same floats.
typedef enum coding {
    AS_IT_IS,
    FLIPPED,
    SRGB
} coding;

// One of a mesh's arrays of floats.
typedef struct attribute {
    size_t member;
    size_t width;
    const char *names[4];
    coding codings[4];
} attribute;

static const attribute attributes[] = {
    {offsetof(mesh, positions), 3, .names = {"x", "y", "z"}},
    {offsetof(mesh, normals), 3, .names = {"nx", "ny", "nz"}},
    {offsetof(mesh, uvs[0]), 2, {"s", "t"}, {AS_IT_IS, FLIPPED}},
    {offsetof(mesh, colors), 4, {"red", "green", "blue", "alpha"}, {SRGB, SRGB, SRGB}},
    {offsetof(mesh, uvs[1]), 2, {"s2", "t2"}, {AS_IT_IS, FLIPPED}},
    {offsetof(mesh, tangents), 4, .names = {"tx", "ty", "tz", "tw"}},
};

// All that a header says.
typedef struct outline {
    uint32_t vertex_count, triangle_count;
    float point_radius;
    bool has[COUNT_OF(attributes)];
} outline;

typedef struct header_text {
    char text[MOST_HEADER_BYTES];
    size_t size, vertex_bytes, file_bytes;
} header_text;

static float *values_of(const mesh *geometry, const attribute *held) {
    float *values;
    memcpy(&values, (const char *)geometry + held->member, sizeof values);
    return values;
}

static size_t coded_size(coding how) {
    return how == AS_IT_IS ? sizeof(float) : sizeof(double);
}

#define PRINT(header, ...)                                                                         \
    ((header).size += (size_t)snprintf((header).text + (header).size,                              \
                                       sizeof(header).text - (header).size, __VA_ARGS__))

static header_text print_header(const outline *of) {
    header_text made = {0};
    PRINT(made, "ply\nformat " PLY_OWN_FORMAT " 1.0\n" RADIUS_LINE "%s\n" VERTEX_LINE "%u\n",
          format_float(of->point_radius).text, of->vertex_count);
    for (size_t a = 0; a < COUNT_OF(attributes); a++) {
        for (size_t i = 0; of->has[a] && i < attributes[a].width; i++) {
            coding how = attributes[a].codings[i];
            PRINT(made, "property %s %s\n", how == AS_IT_IS ? "float" : "double",
                  attributes[a].names[i]);
            made.vertex_bytes += coded_size(how);
        }
    }
    PRINT(made, FACE_LINE "%u\nproperty list uchar uint vertex_indices\nend_header\n",
          of->triangle_count);
    made.file_bytes =
        made.size + of->vertex_count * made.vertex_bytes + (size_t)of->triangle_count * FACE_BYTES;
    return made;
}

static void encode(float value, coding how, char *bytes) {
    double wide = 1.0 - value;
    if (how == SRGB)
        wide = value <= SRGB_KNEE ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055;
    memcpy(bytes, how == AS_IT_IS ? (const void *)&value : &wide, coded_size(how));
}

static double decode(const char *bytes, coding how) {
    float value = 0;
    double wide = 0;
    memcpy(how == AS_IT_IS ? (void *)&value : &wide, bytes, coded_size(how));
    if (how != SRGB)
        return how == FLIPPED ? 1.0 - wide : value;
    return wide <= SRGB_KNEE * 12.92 ? wide / 12.92 : pow((wide + 0.055) / 1.055, 2.4);
}

bool ply_encode_exact(const mesh *geometry, char **bytes, size_t *size, failure *why) {
    if (mesh_is_splats(geometry))
        return ply_encode_splats(geometry, bytes, size, why);
    outline of = {geometry->vertex_count, geometry->triangle_count,
                  .point_radius = geometry->point_radius};
    for (size_t a = 0; a < COUNT_OF(attributes); a++)
        of.has[a] = values_of(geometry, &attributes[a]);
    header_text header = print_header(&of);
    if (!(*bytes = allocate_buffer(*size = header.file_bytes)))
        return FAIL_OUT_OF_MEMORY(why);
    char *next = mempcpy(*bytes, header.text, header.size);
    for (size_t vertex = 0; vertex < of.vertex_count; vertex++) {
        for (const attribute *a = attributes; a < attributes + COUNT_OF(attributes); a++) {
            const float *values = values_of(geometry, a);
            for (size_t i = 0; values && i < a->width; next += coded_size(a->codings[i++]))
                encode(values[vertex * a->width + i], a->codings[i], next);
        }
    }
    for (size_t triangle = 0; triangle < of.triangle_count; triangle++) {
        *next++ = 3;
        next = mempcpy(next, geometry->indices + 3 * triangle, FACE_BYTES - 1);
    }
    return true;
}

// 0 if there is none up to `most`.
static double number_after(const char *text, const char *start, double most) {
    const char *found = strstr(text, start);
    span rest = span_of(found ? found + strlen(start) : "");
    span line = take_line(&rest);
    double number;
    return take_number(&line, &number) && number >= 0 && number <= most ? number : 0;
}

// A guess, which holds if it prints the same header.
static outline guess_outline(file_contents file) {
    char text[MOST_HEADER_BYTES] = "", line_end[16];
    memcpy(text, file.bytes, file.size < sizeof text ? file.size : sizeof text - 1);
    char *end = strstr(text, "end_header");
    *(end ? end : text) = '\0';
    outline of = {(uint32_t)number_after(text, VERTEX_LINE, MAX_RECORDS),
                  (uint32_t)number_after(text, FACE_LINE, MAX_RECORDS),
                  .point_radius = (float)number_after(text, RADIUS_LINE, 2 * MAX_MAGNITUDE)};
    for (size_t a = 0; a < COUNT_OF(attributes); a++) {
        snprintf(line_end, sizeof line_end, " %s\n", attributes[a].names[0]);
        of.has[a] = a == 0 || strstr(text, line_end);
    }
    return of;
}

bool ply_is_exact(file_contents file) {
    outline of = guess_outline(file);
    header_text header = print_header(&of);
    return of.vertex_count && file.size == header.file_bytes &&
           memcmp(file.bytes, header.text, header.size) == 0;
}

// `first` is its place in the first vertex, and moves on to that of the next attribute.
static bool read_attribute(const attribute *a, const char **first, size_t stride, mesh *geometry,
                           failure *why) {
    float *values = allocate_buffer(geometry->vertex_count * a->width * sizeof *values);
    if (!values)
        return FAIL_OUT_OF_MEMORY(why);
    memcpy((char *)geometry + a->member, &values, sizeof values);
    for (size_t i = 0; i < a->width; *first += coded_size(a->codings[i++])) {
        for (size_t vertex = 0; vertex < geometry->vertex_count; vertex++) {
            double value = decode(*first + vertex * stride, a->codings[i]);
            if (!is_coordinate(value))
                return FAIL(why, STATUS_INPUT,
                            "vertex %zu of %u: %s is not a finite number within 1e30", vertex + 1,
                            geometry->vertex_count, a->names[i]);
            values[vertex * a->width + i] =
                (float)(a->codings[i] == SRGB ? fmin(fmax(value, 0), 1) : value);
        }
    }
    return true;
}

static bool read_triangles(const char *face, mesh *geometry, failure *why) {
    size_t count = geometry->triangle_count;
    if (count && !(geometry->indices = allocate_buffer(3 * count * sizeof(uint32_t))))
        return FAIL_OUT_OF_MEMORY(why);
    for (size_t i = 0; i < count; i++, face += FACE_BYTES) {
        uint32_t *corners = memcpy(geometry->indices + 3 * i, face + 1, FACE_BYTES - 1);
        if (*face != 3 || maxu(corners[0], maxu(corners[1], corners[2])) >= geometry->vertex_count)
            return FAIL(why, STATUS_INPUT, "face %zu of %zu: is not three of the %u vertices",
                        i + 1, count, geometry->vertex_count);
    }
    return true;
}

bool ply_read_exact(file_contents file, model *loaded, failure *why) {
    outline of = guess_outline(file);
    header_text header = print_header(&of);
    mesh geometry = {of.vertex_count, of.triangle_count, .point_radius = of.point_radius};
    const char *next = file.bytes + header.size;
    bool ok = read_triangles(next + of.vertex_count * header.vertex_bytes, &geometry, why);
    for (size_t a = 0; ok && a < COUNT_OF(attributes); a++)
        ok = !of.has[a] ||
             read_attribute(&attributes[a], &next, header.vertex_bytes, &geometry, why);
    ok = ok && model_add_plain_material(loaded, geometry.colors, why) &&
         model_add_part(loaded, &geometry, span_of(""), 0, d3(0, 0, 0), why);
    mesh_free(&geometry);
    return ok;
}
