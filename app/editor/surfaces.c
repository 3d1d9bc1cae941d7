#include "app/editor/surfaces.h"

#include "render/query/query.h"
#include "scene/edit/tree.h"
#include "scene/space/placement.h"

enum {
    MOST_PASSED_SURFACES = 64,
    PROBES_AT_ONCE = 256
};

typedef struct ray_row {
    dvec3 origin, direction, point, normal;
    uint32_t id, part, is_front;
} ray_row;

static caller_array column(void *first, number_type type, uint32_t width) {
    return host_column(first, dense_layout(type, width), sizeof(ray_row));
}

static bool cast(renderer *r, const scene *s, ray_row *rows, uint32_t count, failure *why) {
    query_desc desc = {QUERY_CLOSEST_HIT, count, .waits = true};
    desc.asked[ASKED_POINT] = column(&rows->origin, NUMBER_FLOAT64, 3);
    desc.asked[ASKED_DIRECTION] = column(&rows->direction, NUMBER_FLOAT64, 3);
    desc.answers[ANSWER_POINT] = column(&rows->point, NUMBER_FLOAT64, 3);
    desc.answers[ANSWER_NORMAL] = column(&rows->normal, NUMBER_FLOAT64, 3);
    desc.answers[ANSWER_OBJECT] = column(&rows->id, NUMBER_UINT32, 1);
    desc.answers[ANSWER_PART] = column(&rows->part, NUMBER_UINT32, 1);
    desc.answers[ANSWER_FRONT_FACE] = column(&rows->is_front, NUMBER_UINT32, 1);
    bool cancelled;
    return renderer_query(r, s, &desc, &cancelled, why);
}

typedef struct sighting {
    const scene *s;
    const ray_row *row;
} sighting;

static bool is_seen(void *context, const placement *placed) {
    const sighting *look = context;
    bool is_culled =
        placed->part == look->row->part && !look->row->is_front && placed->material != NO_INDEX &&
        look->s->materials.items[placed->material].values.flags & MATERIAL_SINGLE_SIDED;
    return !placed->hidden_from_camera && !is_culled;
}

static bool is_within_selection(const draft *d, uint32_t object) {
    while (object != NO_INDEX && !is_selected(d, object))
        object = d->scene.objects.items[object].parent;
    return object != NO_INDEX;
}

// A ray passes over the surface that it starts on, so each round goes one surface further.
static bool probe_some(const draft *d, renderer *r, probe *probes, uint32_t count,
                       bool ignores_selection, failure *why) {
    scene now = draft_now(d);
    ray_row rows[PROBES_AT_ONCE];
    for (uint32_t i = 0; i < count; i++)
        rows[i] = (ray_row){probes[i].origin, .direction = probes[i].direction};
    bool goes_on = true;
    for (int round = 0; goes_on && round < MOST_PASSED_SURFACES; round++) {
        if (!cast(r, &now, rows, count, why))
            return false;
        goes_on = false;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t object = scene_find_object(&now, rows[i].id);
            if (object != NO_INDEX &&
                ((ignores_selection && is_within_selection(d, object)) ||
                 !scene_visit(&now, object, object + 1, is_seen, &(sighting){&now, &rows[i]}))) {
                rows[i].origin = rows[i].point;
                goes_on = true;
            } else {
                probes[i] = (probe){probes[i].origin, probes[i].direction, object, rows[i].point,
                                    rows[i].normal};
            }
        }
    }
    return true;
}

void editor_probe(editor *e, probe *probes, uint32_t count, bool ignores_selection) {
    for (uint32_t i = 0; i < count; i++)
        probes[i].object = NO_INDEX;
    if (!e->thread || e->shown.status.error.status)
        return;
    renderer *r = render_thread_borrow(e->thread);
    for (uint32_t first = 0; first < count && !e->probe_failed; first += PROBES_AT_ONCE)
        e->probe_failed =
            !probe_some(&e->document.draft, r, probes + first, minu(count - first, PROBES_AT_ONCE),
                        ignores_selection, &e->why);
    render_thread_return(e->thread);
    e->posted.version = (scene_version){0};
}

dvec3 center_against(const probe *p, dvec3 up, dvec3 extent) {
    dvec3 away = probe_is_level(p, up) ? up : p->normal;
    return d3_add(p->point, d3_scale(away, d3_dot(d3_abs(away), extent) / 2));
}
