#include "render/world/mesh_batch.h"

#include "render/arrays/staged_mesh.h"
#include "render/world/bvh_build.h"
#include "render/world/packer.h"
#include "render/world/refit.h"

enum {
    // Small geometries are built together, since a build costs the same launches at any size. This
    // bounds the scratch memory of doing so.
    BATCH_PRIMITIVES = 1 << 24,
    PAIRING_ROUNDS = 3,
    MOST_CUTS = 1023,      // of one pair of triangles
    SPARE_LEAVES = 1 << 21 // that splitting may add to any batch, beyond a third of its triangles
};

typedef struct batch {
    geometry_store *store;
    const scene *s;
    geometry_batch *kept;
    mesh_source *sources; // one for each part of its geometries, and one to mark the end
    uint32_t source_count, primitive_count;
} batch;

static device_address pack_indices(packer *p, const mesh *source) {
    return pack(p, source->triangle_count ? source->indices : NULL,
                3 * sizeof(uint32_t) * source->triangle_count);
}

// The device pads them, as it is far quicker to.
static device_address pack_harmonics(packer *p, const mesh *source) {
    size_t count = source->vertex_count, tight = harmonics_byte_count(source);
    size_t padded = splat_term_vectors(source->splats.degree) * sizeof(vec4);
    if (!source->splats.harmonics || tight == padded)
        return pack(p, source->splats.harmonics, count * tight);
    device_buffer place = pack_room(p, count * padded), given = {0};
    if (!place.bytes)
        return place.address;
    device_store(p->dev, &given, source->splats.harmonics, count * tight);
    array_layout dense = dense_layout(NUMBER_FLOAT32, (uint32_t)(tight / sizeof(float)));
    copy_rows_args args = {{place.address, dense}, {given.address, dense}};
    args.to.layout.steps[0] = (int64_t)padded;
    device_fill(p->dev, place, 0);
    launch_copy_rows(p->dev, work_exactly(source->vertex_count), &args);
    device_free(p->dev, &given);
    return place.address;
}

static mesh_attributes pack_attributes(packer *p, const mesh *source, bool is_dynamic) {
    mesh_attributes packed = {0};
    size_t count = source->vertex_count;
    packed.normals = pack(p, source->normals, count * sizeof(vec3));
    packed.tangents = pack(p, source->tangents, count * sizeof(vec4));
    packed.uvs[0] = pack(p, source->uvs[0], count * sizeof(vec2));
    packed.uvs[1] = pack(p, source->uvs[1], count * sizeof(vec2));
    packed.colors = pack(p, source->colors, count * sizeof(vec4));
    packed.harmonics = pack_harmonics(p, source);
    packed.degree = source->splats.degree;
    if (mesh_has_attributes(source) || is_dynamic)
        packed.indices = pack_indices(p, source);
    return packed;
}

// A mesh is a struct of pointers, so each of its arrays is uploaded, and the records hold the
// device addresses. Positions are needed only until the leaves have their copies.
static void pack_meshes(batch *b, packer *lasting, packer *passing) {
    b->source_count = b->primitive_count = 0;
    for (uint32_t index = b->kept->first; index < b->kept->end; index++) {
        const geometry *whole = &b->store->geometries.items[index];
        for (uint32_t part = 0; part < whole->part_count; part++) {
            geometry_part *listed = &b->store->parts.items[whole->first_part + part];
            mesh source = mesh_for_device(&b->s->meshes.items[listed->mesh], lasting->dev);
            listed->attributes = pack_attributes(lasting, &source, whole->is_dynamic);
            if (b->s->settings.clay)
                listed->attributes.colors = (device_address){0};
            mesh_source *packed = &b->sources[b->source_count++];
            *packed =
                (mesh_source){.first_primitive = b->primitive_count,
                              .tree = index - b->kept->first,
                              .part = part,
                              .point_radius = source.point_radius,
                              .grid = {whole->bounds.min, v3_largest(aabb_size(whole->bounds)),
                                       sqrtf((float)whole->primitive_count)}};
            packed->positions = pack(passing, source.positions, source.vertex_count * sizeof(vec3));
            packed->splats =
                pack(passing, source.splats.shapes, source.vertex_count * sizeof(splat_shape));
            packed->indices = listed->attributes.indices.bits ? listed->attributes.indices
                                                              : pack_indices(passing, &source);
            b->primitive_count += listed->primitive_count;
        }
    }
    b->sources[b->source_count] = (mesh_source){.first_primitive = b->primitive_count};
}

// Decides what shares a leaf, and returns the leaves' boxes.
static device_buffer find_leaves(device_scratch *scratch, mesh_batch_args *args, uint32_t count) {
    device *dev = scratch->dev;
    device_buffer choices[2] = {scratch_alloc(scratch, count * sizeof(uint32_t)),
                                scratch_alloc(scratch, count * sizeof(uint32_t))};
    for (uint32_t round = 0; round < PAIRING_ROUNDS; round++) {
        args->new_choices = choices[round & 1].address;
        launch_pair_triangles(dev, work_exactly(count), args);
        args->choices = args->new_choices;
    }
    device_buffer offsets = scratch_alloc(scratch, (count + 1) * sizeof(uint32_t));
    args->leaf_offsets = offsets.address;
    uint32_t leaf_count, most_leaves = minu(count + count / 3 + SPARE_LEAVES, BVH_MOST_ITEMS);
    args->most_cuts = (float)minu(MOST_CUTS, UINT32_MAX / maxu(count, 1) - 1); // so sums fit
    args->share_of_cuts = 1.0f;
    do {
        launch_count_leaves(dev, work_exactly(count), args);
        leaf_count = device_scan_total(dev, offsets, count);
        args->share_of_cuts /= 2.0f;
    } while (leaf_count > most_leaves);
    device_buffer items = scratch_alloc(scratch, leaf_count * sizeof(bvh_item));
    args->items = items.address;
    launch_name_leaves(dev, work_exactly(count), args);
    launch_bound_leaves(dev, work_exactly(leaf_count), args);
    return items;
}

static void build_trees(const batch *b, device_scratch *scratch, uint32_t *roots) {
    device *dev = scratch->dev;
    size_t source_bytes = (b->source_count + 1) * sizeof(mesh_source);
    device_buffer sources = scratch_alloc(scratch, source_bytes);
    device_upload(dev, sources, b->sources, source_bytes);

    geometry_batch *kept = b->kept;
    geometry *built = &b->store->geometries.items[kept->first];
    device_start_timer(dev);
    mesh_batch_args args = {sources.address, b->source_count, .is_dynamic = built->is_dynamic};
    device_buffer items = find_leaves(scratch, &args, b->primitive_count);
    uint32_t item_count = (uint32_t)(items.bytes / sizeof(bvh_item));
    device_buffer item_slots = scratch_alloc(scratch, item_count * sizeof(uint32_t));
    bvh_desc desc = {items, kept->end - kept->first, b->store->refine && !built->is_dynamic, roots,
                     item_slots};
    kept->slots = bvh_build(dev, &desc);
    kept->triangle_leaves = device_alloc(dev, b->primitive_count * sizeof(uint32_t));
    args.item_slots = item_slots.address;
    args.slots = kept->slots.address;
    args.triangle_leaves = kept->triangle_leaves.address;
    device_fill(dev, kept->triangle_leaves, 0xff);
    launch_fill_leaves(dev, work_exactly(item_count), &args);
    b->store->bvh_ms += device_stop_timer_ms(dev);

    for (uint32_t tree = 0; tree < desc.tree_count; tree++) {
        built[tree].batch = (uint32_t)(kept - b->store->batches.items);
        built[tree].root = roots[tree];
    }
    for (uint32_t i = 0; i < b->source_count; i++)
        b->store->parts.items[built->first_part + i].triangle_leaves =
            buffer_slice(kept->triangle_leaves, b->sources[i].first_primitive * sizeof(uint32_t), 1)
                .address;
    if (built->is_dynamic)
        refit_start(b->store, dev, b->s, built);
}

static bool build_batch(geometry_store *store, device *dev, const scene *s, uint32_t first,
                        uint32_t end, failure *why) {
    const geometry *last = &store->geometries.items[end - 1];
    size_t part_count =
        last->first_part + last->part_count - store->geometries.items[first].first_part;
    batch b = {store, s, .sources = calloc(part_count + 1, sizeof(mesh_source))};
    uint32_t *roots = calloc(end - first, sizeof *roots);
    bool ok =
        b.sources && roots && ARRAY_PUSH(store->batches, ((geometry_batch){first, .end = end}));
    if (ok) {
        device_scratch scratch = {.dev = dev};
        packer lasting = {.dev = dev}, passing = {.dev = dev};
        b.kept = &store->batches.items[store->batches.count - 1];
        pack_meshes(&b, &lasting, &passing);
        b.kept->attributes = device_alloc(dev, lasting.used);
        lasting = (packer){dev, b.kept->attributes, 0};
        passing = (packer){dev, scratch_alloc(&scratch, passing.used), 0};
        pack_meshes(&b, &lasting, &passing);
        build_trees(&b, &scratch, roots);
        scratch_free(&scratch);
    }
    free(b.sources);
    free(roots);
    return ok || FAIL_OUT_OF_MEMORY(why);
}

// Splats stay apart, as a batch of meshes may be climbed, and slot_is_leaf() would misread theirs.
static bool can_share_batch(const geometry *a, const geometry *b) {
    return !a->is_dynamic && !b->is_dynamic && a->is_splats == b->is_splats;
}

static uint32_t end_of_batch(const geometry_store *store, uint32_t first) {
    const geometry *all = store->geometries.items;
    uint32_t end = first + 1, primitives = all[first].primitive_count;
    while (end < store->geometries.count && end - first < BVH_MOST_TREES &&
           can_share_batch(&all[first], &all[end]) &&
           (primitives += all[end].primitive_count) <= BATCH_PRIMITIVES)
        end++;
    return end;
}

static bool upload_attribute_table(geometry_store *store, device *dev, failure *why) {
    mesh_attributes *table = calloc(store->parts.count + 1, sizeof *table);
    if (!table)
        return FAIL_OUT_OF_MEMORY(why);
    for (uint32_t i = 0; i < store->parts.count; i++)
        table[i] = store->parts.items[i].attributes;
    device_store(dev, &store->attribute_buffer, table, store->parts.count * sizeof *table);
    free(table);
    return true;
}

bool geometry_build_new(geometry_store *store, device *dev, const scene *s, failure *why) {
    if (store->built_count == store->geometries.count && store->attribute_buffer.bytes)
        return true;
    while (store->built_count < store->geometries.count) {
        uint32_t end = end_of_batch(store, store->built_count);
        if (!build_batch(store, dev, s, store->built_count, end, why))
            return false;
        store->built_count = end;
    }
    return upload_attribute_table(store, dev, why);
}
