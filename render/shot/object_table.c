#include "render/shot/object_table.h"

#include "render/shot/masks.h"
#include "scene/util/text.h"

static bool copy_name(const char *name, char **copy) {
    return !name || !*name || (*copy = strdup(name));
}

static caller_array column_of_rows(uint32_t *first, uint32_t width) {
    caller_array column = host_column(first, dense_layout(NUMBER_INT32, width), sizeof(object_row));
    column.name = "the objects' table";
    return column;
}

bool object_table_start(object_table *table, const scene *s, const category_table *categories,
                        const sized_camera *shown, object_arrays *arrays, failure *why) {
    uint32_t count = s->object_ids.count + 1;
    object_row *rows = calloc(count, sizeof *rows);
    if (!rows)
        return FAIL_OUT_OF_MEMORY(why);
    *table = (object_table){rows, count, shown->width, shown->height, affine_identity()};
    affine_invert(camera_to_world(&shown->view, s->up, AXES_OF_OPENCV), &table->world_to_camera);
    *arrays = (object_arrays){count,
                              {[FACT_visible_pixels] = column_of_rows(&rows->visible_pixels, 1),
                               [FACT_whole_pixels] = column_of_rows(&rows->whole_pixels, 1),
                               [FACT_visible_box] = column_of_rows(rows->visible_box, 4),
                               [FACT_whole_box] = column_of_rows(rows->whole_box, 4)}};
    for (uint32_t i = 0; i < s->objects.count; i++) {
        const scene_object *object = &s->objects.items[i];
        if (object->kind != OBJECT_SHAPE && object->kind != OBJECT_MODEL)
            continue;
        object_row *row = &rows[object->id];
        *row = (object_row){.is_listed = true, .to_world = scene_world_transform(s, i)};
        if (!copy_name(object->name, &row->name) ||
            !copy_name(scene_category(s, i), &row->category))
            return FAIL_OUT_OF_MEMORY(why);
        row->category_number = category_number(categories, row->category);
    }
    return true;
}

void object_table_free(object_table *table) {
    for (uint32_t id = 0; id < table->count; id++) {
        free(table->rows[id].name);
        free(table->rows[id].category);
    }
    free(table->rows);
}

static void write_matrix(json_writer *w, const char *key, affine transform) {
    const double rows[3][4] = AFFINE_ROWS(transform);
    write_item(w, key);
    write_text(w, "[");
    for (size_t i = 0; i < 3; i++)
        write_text(w, "[%s, %s, %s, %s], ", format_double(rows[i][0]).text,
                   format_double(rows[i][1]).text, format_double(rows[i][2]).text,
                   format_double(rows[i][3]).text);
    write_text(w, "[0, 0, 0, 1]]");
}

static void write_row(json_writer *w, const object_table *table, const object_masks *masks,
                      uint32_t id) {
    const object_row *row = &table->rows[id];
    write_item(w, NULL);
    bool outer = write_open(w, '{', true);
    write_count(w, "instance", id);
    write_word(w, "name", row->name);
    write_word(w, "category", row->category);
    write_count(w, "category_id", row->category_number);
    write_matrix(w, "object_to_world", row->to_world);
    write_matrix(w, "object_to_camera", affine_multiply(table->world_to_camera, row->to_world));
    write_count(w, "visible_pixels", row->visible_pixels);
    write_count(w, "whole_pixels", row->whole_pixels);
    write_double(w, "visible_share", (double)row->visible_pixels / maxu(row->whole_pixels, 1));
    write_box(w, "visible_box", row->visible_box);
    write_box(w, "whole_box", row->whole_box);
    char *runs = mask_encode(masks, id);
    w->failed |= !runs;
    write_segmentation(w, table->width, table->height, runs);
    free(runs);
    write_close(w, '}', outer);
}

static void write_table(json_writer *w, const object_table *table, const object_masks *masks) {
    write_open(w, '{', true);
    write_count(w, "version", OBJECT_TABLE_VERSION);
    write_count(w, "width", table->width);
    write_count(w, "height", table->height);
    write_item(w, "objects");
    write_open(w, '[', true);
    for (uint32_t id = 0; id < table->count; id++)
        if (table->rows[id].is_listed)
            write_row(w, table, masks, id);
    write_close(w, ']', true);
    write_close(w, '}', true);
    write_text(w, "\n");
}

bool object_table_write(file_set *set, const char *path, const object_table *table,
                        const uint32_t *instance, failure *why) {
    json_writer w = {file_set_open(set, path, why), .why = why};
    if (!w.stream)
        return false;
    object_masks masks = {.count = table->count, table->width, table->height};
    bool traced = masks_trace(&masks, instance);
    if (traced)
        write_table(&w, table, &masks);
    masks_free(&masks);
    return (traced && !w.failed) || FAIL_OUT_OF_MEMORY(why);
}
