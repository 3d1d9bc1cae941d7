#include "app/web/canvas.h"

#include <math.h>
#include <string.h>

#include "app/viewer/screen_pixels.h"
#include "scene/images/encode/encoders.h"
#include "scene/util/parallel.h"

enum {
    TILE_SIDE = 64
};

screen_texture *canvas_make_texture(canvas *c, const void *pixels, uint32_t width, uint32_t height,
                                    bool is_smooth) {
    screen_texture *made = malloc(sizeof *made);
    failure why;
    if (!made)
        return NULL;
    *made = (screen_texture){.serial = ++c->textures_made, .is_smooth = is_smooth};
    if (!image_create(&made->picture, width, height, PIXELS_RGBA8, &why)) {
        free(made);
        return NULL;
    }
    memcpy(made->picture.pixels, pixels, image_byte_count(&made->picture));
    return made;
}

void canvas_retire_texture(canvas *c, screen_texture *unwanted) {
    unwanted->next_retired = c->retired;
    c->retired = unwanted;
}

static void clear_figures(canvas *c) {
    c->figures.count = 0;
    for (screen_texture *first; (first = c->retired); free(first)) {
        c->retired = first->next_retired;
        image_free(&first->picture);
    }
}

void canvas_forget_sent(canvas *c) {
    for (uint32_t i = 0; i < c->tiles.count; i++)
        c->tiles.items[i].sent = 0;
}

bool canvas_begin(canvas *c, int width, int height, failure *why) {
    int columns = (width + TILE_SIDE - 1) / TILE_SIDE, rows = (height + TILE_SIDE - 1) / TILE_SIDE;
    uint32_t count = (uint32_t)(columns * rows);
    if (!ARRAY_RESERVE(c->tiles, count))
        return FAIL_OUT_OF_MEMORY(why);
    clear_figures(c);
    c->tiles.count = count;
    c->columns = columns;
    if (width != c->all.w || height != c->all.h)
        canvas_forget_sent(c);
    c->all = (SDL_Rect){0, 0, width, height};
    for (uint32_t i = 0; i < count; i++)
        c->tiles.items[i].drawn = 0;
    return true;
}

static uint64_t stir(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 32;
}

static uint64_t hash_figure(const figure *f) {
    uint64_t words[sizeof *f / 8], hash = f->texture ? f->texture->serial : 0;
    memcpy(words, f, sizeof words);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        hash = stir(hash, words[i]);
    return hash;
}

// The first pixel whose centre is at or past `edge`.
static int pixel_from(float edge) {
    return (int)ceilf(clampf(edge, -1, 1e6f) - 0.5f);
}

static void add_figure(canvas *c, figure f, SDL_Rect clip) {
    ui_point least = f.corners[0].at, most = least;
    for (int i = 1; i < (f.is_rectangle ? 2 : 3); i++) {
        ui_point at = f.corners[i].at;
        least = (ui_point){minf(least.x, at.x), minf(least.y, at.y)};
        most = (ui_point){maxf(most.x, at.x), maxf(most.y, at.y)};
    }
    int x = pixel_from(least.x), y = pixel_from(least.y);
    f.box = common_area((SDL_Rect){x, y, pixel_from(most.x) - x, pixel_from(most.y) - y},
                        common_area(clip, c->all));
    if (!f.box.w || !f.box.h || !ARRAY_PUSH(c->figures, f))
        return;
    uint64_t hash = hash_figure(&f);
    for (int row = f.box.y / TILE_SIDE; row * TILE_SIDE < f.box.y + f.box.h; row++)
        for (int column = f.box.x / TILE_SIDE; column * TILE_SIDE < f.box.x + f.box.w; column++) {
            tile *touched = &c->tiles.items[row * c->columns + column];
            touched->drawn = stir(touched->drawn, hash);
        }
}

void canvas_fill(canvas *c, SDL_Rect area, ui_color color) {
    screen_vertex from = {{(float)area.x, (float)area.y}, .color = __builtin_bswap32(color)};
    screen_vertex to = {.at = {(float)(area.x + area.w), (float)(area.y + area.h)}};
    add_figure(c, (figure){.corners = {from, to}, .is_rectangle = true}, c->all);
}

void canvas_draw(canvas *c, const screen_triangles *batch) {
    const screen_vertex *vertices = batch->vertices;
    const uint16_t *end = batch->indices + batch->index_count;
    for (const uint16_t *at = batch->indices; at < end;) {
        figure f = {batch->texture, .is_rectangle = end - at >= 6 && is_rectangle(vertices, at)};
        f.corners[0] = vertices[at[0]];
        f.corners[1] = vertices[at[2]];
        f.corners[2] = vertices[at[1]];
        add_figure(c, f, batch->clip);
        at += f.is_rectangle ? 6 : 3;
    }
}

typedef struct patching {
    const canvas *from;
    patch *patches;
} patching;

static void encode_patch(void *context, size_t index) {
    const patching *work = context;
    patch *made = &work->patches[index];
    image part = {0};
    failure why;
    if (!image_create(&part, (uint32_t)made->area.w, (uint32_t)made->area.h, PIXELS_RGBA8, &why))
        return;
    raster_draw(work->from->figures.items, work->from->figures.count, made->area, part.pixels);
    if (!encode_png(&part, &made->file, &why))
        made->file.size = 0;
    image_free(&part);
}

bool canvas_add_patches(canvas *c, patch_list *patches, failure *why) {
    uint32_t first = patches->count;
    bool is_in_run = false;
    for (int i = 0; i < (int)c->tiles.count; i++) {
        tile *next = &c->tiles.items[i];
        SDL_Rect area = common_area((SDL_Rect){i % c->columns * TILE_SIDE,
                                               i / c->columns * TILE_SIDE, TILE_SIDE, TILE_SIDE},
                                    c->all);
        bool has_changed = next->drawn != next->sent;
        if (has_changed && is_in_run && area.x)
            patches->items[patches->count - 1].area.w += area.w;
        else if (has_changed && !ARRAY_PUSH(*patches, ((patch){LAYER_INTERFACE, .area = area})))
            return FAIL_OUT_OF_MEMORY(why);
        is_in_run = has_changed;
        next->sent = next->drawn;
    }
    if (patches->count > first)
        parallel_for(patches->count - first, encode_patch, &(patching){c, patches->items + first});
    return true;
}

void canvas_free(canvas *c) {
    clear_figures(c);
    ARRAY_FREE(c->figures);
    ARRAY_FREE(c->tiles);
}
