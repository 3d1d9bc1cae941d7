#include "render/shot/id_table.h"

#include "scene/file/json_writer.h"
#include "scene/space/placement.h"

enum {
    ID_TABLE_VERSION = 1
};

typedef struct id_walk {
    const scene *s;
    json_writer writer;
    uint32_t id; // of the last placement
} id_walk;

static bool write_row(void *context, const placement *placed) {
    id_walk *walk = context;
    const scene *s = walk->s;
    const scene_object *object = &s->objects.items[placed->object];
    walk->id++;
    if (placed->kind == PLACED_LIGHT)
        return true;
    json_writer *w = &walk->writer;
    write_item(w, NULL);
    bool outer = write_open(w, '{', false);
    write_count(w, "id", walk->id);
    write_count(w, "object", placed->object_id - 1);
    write_word(w, "name", object->name);
    write_word(w, "part",
               placed->kind == PLACED_MESH ? s->models.items[object->model].parts[placed->part].name
                                           : NULL);
    write_word(w, "material",
               placed->material != NO_INDEX ? s->materials.items[placed->material].name : NULL);
    write_close(w, '}', outer);
    return true;
}

bool id_table_encode(const scene *s, encoded_image *encoded, failure *why) {
    id_walk walk = {s, {open_memstream(&encoded->bytes, &encoded->size), .why = why}, 0};
    json_writer *w = &walk.writer;
    write_open(w, '{', true);
    write_count(w, "version", ID_TABLE_VERSION);
    write_item(w, "ids");
    write_open(w, '[', true);
    scene_visit(s, 0, s->objects.count, write_row, &walk);
    write_close(w, ']', true);
    write_close(w, '}', true);
    write_text(w, "\n");
    return (w->stream && fclose(w->stream) == 0 && !w->failed && encoded->bytes) ||
           FAIL_OUT_OF_MEMORY(why);
}
