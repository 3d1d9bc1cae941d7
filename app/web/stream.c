#include "app/web/stream.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "app/console/report.h"
#include "scene/util/clock.h"

#define LONGEST_LEAD_SECONDS 0.01

bool stream_begin_frame(stream *s, const screen_frame *frame, ui_point size, failure *why) {
    s->was_drawn = true;
    s->layout_is_unsent |=
        strcmp(s->title, frame->title) != 0 || !SDL_RectEquals(&s->view, &frame->view);
    s->view = frame->view;
    snprintf(s->title, sizeof s->title, "%s", frame->title);
    return (!frame->picture || feed_take(&s->picture, frame, clock_seconds(), why)) &&
           canvas_begin(&s->interface, (int)size.x, (int)size.y, why);
}

static uint32_t pixel_below(const stream *s, int x, int y) {
    const image *picture = &s->picture.latest;
    if (!picture->pixels || !SDL_PointInRect(&(SDL_Point){x, y}, &s->view))
        return __builtin_bswap32(UI_BACKDROP);
    size_t column = (size_t)((x - s->view.x + 0.5) * picture->width / s->view.w);
    size_t row = (size_t)((y - s->view.y + 0.5) * picture->height / s->view.h);
    return ((const uint32_t *)picture->pixels)[row * picture->width + column];
}

void stream_read(const stream *s, image *shot) {
    SDL_Rect all = {0, 0, (int)shot->width, (int)shot->height};
    uint32_t *pixel = shot->pixels;
    raster_draw(s->interface.figures.items, s->interface.figures.count, all, pixel);
    for (int y = 0; y < all.h; y++)
        for (int x = 0; x < all.w; x++, pixel++)
            *pixel = raster_lay_over(*pixel, pixel_below(s, x, y));
}

void stream_restart(stream *s) {
    s->gauge = (link_gauge){0};
    s->was_drawn = s->layout_is_unsent = s->interface.tiles.count;
    canvas_forget_sent(&s->interface);
    feed_forget_sent(&s->picture, clock_seconds());
}

double stream_seconds_to_wait(const stream *s) {
    double now = clock_seconds();
    return fmax(s->was_drawn ? 0 : feed_seconds_to_wait(&s->picture, now),
                gauge_seconds_to_wait(&s->gauge, now) - s->coding_seconds);
}

// Takes over `header`, which may be NULL.
static bool send_frame(stream *s, server *to, json_t *header, const patch_list *patches,
                       failure *why) {
    bool is_whole = json_object_set_new(header, "number", json_integer(s->gauge.sent + 1)) == 0;
    size_t header_size = json_dumpb(header, NULL, 0, JSON_COMPACT), size = 4 + header_size;
    for (uint32_t i = 0; i < patches->count; i++) {
        size += patches->items[i].file.size;
        is_whole &= patches->items[i].file.size > 0;
    }
    char *next = is_whole && header_size ? server_queue(to, size, true) : NULL;
    if (next) {
        memcpy(next, &(uint32_t){(uint32_t)header_size}, 4);
        next += 4 + json_dumpb(header, next + 4, header_size, JSON_COMPACT);
        for (uint32_t i = 0; i < patches->count; i++)
            next = mempcpy(next, patches->items[i].file.bytes, patches->items[i].file.size);
        gauge_note_sent(&s->gauge, json_object_size(header) > 1 ? size : 0, clock_seconds());
    }
    json_decref(header);
    return next || FAIL_OUT_OF_MEMORY(why);
}

static json_t *describe(const stream *s, const patch_list *patches, const char *traced) {
    json_t *listed = json_array();
    for (uint32_t i = 0; i < patches->count; i++) {
        const patch *p = &patches->items[i];
        if (json_array_append_new(listed,
                                  json_pack("[iiiiiI]", p->layer, p->area.x, p->area.y, p->area.w,
                                            p->area.h, (json_int_t)p->file.size)) != 0) {
            json_decref(listed);
            return NULL;
        }
    }
    const image *picture = &s->picture.latest;
    return json_pack("{s[ii] s[iiii] s[ii] so so ss? sI}", "size", s->interface.all.w,
                     s->interface.all.h, "view", s->view.x, s->view.y, s->view.w, s->view.h,
                     "picture", (int)picture->width, (int)picture->height, "title",
                     message_json(s->title), "patches", listed, "traced", traced, "input",
                     (json_int_t)s->picture.last_input);
}

static bool gather_patches(stream *s, patch_list *patches, const char **traced, failure *why) {
    picture_feed *picture = &s->picture;
    bool is_new_view = picture->is_new_view, is_shrunk = false;
    bool ok =
        (!s->was_drawn || canvas_add_patches(&s->interface, patches, why)) &&
        (feed_seconds_to_wait(picture, clock_seconds()) > 0 ||
         feed_add_patches(picture, gauge_bytes_a_second(&s->gauge), patches, &is_shrunk, why));
    *traced = !is_new_view ? NULL : picture->is_full_size && !is_shrunk ? "full" : "reduced";
    return ok;
}

bool stream_send(stream *s, server *to, failure *why) {
    patch_list patches = {0};
    const char *traced;
    double start = clock_seconds();
    bool ok = gather_patches(s, &patches, &traced, why);
    if (traced)
        s->coding_seconds =
            fmin((s->coding_seconds + clock_seconds() - start) / 2, LONGEST_LEAD_SECONDS);
    if (ok && (patches.count || s->layout_is_unsent))
        ok = (!gauge_wants_probe(&s->gauge, clock_seconds()) ||
              send_frame(s, to, json_object(), &(patch_list){0}, why)) &&
             send_frame(s, to, describe(s, &patches, traced), &patches, why);
    s->was_drawn = s->layout_is_unsent = false;
    while (patches.count)
        free(patches.items[--patches.count].file.bytes);
    ARRAY_FREE(patches);
    return ok;
}

void stream_free(stream *s) {
    canvas_free(&s->interface);
    feed_free(&s->picture);
}
