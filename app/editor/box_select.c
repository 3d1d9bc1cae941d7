#include "app/editor/box_select.h"

#include "app/editor/actions.h"
#include "scene/edit/tree.h"

static float overlap(float low, float high, float least, float most) {
    return high > low ? maxf(minf(high, most) - maxf(low, least), 0) / (high - low) : 1;
}

// A box is larger than what is in it, so some of it may stick out.
static bool lies_within(const scene *s, const viewport *v, uint32_t object, pixel_box drawn) {
    pixel_box own;
    float share = s->objects.items[object].kind == OBJECT_GROUP ? 0.9f : 0.5f;
    return viewport_cover(v, object_bounds(s, object, true), &own) &&
           pixel_box_holds(drawn, v2((own.low.x + own.high.x) / 2, (own.low.y + own.high.y) / 2)) &&
           overlap(own.low.x, own.high.x, drawn.low.x, drawn.high.x) *
                   overlap(own.low.y, own.high.y, drawn.low.y, drawn.high.y) >=
               share;
}

void editor_select_box(editor *e, vec2 corner, vec2 opposite, bool adds) {
    draft *d = &e->document.draft;
    scene now = draft_now(d);
    viewport v = editor_viewport(e);
    pixel_box drawn = {v2(minf(corner.x, opposite.x), minf(corner.y, opposite.y)),
                       v2(maxf(corner.x, opposite.x), maxf(corner.y, opposite.y))};
    editor_select(e, NO_INDEX, adds);
    bool ok = true;
    for (uint32_t i = 0; ok && i < now.objects.count;) {
        bool is_passed = now.objects.items[i].hidden || is_selected(d, i);
        bool is_taken = !is_passed && lies_within(&now, &v, i, drawn);
        ok = !is_taken || select_toggle(d, i, &e->why);
        i = is_passed || is_taken ? scene_subtree_end(&now, i) : i + 1;
    }
    editor_check(e, ok);
}
