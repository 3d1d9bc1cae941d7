#include "scene/formats/ply/splats.h"

#include <stdio.h>

#include "scene/formats/ply/mesh.h"
#include "scene/formats/splats.h"
#include "scene/util/parallel.h"

enum {
    MOST_PROPERTIES = 1024,
    NAME_BYTES = 24
};

// The places of its properties in a record. Scales are logarithms, the opacity is a logit, and the
// rotation's real part comes first.
typedef struct splat_columns {
    uint32_t first[3], opacity, scale[3], rotation[4];
    uint32_t rest[3][MOST_SPLAT_TERMS - 1]; // all of red, then of green, then of blue
    uint32_t rest_count, degree;
} splat_columns;

static uint32_t column_named(const ply_element *element, const char *name) {
    for (uint32_t i = 0; i < element->properties.count; i++)
        if (word_is(element->properties.items[i].name, name))
            return i;
    return NO_INDEX;
}

static uint32_t column_numbered(const ply_element *element, const char *stem, uint32_t number) {
    char name[NAME_BYTES];
    snprintf(name, sizeof name, "%s_%u", stem, number);
    return column_named(element, name);
}

// The first that a splat cannot do without, or NULL. Flat ones have no third scale.
static const char *missing_property(const ply_element *element) {
    static const char *const needed[] = {"f_dc_0",  "f_dc_1", "f_dc_2", "opacity", "scale_0",
                                         "scale_1", "rot_0",  "rot_1",  "rot_2",   "rot_3"};
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (column_named(element, needed[i]) == NO_INDEX)
            return needed[i];
    return NULL;
}

static bool find_columns(const ply_element *element, splat_columns *at) {
    if (element->kind != ELEMENT_VERTICES || element->has_lists ||
        element->properties.count > MOST_PROPERTIES || missing_property(element))
        return false;
    *at = (splat_columns){.opacity = column_named(element, "opacity")};
    for (uint32_t i = 0; i < 4; i++)
        at->rotation[i] = column_numbered(element, "rot", i);
    for (uint32_t i = 0; i < 3; i++) {
        at->first[i] = column_numbered(element, "f_dc", i);
        at->scale[i] = column_numbered(element, "scale", i);
    }
    while (column_numbered(element, "f_rest", at->rest_count) != NO_INDEX)
        at->rest_count++;
    while (at->degree < MOST_SPLAT_DEGREE &&
           3 * (splat_term_count(at->degree + 1) - 1) <= at->rest_count)
        at->degree++;
    for (uint32_t channel = 0; channel < 3; channel++)
        for (uint32_t i = 0; i + 1 < splat_term_count(at->degree); i++)
            at->rest[channel][i] =
                column_numbered(element, "f_rest", channel * (at->rest_count / 3) + i);
    return true;
}

const ply_element *ply_find_splats(const ply_header *header) {
    const ply_element *found = NULL;
    splat_columns at;
    for (const ply_element *e = header->elements.items;
         e < header->elements.items + header->elements.count; e++) {
        if (ply_holds_faces(e) && e->count)
            return NULL;
        found = find_columns(e, &at) ? e : found;
    }
    return found;
}

static bool is_of_a_splat(const ply_property *property) {
    static const char *const starts[] = {"f_dc_", "f_rest_", "scale_", "rot_", "opacity", NULL};
    for (const char *const *start = starts; *start; start++)
        if (span_length(property->name) >= strlen(*start) &&
            strncmp(property->name.at, *start, strlen(*start)) == 0)
            return true;
    return property->role != ROLE_NONE; // which tools add for viewers that know no splats
}

void ply_warn_beside_splats(const char *path, const ply_header *header, warning_list *warnings) {
    const ply_element *splats = ply_find_splats(header);
    splat_columns at = {0};
    find_columns(splats, &at);
    if (at.rest_count > 3 * (splat_term_count(at.degree) - 1))
        warn(warnings, "%s: harmonics above degree %u are ignored", path, at.degree);
    for (uint32_t i = 0; i < header->elements.count; i++)
        ply_warn_if_ignored(path, &header->elements.items[i], warnings);
    for (uint32_t i = 0; i < splats->properties.count; i++)
        if (!is_of_a_splat(&splats->properties.items[i])) {
            warn(warnings, "%s: the splats' property '%s', and any others of its kind, are ignored",
                 path, excerpt(splats->properties.items[i].name).text);
            return;
        }
}

void ply_warn_of_partial_splats(const char *path, const ply_header *header,
                                warning_list *warnings) {
    for (const ply_element *e = header->elements.items;
         e < header->elements.items + header->elements.count; e++)
        if (column_named(e, "f_dc_0") != NO_INDEX && missing_property(e))
            warn(warnings, "%s: is not read as splats, since it lacks the property '%s'", path,
                 missing_property(e));
}

static float float_at(const double *values, uint32_t column) {
    return is_coordinate(values[column]) ? (float)values[column] : NAN;
}

static float scale_at(const double *values, uint32_t column) {
    return column == NO_INDEX ? 0 : values[column] < 80 ? (float)exp(values[column]) : NAN;
}

static void store_splat(const splat_columns *at, const double *values, size_t index, mesh *set) {
    set->splats.shapes[index] =
        (splat_shape){v4(float_at(values, at->rotation[1]), float_at(values, at->rotation[2]),
                         float_at(values, at->rotation[3]), float_at(values, at->rotation[0])),
                      v3(scale_at(values, at->scale[0]), scale_at(values, at->scale[1]),
                         scale_at(values, at->scale[2])),
                      (float)(1 / (1 + exp(-values[at->opacity])))};
    size_t count = splat_term_count(at->degree);
    vec3 *terms = set->splats.harmonics + index * count;
    terms[0] = v3(float_at(values, at->first[0]), float_at(values, at->first[1]),
                  float_at(values, at->first[2]));
    for (size_t i = 0; i + 1 < count; i++)
        terms[i + 1] = v3(float_at(values, at->rest[0][i]), float_at(values, at->rest[1][i]),
                          float_at(values, at->rest[2][i]));
    if (splat_flaw(set, index))
        set->positions[index] = v3_all(NAN);
}

typedef struct splat_job {
    const ply_cursor *start;
    const ply_element *element;
    splat_columns at;
    mesh *set;
} splat_job;

// The records have been read once already, for their positions, and so are known to be whole.
static void read_records(void *context, slice own) {
    const splat_job *job = context;
    double values[MOST_PROPERTIES];
    ply_cursor cursor = {job->start->header, job->start->rest, job->start->ignores_lines,
                         .by_property = values};
    cursor.rest.at += own.first * job->element->least_size;
    failure why;
    for (size_t i = own.first; i < own.end && ply_read_record(&cursor, job->element, &why); i++)
        store_splat(&job->at, values, i, job->set);
}

bool ply_read_splats(const ply_cursor *start, const ply_element *element, mesh *set, failure *why) {
    splat_job job = {start, element, .set = set};
    find_columns(element, &job.at);
    free(set->colors);
    set->colors = NULL;
    set->splats.is_y_down = true;
    if (!mesh_allocate_splats(set, job.at.degree))
        return FAIL_OUT_OF_MEMORY(why);
    // Lines of text cannot be found by counting, so they are all one slice.
    parallel_slices(element->count, start->header->is_text ? UINT32_MAX : SLICE_ITEMS, read_records,
                    &job);
    return true;
}

static void declare(FILE *header, const char *type, const char *stem, size_t count) {
    for (size_t i = 0; i < count; i++)
        fprintf(header, "property %s %s_%zu\n", type, stem, i);
}

// The opacity and the scales are doubles, which round back to the same floats.
static char *encode_splat(const mesh *set, size_t index, char *next) {
    size_t count = splat_term_count(set->splats.degree);
    const vec3 *terms = set->splats.harmonics + index * count;
    const splat_shape *shape = &set->splats.shapes[index];
    next = mempcpy(next, &set->positions[index], sizeof(vec3));
    next = mempcpy(next, terms, sizeof(vec3));
    for (uint32_t channel = 0; channel < 3; channel++)
        for (size_t i = 1; i < count; i++)
            next = mempcpy(next, &(float){v3_axis(terms[i], channel)}, sizeof(float));
    const double wide[] = {log((double)shape->opacity) - log(1.0 - shape->opacity),
                           log((double)shape->scale.x), log((double)shape->scale.y),
                           log((double)shape->scale.z)};
    const float rotation[] = {shape->rotation.w, shape->rotation.x, shape->rotation.y,
                              shape->rotation.z};
    return mempcpy(mempcpy(next, wide, sizeof wide), rotation, sizeof rotation);
}

bool ply_encode_splats(const mesh *set, char **bytes, size_t *size, failure *why) {
    char text[2048] = "";
    FILE *header = fmemopen(text, sizeof text, "w");
    if (!header)
        return FAIL_OUT_OF_MEMORY(why);
    fprintf(header,
            "ply\nformat " PLY_OWN_FORMAT
            " 1.0\nelement vertex %u\nproperty float x\nproperty float y\nproperty float z\n",
            set->vertex_count);
    declare(header, "float", "f_dc", 3);
    declare(header, "float", "f_rest", 3 * (size_t)(splat_term_count(set->splats.degree) - 1));
    fputs("property double opacity\n", header);
    declare(header, "double", "scale", 3);
    declare(header, "float", "rot", 4);
    fputs("end_header\n", header);
    fclose(header);
    size_t record = sizeof(vec3) + harmonics_byte_count(set) + 4 * sizeof(double) + sizeof(vec4);
    if (!(*bytes = malloc(*size = strlen(text) + record * set->vertex_count)))
        return FAIL_OUT_OF_MEMORY(why);
    char *next = mempcpy(*bytes, text, strlen(text));
    for (size_t i = 0; i < set->vertex_count; i++)
        next = encode_splat(set, i, next);
    return true;
}
