#include "app/batch/coco.h"

#include "app/batch/categories.h"
#include "render/shot/masks.h"
#include "scene/util/parallel.h"
#include "scene/util/paths.h"

typedef struct coco_image {
    uint32_t view, width, height;
} coco_image;

typedef struct coco_file {
    const plan *p;
    json_writer writer;
    ARRAY(coco_image) images;
    uint32_t annotations;
} coco_file;

// Each file costs a wait, so they are read many at a time.
enum {
    TABLES_AT_ONCE = 128
};

typedef struct table_reading {
    const plan *p;
    uint32_t view;
    char path[PATH_MAX + 32];
    json_document document;
    bool ok, is_there;
    failure why;
} table_reading;

// What an annotation takes from a row of a table of objects.
typedef struct coco_annotation {
    uint32_t instance, category, area, box[4], whole_box[4];
    double share;
    const char *runs;
} coco_annotation;

static bool list_view(const plan *p, uint32_t view, shot_files *files, failure *why) {
    uint32_t input = plan_find_input(p, view);
    return plan_list_files(p, input, view - p->inputs.items[input].first, files, why);
}

// A picture gets its name after the files beside it.
static bool is_written(const shot_files *files) {
    return file_size(files->paths[0]) > 0 && file_size(files->paths[files->object_table]) > 0;
}

static bool read_count(json_node node, uint32_t *count, failure *why) {
    return json_require(node, why) && json_get_count(node, 0, UINT32_MAX, count, why);
}

static bool read_box(json_node node, uint32_t box[4], failure *why) {
    bool ok = true;
    for (size_t i = 0; ok && i < 4; i++)
        ok = read_count(json_element(&node, i), &box[i], why);
    return ok;
}

static bool read_annotation(json_node object, coco_annotation *found, failure *why) {
    json_node mask = json_member(&object, "segmentation"), runs = json_member(&mask, "counts");
    return read_count(json_member(&object, "instance"), &found->instance, why) &&
           read_count(json_member(&object, "category_id"), &found->category, why) &&
           read_count(json_member(&object, "visible_pixels"), &found->area, why) &&
           read_box(json_member(&object, "visible_box"), found->box, why) &&
           read_box(json_member(&object, "whole_box"), found->whole_box, why) &&
           json_get_double(json_member(&object, "visible_share"), 0, 1, &found->share, why) &&
           json_require(runs, why) && json_get_string(runs, &found->runs, why);
}

static void write_annotation(coco_file *coco, const coco_annotation *found) {
    json_writer *w = &coco->writer;
    coco_image shown = coco->images.items[coco->images.count - 1];
    write_item(w, NULL);
    bool outer = write_open(w, '{', false);
    write_count(w, "id", ++coco->annotations);
    write_count(w, "image_id", shown.view + 1);
    write_count(w, "category_id", found->category);
    write_count(w, "iscrowd", 0);
    write_box(w, "bbox", found->box);
    write_count(w, "area", found->area);
    write_count(w, "instance", found->instance);
    write_double(w, "visible_share", found->share);
    write_box(w, "whole_box", found->whole_box);
    write_segmentation(w, shown.width, shown.height, found->runs);
    write_close(w, '}', outer);
}

static bool add_object(void *context, json_node object, failure *why) {
    coco_file *coco = context;
    coco_annotation found = {0};
    if (!read_annotation(object, &found, why))
        return false;
    const char *renumbered = plan_renumbered_category(coco->p, object.value);
    if (renumbered)
        return JSON_FAIL(object, why,
                         "this run does not give \"%s\" the number %u; fix the numbers with "
                         "--categories, or delete this file to render its picture again",
                         renumbered, found.category);
    if (found.category && found.area)
        write_annotation(coco, &found);
    return true;
}

static bool add_table(coco_file *coco, uint32_t view, json_node root, failure *why) {
    coco_image added = {.view = view};
    json_node objects = json_member(&root, "objects");
    return json_check_version(root, OBJECT_TABLE_VERSION, why) &&
           read_count(json_member(&root, "width"), &added.width, why) &&
           read_count(json_member(&root, "height"), &added.height, why) &&
           (ARRAY_PUSH(coco->images, added) || FAIL_OUT_OF_MEMORY(why)) &&
           json_require(objects, why) && json_for_each(objects, add_object, coco, why);
}

static void read_table(void *context, size_t index) {
    table_reading *reading = (table_reading *)context + index;
    shot_files files;
    reading->ok = list_view(reading->p, reading->view, &files, &reading->why);
    reading->is_there = reading->ok && is_written(&files);
    if (!reading->is_there)
        return;
    // The document keeps a pointer to its name.
    snprintf(reading->path, sizeof reading->path, "%s", files.paths[files.object_table]);
    reading->ok = json_document_read(reading->path, &reading->document, &reading->why);
}

static bool add_pictures(coco_file *coco, uint32_t first, table_reading *readings, failure *why) {
    uint32_t count = minu(TABLES_AT_ONCE, coco->p->pictures - first);
    for (uint32_t i = 0; i < count; i++)
        readings[i] = (table_reading){coco->p, .view = first + i};
    parallel_for(count, read_table, readings);
    bool ok = true;
    for (table_reading *next = readings; next < readings + count; next++) {
        if (ok && !next->ok)
            *why = next->why;
        ok = ok && next->ok &&
             (!next->is_there || add_table(coco, next->view, json_root(&next->document), why));
        if (next->is_there)
            json_document_free(&next->document);
    }
    return ok;
}

static bool write_annotations(coco_file *coco, failure *why) {
    table_reading *readings = calloc(TABLES_AT_ONCE, sizeof *readings);
    bool ok = readings || FAIL_OUT_OF_MEMORY(why);
    write_item(&coco->writer, "annotations");
    write_open(&coco->writer, '[', true);
    for (uint32_t first = 0; ok && first < coco->p->pictures; first += TABLES_AT_ONCE)
        ok = add_pictures(coco, first, readings, why);
    write_close(&coco->writer, ']', true);
    free(readings);
    return ok;
}

static bool write_images(coco_file *coco, failure *why) {
    json_writer *w = &coco->writer;
    write_item(w, "images");
    write_open(w, '[', true);
    for (uint32_t i = 0; i < coco->images.count; i++) {
        coco_image listed = coco->images.items[i];
        shot_files files;
        if (!list_view(coco->p, listed.view, &files, why))
            return false;
        write_item(w, NULL);
        bool outer = write_open(w, '{', false);
        write_count(w, "id", listed.view + 1);
        write_word(w, "file_name", path_relative(coco->p->coco.text, files.paths[0]).text);
        write_count(w, "width", listed.width);
        write_count(w, "height", listed.height);
        write_close(w, '}', outer);
    }
    write_close(w, ']', true);
    return true;
}

static void write_categories(json_writer *w, const category_table *table) {
    const char *name;
    json_t *number;
    write_item(w, "categories");
    write_open(w, '[', true);
    json_object_foreach (table->numbers, name, number) {
        write_item(w, NULL);
        bool outer = write_open(w, '{', false);
        write_count(w, "id", (uint32_t)json_integer_value(number));
        write_word(w, "name", name);
        write_word(w, "supercategory", name);
        write_close(w, '}', outer);
    }
    write_close(w, ']', true);
}

// Annotations come before images, whose sizes are learned on the way.
static bool write_document(coco_file *coco, failure *why) {
    json_writer *w = &coco->writer;
    write_open(w, '{', true);
    write_item(w, "info");
    write_text(w, "{\"description\": \"Rendered by raysmith\"}");
    write_item(w, "licenses");
    write_text(w, "[]");
    write_categories(w, &coco->p->categories);
    if (!write_annotations(coco, why) || !write_images(coco, why))
        return false;
    write_close(w, '}', true);
    write_text(w, "\n");
    return !w->failed || FAIL_OUT_OF_MEMORY(why);
}

static bool is_left_to_others(const plan *p) {
    for (uint32_t view = 0; p->share.count > 1 && view < p->pictures; view++) {
        shot_files files;
        failure impossible;
        if (list_view(p, view, &files, &impossible) && !is_written(&files)) {
            fprintf(stderr,
                    "Left %s to the last shard, since %s is not there yet; a run with "
                    "--skip-existing and no --shard writes it too\n",
                    p->coco.text, files.paths[0]);
            return true;
        }
    }
    return false;
}

bool coco_gather(const plan *p, failure *why) {
    if (is_left_to_others(p))
        return true;
    file_set one = {0};
    coco_file coco = {p, .writer = {file_set_open(&one, p->coco.text, why), .why = why}};
    bool ok = file_set_finish(&one, coco.writer.stream && write_document(&coco, why), why);
    if (ok)
        fprintf(stderr, "Wrote %s (images: %u, annotations: %u)%s\n", p->coco.text,
                coco.images.count, coco.annotations,
                p->categories.greatest ? "" : "; no object has a category, so try --category");
    ARRAY_FREE(coco.images);
    return ok;
}
