// The Object File Format: a keyword, counts, and then a line for each vertex and each face.
#include "scene/formats/parts.h"
#include "scene/formats/polygon.h"
#include "scene/formats/readers.h"
#include "scene/formats/vertices.h"

enum {
    MOST_VERTEX_VALUES = 9, // after its position: a normal, a colour and a UV
    LEAST_RECORD_BYTES = 2
};

typedef struct off_reader {
    span rest;
    const char *place; // in the line that is being read
    bool has_uvs, has_colors, has_normals, has_alpha, has_short_faces;
    uint32_t face_count;
    mesh geometry;
    dvec3 origin;
    index_list corners, indices;
    ARRAY(vec4) face_colors; // by triangle, up to the last that has one; w is 0 for none
    polygon face;
    failure *why;
} off_reader;

// Passes over blank lines and comments.
static bool take_record(off_reader *reader, span *line) {
    do {
        if (reader->rest.at == reader->rest.end)
            return FAIL(reader->why, STATUS_INPUT, "the file is cut short");
        *line = take_line(&reader->rest);
        reader->place = line->at;
    } while (!has_more(line));
    return true;
}

static bool take_letters(span *line, const char *letters) {
    size_t length = strlen(letters);
    bool found =
        span_length(*line) >= length && word_is((span){line->at, line->at + length}, letters);
    line->at += found ? length : 0;
    return found;
}

static bool take_whole(span *line, const char *what, uint32_t end, uint32_t *whole, failure *why) {
    span before = *line;
    double value;
    if (!take_number(line, &value))
        return fail_number(before, why);
    if (!(value >= 0 && value < end && value == floor(value)))
        return FAIL(why, STATUS_INPUT,
                    "%s '%s' is out of range: it must be a whole number below %u", what,
                    excerpt(take_word(&before)).text, end);
    *whole = (uint32_t)value;
    return true;
}

// The keyword may be missing. ModelNet's files have the counts right after it, as in "OFF490 518
// 0".
static bool read_header(off_reader *reader) {
    span line;
    if (!take_record(reader, &line))
        return false;
    if (!is_digit(*line.at)) {
        reader->has_uvs = take_letters(&line, "ST");
        reader->has_colors = take_letters(&line, "C");
        reader->has_normals = take_letters(&line, "N");
        reader->has_colors |= take_letters(&line, "C");
        if (!take_letters(&line, "OFF") || (has_more(&line) && take_letters(&line, "BINARY")))
            return FAIL(reader->why, STATUS_INPUT,
                        "only text in three dimensions is read, which starts with OFF, COFF, NOFF "
                        "or the like");
        if (!has_more(&line) && !take_record(reader, &line))
            return false;
    }
    uint32_t *vertex_count = &reader->geometry.vertex_count;
    if (!take_whole(&line, "the count", MAX_RECORDS + 1, vertex_count, reader->why) ||
        !take_whole(&line, "the count", MAX_RECORDS + 1, &reader->face_count, reader->why))
        return false;
    if (!*vertex_count)
        return FAIL(reader->why, STATUS_INPUT, "holds no geometry: it has no vertices");
    return (size_t)*vertex_count + reader->face_count <=
               span_length(reader->rest) / LEAST_RECORD_BYTES ||
           FAIL(reader->why, STATUS_INPUT, "cut short: its counts are more than the file holds");
}

// Reads the numbers that end a line. Gives how many, or -1.
static int take_values(span line, int most, float *values, failure *why) {
    int count = 0;
    for (double value; count < most && has_more(&line); count++) {
        if (!take_number(&line, &value)) {
            fail_number(line, why);
            return -1;
        }
        values[count] = is_coordinate(value) ? (float)value : 0.0f;
    }
    return count;
}

// Fewer than three numbers are a place in a viewer's table of colours, and count as none.
static vec4 read_color(off_reader *reader, const float *values, int count) {
    reader->has_alpha |= count > 3 && !is_opaque_alpha(values[3]);
    return count < 3 ? v4(0, 0, 0, 0) : v4(values[0], values[1], values[2], 1.0f);
}

static bool read_vertex(off_reader *reader, uint32_t index) {
    mesh *out = &reader->geometry;
    span line;
    float values[MOST_VERTEX_VALUES];
    if (!take_record(reader, &line) ||
        !take_position_or_gap(&line, reader->origin, &out->positions[index], reader->why))
        return false;
    int count = take_values(line, MOST_VERTEX_VALUES, values, reader->why);
    int color_start = 3 * reader->has_normals, color_end = count - 2 * reader->has_uvs;
    if (color_end < color_start)
        return count >= 0 && fail_number(span_of(""), reader->why);
    if (out->normals)
        out->normals[index] = v3_normalize_or(v3(values[0], values[1], values[2]), v3_all(0.0f));
    if (out->colors)
        out->colors[index] = read_color(reader, values + color_start, color_end - color_start);
    if (out->uvs[0])
        out->uvs[0][index] = v2(values[color_end], 1.0f - values[color_end + 1]);
    return true;
}

static bool read_each_vertex(off_reader *reader, span start) {
    reader->rest = start;
    for (uint32_t i = 0; i < reader->geometry.vertex_count; i++)
        if (!read_vertex(reader, i))
            return false;
    return true;
}

static bool read_vertices(off_reader *reader) {
    mesh *out = &reader->geometry;
    bool has_faces = reader->face_count > 0;
    if (!mesh_allocate_vertices(out, (vertex_arrays){.normals = has_faces && reader->has_normals,
                                                     .uvs = has_faces && reader->has_uvs,
                                                     .colors = reader->has_colors}))
        return FAIL_OUT_OF_MEMORY(reader->why);
    span start = reader->rest;
    if (!read_each_vertex(reader, start))
        return false;
    reader->origin = far_origin(out->positions, out->vertex_count);
    return d3_length(reader->origin) == 0 || read_each_vertex(reader, start);
}

static bool add_triangles(off_reader *reader, vec4 color) {
    polygon *face = &reader->face;
    const uint32_t *corners = reader->corners.items;
    if (!polygon_resize(face, reader->corners.count, reader->why))
        return false;
    for (uint32_t i = 0; i < reader->corners.count; i++)
        face->corners.items[i].position = reader->geometry.positions[corners[i]];
    uint32_t first = reader->indices.count / 3;
    bool ok = polygon_triangulate(face);
    for (uint32_t i = 0; ok && i < 3 * (reader->corners.count - 2); i++)
        ok = ARRAY_PUSH(reader->indices, corners[face->triangles.items[i]]);
    while (ok && color.w > 0.0f && reader->face_colors.count < reader->indices.count / 3)
        ok = ARRAY_PUSH(reader->face_colors,
                        reader->face_colors.count < first ? v4(0, 0, 0, 0) : color);
    return ok || FAIL_OUT_OF_MEMORY(reader->why);
}

static bool read_face(off_reader *reader) {
    span line;
    uint32_t count = 0;
    if (!take_record(reader, &line) ||
        !take_whole(&line, "the count of corners", MAX_POLYGON_CORNERS + 1, &count, reader->why))
        return false;
    for (reader->corners.count = 0; reader->corners.count < count;) {
        uint32_t index = 0;
        if (!take_whole(&line, "index", reader->geometry.vertex_count, &index, reader->why))
            return false;
        if (!v3_is_finite(reader->geometry.positions[index]))
            return FAIL(reader->why, STATUS_INPUT, "vertex %u " POSITION_NOT_FINITE, index);
        if (!ARRAY_PUSH(reader->corners, index))
            return FAIL_OUT_OF_MEMORY(reader->why);
    }
    float values[4];
    int value_count = take_values(line, COUNT_OF(values), values, reader->why);
    reader->has_short_faces |= count < 3;
    return value_count >= 0 &&
           (count < 3 || add_triangles(reader, read_color(reader, values, value_count)));
}

static bool read_records(off_reader *reader, span all) {
    reader->rest = all;
    reader->place = all.at;
    bool ok = read_header(reader) && read_vertices(reader);
    for (uint32_t i = 0; ok && i < reader->face_count; i++)
        ok = read_face(reader);
    return ok || FAIL_IN(reader->why, "line %zu", text_line_number(all, reader->place));
}

// Each corner becomes a vertex, with its face's colour if that has one.
static bool apply_face_colors(off_reader *reader) {
    mesh *geometry = &reader->geometry;
    size_t count = reader->indices.count;
    if (!mesh_gather_vertices(geometry, geometry->indices, (uint32_t)count) ||
        (!geometry->colors && !(geometry->colors = calloc(count + 1, sizeof(vec4)))))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        geometry->indices[i] = i;
        if (i / 3 < reader->face_colors.count && reader->face_colors.items[i / 3].w > 0.0f)
            geometry->colors[i] = reader->face_colors.items[i / 3];
    }
    return true;
}

static bool add_part(off_reader *reader, const char *path, model *loaded) {
    mesh *geometry = &reader->geometry;
    geometry->triangle_count = reader->indices.count / 3;
    geometry->indices = reader->indices.items;
    reader->indices.items = NULL;
    if (!mesh_close_gaps(geometry, path, &loaded->warnings, reader->why))
        return false;
    if (reader->face_colors.count && !apply_face_colors(reader))
        return FAIL_OUT_OF_MEMORY(reader->why);
    if (geometry->colors) {
        colors_to_linear(geometry->colors, geometry->vertex_count, 1.0f);
        fill_blank_colors(geometry, material_default().color.x);
    }
    return model_add_plain_material(loaded, geometry->colors, reader->why) &&
           model_add_part(loaded, geometry, span_of(""), 0, reader->origin, reader->why);
}

static void report_flaws(off_reader *reader, const char *path, warning_list *warnings) {
    if (reader->has_alpha)
        warn(warnings, "%s: " ALPHA_IGNORED, path);
    if (reader->has_short_faces)
        warn(warnings, "%s: " POLYGON_LEFT_OUT, path);
    if (reader->face.gave_up)
        warn(warnings, "%s: " POLYGON_GAVE_UP, path);
    while (reader->rest.at < reader->rest.end) {
        span line = take_line(&reader->rest);
        if (has_more(&line)) {
            warn(warnings, "%s: the lines after the last face are ignored", path);
            return;
        }
    }
}

bool off_read(const char *path, file_contents file, model *loaded, failure *why) {
    off_reader reader = {.why = why};
    text_file text;
    bool ok = text_open(file, false, &text, why) && read_records(&reader, text.all) &&
              add_part(&reader, path, loaded);
    if (ok)
        report_flaws(&reader, path, &loaded->warnings);
    mesh_free(&reader.geometry);
    ARRAY_FREE(reader.corners);
    ARRAY_FREE(reader.indices);
    ARRAY_FREE(reader.face_colors);
    polygon_free(&reader.face);
    text_close(&text);
    return ok;
}
