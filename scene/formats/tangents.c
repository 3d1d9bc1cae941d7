// As in MikkTSpace, which normal maps are baked for: a vertex's tangent is the mean of its
// triangles', each laid flat against its normal and weighted by its angle. Vertices that are equal
// count as one, and the two sides of a mirrored seam stay apart.
#include "scene/formats/tangents.h"

#include "scene/formats/key_set.h"
#include "scene/util/parallel.h"

typedef struct tangent_job {
    mesh *geometry;
    const texture *map; // NULL if the mesh needs no tangents
    bool ok;
} tangent_job;

enum side {
    SIDE_PLAIN = 1,
    SIDE_MIRRORED = 2
};

static vec2 mapped_uv(const tangent_job *job, uint32_t vertex) {
    vec2 uv = job->geometry->uvs[job->map->uv_set][vertex];
    const float *u = job->map->uv_transform[0], *v = job->map->uv_transform[1];
    return v2(u[0] * uv.x + u[1] * uv.y, v[0] * uv.x + v[1] * uv.y);
}

// The way that u grows, and in w the handedness; 0 there if the UVs have no area.
static vec4 triangle_tangent(const tangent_job *job, const uint32_t *corners) {
    const vec3 *positions = job->geometry->positions;
    vec2 a = mapped_uv(job, corners[0]), b = mapped_uv(job, corners[1]);
    vec2 c = mapped_uv(job, corners[2]);
    float area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    vec3 ab = v3_sub(positions[corners[1]], positions[corners[0]]);
    vec3 ac = v3_sub(positions[corners[2]], positions[corners[0]]);
    vec3 along = v3_add_scaled(v3_scale(ab, c.y - a.y), ac, a.y - b.y);
    along = v3_scale(along, copysignf(1.0f / v3_largest(v3_abs(along)), area));
    if (!(fabsf(area) > 0.0f) || !v3_is_finite(along))
        return v4(0, 0, 0, 0);
    return v4(along.x, along.y, along.z, area < 0.0f ? 1.0f : -1.0f); // v points down
}

// Gives a vertex that both sides of a mirrored seam use a copy for the mirrored one.
static bool split_mirrored_vertices(const tangent_job *job) {
    mesh *m = job->geometry;
    size_t corner_count = 3 * (size_t)m->triangle_count;
    uint8_t *sides = calloc(m->vertex_count, sizeof *sides);
    uint32_t *copies = calloc(m->vertex_count, sizeof *copies);
    index_list sources = {0};
    bool ok = sides && copies;
    for (size_t i = 0; ok && i < corner_count; i += 3) {
        float handedness = triangle_tangent(job, m->indices + i).w;
        for (size_t corner = i; handedness != 0.0f && corner < i + 3; corner++)
            sides[m->indices[corner]] |= handedness > 0.0f ? SIDE_PLAIN : SIDE_MIRRORED;
    }
    for (uint32_t v = 0; ok && v < m->vertex_count; v++)
        ok = ARRAY_PUSH(sources, v);
    for (uint32_t v = 0; ok && v < m->vertex_count; v++) {
        bool is_split = sides[v] == (SIDE_PLAIN | SIDE_MIRRORED);
        copies[v] = is_split ? sources.count : v;
        ok = !is_split || ARRAY_PUSH(sources, v);
    }
    if (ok && sources.count > m->vertex_count) {
        for (size_t i = 0; i < corner_count; i += 3) {
            bool is_mirrored = triangle_tangent(job, m->indices + i).w < 0.0f;
            for (size_t corner = i; is_mirrored && corner < i + 3; corner++)
                m->indices[corner] = copies[m->indices[corner]];
        }
        ok = mesh_gather_vertices(m, sources.items, sources.count);
    }
    free(sides);
    free(copies);
    ARRAY_FREE(sources);
    return ok;
}

static vec3 flat_direction(vec3 v, vec3 normal) {
    v = v3_scale(v, 1.0f / v3_largest(v3_abs(v)));
    v = v3_add_scaled(v, normal, -v3_dot(v, normal));
    return v3_is_finite(v) ? v3_normalize_or(v, v3_all(0.0f)) : v3_all(0.0f);
}

static void add_triangle(const tangent_job *job, const uint32_t *corners) {
    mesh *m = job->geometry;
    vec4 tangent = triangle_tangent(job, corners);
    for (int i = 0; tangent.w != 0.0f && i < 3; i++) {
        vec3 at = m->positions[corners[i]];
        vec3 normal = v3_normalize_or(m->normals[corners[i]], v3_all(0.0f));
        vec3 next = flat_direction(v3_sub(m->positions[corners[(i + 1) % 3]], at), normal);
        vec3 previous = flat_direction(v3_sub(m->positions[corners[(i + 2) % 3]], at), normal);
        vec3 sum =
            v3_add_scaled(v4_xyz(m->tangents[corners[i]]), flat_direction(v4_xyz(tangent), normal),
                          acosf(clampf(v3_dot(next, previous), -1.0f, 1.0f)));
        m->tangents[corners[i]] = v4(sum.x, sum.y, sum.z, tangent.w);
    }
}

static set_key key_of_vertex(const tangent_job *job, uint32_t v) {
    const mesh *m = job->geometry;
    vec3 p = m->positions[v], n = m->normals[v];
    vec2 uv = m->uvs[job->map->uv_set][v];
    float values[] = {p.x, p.y, p.z, n.x, n.y, n.z, uv.x, uv.y, m->tangents[v].w};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] += 0.0f; // turns -0 into 0
    return key_of_name((span){(const char *)values, (const char *)values + sizeof values});
}

static bool share_among_equal_vertices(const tangent_job *job) {
    mesh *m = job->geometry;
    key_set distinct = {0};
    uint32_t *numbers = calloc(m->vertex_count, sizeof *numbers);
    vec3 *sums = calloc(m->vertex_count, sizeof *sums);
    bool ok = numbers && sums;
    for (uint32_t v = 0; ok && v < m->vertex_count; v++)
        if ((ok = (numbers[v] = key_set_add(&distinct, key_of_vertex(job, v))) != NO_INDEX))
            sums[numbers[v]] = v3_add(sums[numbers[v]], v4_xyz(m->tangents[v]));
    for (uint32_t v = 0; ok && v < m->vertex_count; v++) {
        vec3 unit = v3_normalize_or(sums[numbers[v]], v3_all(0.0f));
        m->tangents[v] = v4(unit.x, unit.y, unit.z, m->tangents[v].w);
    }
    key_set_free(&distinct);
    free(numbers);
    free(sums);
    return ok;
}

static void add_tangents(void *context, size_t index) {
    tangent_job *job = (tangent_job *)context + index;
    mesh *m = job->geometry;
    if (!job->map || !split_mirrored_vertices(job) ||
        !(m->tangents = calloc(m->vertex_count, sizeof *m->tangents)))
        return;
    for (size_t i = 0; i < m->triangle_count; i++)
        add_triangle(job, m->indices + 3 * i);
    job->ok = share_among_equal_vertices(job);
}

const texture *material_tangent_map(const material *m, const texture *textures) {
    static const texture untransformed = {.uv_transform = {{1, 0, 0}, {0, 1, 0}}};
    const uint32_t *maps = m->textures;
    uint32_t index =
        maps[maps[TEXTURE_NORMAL] != NO_INDEX ? TEXTURE_NORMAL : TEXTURE_CLEARCOAT_NORMAL];
    if (index != NO_INDEX)
        return &textures[index];
    if (m->anisotropy == 0.0f)
        return NULL;
    return maps[TEXTURE_ANISOTROPY] == NO_INDEX ? &untransformed
                                                : &textures[maps[TEXTURE_ANISOTROPY]];
}

// A mesh with no normals is flat, and so are the tangents that the renderer finds for it.
static bool takes_tangents(const mesh *m, const texture *map) {
    return map && !m->tangents && m->normals && m->triangle_count && m->uvs[map->uv_set];
}

bool mesh_add_tangents(mesh *geometry, const texture *map) {
    if (!takes_tangents(geometry, map))
        return true;
    tangent_job job = {geometry, map, false};
    add_tangents(&job, 0);
    return job.ok;
}

static const texture *map_needing_tangents(const model *loaded, const model_part *part,
                                           uint32_t choice) {
    uint32_t shown = part_choice(&loaded->variants, part, choice).material;
    const texture *map =
        material_tangent_map(&loaded->materials.items[shown].values, loaded->textures.items);
    return takes_tangents(&loaded->meshes.items[part->mesh], map) ? map : NULL;
}

bool model_add_tangents(model *loaded) {
    tangent_job *jobs = calloc((size_t)loaded->meshes.count + 1, sizeof *jobs);
    if (!jobs)
        return false;
    bool is_needed = false, ok = true;
    for (uint32_t i = 0; i < loaded->parts.count; i++) {
        const model_part *part = &loaded->parts.items[i];
        const texture *map = NULL;
        for (uint32_t j = 0; part->mesh != NO_INDEX && !map && j <= part->swap_count; j++)
            map = map_needing_tangents(loaded, part, j);
        if (map)
            jobs[part->mesh] = (tangent_job){&loaded->meshes.items[part->mesh], map, false};
        is_needed |= map != NULL;
    }
    if (is_needed)
        parallel_for(loaded->meshes.count, add_tangents, jobs);
    for (uint32_t i = 0; i < loaded->meshes.count; i++)
        ok &= jobs[i].ok || !jobs[i].map;
    free(jobs);
    return ok;
}
