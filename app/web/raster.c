#include "app/web/raster.h"

#include <math.h>

#define WHITE 0xffffffffu
#define OPAQUE 0xff000000u

enum {
    SUBPIXELS = 64
};

static uint32_t channel(uint32_t color, int shift) {
    return color >> shift & 0xff;
}

static uint32_t multiply(uint32_t a, uint32_t b) {
    uint32_t product = 0;
    for (int shift = 0; shift < 32; shift += 8)
        product |= (channel(a, shift) * channel(b, shift) + 127) / 255 << shift;
    return product;
}

// `below`, and the result, are premultiplied.
uint32_t raster_lay_over(uint32_t top, uint32_t below) {
    uint32_t alpha = top >> 24;
    if (alpha == 0 || alpha == 255)
        return alpha ? top : below;
    return multiply(top | OPAQUE, alpha * 0x01010101) + multiply(below, (255 - alpha) * 0x01010101);
}

static uint32_t straighten(uint32_t color) {
    uint32_t alpha = color >> 24, straight = color & OPAQUE;
    if (alpha == 0 || alpha == 255)
        return color;
    for (int shift = 0; shift < 24; shift += 8)
        straight |= (channel(color, shift) * 255 + alpha / 2) / alpha << shift;
    return straight;
}

static uint32_t mix(const uint32_t *colors, const float *weights, int count) {
    uint32_t mixed = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        float sum = 0.5f;
        for (int i = 0; i < count; i++)
            sum += weights[i] * (float)channel(colors[i], shift);
        mixed |= (uint32_t)sum << shift;
    }
    return mixed;
}

static uint32_t texel(const image *picture, float x, float y) {
    size_t column = (size_t)clampf(x, 0, (float)picture->width - 1);
    size_t row = (size_t)clampf(y, 0, (float)picture->height - 1);
    return ((const uint32_t *)picture->pixels)[row * picture->width + column];
}

static uint32_t sample(const screen_texture *from, float u, float v) {
    if (!from)
        return WHITE;
    const image *picture = &from->picture;
    float x = u * (float)picture->width, y = v * (float)picture->height;
    if (!from->is_smooth)
        return texel(picture, x, y);
    float left = floorf(x - 0.5f), top = floorf(y - 0.5f);
    float across = x - 0.5f - left, down = y - 0.5f - top;
    uint32_t colors[] = {texel(picture, left, top), texel(picture, left + 1, top),
                         texel(picture, left, top + 1), texel(picture, left + 1, top + 1)};
    float weights[] = {(1 - across) * (1 - down), across * (1 - down), (1 - across) * down,
                       across * down};
    return mix(colors, weights, 4);
}

// `pixels` begins at the top left of `box`.
static void draw_rectangle(const figure *f, SDL_Rect box, uint32_t *pixels, int pitch) {
    const screen_vertex *a = &f->corners[0], *b = &f->corners[1];
    bool is_plain = a->uv.x == b->uv.x && a->uv.y == b->uv.y;
    uint32_t plain = multiply(a->color, sample(f->texture, a->uv.x, a->uv.y));
    ui_point step = {(b->uv.x - a->uv.x) / (b->at.x - a->at.x),
                     (b->uv.y - a->uv.y) / (b->at.y - a->at.y)};
    for (int y = 0; y < box.h; y++, pixels += pitch) {
        float v = a->uv.y + ((float)(box.y + y) + 0.5f - a->at.y) * step.y;
        for (int x = 0; x < box.w; x++) {
            float u = a->uv.x + ((float)(box.x + x) + 0.5f - a->at.x) * step.x;
            pixels[x] = raster_lay_over(
                is_plain ? plain : multiply(a->color, sample(f->texture, u, v)), pixels[x]);
        }
    }
}

// In whole numbers, so that triangles which share an edge share no pixel and leave none out.
typedef struct edge {
    int64_t at_origin, across, down; // twice the area that it spans with a pixel's centre
    bool owns_ties;
} edge;

static int64_t subpixels(float pixels) {
    return lroundf(clampf(pixels, -1e6f, 1e6f) * SUBPIXELS);
}

static edge make_edge(ui_point from, ui_point to, SDL_Rect box) {
    int64_t x = subpixels(from.x), y = subpixels(from.y);
    int64_t right = subpixels(to.x) - x, down = subpixels(to.y) - y;
    return (edge){right * (subpixels((float)box.y + 0.5f) - y) -
                      down * (subpixels((float)box.x + 0.5f) - x),
                  -down * SUBPIXELS, right * SUBPIXELS, down < 0 || (down == 0 && right > 0)};
}

static uint32_t shade(const figure *f, const float weights[3]) {
    const screen_vertex *c = f->corners;
    uint32_t colors[] = {c[0].color, c[1].color, c[2].color};
    float u = weights[0] * c[0].uv.x + weights[1] * c[1].uv.x + weights[2] * c[2].uv.x;
    float v = weights[0] * c[0].uv.y + weights[1] * c[1].uv.y + weights[2] * c[2].uv.y;
    return multiply(mix(colors, weights, 3), sample(f->texture, u, v));
}

static void draw_triangle(const figure *f, SDL_Rect box, uint32_t *pixels, int pitch) {
    edge edges[3]; // each opposite its corner
    int64_t area = 0;
    for (int i = 0; i < 3; i++) {
        edges[i] = make_edge(f->corners[(i + 1) % 3].at, f->corners[(i + 2) % 3].at, box);
        area += edges[i].at_origin;
    }
    for (int i = 0; area < 0 && i < 3; i++)
        edges[i] = make_edge(f->corners[(i + 2) % 3].at, f->corners[(i + 1) % 3].at, box);
    for (int y = 0; area && y < box.h; y++, pixels += pitch)
        for (int x = 0; x < box.w; x++) {
            float weights[3];
            int inside = 0;
            for (; inside < 3; inside++) {
                const edge *e = &edges[inside];
                int64_t spanned = e->at_origin + x * e->across + y * e->down;
                if (spanned + e->owns_ties <= 0)
                    break;
                weights[inside] = (float)spanned / fabsf((float)area);
            }
            if (inside == 3)
                pixels[x] = raster_lay_over(shade(f, weights), pixels[x]);
        }
}

void raster_draw(const figure *figures, uint32_t count, SDL_Rect area, uint32_t *pixels) {
    for (const figure *f = figures; f < figures + count; f++) {
        SDL_Rect box = common_area(f->box, area);
        if (box.w && box.h)
            (f->is_rectangle ? draw_rectangle : draw_triangle)(
                f, box, pixels + (ptrdiff_t)(box.y - area.y) * area.w + (box.x - area.x), area.w);
    }
    for (size_t i = 0; i < (size_t)area.w * (size_t)area.h; i++)
        pixels[i] = straighten(pixels[i]);
}
