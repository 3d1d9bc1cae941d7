// Parses an OBJ file on all cores, in three passes over its chunks. The first counts, so that each
// chunk knows where its vertices go and what a negative index means; the second reads vertices; the
// third reads faces, which need every position in order to be split.
#include <endian.h>

#include "scene/formats/obj/obj.h"
#include "scene/formats/polygon.h"
#include "scene/formats/vertices.h"
#include "scene/limits.h"
#include "scene/util/parallel.h"

enum {
    CHUNK_BYTES = 1 << 18,
    LONG_FACE_BYTES = EAR_TESTS_EARNED_PER_CORNER // a shorter face earns the tests that it needs
};

static inline obj_keyword take_keyword(span *line, span *word) {
    static const char *const names[OBJ_OTHER] = {"v", "vt",     "vn",     "f", "o",
                                                 "g", "usemtl", "mtllib", "s"};
    *word = take_word(line);
    if (span_length(*word) == 1 && (*word->at == 'v' || *word->at == 'f'))
        return *word->at == 'v' ? OBJ_POSITION : OBJ_FACE;
    // Files joined end to end keep their byte order marks.
    if (utf8_mark_size(word->at)) {
        line->at = word->at + utf8_mark_size(word->at);
        *word = take_word(line);
    }
    obj_keyword keyword = 0;
    while (keyword < OBJ_OTHER && !word_is(*word, names[keyword]))
        keyword++;
    return keyword;
}

static void note_flaw(obj_chunk *chunk, obj_flaw flaw, const char *line) {
    if (!chunk->flaws[flaw])
        chunk->flaws[flaw] = line;
}

static void count_chunk(void *context, size_t index) {
    obj_chunk *chunk = &((obj_file *)context)->chunks[index];
    for (span text = chunk->text, word; text.at < text.end;) {
        span line = take_line(&text);
        obj_keyword keyword = take_keyword(&line, &word);
        if (keyword < OBJ_FACE)
            chunk->count[keyword]++;
        chunk->face_count += keyword == OBJ_FACE;
        if (keyword == OBJ_FACE && span_length(line) > LONG_FACE_BYTES)
            chunk->intricacy += (double)span_length(line) * (double)span_length(line);
    }
}

// Reads from `least` to `most` numbers, which must end the line. Gives how many, or -1.
static int take_floats(obj_chunk *chunk, span line, int least, int most, float *values) {
    int count = 0;
    for (double value; count < least || (count < most && has_more(&line)); count++) {
        if (!take_number(&line, &value)) {
            fail_number(line, &chunk->why);
            return -1;
        }
        if (!is_coordinate(value))
            note_flaw(chunk, FLAW_NOT_FINITE, line.at);
        values[count] = is_coordinate(value) ? (float)value : 0.0f;
    }
    if (!has_more(&line))
        return count;
    failure_set(&chunk->why, STATUS_INPUT, "too many values, from '%s' on",
                excerpt(take_word(&line)).text);
    return -1;
}

static bool read_vertex(const obj_file *obj, obj_chunk *chunk, obj_keyword keyword, span line,
                        size_t index) {
    float values[4] = {0};
    if (keyword == OBJ_POSITION) {
        if (!take_position_or_gap(&line, obj->origin, &obj->positions[index], &chunk->why))
            return false;
        if (isnan(obj->positions[index].x))
            note_flaw(chunk, FLAW_GAP, line.at);
        // One more value is a weight, which only curves use.
        int count = take_floats(chunk, line, 0, 4, values);
        if (count == 2)
            note_flaw(chunk, FLAW_SPARE_VALUES, line.at);
        if (count == 4 && !is_opaque_alpha(values[3]))
            note_flaw(chunk, FLAW_ALPHA, line.at);
        if (count >= 3) {
            obj->colors[index] = v4(values[0], values[1], values[2], 1.0f);
            chunk->has_colors = true;
        }
        return count >= 0;
    }
    if (take_floats(chunk, line, keyword == OBJ_UV ? 1 : 3, 4, values) < 0)
        return false;
    if (keyword == OBJ_UV)
        obj->uvs[index] = v2(values[0], 1.0f - values[1]);
    else
        obj->normals[index] = v3_normalize_or(v3(values[0], values[1], values[2]), v3_all(0.0f));
    return true;
}

static void read_chunk_vertices(void *context, size_t index) {
    const obj_file *obj = context;
    obj_chunk *chunk = &obj->chunks[index];
    size_t left = chunk->count[OBJ_POSITION] + chunk->count[OBJ_UV] + chunk->count[OBJ_NORMAL];
    size_t next[OBJ_ARRAY_COUNT];
    memcpy(next, chunk->first, sizeof next);
    for (span text = chunk->text, word; left && text.at < text.end;) {
        span line = take_line(&text);
        obj_keyword keyword = take_keyword(&line, &word);
        if (keyword >= OBJ_FACE)
            continue;
        left--;
        if (!read_vertex(obj, chunk, keyword, line, next[keyword]++)) {
            chunk->failed_line = word.at;
            return;
        }
    }
}

typedef struct face_reader {
    const obj_file *obj;
    obj_chunk *chunk;
    size_t seen[OBJ_ARRAY_COUNT]; // in the whole file, before this line
    ARRAY(obj_corner) corners;
    polygon face;
} face_reader;

// Reads up to seven digits at once, from eight bytes that must be readable. A loop over them would
// mispredict its end at nearly every index.
static inline const char *scan_short_integer(const char *at, uint64_t *number) {
    uint64_t bytes;
    memcpy(&bytes, at, sizeof bytes);
    uint64_t digits = le64toh(bytes) ^ 0x3030303030303030u;
    uint64_t over_nine = (digits | (digits + 0x7676767676767676u)) & 0x8080808080808080u;
    int length = __builtin_ctzll(over_nine | 1ull << 63) / 8;
    digits = digits << 8 << (56 - 8 * length); // fills up with leading zeros
    digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ffu;
    digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffffu;
    *number = (digits * 10000 + (digits >> 32)) & 0xffffffffu;
    return at + length;
}

// Reads an index into one of the file's arrays; NO_INDEX if it is out of range. False if none is
// written.
static inline bool scan_index(const face_reader *reader, obj_keyword array, const char **at,
                              uint32_t *index) {
    const char *digits = *at;
    bool from_end = *digits == '-';
    if (from_end || *digits == '+')
        digits++;
    uint64_t number = 0;
    const char *c =
        reader->obj->text.end - digits >= 8 ? scan_short_integer(digits, &number) : digits;
    for (; is_digit(*c); c++)
        if (number <= UINT32_MAX)
            number = number * 10 + (uint64_t)(*c - '0');
    if (c == digits)
        return false;
    *at = c;
    uint64_t place = from_end ? reader->seen[array] - number : number - 1;
    *index = number && place < reader->obj->count[array] ? (uint32_t)place : NO_INDEX;
    return true;
}

// Reads "v", "v/vt", "v//vn" or "v/vt/vn".
static inline bool take_corner(face_reader *reader, span *line, obj_corner *corner) {
    obj_chunk *chunk = reader->chunk;
    const char *c = line->at;
    *corner = (obj_corner){NO_INDEX, NO_INDEX, NO_INDEX};
    bool has_position = scan_index(reader, OBJ_POSITION, &c, &corner->position);
    if (*c == '/') {
        c++;
        if (scan_index(reader, OBJ_UV, &c, &corner->uv) && corner->uv == NO_INDEX)
            note_flaw(chunk, FLAW_UV_INDEX, c);
    }
    if (*c == '/') {
        c++;
        if (scan_index(reader, OBJ_NORMAL, &c, &corner->normal) && corner->normal == NO_INDEX)
            note_flaw(chunk, FLAW_NORMAL_INDEX, c);
        if (corner->normal != NO_INDEX && v3_equal(reader->obj->normals[corner->normal], v3_all(0)))
            corner->normal = NO_INDEX;
    }
    if (!has_position || !(c == line->end || is_blank(*c) || *c == '#'))
        return FAIL(&chunk->why, STATUS_INPUT, "'%s' is not a face corner such as 1, 1/2 or 1/2/3",
                    excerpt(take_word(line)).text);
    if (corner->position == NO_INDEX)
        return FAIL(&chunk->why, STATUS_INPUT,
                    "position index '%s' is out of range: there are %zu vertices, numbered from 1",
                    excerpt(take_word(line)).text,
                    *line->at == '-' ? reader->seen[OBJ_POSITION]
                                     : reader->obj->count[OBJ_POSITION]);
    if (reader->obj->has_gaps && isnan(reader->obj->positions[corner->position].x))
        return FAIL(&chunk->why, STATUS_INPUT, "vertex %u " POSITION_NOT_FINITE,
                    corner->position + 1);
    line->at = c;
    return true;
}

static bool add_triangles(face_reader *reader) {
    obj_chunk *chunk = reader->chunk;
    const obj_corner *corners = reader->corners.items;
    uint32_t count = reader->corners.count;
    size_t added = 3 * ((size_t)count - 2);
    if (count > 3 && !polygon_resize(&reader->face, count, &chunk->why))
        return false;
    if (!ARRAY_RESERVE(chunk->corners, chunk->corners.count + added))
        return FAIL_OUT_OF_MEMORY(&chunk->why);
    obj_corner *out = chunk->corners.items + chunk->corners.count;
    chunk->corners.count += (uint32_t)added;
    if (count == 3) {
        memcpy(out, corners, 3 * sizeof *out);
        return true;
    }
    for (uint32_t i = 0; i < count; i++)
        reader->face.corners.items[i].position = reader->obj->positions[corners[i].position];
    if (!polygon_triangulate(&reader->face))
        return FAIL_OUT_OF_MEMORY(&chunk->why);
    for (size_t i = 0; i < added; i++)
        out[i] = corners[reader->face.triangles.items[i]];
    return true;
}

static bool read_face(face_reader *reader, span line) {
    obj_chunk *chunk = reader->chunk;
    for (reader->corners.count = 0; has_more(&line);) {
        if (!ARRAY_RESERVE(reader->corners, reader->corners.count + 1))
            return FAIL_OUT_OF_MEMORY(&chunk->why);
        if (!take_corner(reader, &line, &reader->corners.items[reader->corners.count++]))
            return false;
    }
    if (reader->corners.count < 3 && line.end == reader->obj->text.end)
        return FAIL(&chunk->why, STATUS_INPUT, "the file is cut short in the middle of a face");
    if (reader->corners.count < 3)
        note_flaw(chunk, FLAW_SHORT_FACE, line.at);
    else if (!add_triangles(reader))
        return false;
    if (reader->face.gave_up)
        note_flaw(chunk, FLAW_INTRICATE_FACE, line.at);
    return true;
}

static void pass_over(obj_chunk *chunk, span word) {
    // These change nothing in a picture, or only describe curves.
    static const char harmless[] =
        "mg lod bevel c_interp d_interp shadow_obj trace_obj ctech stech "
        "vp cstype deg bmat step parm trim hole scrv sp con end";
    if (!span_length(word)) {
        chunk->has_polypaint |= obj_is_polypaint(word.at);
        return;
    }
    if (word_is(word, "p"))
        note_flaw(chunk, FLAW_POINTS, word.at);
    else if (word_is(word, "l"))
        note_flaw(chunk, FLAW_LINES, word.at);
    else if (word_is_any(word, "curv curv2 surf"))
        note_flaw(chunk, FLAW_CURVES, word.at);
    else if (!chunk->flaws[FLAW_UNKNOWN] && !word_is_any(word, harmless))
        note_flaw(chunk, FLAW_UNKNOWN, word.at);
}

static void read_chunk_faces(void *context, size_t index) {
    const obj_file *obj = context;
    obj_chunk *chunk = &obj->chunks[index];
    face_reader reader = {.obj = obj, .chunk = chunk};
    memcpy(reader.seen, chunk->first, sizeof reader.seen);
    // The other chunks' shares. They are fixed, so that the result does not depend on timing.
    reader.face.tests_spent =
        (int64_t)(MAX_EAR_TESTS * (1 - chunk->intricacy / (obj->intricacy + 1)));
    span word = chunk->text;
    bool ok =
        ARRAY_RESERVE(chunk->corners, 3 * chunk->face_count) || FAIL_OUT_OF_MEMORY(&chunk->why);
    for (span text = chunk->text; ok && text.at < text.end;) {
        span line = take_line(&text);
        obj_keyword keyword = take_keyword(&line, &word);
        if (keyword < OBJ_FACE) {
            reader.seen[keyword]++;
        } else if (keyword == OBJ_FACE) {
            ok = read_face(&reader, line);
        } else if (keyword == OBJ_OTHER) {
            pass_over(chunk, word);
        } else {
            obj_statement statement = {keyword, take_name(&line), chunk->corners.count};
            ok = ARRAY_PUSH(chunk->statements, statement) || FAIL_OUT_OF_MEMORY(&chunk->why);
        }
    }
    chunk->failed_line = ok ? NULL : word.at;
    ARRAY_FREE(reader.corners);
    polygon_free(&reader.face);
}

static bool run_pass(obj_file *obj, void (*pass)(void *, size_t), failure *why) {
    parallel_for(obj->chunk_count, pass, obj);
    for (const obj_chunk *chunk = obj->chunks; chunk < obj->chunks + obj->chunk_count; chunk++)
        if (chunk->failed_line)
            return FAIL(why, STATUS_INPUT, "line %zu: %s",
                        text_line_number(obj->text, chunk->failed_line), chunk->why.message);
    return true;
}

static bool split_into_chunks(obj_file *obj, failure *why) {
    obj->chunks = calloc(span_length(obj->text) / CHUNK_BYTES + 1, sizeof *obj->chunks);
    if (!obj->chunks)
        return FAIL_OUT_OF_MEMORY(why);
    for (span rest = obj->text; rest.at < rest.end;) {
        const char *start = rest.at;
        rest.at = span_length(rest) > CHUNK_BYTES ? rest.at + CHUNK_BYTES : rest.end;
        take_line(&rest);
        obj->chunks[obj->chunk_count++].text = (span){start, rest.at};
    }
    return true;
}

static bool allocate_vertices(obj_file *obj, failure *why) {
    for (int array = 0; array < OBJ_ARRAY_COUNT; array++) {
        for (size_t i = 0; i < obj->chunk_count; i++) {
            obj->chunks[i].first[array] = obj->count[array];
            obj->count[array] += obj->chunks[i].count[array];
        }
        if (obj->count[array] > MAX_RECORDS)
            return FAIL(why, STATUS_INPUT, "its vertices are past the limit of %d", MAX_RECORDS);
    }
    // Pages that are never written cost nothing, so colours are allocated on the chance.
    obj->positions = calloc(obj->count[OBJ_POSITION] + 1, sizeof *obj->positions);
    obj->colors = calloc(obj->count[OBJ_POSITION] + 1, sizeof *obj->colors);
    obj->uvs = calloc(obj->count[OBJ_UV] + 1, sizeof *obj->uvs);
    obj->normals = calloc(obj->count[OBJ_NORMAL] + 1, sizeof *obj->normals);
    return (obj->positions && obj->colors && obj->uvs && obj->normals) || FAIL_OUT_OF_MEMORY(why);
}

static bool read_vertices(obj_file *obj, failure *why) {
    if (!allocate_vertices(obj, why) || !run_pass(obj, read_chunk_vertices, why))
        return false;
    for (size_t i = 0; i < obj->chunk_count; i++)
        obj->has_gaps |= obj->chunks[i].flaws[FLAW_GAP] != NULL;
    obj->origin = far_origin(obj->positions, obj->count[OBJ_POSITION]);
    if (d3_length(obj->origin) > 0 && !run_pass(obj, read_chunk_vertices, why))
        return false;
    for (size_t i = 0; i < obj->chunk_count; i++) {
        if (obj->chunks[i].has_colors) {
            colors_to_linear(obj->colors, (uint32_t)obj->count[OBJ_POSITION], 1.0f);
            return true;
        }
    }
    free(obj->colors);
    obj->colors = NULL;
    return true;
}

bool obj_parse(span text, obj_file *obj, failure *why) {
    *obj = (obj_file){.text = text};
    if (!split_into_chunks(obj, why) || !run_pass(obj, count_chunk, why) ||
        !read_vertices(obj, why))
        return false;
    for (size_t i = 0; i < obj->chunk_count; i++)
        obj->intricacy += obj->chunks[i].intricacy;
    if (!run_pass(obj, read_chunk_faces, why))
        return false;
    for (int flaw = 0; flaw < FLAW_COUNT; flaw++)
        for (size_t i = 0; i < obj->chunk_count && !obj->flaws[flaw]; i++)
            obj->flaws[flaw] = obj->chunks[i].flaws[flaw];
    return obj_read_polypaint(obj) || FAIL_OUT_OF_MEMORY(why);
}

void obj_file_free(obj_file *obj) {
    for (size_t i = 0; i < obj->chunk_count; i++) {
        ARRAY_FREE(obj->chunks[i].corners);
        ARRAY_FREE(obj->chunks[i].statements);
    }
    free(obj->chunks);
    free(obj->positions);
    free(obj->colors);
    free(obj->uvs);
    free(obj->normals);
    *obj = (obj_file){0};
}
