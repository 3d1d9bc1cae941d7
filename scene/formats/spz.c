// SPZ: splats in a few bytes each. Versions 2 and 3 are one gzip stream of a header and then each
// attribute of all the splats in turn. Version 4 has a plain header, and a zstd stream for each.
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "scene/expansion.h"
#include "scene/formats/readers.h"
#include "scene/formats/splats.h"

#define MAGIC "NGSP"
#define COLOR_SCALE 0.15f

enum {
    HEADER_BYTES = 16,
    PLAIN_HEADER_BYTES = 32,
    TABLE_ENTRY_BYTES = 16,
    MOST_STORED_DEGREE = 4,
    HAS_EXTENSIONS = 2
};

typedef enum attribute {
    POSITIONS,
    OPACITIES,
    COLORS,
    SCALES,
    ROTATIONS,
    HARMONICS,
    ATTRIBUTE_COUNT
} attribute;

static const char *const attribute_names[] = {"positions", "opacities", "colours",
                                              "scales",    "rotations", "harmonics"};

typedef struct packed_splats {
    uint32_t version, count, degree, fraction_bits, flags;
    size_t widths[ATTRIBUTE_COUNT], starts[ATTRIBUTE_COUNT + 1];
    uint8_t *bytes;
} packed_splats;

static uint64_t little_endian(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    while (size--)
        value = value << 8 | bytes[size];
    return value;
}

static bool take_header(const uint8_t *header, size_t file_size, packed_splats *p, failure *why) {
    if (memcmp(header, MAGIC, 4) != 0)
        return FAIL(why, STATUS_INPUT, "is not an SPZ file: it does not start with '" MAGIC "'");
    *p = (packed_splats){(uint32_t)little_endian(header + 4, 4),
                         (uint32_t)little_endian(header + 8, 4), header[12], header[13],
                         .flags = header[14]};
    if (p->version < 2 || p->version > 4)
        return FAIL(why, STATUS_INPUT, "header: is of version %u; raysmith reads 2 to 4",
                    p->version);
    if (p->degree > MOST_STORED_DEGREE || p->fraction_bits > 24)
        return FAIL(why, STATUS_INPUT,
                    "header: a degree of %u with %u fractional bits is not valid", p->degree,
                    p->fraction_bits);
    if (!p->count)
        return FAIL(why, STATUS_INPUT, "holds no geometry: it has no splats");
    size_t terms = splat_term_count(p->degree);
    const size_t widths[ATTRIBUTE_COUNT] = {9, 1, 3, 3, p->version == 2 ? 3 : 4, 3 * (terms - 1)};
    for (attribute a = 0; a < ATTRIBUTE_COUNT; a++) {
        p->widths[a] = widths[a];
        p->starts[a + 1] = p->starts[a] + widths[a] * p->count;
    }
    double made = (double)p->count * (double)(sizeof(splat_shape) + (terms + 1) * sizeof(vec3));
    return check_expansion("the model", GEOMETRY_BASE_BYTES, (double)file_size, made, why) &&
           ((p->bytes = allocate_buffer(p->starts[ATTRIBUTE_COUNT])) || FAIL_OUT_OF_MEMORY(why));
}

// zlib counts in 32 bits.
static bool inflate_exactly(z_stream *z, const uint8_t *end, uint8_t *into, size_t size,
                            const char *what, failure *why) {
    z->next_out = into;
    for (size_t left; (left = size - (size_t)(z->next_out - into));) {
        z->avail_in = (uInt)fmin((double)(end - z->next_in), UINT32_MAX);
        z->avail_out = (uInt)fmin((double)left, UINT32_MAX);
        int result = inflate(z, Z_NO_FLUSH);
        if (result == Z_MEM_ERROR)
            return FAIL_OUT_OF_MEMORY(why);
        if (result != Z_OK && !(result == Z_STREAM_END && z->next_out == into + size))
            return FAIL(why, STATUS_INPUT, "%s: %s", what,
                        z->msg ? z->msg : "the file is cut short");
    }
    return true;
}

static bool unpack_gzip(const uint8_t *file, size_t size, packed_splats *p, failure *why) {
    z_stream z = {.next_in = file};
    if (inflateInit2(&z, 16 + MAX_WBITS) != Z_OK)
        return FAIL_OUT_OF_MEMORY(why);
    uint8_t header[HEADER_BYTES];
    bool ok = inflate_exactly(&z, file + size, header, sizeof header, "header", why) &&
              take_header(header, size, p, why);
    for (attribute a = 0; ok && a < ATTRIBUTE_COUNT; a++)
        ok = inflate_exactly(&z, file + size, p->bytes + p->starts[a], p->widths[a] * p->count,
                             attribute_names[a], why);
    inflateEnd(&z);
    return ok;
}

static bool unpack_zstd(const uint8_t *file, size_t size, packed_splats *p, failure *why) {
    if (size < PLAIN_HEADER_BYTES)
        return FAIL(why, STATUS_INPUT, "header: the file is cut short");
    if (!take_header(file, size, p, why))
        return false;
    size_t streams = file[15], table = little_endian(file + 16, 4),
           next = table + streams * TABLE_ENTRY_BYTES;
    attribute end = p->degree ? ATTRIBUTE_COUNT : HARMONICS;
    if (streams < end || next > size)
        return FAIL(why, STATUS_INPUT,
                    "header: its table of %zu streams is too short, or past the file's end",
                    streams);
    for (attribute a = 0; a < end; a++) {
        size_t packed = little_endian(file + table + (size_t)a * TABLE_ENTRY_BYTES, 8),
               wanted = p->widths[a] * p->count;
        if (packed > size - next)
            return FAIL(why, STATUS_INPUT, "%s: the file is cut short", attribute_names[a]);
        size_t got = ZSTD_decompress(p->bytes + p->starts[a], wanted, file + next, packed);
        if (got != wanted)
            return FAIL(why, STATUS_INPUT, "%s: %s", attribute_names[a],
                        ZSTD_isError(got) ? ZSTD_getErrorName(got)
                                          : "there are fewer than the header counts");
        next += packed;
    }
    return true;
}

// Version 2 has x, y and z. Later ones leave out the largest part, and name it in the top two bits.
static vec4 unpack_rotation(const uint8_t *bytes, uint32_t version) {
    uint32_t bits = version == 2 ? 0 : (uint32_t)little_endian(bytes, 4),
             left_out = version == 2 ? 3 : bits >> 30;
    float parts[4] = {0}, rest = 1;
    for (uint32_t i = 4; i-- > 0;) {
        if (i == left_out)
            continue;
        float size = (float)(bits & 511) / 511 * (float)M_SQRT1_2;
        parts[i] = version == 2 ? (float)bytes[i] / 127.5f - 1 : bits & 512 ? -size : size;
        rest -= square(parts[i]);
        bits >>= 10;
    }
    parts[left_out] = sqrtf(maxf(rest, 0));
    return v4(parts[0], parts[1], parts[2], parts[3]);
}

static float unpack_coordinate(const uint8_t *bytes, uint32_t fraction_bits) {
    int32_t whole = (int32_t)little_endian(bytes, 3);
    return (float)(whole >= 1 << 23 ? whole - (1 << 24) : whole) / (float)(1 << fraction_bits);
}

// Each of three bytes b as (b - zero) / per_unit.
static vec3 unpack_vector(const uint8_t *bytes, float zero, float per_unit) {
    return v3(((float)bytes[0] - zero) / per_unit, ((float)bytes[1] - zero) / per_unit,
              ((float)bytes[2] - zero) / per_unit);
}

static void unpack_splat(const packed_splats *p, size_t index, mesh *set) {
    const uint8_t *of[ATTRIBUTE_COUNT];
    for (attribute a = 0; a < ATTRIBUTE_COUNT; a++)
        of[a] = p->bytes + p->starts[a] + index * p->widths[a];
    set->positions[index] = v3(unpack_coordinate(of[POSITIONS], p->fraction_bits),
                               unpack_coordinate(of[POSITIONS] + 3, p->fraction_bits),
                               unpack_coordinate(of[POSITIONS] + 6, p->fraction_bits));
    vec3 logarithms = unpack_vector(of[SCALES], 160, 16);
    set->splats.shapes[index] =
        (splat_shape){unpack_rotation(of[ROTATIONS], p->version),
                      v3(expf(logarithms.x), expf(logarithms.y), expf(logarithms.z)),
                      (float)*of[OPACITIES] / 255};
    size_t count = splat_term_count(set->splats.degree);
    vec3 *terms = set->splats.harmonics + index * count;
    terms[0] = unpack_vector(of[COLORS], 127.5f, 255 * COLOR_SCALE);
    for (size_t i = 1; i < count; i++)
        terms[i] = unpack_vector(of[HARMONICS] + 3 * (i - 1), 128, 128);
}

bool spz_read(const char *path, file_contents file, model *loaded, failure *why) {
    const uint8_t *bytes = (const uint8_t *)file.bytes;
    packed_splats p = {0};
    bool ok = (bytes[0] == 0x1f ? unpack_gzip : unpack_zstd)(bytes, file.size, &p, why);
    mesh set = {.vertex_count = p.count};
    ok = ok && ((mesh_allocate_vertices(&set, (vertex_arrays){0}) &&
                 mesh_allocate_splats(&set, minu(p.degree, MOST_SPLAT_DEGREE))) ||
                FAIL_OUT_OF_MEMORY(why));
    for (size_t i = 0; ok && i < p.count; i++)
        unpack_splat(&p, i, &set);
    if (ok && p.degree > MOST_SPLAT_DEGREE)
        warn(&loaded->warnings, "%s: harmonics above degree %d are ignored", path,
             MOST_SPLAT_DEGREE);
    if (ok && (p.flags & HAS_EXTENSIONS))
        warn(&loaded->warnings, "%s: its extensions are ignored; one of them may name other axes",
             path);
    ok = ok && model_add_splats(loaded, &set, d3(0, 0, 0), why);
    mesh_free(&set);
    free(p.bytes);
    return ok;
}
