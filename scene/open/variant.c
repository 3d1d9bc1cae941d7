#include "scene/open/variant.h"

bool overrides_choose_variant(const scene_overrides *overrides, scene *s, draft *d, failure *why) {
    if (!overrides->settings.given[SETTING_variant])
        return true;
    uint32_t unused;
    bool is_shown = variant_find(&(variant_set){0}, overrides->variant, &unused, why);
    for (uint32_t i = 0; i < s->objects.count; i++) {
        scene_object object = s->objects.items[i];
        const variant_set *variants = scene_object_variants(s, &object);
        if (!variants->names.count ||
            !variant_find(variants, overrides->variant, &object.variant, why))
            continue;
        is_shown = true;
        if (!d)
            s->objects.items[i] = object;
        else if (!edit_set_object(d, i, &object, why))
            return false;
    }
    return is_shown;
}
