#include "render/arrays/staged_mesh.h"

#include <stdlib.h>

#include "device/math/ordered_box.h"
#include "render/arrays/loans.h"
#include "scene/limits.h"

enum {
    ITEMS_PER_THREAD = 32
};

struct staged_mesh {
    gpu_arrays hooks; // first, so that the scene's pointer is to both
    depot *home;
    device *dev;
    device_buffer positions, indices, normals; // the last two may be empty
    aabb bounds;
    bool host_is_stale;
};

static staged_mesh *held_on(const mesh *source, const device *dev) {
    staged_mesh *held = (staged_mesh *)source->on_gpu;
    const device_info *info = device_describe(dev);
    return held && info->is_gpu && device_describe(held->dev)->gpu_index == info->gpu_index ? held
                                                                                            : NULL;
}

static void fetch_for(device *dev, const mesh *source) {
    failure why;
    if (!mesh_fetch(source, &why))
        device_fail(dev, "%s", why.message);
}

mesh mesh_for_device(const mesh *source, device *dev) {
    const staged_mesh *held = held_on(source, dev);
    if (!held)
        fetch_for(dev, source);
    mesh copy = *source;
    copy.on_gpu = held ? source->on_gpu : NULL;
    if (held) {
        copy.positions = buffer_pointer(held->positions);
        copy.indices = buffer_pointer(held->indices);
        copy.normals = held->normals.bytes ? buffer_pointer(held->normals) : source->normals;
    }
    return copy;
}

static void copy_to_host(const staged_mesh *staged, const mesh *target) {
    device_download(staged->dev, target->positions, staged->positions, staged->positions.bytes);
    device_download(staged->dev, target->indices, staged->indices, staged->indices.bytes);
    device_download(staged->dev, target->normals, staged->normals, staged->normals.bytes);
}

static bool fetch(const mesh *target, failure *why) {
    staged_mesh *held = (staged_mesh *)target->on_gpu;
    pthread_mutex_lock(&held->home->lock);
    if (held->host_is_stale && device_check_process(held->dev, why)) {
        copy_to_host(held, target);
        held->host_is_stale = !device_finish(held->dev, why);
    }
    bool is_fetched = !held->host_is_stale;
    pthread_mutex_unlock(&held->home->lock);
    return is_fetched;
}

void mesh_discard_staged(staged_mesh *staged) {
    if (!staged)
        return;
    device_free(staged->dev, &staged->positions);
    device_free(staged->dev, &staged->indices);
    device_free(staged->dev, &staged->normals);
    device_step_aside(staged->dev);
    free(staged);
}

static void release(gpu_arrays *held) {
    mesh_discard_staged((staged_mesh *)held);
}

// Returns the indices, which `staged` holds only if nothing else on its device does.
static device_address stage_indices(staged_mesh *staged, const mesh *target,
                                    const caller_array *faces) {
    device *dev = staged->dev;
    if (!target->triangle_count)
        return (device_address){0};
    if (!faces->data && (held_on(target, dev) || !device_describe(dev)->is_gpu))
        return buffer_borrow(mesh_for_device(target, dev).indices, 0).address;
    array_layout dense = dense_layout(NUMBER_UINT32, 3);
    if (!faces->data)
        fetch_for(dev, target);
    caller_array own = host_array(target->indices, dense);
    staged->indices = device_alloc(dev, target->triangle_count * layout_row_bytes(&dense));
    array_store(dev, staged->indices, dense, faces->data ? faces : &own, target->triangle_count);
    return staged->indices.address;
}

static mesh_verdict take_and_check(device *dev, const caller_array *vertices,
                                   take_mesh_args *args) {
    mesh_verdict verdict;
    array_loans loans = {.dev = dev};
    device_buffer found = device_alloc(dev, sizeof verdict);
    args->given = loan_input(&loans, vertices, args->vertex_count);
    args->verdict = found.address;
    args->bounding_threads =
        device_describe(dev)->is_gpu ? args->item_count / ITEMS_PER_THREAD + 1 : 1;
    device_fill(dev, found, 0);
    launch_take_vertices(dev, work_exactly(args->vertex_count), args);
    launch_bound_mesh(dev, work_exactly(args->bounding_threads), args);
    loans_return(&loans);
    device_download(dev, &verdict, found, sizeof verdict);
    device_free(dev, &found);
    return verdict;
}

static void find_normals(staged_mesh *staged, take_mesh_args *args) {
    device *dev = staged->dev;
    device_buffer sums = device_alloc(dev, 3 * sizeof(int64_t) * args->vertex_count);
    staged->normals = device_alloc(dev, staged->positions.bytes);
    args->inverse_size = 1.0f / maxf(v3_largest(aabb_size(staged->bounds)), 1e-30f);
    args->normal_sums = sums.address;
    args->normals = staged->normals.address;
    device_fill(dev, sums, 0);
    launch_sum_normals(dev, work_exactly(args->triangle_count), args);
    launch_finish_normals(dev, work_exactly(args->vertex_count), args);
    device_free(dev, &sums);
}

static bool check_verdict(depot *d, mesh_verdict verdict, const mesh *target,
                          const mesh_arrays *given, failure *why) {
    if (verdict.bad_vertex)
        return FAIL(why, STATUS_INPUT, "vertex %u: its position is not finite, or beyond 1e30",
                    given->first_vertex + ~verdict.bad_vertex);
    if (!verdict.bad_triangle)
        return true;
    double indices[3];
    caller_array row = array_from_row(given->faces, ~verdict.bad_triangle);
    caller_array read = host_array(indices, dense_layout(NUMBER_FLOAT64, 3));
    if (!depot_copy(d, &read, &row, 1, given->stream, why))
        return false;
    int corner = 0;
    while (corner < 2 && indices[corner] >= 0 && indices[corner] < target->vertex_count)
        corner++;
    return FAIL(why, STATUS_INPUT, "triangle %u: index %.0f is out of range of %u vertices",
                ~verdict.bad_triangle, indices[corner], target->vertex_count);
}

static bool fill(staged_mesh *staged, const mesh *target, const mesh_arrays *given, failure *why) {
    device *dev = staged->dev;
    staged->positions = device_alloc(dev, target->vertex_count * sizeof(vec3));
    take_mesh_args args = {.to_mesh = AFFINE_ROWS(given->to_mesh),
                           .farthest = (float)MAX_MAGNITUDE,
                           .triangle_count = target->triangle_count,
                           .item_count = mesh_item_count(target),
                           .vertex_count = target->vertex_count,
                           .positions = staged->positions.address,
                           .indices = stage_indices(staged, target, &given->faces)};
    mesh_verdict verdict = take_and_check(dev, &given->vertices, &args);
    staged->bounds = ordered_box_read(&verdict.bounds);
    if (given->finds_normals && !verdict.bad_vertex && !verdict.bad_triangle)
        find_normals(staged, &args);
    return depot_leave(dev, why) && check_verdict(staged->home, verdict, target, given, why);
}

bool mesh_stage(depot *d, const mesh *target, const mesh_arrays *given, staged_mesh **staged,
                failure *why) {
    device *dev;
    const caller_array *vertices = &given->vertices, *faces = &given->faces;
    if (vertices->on_gpu && faces->on_gpu && vertices->gpu_index != faces->gpu_index)
        return FAIL(why, STATUS_USAGE, "%s is on cuda:%d, but %s is on cuda:%d", vertices->name,
                    vertices->gpu_index, faces->name, faces->gpu_index);
    if (!(*staged = calloc(1, sizeof **staged)))
        return FAIL_OUT_OF_MEMORY(why);
    if (depot_enter(d, faces->on_gpu ? faces : vertices, given->stream, &dev, why)) {
        **staged = (staged_mesh){{fetch, release}, d, dev, .host_is_stale = true};
        if (fill(*staged, target, given, why))
            return true;
        mesh_discard_staged(*staged);
    } else {
        free(*staged);
    }
    *staged = NULL;
    return false;
}

void mesh_take_staged(mesh *target, staged_mesh *staged) {
    staged_mesh *before = (staged_mesh *)target->on_gpu;
    if (held_on(target, staged->dev) && !staged->indices.bytes) {
        staged->indices = before->indices;
        before->indices = (device_buffer){0};
    }
    mesh_discard_staged(before);
    target->bounds = staged->bounds;
    target->on_gpu = &staged->hooks;
    if (!device_describe(staged->dev)->is_gpu) {
        copy_to_host(staged, target);
        mesh_discard_staged(staged);
        target->on_gpu = NULL;
    }
}
