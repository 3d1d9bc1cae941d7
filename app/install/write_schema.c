// write_schema TEMPLATE OUTPUT, a step of the build, makes the scene file's JSON Schema. Keys,
// words and ranges come from the reader's own tables. The template adds what the reader does in
// code, and the build fails if the two disagree on which keys those are.
#include <jansson.h>
#include <stdio.h>

#include "scene/file/scene_file.h"
#include "scene/file/schema.h"

// `chosen` has a bit for each word.
static json_t *words_schema(const char *const *words, unsigned chosen) {
    json_t *list = json_array();
    for (unsigned i = 0; words[i]; i++)
        if (chosen >> i & 1)
            json_array_append_new(list, json_string(words[i]));
    return json_pack("{so}", "enum", list);
}

static json_t *limit_json(double limit) {
    bool is_whole = fabs(limit) < 1e15 && limit == floor(limit);
    return is_whole ? json_integer((json_int_t)limit) : json_real(limit);
}

static json_t *field_schema(const field *row) {
    field_type type = row->type;
    if (row->words)
        return words_schema(row->words, ~0u);
    if (field_is_switch(row))
        return json_pack("{ss}", "type", "boolean");
    bool is_whole = field_holds_counts(row);
    json_t *number = json_pack("{ss so so}", "type", is_whole ? "integer" : "number", "minimum",
                               limit_json(row->min), "maximum", limit_json(row->max));
    int width = (int)field_width(row);
    if (width == 1)
        return number;
    json_t *list = json_pack("{ss so si si}", "type", "array", "items", number, "minItems", width,
                             "maxItems", width);
    if (is_whole || type == FIELD_VECTOR)
        return list;
    json_t *forms = json_pack("[oO]", list, number);
    if (type == FIELD_COLOR)
        json_array_append_new(
            forms, json_pack("{ss ss}", "type", "string", "pattern", "^#[0-9a-fA-F]{6}$"));
    if (row->unset)
        json_array_append_new(forms, json_pack("{ss}", "const", row->unset));
    return json_pack("{so}", "anyOf", forms);
}

static json_t *member(json_t *object, const char *key) {
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

typedef struct record {
    const char *name; // among the template's definitions; NULL for the root
    const field *fields;
    const char *const *types; // the words of its "type", where that decides its keys
    unsigned implied_types;   // those that it may have with no "type"
} record;

// What a key that only some types have asks of the "type" beside it.
static json_t *dependency(const record *owner, unsigned types) {
    if (owner->fields == object_fields && types >> TYPE_SHAPE & 1)
        types |= ~0u << TYPE_SHAPE;
    json_t *rule = json_pack("{s{so}}", "properties", "type", words_schema(owner->types, types));
    if (!(types & owner->implied_types))
        json_object_set_new(rule, "required", json_pack("[s]", "type"));
    return rule;
}

// A key has two rows where it means one thing to some types and another to others. Gives the last,
// and the types of both.
static const field *gather_rows(const field *table, const char *key, unsigned *types) {
    const field *last = NULL;
    *types = 0;
    for (const field *row = table; row->key; row++)
        if (strcmp(row->key, key) == 0) {
            last = row;
            *types |= row->only_for;
        }
    return last;
}

static bool complete_record(json_t *schema, const record *owner) {
    json_t *properties = member(schema, "properties");
    size_t count = 0;
    for (const field *row = owner->fields; row->key; row++) {
        unsigned types;
        if (row != gather_rows(owner->fields, row->key, &types))
            continue;
        count++;
        if (row->type != FIELD_SPECIAL)
            json_object_set_new(properties, row->key, field_schema(row));
        if (!json_object_get(properties, row->key))
            return fprintf(stderr, "the schema's template lacks \"%s\"\n", row->key), false;
        if (owner->types && types)
            json_object_set_new(member(schema, "dependencies"), row->key, dependency(owner, types));
    }
    json_object_set_new(schema, "type", json_string("object"));
    json_object_set_new(schema, "additionalProperties", json_false());
    if (count != json_object_size(properties))
        return fputs("the schema's template has a key that the reader lacks\n", stderr), false;
    return true;
}

// What the template refers to.
static void add_definitions(json_t *definitions) {
    static const field amount = {"", FIELD_DOUBLE, .max = MAX_MAGNITUDE};
    static const field radiance = {"", FIELD_COLOR, .max = MAX_MAGNITUDE};
    static const field vector = {"", FIELD_VECTOR, .min = -MAX_MAGNITUDE, .max = MAX_MAGNITUDE};
    unsigned flat = 0;
    for (shape_kind shape = 0; shape < SHAPE_COUNT; shape++)
        flat |= shape_half_height(shape) == 0 ? 1u << (TYPE_SHAPE + shape) : 0;
    const struct {
        const char *name;
        json_t *schema;
    } added[] = {
        {"amount", field_schema(&amount)},
        {"radiance", field_schema(&radiance)},
        {"vector", field_schema(&vector)},
        {"size", field_schema(&size_field)},
        {"flat_size", field_schema(&flat_size_field)},
        {"flat_shape", words_schema(object_type_names, flat)},
        {"object_type", words_schema(object_type_names, ~0u)},
        {"material_type", words_schema(material_type_names, ~0u)},
        {"environment_type", words_schema(environment_names, ~0u)},
        {"texture_slot", words_schema(texture_slot_names, ~0u)},
    };
    for (size_t i = 0; i < COUNT_OF(added); i++)
        json_object_set_new(definitions, added[i].name, added[i].schema);
    for (const field *row = style_fields; row->key; row++)
        if (row->type != FIELD_SPECIAL)
            json_object_set_new(definitions, row->key, field_schema(row));
}

// A keyframe's members are as those of its owner.
static void complete_key(json_t *schema, const char *owner, const char *const *members) {
    json_t *properties = member(schema, "properties");
    json_object_set_new(properties, "time", field_schema(&key_time_field));
    json_object_set_new(properties, "interpolation", words_schema(interpolation_names, ~0u));
    for (; *members; members++)
        json_object_set_new(
            properties, *members,
            json_pack("{ss+++}", "$ref", "#/definitions/", owner, "/properties/", *members));
    json_object_update_new(schema, json_pack("{ss s[s] sb}", "type", "object", "required", "time",
                                             "additionalProperties", false));
}

static bool complete_schema(json_t *root) {
    const record records[] = {
        {.fields = root_fields},
        {"render", .fields = render_fields},
        {"camera", camera_fields, projection_names, 1u << PROJECTION_PERSPECTIVE},
        {"environment", environment_fields, environment_names,
         1u << ENVIRONMENT_CONSTANT | 1u << ENVIRONMENT_IMAGE},
        {"material", .fields = material_fields},
        {"texture", .fields = texture_fields},
        {"object", object_fields, object_type_names, ~0u}, // the template requires its type
    };
    json_t *definitions = member(root, "definitions");
    add_definitions(definitions);
    complete_key(member(definitions, "object_key"), "object", keyed_object_members);
    complete_key(member(definitions, "camera_key"), "camera", keyed_camera_members);
    json_object_set_new(member(member(root, "properties"), "version"), "maximum",
                        json_integer(SCENE_FILE_VERSION));
    for (const record *next = records; next < records + COUNT_OF(records); next++)
        if (!complete_record(next->name ? member(definitions, next->name) : root, next))
            return false;
    return true;
}

int main(int argc, char **argv) {
    json_error_t error = {.text = "usage: write_schema TEMPLATE OUTPUT"};
    json_t *root = argc == 3 ? json_load_file(argv[1], JSON_REJECT_DUPLICATES, &error) : NULL;
    if (!root)
        return fprintf(stderr, "line %d: %s\n", error.line, error.text), 1;
    bool ok = complete_schema(root) &&
              json_dump_file(root, argv[2], JSON_INDENT(2) | JSON_REAL_PRECISION(15)) == 0;
    json_decref(root);
    return !ok;
}
