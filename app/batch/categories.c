#include "app/batch/categories.h"

#include "app/batch/list.h"
#include "scene/file/scene_file.h"
#include "scene/limits.h"
#include "scene/util/encoding.h"
#include "scene/util/text.h"

static bool add_listed(void *context, const list_line *line, failure *why) {
    uint32_t number = 0;
    if (*line->name && !parse_count(line->name, 1, MAX_CATEGORY_NUMBER, &number, why))
        return FAIL_IN(why, "the number of \"%s\"", line->input);
    char *name = utf8_copy(line->input, STRAY_AS_LATIN1);
    bool ok = name ? categories_add(context, name, number, why) : FAIL_OUT_OF_MEMORY(why);
    free(name);
    return ok;
}

static bool read_listed(const char *path, category_table *table, failure *why) {
    if (list_read(path, add_listed, table, why))
        return table->greatest || FAIL(why, STATUS_INPUT, "%s: lists no category", path);
    why->status = STATUS_INPUT;
    return false;
}

typedef struct scene_level {
    category_table *table;
    uint32_t depth;
} scene_level;

static bool note_object(void *context, json_node object, failure *why) {
    scene_level below = *(const scene_level *)context;
    const char *name = json_string_value(json_member(&object, "category").value);
    if (below.depth++ > MAX_GROUP_DEPTH + 1)
        return true;
    return categories_note(below.table, name, why) &&
           json_for_each(json_member(&object, "objects"), note_object, &below, why);
}

// Reads none of the files that the scene names. One that is bad is reported in its turn.
static bool note_scene_file(category_table *table, const char *path, failure *why) {
    json_document document;
    bool ok = json_document_read_deferring(path, "objects", &document, why) &&
              note_object(&(scene_level){table, 0}, json_root(&document), why);
    json_document_free(&document);
    return ok || why->kind != FAILURE_NO_MEMORY;
}

bool plan_number_categories(plan *p, failure *why) {
    if (!maps_name_objects(p->maps))
        return true;
    const char *listed = flag_text(p->args, "categories");
    if (listed)
        return read_listed(listed, &p->categories, why);
    for (uint32_t i = 0; i < p->inputs.count; i++) {
        const batch_input *input = &p->inputs.items[i];
        if (!categories_note(&p->categories, input->category, why) ||
            (path_is_scene_file(input->path) && !note_scene_file(&p->categories, input->path, why)))
            return false;
    }
    return true;
}

bool plan_apply_categories(const plan *p, uint32_t input, scene *s, failure *why) {
    const batch_input *given = &p->inputs.items[input];
    const char *listed = flag_text(p->args, "categories");
    for (uint32_t i = 0; i < s->objects.count; i++) {
        scene_object *object = &s->objects.items[i];
        if (object->parent == NO_INDEX && !object->category)
            object->category = given->category;
        bool is_drawn = object->kind == OBJECT_SHAPE || object->kind == OBJECT_MODEL;
        const char *name = is_drawn ? scene_category(s, i) : NULL;
        if (name && *name && !category_number(&p->categories, name))
            return FAIL(why, STATUS_INPUT, "%s: the category \"%s\" %s%s", given->path, name,
                        listed ? "is not in " : "was not there when this run began",
                        listed ? listed : "");
    }
    return true;
}

const char *plan_renumbered_category(const plan *p, const json_t *object) {
    const char *name = json_string_value(json_object_get(object, "category"));
    double number = json_number_value(json_object_get(object, "category_id"));
    return category_number(&p->categories, name) == number ? NULL : name;
}
