#include "render/world/troupes.h"

#include "render/world/packer.h"
#include "render/world/tree_links.h"
#include "scene/animate/deformer.h"
#include "scene/formats/key_set.h"

typedef struct casting {
    troupe_store *store;
    key_set meshes, roles; // numbered as troupes and roles are
} casting;

static set_key key_of_role(uint32_t troupe_index, playback play) {
    const double numbers[] = {play.clip, play.loops, play.start, play.speed};
    set_key key =
        key_of_name((span){(const char *)numbers, (const char *)numbers + sizeof numbers});
    return (set_key){key.a ^ troupe_index, key.b ^ troupe_index, key.c};
}

// NO_INDEX when out of memory.
static uint32_t find_role(casting *c, const scene *s, const placement *placed,
                          uint32_t geometry_index) {
    troupe_store *store = c->store;
    const scene_object *object = &s->objects.items[placed->object];
    troupe first = {placed->index, object->model, .geometry = geometry_index};
    uint32_t index = key_set_add(&c->meshes, (set_key){placed->index, 0, 0});
    if (index == NO_INDEX || (index == store->troupes.count && !ARRAY_PUSH(store->troupes, first)))
        return NO_INDEX;
    uint32_t found = key_set_add(&c->roles, key_of_role(index, object->play));
    if (found != store->roles.count)
        return found;
    role added = {index, store->troupes.items[index].role_count++, .play = object->play};
    store->primitives += mesh_item_count(&s->meshes.items[placed->index]);
    return ARRAY_PUSH(store->roles, added) ? found : NO_INDEX;
}

static bool find_roles(troupe_store *store, const layout *plan, const scene *s) {
    casting c = {.store = store};
    bool ok = true;
    for (uint32_t i = 0; ok && i < plan->members.count; i++) {
        const member *listed = &plan->members.items[i];
        const placement *placed = &plan->placements.items[listed->placement];
        uint32_t found = placed->bends ? find_role(&c, s, placed, listed->geometry) : NO_INDEX;
        store->seat_count += placed->bends;
        ok = (!placed->bends || found != NO_INDEX) && ARRAY_PUSH(store->member_roles, found);
    }
    key_set_free(&c.meshes);
    key_set_free(&c.roles);
    return ok;
}

// A model's meshes are placed one after another, so their troupes can share its rig.
static void pack_troupe(packer *p, troupe *packed, const troupe *before, const scene *s) {
    const mesh *source = &s->meshes.items[packed->mesh];
    const deformer *d = source->deformer;
    const rig *r = s->models.items[packed->model].rig;
    size_t vertices = source->vertex_count;
    bend_args *args = &packed->args;
    if (before && before->model == packed->model) {
        *args = before->args;
    } else {
        args->nodes = pack(p, r->nodes.items, r->nodes.count * sizeof(rig_node));
        args->tracks = pack(p, r->tracks.items, r->tracks.count * sizeof(rig_track));
        args->numbers = pack(p, r->numbers.items, r->numbers.count * sizeof(float));
    }
    args->counts = d->counts;
    args->vertex_count = source->vertex_count;
    args->joints = pack(p, d->joints, d->counts.joints * sizeof(rig_joint));
    args->rest_weights = pack(p, d->rest_weights, d->counts.targets * sizeof(float));
    args->influences = pack(p, d->influences, vertices * d->counts.influences * sizeof(influence));
    args->offsets =
        pack(p, d->offsets, vertices * d->counts.targets * d->counts.offsets * sizeof(vec3));
    args->bound_positions = pack(p, d->positions, vertices * sizeof(vec3));
    args->bound_normals = pack(p, d->normals, vertices * sizeof(vec3));
    args->bound_tangents = pack(p, d->tangents, vertices * sizeof(vec4));
}

bool troupes_cast(troupe_store *store, device *dev, const layout *plan, const scene *s,
                  failure *why) {
    troupe_store_free(store, dev);
    if (plan->motion.has_bent_meshes && !find_roles(store, plan, s))
        return FAIL_OUT_OF_MEMORY(why);
    for (uint32_t i = 0; i < store->troupes.count; i++) {
        troupe *packed = &store->troupes.items[i];
        packer measuring = {.dev = dev};
        packed->first_role = i ? packed[-1].first_role + packed[-1].role_count : 0;
        pack_troupe(&measuring, packed, i ? packed - 1 : NULL, s);
        packed->deformer = device_alloc(dev, measuring.used);
        pack_troupe(&(packer){dev, packed->deformer, 0}, packed, i ? packed - 1 : NULL, s);
    }
    return true;
}

static geometry_batch *batch_of_troupe(const geometry_store *geometries, const troupe *t) {
    return batch_of(geometries, &geometries->geometries.items[t->geometry]);
}

static const mesh_attributes *attributes_at_rest(const geometry_store *geometries,
                                                 const troupe *t) {
    return &geometries->parts.items[geometries->geometries.items[t->geometry].first_part]
                .attributes;
}

static device_buffer copy_within(device_buffer all, size_t copy, size_t bytes_each) {
    return buffer_slice(all, copy * bytes_each, bytes_each);
}

device_buffer role_slots(const troupe_store *store, const geometry_store *geometries,
                         const role *played) {
    const troupe *t = &store->troupes.items[played->troupe];
    return copy_within(t->slots, played->place, batch_of_troupe(geometries, t)->slots.bytes);
}

static bool allocate_copies(troupe *t, device *dev, const geometry_store *geometries,
                            size_t instant_count, failure *why) {
    size_t copies = instant_count * t->role_count, vertices = copies * t->args.vertex_count;
    size_t slots = copies * slot_count(batch_of_troupe(geometries, t)->slots);
    size_t joints = copies * ((size_t)t->args.counts.joints + t->args.counts.targets);
    if (vertices > INT32_MAX || slots > INT32_MAX || joints > INT32_MAX)
        return FAIL(why, STATUS_INPUT, "%zu poses of a mesh of %u vertices are too many", copies,
                    t->args.vertex_count);
    device_resize(dev, &t->slots, slots * sizeof(bvh_slot));
    device_resize(dev, &t->fitted, slots * sizeof(fitted_box));
    device_resize(dev, &t->arrivals, slots * sizeof(uint32_t));
    device_resize(dev, &t->normals, t->args.bound_normals.bits ? vertices * sizeof(vec3) : 0);
    device_resize(dev, &t->tangents, t->args.bound_tangents.bits ? vertices * sizeof(vec4) : 0);
    device_fill(dev, t->arrivals, 0);
    return true;
}

static bool upload_attributes(troupe_store *store, device *dev, const geometry_store *geometries) {
    size_t count = geometries->parts.count + (size_t)store->instant_count * store->roles.count;
    mesh_attributes *table = calloc(count, sizeof *table), *next = table;
    for (uint32_t i = 0; table && i < geometries->parts.count; i++)
        *next++ = geometries->parts.items[i].attributes;
    for (size_t i = 0; table && next < table + count; i++, next++) {
        const role *played = &store->roles.items[i % store->roles.count];
        const troupe *t = &store->troupes.items[played->troupe];
        size_t copy = i / store->roles.count * t->role_count + played->place;
        *next = *attributes_at_rest(geometries, t);
        next->normals = copy_within(t->normals, copy, t->args.vertex_count * sizeof(vec3)).address;
        next->tangents =
            copy_within(t->tangents, copy, t->args.vertex_count * sizeof(vec4)).address;
    }
    if (table)
        device_store(dev, &store->attributes, table, count * sizeof *table);
    free(table);
    return next != NULL;
}

static bool upload_seats(troupe_store *store, device *dev, const geometry_store *geometries) {
    seat_record *seats = calloc(store->seat_count, sizeof *seats), *next = seats;
    for (uint32_t i = 0; seats && i < store->member_roles.count; i++) {
        if (store->member_roles.items[i] == NO_INDEX)
            continue;
        const role *played = &store->roles.items[store->member_roles.items[i]];
        const troupe *t = &store->troupes.items[played->troupe];
        device_buffer slots = role_slots(store, geometries, played);
        *next++ = (seat_record){
            slots.address,
            copy_within(t->fitted, played->place, slot_count(slots) * sizeof(fitted_box)).address,
            i, t->role_count * slot_count(slots)};
    }
    if (seats)
        device_store(dev, &store->seats, seats, store->seat_count * sizeof *seats);
    free(seats);
    return next != NULL;
}

static bool make_room(troupe_store *store, device *dev, const geometry_store *geometries,
                      uint32_t instant_count, failure *why) {
    if (instant_count == store->instant_count)
        return true;
    store->instant_count = instant_count;
    for (uint32_t i = 0; i < store->troupes.count; i++)
        if (!allocate_copies(&store->troupes.items[i], dev, geometries, instant_count, why))
            return false;
    return (upload_attributes(store, dev, geometries) && upload_seats(store, dev, geometries)) ||
           FAIL_OUT_OF_MEMORY(why);
}

static void pose_troupe(const troupe *t, device *dev, const geometry_store *geometries,
                        const scene *s, device_buffer cues) {
    uint32_t copies = (uint32_t)(cues.bytes / sizeof(clip_cue));
    device_scratch scratch = {.dev = dev};
    bend_args args = t->args;
    args.cues = cues.address;
    args.matrices =
        scratch_alloc(&scratch, sizeof(joint_matrix) * copies * args.counts.joints).address;
    args.weights = scratch_alloc(&scratch, sizeof(float) * copies * args.counts.targets).address;
    args.positions = scratch_alloc(&scratch, sizeof(vec3) * copies * args.vertex_count).address;
    args.normals = t->normals.address;
    args.tangents = t->tangents.address;
    launch_pose_joints(dev, work_exactly(copies * (args.counts.joints + args.counts.targets)),
                       &args);
    launch_bend_vertices(dev, work_exactly(copies * args.vertex_count), &args);

    geometry_batch *batch = batch_of_troupe(geometries, t);
    refit_leaves_args fitting = {tree_link(dev, batch->slots, &batch->links),
                                 t->slots.address,
                                 slot_count(batch->slots),
                                 args.vertex_count,
                                 {args.positions, attributes_at_rest(geometries, t)->indices,
                                  .point_radius = s->meshes.items[t->mesh].point_radius},
                                 .fitted = t->fitted.address};
    fitting.tree.arrivals = t->arrivals.address;
    launch_refit_leaves(dev, work_exactly(slot_count(t->slots)), &fitting);
    scratch_free(&scratch);
}

// Troupe by troupe, in the order of their copies.
static void find_cues(const troupe_store *store, const scene *s, const instant_plan *instants,
                      clip_cue *cues) {
    for (uint32_t i = 0; i < store->roles.count; i++) {
        const role *played = &store->roles.items[i];
        const troupe *t = &store->troupes.items[played->troupe];
        clip_cue *own = cues + (size_t)t->first_role * store->instant_count + played->place;
        for (uint32_t instant = 0; instant < store->instant_count; instant++)
            own[(size_t)instant * t->role_count] =
                playback_cue(s->models.items[t->model].rig, played->play,
                             s->settings.at + instant_seconds(instants, instant));
    }
}

bool troupes_pose(troupe_store *store, device *dev, const geometry_store *geometries,
                  const scene *s, const instant_plan *instants, failure *why) {
    if (!store->roles.count)
        return true;
    if (!make_room(store, dev, geometries, instants->counts.last + 1, why))
        return false;
    size_t bytes_a_role = store->instant_count * sizeof(clip_cue);
    clip_cue *cues = malloc(store->roles.count * bytes_a_role);
    if (!cues)
        return FAIL_OUT_OF_MEMORY(why);
    find_cues(store, s, instants, cues);
    device_buffer all = {0};
    device_store(dev, &all, cues, store->roles.count * bytes_a_role);
    free(cues);
    for (const troupe *t = store->troupes.items; t < store->troupes.items + store->troupes.count;
         t++)
        pose_troupe(t, dev, geometries, s,
                    buffer_slice(all, t->first_role * bytes_a_role, t->role_count * bytes_a_role));
    for (uint32_t i = 0; i < store->roles.count; i++)
        device_free(dev, &store->roles.items[i].moments);
    device_free(dev, &all);
    return true;
}

void troupes_seat(const troupe_store *store, device *dev, const create_world_args *world_args,
                  bool worlds_are_instants) {
    seat_members_args args = {store->seats.address,     world_args->records,
                              world_args->record_count, world_args->first_member,
                              world_args->member_count, store->seat_count,
                              worlds_are_instants};
    if (store->seat_count)
        launch_seat_members(dev, work_exactly(world_args->world_count * store->seat_count), &args);
}

void troupe_store_free(troupe_store *store, device *dev) {
    for (uint32_t i = 0; i < store->troupes.count; i++) {
        troupe *t = &store->troupes.items[i];
        device_free(dev, &t->deformer);
        device_free(dev, &t->slots);
        device_free(dev, &t->fitted);
        device_free(dev, &t->arrivals);
        device_free(dev, &t->normals);
        device_free(dev, &t->tangents);
    }
    for (uint32_t i = 0; i < store->roles.count; i++)
        device_free(dev, &store->roles.items[i].moments);
    device_free(dev, &store->seats);
    device_free(dev, &store->attributes);
    free(store->troupes.items);
    free(store->roles.items);
    free(store->member_roles.items);
    memset(store, 0, sizeof *store);
}
