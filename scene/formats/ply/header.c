#include <math.h>
#include <strings.h>

#include "scene/formats/ply/ply.h"
#include "scene/limits.h"

enum {
    MOST_NAMED_AS_IGNORED = 2 // of one element's properties, which may be dozens
};

typedef struct header_reader {
    const char *path;
    ply_header *header;
    bool has_format;
    const char *color_by;
    char scalar_names[400]; // that it might have been, each after a comma
    warning_list *warnings;
    failure *why;
} header_reader;

static bool find_type(span word, ply_type *type, failure *why) {
    static const char *const names[PLY_NO_TYPE] = {
        "char int8",   "uchar uint8", "short int16",  "ushort uint16", "int int32",
        "uint uint32", "long int64",  "ulong uint64", "float float32", "double float64"};
    for (*type = 0; *type < PLY_NO_TYPE; ++*type)
        if (word_is_any(word, names[*type]))
            return true;
    return FAIL(why, STATUS_INPUT, "'%s' is not a PLY type", excerpt(word).text);
}

static ply_role find_role(const ply_element *element, span name, bool is_list) {
    static const char *const names[ROLE_NONE] = {"x",
                                                 "y",
                                                 "z",
                                                 "nx normal_x",
                                                 "ny normal_y",
                                                 "nz normal_z",
                                                 "u s texture_u texture_s",
                                                 "v t texture_v texture_t",
                                                 "red r diffuse_red",
                                                 "green g diffuse_green",
                                                 "blue b diffuse_blue",
                                                 "alpha a diffuse_alpha",
                                                 "",
                                                 "texnumber",
                                                 "vertex_indices vertex_index",
                                                 "texcoord"};
    for (ply_role role = 0; role < ROLE_NONE; role++) {
        bool suits = (element->kind == ELEMENT_VERTICES && role <= ROLE_ALPHA) ||
                     (element->kind == ELEMENT_FACES && role >= ROLE_RED) ||
                     (element->kind == ELEMENT_STRIPS && role == ROLE_INDICES);
        if (suits && role != ROLE_SCALAR && is_list == (role >= ROLE_INDICES) &&
            !element->has[role] && word_is_any(name, names[role]))
            return role;
    }
    return ROLE_NONE;
}

static void consider_scalar(header_reader *reader, span name, ply_property *property) {
    size_t used = strlen(reader->scalar_names);
    snprintf(reader->scalar_names + used, sizeof reader->scalar_names - used, ", %s",
             excerpt(name).text);
    bool is_wanted = span_length(name) == strlen(reader->color_by) &&
                     strncasecmp(name.at, reader->color_by, span_length(name)) == 0;
    if (!is_wanted || reader->header->scalar != ROLE_NONE)
        return;
    if (property->role == ROLE_NONE)
        property->role = ROLE_SCALAR;
    reader->header->scalar = property->role;
}

static bool replace_colors(const header_reader *reader) {
    ply_header *header = reader->header;
    for (uint32_t i = 0; i < header->elements.count; i++)
        header->elements.items[i].has[ROLE_RED] = header->elements.items[i].has[ROLE_ALPHA] = false;
    header->texture_files.count = 0;
    return header->scalar != ROLE_NONE ||
           FAIL(reader->why, STATUS_INPUT,
                "its vertices have no property '%s' to colour by; they have%s", reader->color_by,
                reader->scalar_names + 1);
}

void ply_warn_if_ignored(const char *path, const ply_element *element, warning_list *warnings) {
    if (element->kind == ELEMENT_OTHER && element->count)
        warn(warnings, "%s: element '%s' is ignored", path, excerpt(element->name).text);
}

static void warn_of_ignored(const header_reader *reader, ply_element *element, span name) {
    if (element->ignored_count++ < MOST_NAMED_AS_IGNORED)
        warn(reader->warnings, "%s: %s property '%s' is ignored", reader->path,
             excerpt(element->name).text, excerpt(name).text);
    else
        warn(reader->warnings, "%s: further %s properties are ignored", reader->path,
             excerpt(element->name).text);
}

static bool read_property(header_reader *reader, span line) {
    ply_header *header = reader->header;
    if (!header->elements.count)
        return FAIL(reader->why, STATUS_INPUT, "a property comes before any element");
    ply_element *element = &header->elements.items[header->elements.count - 1];
    ply_property property = {.count_type = PLY_NO_TYPE, .offset = element->least_size};
    span word = take_word(&line);
    bool is_list = word_is(word, "list");
    if ((is_list && !find_type(take_word(&line), &property.count_type, reader->why)) ||
        !find_type(is_list ? take_word(&line) : word, &property.type, reader->why))
        return false;
    span name = property.name = take_word(&line);
    property.role = find_role(element, name, is_list);
    if (*reader->color_by && element->kind == ELEMENT_VERTICES && !is_list)
        consider_scalar(reader, name, &property);
    element->has[property.role] = true;
    element->has_lists |= is_list;
    element->has_float_colors |= property.role == ROLE_RED && property.type >= PLY_FLOAT32;
    element->least_size += ply_type_size(is_list ? property.count_type : property.type);
    // Scanners and mesh tools write these as a matter of course; they do not bear on a picture.
    bool is_harmless = word_is_any(name, "confidence quality flags nx ny nz");
    if (property.role == ROLE_NONE && element->kind != ELEMENT_OTHER && element->count &&
        !is_harmless)
        warn_of_ignored(reader, element, name);
    return ARRAY_PUSH(element->properties, property) || FAIL_OUT_OF_MEMORY(reader->why);
}

static bool read_element(header_reader *reader, span line) {
    static const char *const names[ELEMENT_OTHER] = {"vertex", "face", "tristrips"};
    ply_element element = {.name = take_word(&line)};
    while (element.kind < ELEMENT_OTHER && !word_is(element.name, names[element.kind]))
        element.kind++;
    double count;
    if (!take_number(&line, &count) || !(count >= 0) || count != floor(count))
        return FAIL(reader->why, STATUS_INPUT, "element '%s' needs a count of 0 or more",
                    excerpt(element.name).text);
    if (count > MAX_RECORDS)
        return FAIL(reader->why, STATUS_INPUT, "the count of '%s', %.0f, is past the limit of %d",
                    excerpt(element.name).text, count, MAX_RECORDS);
    element.count = (uint32_t)count;
    ply_warn_if_ignored(reader->path, &element, reader->warnings);
    return ARRAY_PUSH(reader->header->elements, element) || FAIL_OUT_OF_MEMORY(reader->why);
}

static bool read_format(header_reader *reader, span line) {
    span format = take_word(&line);
    if (!word_is_any(format, "ascii binary_little_endian binary_big_endian"))
        return FAIL(reader->why, STATUS_INPUT, "'%s' is not a PLY format", excerpt(format).text);
    reader->has_format = true;
    reader->header->is_text = word_is(format, "ascii");
    reader->header->is_swapped =
        word_is(format, "binary_big_endian") != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    return true;
}

static bool read_statement(header_reader *reader, span keyword, span line) {
    if (word_is(keyword, "format"))
        return read_format(reader, line);
    if (word_is(keyword, "element"))
        return read_element(reader, line);
    if (word_is(keyword, "property"))
        return read_property(reader, line);
    if (word_is(keyword, "comment") && word_is(take_word(&line), "TextureFile")) {
        span name = take_name(&line);
        return ARRAY_PUSH(reader->header->texture_files, name) || FAIL_OUT_OF_MEMORY(reader->why);
    }
    if (span_length(keyword) && !word_is_any(keyword, "comment obj_info"))
        warn(reader->warnings, "%s: header line '%s' is ignored", reader->path,
             excerpt(keyword).text);
    return true;
}

static bool check_elements(const ply_header *header, failure *why) {
    size_t left = span_length(header->body) + header->is_text; // the last line needs no line feed
    int vertex_elements = 0;
    for (uint32_t i = 0; i < header->elements.count; i++) {
        const ply_element *element = &header->elements.items[i];
        const bool *has = element->has;
        size_t least_text = element->kind == ELEMENT_VERTICES ? strlen("0 0 0\n") : 2;
        size_t least = header->is_text && element->least_size ? least_text : element->least_size;
        if (element->kind == ELEMENT_VERTICES && !(has[ROLE_X] && has[ROLE_Y] && has[ROLE_Z]))
            return FAIL(
                why, STATUS_INPUT, "its vertices lack an x, y or z property%s",
                word_is(header->elements.items[0].name, "chunk")
                    ? "; if they are compressed splats, convert them to a plain PLY or to SPZ"
                    : "");
        if (ply_holds_faces(element) && element->count && !has[ROLE_INDICES])
            return FAIL(why, STATUS_INPUT, "its faces lack a vertex_indices list");
        if (least && element->count > left / least)
            return FAIL(why, STATUS_INPUT,
                        "the header counts %u of '%s', more than the file holds; is it cut short?",
                        element->count, excerpt(element->name).text);
        left -= element->count * least;
        vertex_elements += element->kind == ELEMENT_VERTICES;
    }
    if (vertex_elements != 1)
        return FAIL(why, STATUS_INPUT,
                    vertex_elements ? "has more than one vertex element"
                                    : "holds no geometry: it has no vertex element");
    return true;
}

bool ply_header_read(const char *path, span file, const char *color_by, ply_header *header,
                     warning_list *warnings, failure *why) {
    *header = (ply_header){.file = file, .body = file, .scalar = ROLE_NONE};
    header_reader reader = {
        .path = path, .header = header, .color_by = color_by, .warnings = warnings, .why = why};
    if (!word_is(take_word(&header->body), "ply"))
        return FAIL(why, STATUS_INPUT, "is not a PLY file: it does not start with 'ply'");
    while (header->body.at < header->body.end) {
        span line = take_line(&header->body), keyword = take_word(&line);
        if (word_is(keyword, "end_header"))
            return reader.has_format
                       ? check_elements(header, why) && (!*color_by || replace_colors(&reader))
                       : FAIL(why, STATUS_INPUT, "the header has no 'format' line");
        if (!read_statement(&reader, keyword, line))
            return FAIL_IN(why, "line %zu", text_line_number(file, keyword.at));
    }
    return FAIL(why, STATUS_INPUT, "the header has no 'end_header' line; is the file cut short?");
}

void ply_header_free(ply_header *header) {
    for (uint32_t i = 0; i < header->elements.count; i++)
        ARRAY_FREE(header->elements.items[i].properties);
    ARRAY_FREE(header->elements);
    ARRAY_FREE(header->texture_files);
}
