// STL, text and binary: one flat-shaded mesh and part for each solid. The facets' normals are
// ignored, since the order of their vertices says the same and is more often right.
#include "scene/formats/parts.h"
#include "scene/formats/polygon.h"
#include "scene/formats/readers.h"
#include "scene/formats/vertices.h"
#include "scene/util/memory.h"

enum {
    HEADER_SIZE = 80,
    FIRST_FACET = 84,
    FACET_SIZE = 50,
    WELD_BITS = 14
};

typedef struct stl_solid {
    span name;
    uint32_t first_corner;
} stl_solid;

typedef struct stl_reader {
    ARRAY(vec3) corners; // three a triangle
    vec4 *colors;        // NULL, or one for each corner
    ARRAY(stl_solid) solids;
    dvec3 origin;
    polygon facet;
    uint32_t recent[1 << WELD_BITS]; // vertex numbers, by the hash of their position
    failure *why;
} stl_reader;

static vec3 binary_position(const char *bytes) {
    return v3(bits_to_float(load_u32(bytes)), bits_to_float(load_u32(bytes + 4)),
              bits_to_float(load_u32(bytes + 8)));
}

static uint32_t attribute_word(file_contents file, size_t facet) {
    return load_u32(file.bytes + FIRST_FACET + (facet + 1) * FACET_SIZE - 4) >> 16;
}

// Many binary headers start with "solid" too. But text has no zero byte, and a facet count has.
static bool is_binary(file_contents file) {
    if (file.size < FIRST_FACET)
        return !file_is_utf16(file) && strlen(file.bytes) + 1 < file.size;
    size_t count = load_u32(file.bytes + HEADER_SIZE);
    return file.size == FIRST_FACET + count * FACET_SIZE ||
           (!file_is_utf16(file) && memchr(file.bytes, 0, FIRST_FACET));
}

// A facet's last two bytes may hold five bits a channel. Materialise's files, whose header says
// "COLOR=" and gives a default, clear the top bit for that and put red lowest; others do the
// reverse.
static bool read_binary_colors(stl_reader *reader, file_contents file) {
    const uint8_t *mark = memmem(file.bytes, HEADER_SIZE - 4, "COLOR=", 6);
    float grey = 255.0f * linear_to_srgb(material_default().color.x);
    vec4 blank = mark ? v4(mark[6], mark[7], mark[8], 1.0f) : v4(grey, grey, grey, 1.0f);
    size_t count = reader->corners.count / 3;
    bool has_colors = mark;
    for (size_t i = 0; i < count && !has_colors; i++)
        has_colors = attribute_word(file, i) >> 15;
    if (!has_colors || !count)
        return true;
    if (!(reader->colors = malloc(3 * count * sizeof *reader->colors)))
        return FAIL_OUT_OF_MEMORY(reader->why);
    for (size_t i = 0; i < 3 * count; i++) {
        uint32_t word = attribute_word(file, i / 3);
        float channels[3];
        for (int c = 0; c < 3; c++)
            channels[mark ? c : 2 - c] = roundf((float)(word >> 5 * c & 31) * (255.0f / 31.0f));
        // Some files with a default leave every word zero, and are not meant to be black.
        bool has_own = mark ? word && !(word >> 15) : word >> 15;
        reader->colors[i] = has_own ? v4(channels[0], channels[1], channels[2], 1.0f) : blank;
    }
    colors_to_linear(reader->colors, (uint32_t)(3 * count), 255.0f);
    return true;
}

static bool read_binary(stl_reader *reader, const char *path, file_contents file,
                        warning_list *warnings) {
    if (file.size < FIRST_FACET)
        return FAIL(reader->why, STATUS_INPUT, "the file is cut short within its header");
    size_t count = load_u32(file.bytes + HEADER_SIZE), size = file.size - FIRST_FACET;
    if (count > size / FACET_SIZE)
        return FAIL(reader->why, STATUS_INPUT,
                    "the header counts %zu triangles, but the file holds %zu; is it cut short?",
                    count, size / FACET_SIZE);
    if (size > count * FACET_SIZE)
        warn(warnings, "%s: %zu bytes after the last triangle are ignored", path,
             size - count * FACET_SIZE);
    stl_solid solid = {span_of(""), 0};
    if (!ARRAY_RESERVE(reader->corners, 3 * count) || !ARRAY_PUSH(reader->solids, solid))
        return FAIL_OUT_OF_MEMORY(reader->why);
    for (size_t i = 0; i < 3 * count; i++) {
        vec3 p =
            binary_position(file.bytes + FIRST_FACET + i / 3 * FACET_SIZE + (i % 3 + 1) * sizeof p);
        if (!is_coordinate(p.x) || !is_coordinate(p.y) || !is_coordinate(p.z))
            return FAIL(reader->why, STATUS_INPUT,
                        "triangle %zu: a coordinate is not a finite number within 1e30", i / 3 + 1);
        reader->corners.items[reader->corners.count++] = p;
    }
    reader->origin = far_origin(reader->corners.items, reader->corners.count);
    vec3 origin = d3_to_float(reader->origin);
    for (size_t i = 0; d3_length(reader->origin) > 0 && i < 3 * count; i++)
        reader->corners.items[i] = v3_sub(reader->corners.items[i], origin);
    return read_binary_colors(reader, file);
}

static bool end_facet(stl_reader *reader) {
    polygon *facet = &reader->facet;
    if (facet->corners.count < 3)
        return FAIL(reader->why, STATUS_INPUT, "a facet has fewer than three vertices");
    if (!polygon_triangulate(facet))
        return FAIL_OUT_OF_MEMORY(reader->why);
    for (uint32_t i = 0; i < facet->triangles.count; i++)
        if (!ARRAY_PUSH(reader->corners, facet->corners.items[facet->triangles.items[i]].position))
            return FAIL_OUT_OF_MEMORY(reader->why);
    facet->corners.count = 0;
    return true;
}

// Goes by words and not by lines, since some exporters put a whole facet on one.
static bool read_word(stl_reader *reader, span word, span *text) {
    if (word_is(word, "vertex")) {
        polygon *facet = &reader->facet;
        uint32_t count = facet->corners.count;
        return polygon_resize(facet, count + 1, reader->why) &&
               take_position(text, reader->origin, &facet->corners.items[count].position,
                             reader->why);
    }
    if (word_is(word, "endloop") || (word_is(word, "endfacet") && reader->facet.corners.count))
        return end_facet(reader);
    if (word_is(word, "normal")) {
        double ignored;
        while (take_number(text, &ignored))
            continue;
    } else if (word_is(word, "solid")) {
        span line = take_line(text);
        stl_solid solid = {take_name(&line), reader->corners.count};
        return ARRAY_PUSH(reader->solids, solid) || FAIL_OUT_OF_MEMORY(reader->why);
    } else if (!span_length(word) || word_is(word, "endsolid") || word_is(word, "end")) {
        take_line(text);
    } else if (!word_is(word, "facet") && !word_is(word, "outer") && !word_is(word, "loop") &&
               !word_is(word, "endfacet")) {
        // A last word may be half of a keyword, and the file is then refused as cut short.
        return text->at == text->end ||
               FAIL(reader->why, STATUS_INPUT, "'%s' is not an STL keyword", excerpt(word).text);
    }
    return true;
}

static bool read_text_once(stl_reader *reader, span all) {
    reader->corners.count = reader->solids.count = 0;
    stl_solid unnamed = {span_of(""), 0}; // for facets before any "solid"
    if (!ARRAY_PUSH(reader->solids, unnamed))
        return FAIL_OUT_OF_MEMORY(reader->why);
    span last = unnamed.name;
    for (span text = all; text.at < text.end;) {
        span word = take_word(&text);
        if (!read_word(reader, word, &text))
            return FAIL_IN(reader->why, "line %zu", text_line_number(all, word.at));
        last = span_length(word) ? word : last;
    }
    return (word_is_any(last, "endsolid end") && !reader->facet.corners.count) ||
           FAIL(reader->why, STATUS_INPUT,
                "the file is cut short: it does not end with 'endsolid'");
}

static bool read_text(stl_reader *reader, span all) {
    if (!read_text_once(reader, all))
        return false;
    reader->origin = far_origin(reader->corners.items, reader->corners.count);
    return d3_length(reader->origin) == 0 || read_text_once(reader, all);
}

// Shares a vertex with an equal one seen lately. That finds the neighbours which the BVH builder
// pairs, at a fraction of the cost of finding every match.
static uint32_t weld(stl_reader *reader, mesh *solid, vec3 position) {
    uint32_t bits[3];
    memcpy(bits, &position, sizeof bits);
    uint32_t hash = bits[0] * 0x9e3779b1u + bits[1] * 0x85ebca77u + bits[2] * 0xc2b2ae3du;
    uint32_t *slot = &reader->recent[(hash ^ hash >> 15) * 0x9e3779b1u >> (32 - WELD_BITS)];
    if (reader->colors || *slot >= solid->vertex_count ||
        !v3_equal(solid->positions[*slot], position)) {
        *slot = solid->vertex_count++;
        solid->positions[*slot] = position;
    }
    return *slot;
}

static bool add_solid(stl_reader *reader, stl_solid solid, size_t corner_count, model *loaded) {
    mesh welded = {.triangle_count = (uint32_t)(corner_count / 3),
                   .positions = malloc(corner_count * sizeof(vec3)),
                   .indices = malloc(corner_count * sizeof(uint32_t))};
    if (!welded.positions || !welded.indices) {
        mesh_free(&welded);
        return FAIL_OUT_OF_MEMORY(reader->why);
    }
    for (size_t i = 0; i < corner_count; i++)
        welded.indices[i] = weld(reader, &welded, reader->corners.items[solid.first_corner + i]);
    vec3 *fitted = realloc(welded.positions, maxu(welded.vertex_count, 1) * sizeof(vec3));
    welded.positions = fitted ? fitted : welded.positions;
    welded.colors = reader->colors; // only a binary file has them, and it has one solid
    reader->colors = NULL;
    return model_add_part(loaded, &welded, solid.name, 0, reader->origin, reader->why);
}

static bool add_solids(stl_reader *reader, model *loaded) {
    bool ok = model_add_plain_material(loaded, reader->colors, reader->why);
    const stl_solid *solids = reader->solids.items;
    for (uint32_t i = 0; ok && i < reader->solids.count; i++) {
        uint32_t end =
            i + 1 < reader->solids.count ? solids[i + 1].first_corner : reader->corners.count;
        if (end > solids[i].first_corner)
            ok = add_solid(reader, solids[i], end - solids[i].first_corner, loaded);
    }
    return ok;
}

bool stl_read(const char *path, file_contents file, model *loaded, failure *why) {
    stl_reader reader = {.why = why};
    text_file text = {0};
    bool ok = is_binary(file) ? read_binary(&reader, path, file, &loaded->warnings)
                              : text_open(file, false, &text, why) && read_text(&reader, text.all);
    ok = ok && add_solids(&reader, loaded);
    if (reader.facet.gave_up)
        warn(&loaded->warnings, "%s: " POLYGON_GAVE_UP, path);
    ARRAY_FREE(reader.corners);
    ARRAY_FREE(reader.solids);
    free(reader.colors);
    polygon_free(&reader.facet);
    text_close(&text);
    return ok;
}
