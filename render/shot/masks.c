#include "render/shot/masks.h"

enum {
    MOST_LETTERS_A_RUN = 7
};

bool masks_trace(object_masks *masks, const uint32_t *instance) {
    index_list *edges = masks->edges = calloc(masks->count, sizeof *edges);
    if (!edges)
        return false;
    uint32_t last = 0;
    for (uint32_t x = 0, place = 0; x < masks->width; x++) {
        for (uint32_t y = 0; y < masks->height; y++, place++) {
            uint32_t id = instance[(size_t)y * masks->width + x];
            if (id == last)
                continue;
            if ((last && !ARRAY_PUSH(edges[last], place)) || (id && !ARRAY_PUSH(edges[id], place)))
                return false;
            last = id;
        }
    }
    return true;
}

void masks_free(object_masks *masks) {
    for (uint32_t id = 0; masks->edges && id < masks->count; id++)
        ARRAY_FREE(masks->edges[id]);
    free(masks->edges);
}

// Runs alternate, and the first is outside the mask.
static int64_t run_length(const object_masks *masks, const index_list *edges, uint32_t run) {
    int64_t end = run < edges->count ? edges->items[run] : (int64_t)masks->width * masks->height;
    return end - (run ? edges->items[run - 1] : 0);
}

// Five bits to a letter, from "0" on and the lowest first. A sixth bit says that more follow.
static char *put_signed(char *text, int64_t number) {
    for (; number < -16 || number >= 16; number >>= 5)
        *text++ = (char)('0' + 32 + (number & 31));
    *text++ = (char)('0' + (number & 31));
    return text;
}

char *mask_encode(const object_masks *masks, uint32_t id) {
    const index_list *edges = &masks->edges[id];
    char *text = calloc((size_t)edges->count + 2, MOST_LETTERS_A_RUN), *end = text;
    // From the fourth on, a run is given by how much longer it is than the last of its kind.
    for (uint32_t run = 0; text && run <= edges->count; run++)
        end = put_signed(end, run_length(masks, edges, run) -
                                  (run > 2 ? run_length(masks, edges, run - 2) : 0));
    return text;
}

void write_segmentation(json_writer *w, uint32_t width, uint32_t height, const char *runs) {
    write_item(w, "segmentation");
    bool outer = write_open(w, '{', false);
    write_item(w, "size");
    write_text(w, "[%u, %u]", height, width);
    write_word(w, "counts", runs);
    write_close(w, '}', outer);
}

void write_box(json_writer *w, const char *key, const uint32_t box[4]) {
    write_item(w, key);
    write_text(w, "[%u, %u, %u, %u]", box[0], box[1], box[2], box[3]);
}
