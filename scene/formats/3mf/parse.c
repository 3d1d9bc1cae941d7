// The XML of 3MF's core, and of its extensions for materials and for production, through Expat.
#include <expat.h>

#include "scene/formats/3mf/document.h"
#include "scene/formats/vertices.h"

#define RELATIONSHIPS "_rels/.rels"
#define USUAL_ROOT "3D/3dmodel.model"

enum {
    RESOURCE_DEPTH = 3 // <model><resources><object>
};

typedef struct xml_reader {
    mf_document *document;
    XML_Parser parser;
    uint32_t file, depth;
    uint32_t resource; // the one that is open, or NO_INDEX
    const char **attributes;
    bool failed;
    failure *why;
} xml_reader;

// Prefixes are the writer's to choose, and no two names that are read differ only by theirs.
static const char *without_prefix(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

static const char *attribute(const xml_reader *in, const char *name) {
    for (const char **pair = in->attributes; *pair; pair += 2)
        if (strcmp(without_prefix(pair[0]), name) == 0)
            return pair[1];
    return NULL;
}

static bool read_numbers(const xml_reader *in, const char *name, int count, double *values) {
    const char *text = attribute(in, name);
    if (!text)
        return FAIL(in->why, STATUS_INPUT, "\"%s\" is missing", name);
    span rest = span_of(text);
    for (int i = 0; i < count; i++)
        if (!take_number(&rest, &values[i]))
            return fail_number(rest, in->why) || FAIL_IN(in->why, "%s", name);
    return true;
}

static bool read_index(const xml_reader *in, const char *name, uint32_t *index) {
    double value = 0;
    if (!read_numbers(in, name, 1, &value))
        return false;
    if (!(value >= 0 && value < NO_INDEX && value == floor(value)))
        return FAIL(in->why, STATUS_INPUT, "%s: %g is out of range", name, value);
    *index = (uint32_t)value;
    return true;
}

// Leaves `index` as it is if the attribute is absent.
static bool read_optional_index(const xml_reader *in, const char *name, uint32_t *index) {
    return !attribute(in, name) || read_index(in, name, index);
}

// NO_INDEX when out of memory.
static uint32_t find_file(mf_document *document, const char *name) {
    uint32_t index = key_set_add(&document->file_keys, mf_key_of_entry(name));
    if (index != document->files.count)
        return index;
    return ARRAY_PUSH(document->files, NULL) && (document->files.items[index] = strdup(name))
               ? index
               : NO_INDEX;
}

// The resource whose id the attribute gives. It may be defined later, in that file or this.
static bool read_reference(xml_reader *in, const char *name, uint32_t file, uint32_t *index) {
    mf_document *document = in->document;
    mf_resource added = {.source = NO_INDEX, .group = NO_INDEX};
    if (!read_index(in, name, &added.id))
        return false;
    *index = key_set_add(&document->resource_keys, (set_key){added.id, file, 0});
    return (*index != NO_INDEX &&
            (*index < document->resources.count || ARRAY_PUSH(document->resources, added))) ||
           FAIL_OUT_OF_MEMORY(in->why);
}

static bool read_optional_reference(xml_reader *in, const char *name, uint32_t *index) {
    return !attribute(in, name) || read_reference(in, name, in->file, index);
}

// Reading a reference may move it.
static mf_resource *open_resource(const xml_reader *in) {
    return &in->document->resources.items[in->resource];
}

static uint8_t read_wrap(const xml_reader *in, const char *name) {
    const char *style = attribute(in, name);
    return !style || strcmp(style, "wrap") == 0 ? WRAP_REPEAT
           : strcmp(style, "mirror") == 0       ? WRAP_MIRROR
                                                : WRAP_CLAMP;
}

static bool start_resource(xml_reader *in, resource_kind kind) {
    uint32_t source = NO_INDEX, group = NO_INDEX;
    if (!read_reference(in, "id", in->file, &in->resource) ||
        !read_optional_reference(in, kind == RESOURCE_LAYERS ? "pids" : "texid", &source) ||
        !read_optional_reference(in, "pid", &group))
        return false;
    mf_resource *started = open_resource(in);
    if (started->kind != RESOURCE_UNDEFINED)
        return FAIL(in->why, STATUS_INPUT, "the id %u is given twice", started->id);
    started->kind = kind;
    started->source = source;
    started->group = group;
    const char *filter = attribute(in, "filter");
    started->mapping = texture_default(NO_INDEX);
    started->mapping.srgb = true;
    started->mapping.nearest = filter && strcmp(filter, "nearest") == 0;
    started->mapping.wrap_u = read_wrap(in, "tilestyleu");
    started->mapping.wrap_v = read_wrap(in, "tilestylev");
    const char *name = attribute(in, kind == RESOURCE_IMAGE ? "path" : "name");
    if (name && *name && !(started->name = strdup(name)))
        return FAIL_OUT_OF_MEMORY(in->why);
    return read_optional_index(in, "pindex", &started->property);
}

static bool read_vertex(xml_reader *in) {
    dvec3 p = {0};
    return read_numbers(in, "x", 1, &p.x) && read_numbers(in, "y", 1, &p.y) &&
           read_numbers(in, "z", 1, &p.z) &&
           (ARRAY_PUSH(open_resource(in)->positions, position_or_gap(p, d3(0, 0, 0))) ||
            FAIL_OUT_OF_MEMORY(in->why));
}

static bool read_triangle(xml_reader *in) {
    static const char *const corners[] = {"v1", "v2", "v3"}, *const properties[] = {"p1", "p2",
                                                                                    "p3"};
    mf_triangle added = {.group = open_resource(in)->group,
                         .properties = {open_resource(in)->property}};
    if (attribute(in, "p1") && !read_optional_reference(in, "pid", &added.group))
        return false;
    mf_resource *object = open_resource(in);
    for (int i = 0; i < 3; i++) {
        added.properties[i] = added.properties[0];
        if (!read_index(in, corners[i], &added.corners[i]) ||
            !read_optional_index(in, properties[i], &added.properties[i]))
            return false;
        if (added.corners[i] >= object->positions.count)
            return FAIL(in->why, STATUS_INPUT, "index %u is out of range for %u vertices",
                        added.corners[i], object->positions.count);
    }
    return ARRAY_PUSH(object->triangles, added) || FAIL_OUT_OF_MEMORY(in->why);
}

static bool read_placement(xml_reader *in, mf_component *placed) {
    const char *path = attribute(in, "path");
    double m[12] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    if (attribute(in, "transform") && !read_numbers(in, "transform", 12, m))
        return false;
    placed->transform = (affine){d3(m[0], m[1], m[2]), d3(m[3], m[4], m[5]), d3(m[6], m[7], m[8]),
                                 d3(m[9], m[10], m[11])};
    uint32_t file = path ? find_file(in->document, path) : in->file;
    return path && file == NO_INDEX ? FAIL_OUT_OF_MEMORY(in->why)
                                    : read_reference(in, "objectid", file, &placed->object);
}

static bool read_component(xml_reader *in) {
    mf_component placed;
    return read_placement(in, &placed) &&
           (ARRAY_PUSH(open_resource(in)->components, placed) || FAIL_OUT_OF_MEMORY(in->why));
}

static bool read_item(xml_reader *in) {
    mf_component placed;
    return read_placement(in, &placed) &&
           (ARRAY_PUSH(in->document->build, placed) || FAIL_OUT_OF_MEMORY(in->why));
}

static bool add_value(xml_reader *in, vec3 value) {
    if (!v3_is_finite(value))
        return FAIL(in->why, STATUS_INPUT, "a value is not finite");
    return ARRAY_PUSH(open_resource(in)->values, value) || FAIL_OUT_OF_MEMORY(in->why);
}

// "#RRGGBB" in sRGB, perhaps with an alpha, which printing ignores.
static bool read_color(xml_reader *in) {
    const char *text = attribute(in, attribute(in, "color") ? "color" : "displaycolor");
    if (!text)
        return add_value(in, material_default().color);
    uint8_t red, green, blue;
    if (sscanf(text, " #%2hhx%2hhx%2hhx", &red, &green, &blue) != 3)
        return FAIL(in->why, STATUS_INPUT, "'%s' is not a colour such as #FF8000",
                    excerpt(span_of(text)).text);
    return add_value(in, v3(srgb_to_linear((float)red / 255), srgb_to_linear((float)green / 255),
                            srgb_to_linear((float)blue / 255)));
}

static bool read_uv(xml_reader *in) {
    dvec3 uv = {0};
    return read_numbers(in, "u", 1, &uv.x) && read_numbers(in, "v", 1, &uv.y) &&
           add_value(in, position_or_gap(d3(uv.x, 1 - uv.y, 0), d3(0, 0, 0)));
}

static bool read_layers(xml_reader *in) {
    uint32_t first = 0;
    return read_index(in, "pindices", &first) && add_value(in, v3((float)first, 0, 0));
}

static bool note_beam(xml_reader *in) {
    in->document->has_beams = true;
    return true;
}

static bool read_relationship(xml_reader *in) {
    const char *type = attribute(in, "Type"), *target = attribute(in, "Target");
    bool is_root = type && target && strstr(type, "/3dmodel") && !in->document->files.count;
    return !is_root || find_file(in->document, target) != NO_INDEX || FAIL_OUT_OF_MEMORY(in->why);
}

static bool read_element(xml_reader *in, const char *name) {
    // One with nothing to `read` starts a resource of its kind. The others lie within one.
    static const struct {
        const char *name;
        resource_kind kind;
        bool (*read)(xml_reader *in);
    } elements[] = {
        {"triangle", RESOURCE_OBJECT, read_triangle},
        {"vertex", RESOURCE_OBJECT, read_vertex},
        {"component", RESOURCE_OBJECT, read_component},
        {"beam", RESOURCE_OBJECT, note_beam},
        {"base", RESOURCE_COLORS, read_color},
        {"color", RESOURCE_COLORS, read_color},
        {"tex2coord", RESOURCE_UVS, read_uv},
        {"multi", RESOURCE_LAYERS, read_layers},
        {"Relationship", RESOURCE_UNDEFINED, read_relationship},
        {"object", RESOURCE_OBJECT, NULL},
        {"basematerials", RESOURCE_COLORS, NULL},
        {"colorgroup", RESOURCE_COLORS, NULL},
        {"texture2d", RESOURCE_IMAGE, NULL},
        {"texture2dgroup", RESOURCE_UVS, NULL},
        {"multiproperties", RESOURCE_LAYERS, NULL},
        {"compositematerials", RESOURCE_OTHER, NULL},
    };
    resource_kind open = in->resource == NO_INDEX ? RESOURCE_UNDEFINED : open_resource(in)->kind;
    for (size_t i = 0; i < COUNT_OF(elements); i++) {
        if (strcmp(name, elements[i].name) != 0)
            continue;
        if (!elements[i].read)
            return in->depth != RESOURCE_DEPTH || start_resource(in, elements[i].kind);
        return open != elements[i].kind || elements[i].read(in);
    }
    return in->file != 0 || strcmp(name, "item") != 0 || read_item(in);
}

static void start_element(void *context, const char *name, const char **attributes) {
    xml_reader *in = context;
    in->depth++;
    in->attributes = attributes;
    if (read_element(in, without_prefix(name)))
        return;
    in->failed = true;
    XML_StopParser(in->parser, XML_FALSE);
}

static void end_element(void *context, const char *name) {
    (void)name;
    xml_reader *in = context;
    if (in->depth-- == RESOURCE_DEPTH)
        in->resource = NO_INDEX;
}

static bool parse_block(void *context, const char *bytes, size_t size, failure *why) {
    xml_reader *in = context;
    if (XML_Parse(in->parser, bytes, (int)size, size == 0) == XML_STATUS_OK)
        return true;
    enum XML_Error error = XML_GetErrorCode(in->parser);
    if (error == XML_ERROR_NO_MEMORY)
        return FAIL_OUT_OF_MEMORY(why);
    if (!in->failed)
        failure_set(why, STATUS_INPUT, "damaged or cut short: %s", XML_ErrorString(error));
    return FAIL_IN(why, "line %lu", XML_GetCurrentLineNumber(in->parser));
}

// `file` is NO_INDEX for an entry that is no model.
static bool parse_entry(mf_document *document, const char *name, uint32_t file, failure *why) {
    xml_reader in = {document, XML_ParserCreate(NULL), file, .resource = NO_INDEX, .why = why};
    if (!in.parser)
        return FAIL_OUT_OF_MEMORY(why);
    XML_SetUserData(in.parser, &in);
    XML_SetElementHandler(in.parser, start_element, end_element);
    bool ok = mf_archive_read(&document->archive, name, parse_block, &in, why);
    XML_ParserFree(in.parser);
    return ok;
}

bool mf_parse(mf_document *document, failure *why) {
    if (mf_archive_has(&document->archive, RELATIONSHIPS) &&
        !parse_entry(document, RELATIONSHIPS, NO_INDEX, why))
        return false;
    if (!document->files.count && find_file(document, USUAL_ROOT) == NO_INDEX)
        return FAIL_OUT_OF_MEMORY(why);
    for (uint32_t file = 0; file < document->files.count; file++)
        if (!parse_entry(document, document->files.items[file], file, why))
            return false;
    return true;
}

void mf_document_free(mf_document *document) {
    for (uint32_t i = 0; i < document->resources.count; i++) {
        mf_resource *resource = &document->resources.items[i];
        free(resource->name);
        ARRAY_FREE(resource->values);
        ARRAY_FREE(resource->positions);
        ARRAY_FREE(resource->triangles);
        ARRAY_FREE(resource->components);
    }
    for (uint32_t i = 0; i < document->files.count; i++)
        free(document->files.items[i]);
    ARRAY_FREE(document->files);
    ARRAY_FREE(document->resources);
    ARRAY_FREE(document->build);
    key_set_free(&document->file_keys);
    key_set_free(&document->resource_keys);
    mf_archive_close(&document->archive);
}
