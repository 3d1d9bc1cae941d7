#include "render/world/copies.h"

#include "render/arrays/loans.h"

enum {
    MOST_COPIED_RECORDS = 1 << 20
};

// For each object, the column of the nearest listed one among itself and its groups, or NO_INDEX.
static uint32_t *find_columns(const scene *s, const world_arrays *worlds, failure *why) {
    uint32_t *columns = malloc((s->objects.count + 1) * sizeof *columns);
    bool ok = columns || FAIL_OUT_OF_MEMORY(why);
    for (uint32_t i = 0; ok && i < s->objects.count; i++)
        columns[i] = NO_INDEX;
    for (uint32_t column = 0; ok && worlds->objects && column < worlds->object_count; column++) {
        uint32_t object = worlds->objects[column];
        ok = columns[object] == NO_INDEX ||
             FAIL(why, STATUS_USAGE, "objects lists object %u twice", s->objects.items[object].id);
        columns[object] = column;
    }
    for (uint32_t i = 0; ok && i < s->objects.count; i++)
        if (columns[i] == NO_INDEX && s->objects.items[i].parent != NO_INDEX)
            columns[i] = columns[s->objects.items[i].parent];
    if (!ok)
        free(columns);
    return ok ? columns : NULL;
}

bool copies_set_apart(world *w, const scene *s, const world_arrays *worlds, bool *must_lay_out,
                      failure *why) {
    for (uint32_t i = 0; worlds->poses.data && i < worlds->object_count; i++) {
        uint32_t end = scene_subtree_end(s, worlds->objects[i]);
        for (uint32_t object = worlds->objects[i]; object < end; object++)
            if (!layout_set_apart(&w->plan, s->objects.items[object].id, must_lay_out))
                return FAIL_OUT_OF_MEMORY(why);
    }
    return true;
}

uint32_t copies_that_fit(const world *w) {
    uint32_t records = maxu(w->plan.surface_count, w->lights.placements.count);
    return maxu(MOST_COPIED_RECORDS / maxu(records, 1), 1);
}

// An object that is scaled to nothing has no placements that can be hit.
static follower_record follower_of(const scene *s, const world_arrays *worlds,
                                   const uint32_t *columns, const placement *placed) {
    uint32_t column = columns[placed->object];
    if (column == NO_INDEX || !worlds->poses.data)
        return (follower_record){AFFINE_ROWS(placed->transform), .column = NO_INDEX};
    affine leader = scene_world_transform(s, worlds->objects[column]), back = affine_identity();
    affine_invert(leader, &back);
    affine within = affine_multiply(back, placed->transform);
    double mirror = affine_determinant(leader) < 0 ? -1.0 : 1.0;
    return (follower_record){
        AFFINE_ROWS(within),
        {mirror * d3_length(leader.x), d3_length(leader.y), d3_length(leader.z)},
        .column = column};
}

follower_record *copies_follow_objects(const scene *s, const world_arrays *worlds, uint32_t count,
                                       failure *why) {
    uint32_t *columns = find_columns(s, worlds, why);
    follower_record *followers = columns ? calloc(count, sizeof *followers) : NULL;
    if (columns && !followers)
        (void)FAIL_OUT_OF_MEMORY(why);
    for (uint32_t i = 0; followers && i < s->objects.count; i++) {
        placement whole = {.object = i, .transform = scene_world_transform(s, i)};
        if (s->objects.items[i].id < count)
            followers[s->objects.items[i].id] = follower_of(s, worlds, columns, &whole);
    }
    free(columns);
    return followers;
}

static follower_record follower_at(const world *w, const scene *s, const world_arrays *worlds,
                                   const uint32_t *columns, uint32_t index) {
    if (!worlds->placement_columns)
        return follower_of(s, worlds, columns, &w->plan.placements.items[index]);
    return (follower_record){AFFINE_ROWS(affine_identity()),
                             .column = worlds->placement_columns[index]};
}

static void list_followers(const world *w, const scene *s, const world_arrays *worlds,
                           const uint32_t *columns, follower_record *followers) {
    for (uint32_t i = 0; i < w->plan.members.count; i++)
        *followers++ = follower_at(w, s, worlds, columns, w->plan.members.items[i].placement);
    for (uint32_t i = 0; i < w->lights.placements.count; i++) {
        uint32_t index = w->lights.placements.items[i];
        *followers++ = w->plan.placements.items[index].kind == PLACED_LIGHT
                           ? follower_at(w, s, worlds, columns, index)
                           : (follower_record){.column = NO_INDEX};
    }
    *followers = (follower_record){.column = NO_INDEX}; // the environment
}

// Returns how many surfaces are tinted.
static uint32_t list_tints(const world *w, const world_arrays *worlds, const uint32_t *columns,
                           tint_record *tints) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < w->surfaces.count; i++) {
        const surface_record *surface = &w->surfaces.items[i];
        bool may_be_tinted = worlds->colors.data && surface->object;
        uint32_t column =
            may_be_tinted ? columns[w->plan.placements.items[surface->order].object] : NO_INDEX;
        tints[i] = (tint_record){column, count};
        count += column != NO_INDEX;
    }
    return count;
}

static bool upload_followers(const world *w, device_scratch *scratch, const scene *s,
                             const world_arrays *worlds, copy_worlds_args *args, failure *why) {
    size_t follower_bytes =
        (args->member_count + w->lights.placements.count + (size_t)1) * sizeof(follower_record);
    size_t tint_bytes = args->surface_count * sizeof(tint_record);
    uint32_t *columns = find_columns(s, worlds, why);
    char *lists = columns ? malloc(follower_bytes + tint_bytes) : NULL;
    bool ok = lists || (columns && FAIL_OUT_OF_MEMORY(why));
    if (ok) {
        list_followers(w, s, worlds, columns, (follower_record *)lists);
        args->tinted_count =
            list_tints(w, worlds, columns, (tint_record *)(lists + follower_bytes));
        device_buffer both = scratch_alloc(scratch, follower_bytes + tint_bytes);
        device_upload(scratch->dev, both, lists, both.bytes);
        args->followers = both.address;
        args->tints = buffer_slice(both, follower_bytes, tint_bytes).address;
    }
    free(lists);
    free(columns);
    return ok;
}

static bool check_faults(copy_faults found, const world_arrays *worlds, failure *why) {
    const caller_array *blamed = found.pose ? &worlds->poses : &worlds->colors;
    uint32_t row = blamed->layout.first_row + ~(found.pose ? found.pose : found.color);
    return (!found.pose && !found.color) ||
           FAIL(why, STATUS_USAGE, "%s[%u, %u] %s", blamed->name, row / worlds->object_count,
                row % worlds->object_count,
                found.pose ? "is no pose: it must be finite and within range, not flatten space, "
                             "and have its position in the last column"
                           : "is not from 0 to 1");
}

static void allocate_copies(world *w, device *dev, uint32_t count, copy_worlds_args *args) {
    world_copies *copies = &w->copies;
    device_buffer shared = w->materials.material_buffer;
    copies->count = count;
    device_resize(dev, &copies->surfaces, count * w->surface_buffer.bytes);
    device_resize(dev, &copies->emitters, count * w->lights.emitters.bytes);
    device_resize(dev, &copies->materials,
                  shared.bytes + (size_t)count * args->tinted_count * sizeof(material_head));
    device_upload(dev, copies->materials, buffer_pointer(shared), shared.bytes);
    args->shared_materials = (uint32_t)(shared.bytes / sizeof(material_head));
    args->all_surfaces = copies->surfaces.address;
    args->all_emitters = copies->emitters.address;
    args->all_materials = copies->materials.address;
}

bool copies_make(world *w, device *dev, const scene *s, const world_arrays *worlds,
                 device_buffer *records, failure *why) {
    copy_faults found = {0, 0};
    device_scratch scratch = {.dev = dev};
    array_loans loans = {.dev = dev};
    uint32_t count = worlds->count, rows = count * worlds->object_count;
    device_buffer faults = scratch_alloc(&scratch, sizeof found);
    device_buffer all_records = device_alloc(dev, count * records->bytes);
    copy_worlds_args args = {.poses = loan_input(&loans, &worlds->poses, rows),
                             .colors = loan_input(&loans, &worlds->colors, rows),
                             .columns = worlds->object_count,
                             .member_count = w->plan.members.count,
                             .surface_count = w->surfaces.count,
                             .emitter_count =
                                 (uint32_t)(w->lights.emitters.bytes / sizeof(emitter)),
                             .first_posed = w->geometries.parts.count,
                             .posed_count = worlds->placement_columns ? w->troupes.roles.count : 0,
                             .origin = {w->origin.x, w->origin.y, w->origin.z},
                             .farthest = (float)MAX_CAMERA_DISTANCE,
                             .most_scale = (float)MAX_SCALE,
                             .members = records->address,
                             .surfaces = w->surface_buffer.address,
                             .emitters = w->lights.emitters.address,
                             .all_members = all_records.address,
                             .faults = faults.address};
    bool ok = upload_followers(w, &scratch, s, worlds, &args, why);
    if (ok) {
        allocate_copies(w, dev, count, &args);
        device_fill(dev, faults, 0);
        launch_copy_members(dev, work_exactly(count * args.member_count), &args);
        launch_copy_surfaces(dev, work_exactly(count * args.surface_count), &args);
        launch_copy_emitters(dev, work_exactly(count * args.emitter_count), &args);
        device_download(dev, &found, faults, sizeof found);
    }
    loans_return(&loans);
    scratch_free(&scratch);
    device_free(dev, records);
    *records = all_records;
    return ok && check_faults(found, worlds, why);
}

void copies_free(world_copies *copies, device *dev) {
    device_free(dev, &copies->surfaces);
    device_free(dev, &copies->emitters);
    device_free(dev, &copies->materials);
    copies->count = 0;
    copies->instants = (instant_plan){0};
}
