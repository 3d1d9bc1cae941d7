// Times the model readers, with Assimp beside them where it is installed.
//
//     bench_load MESH
//
// Writes the first mesh of MESH in each format, once and as ten copies, and loads each file from
// the page cache. Every load has a new process, so it pays for its page faults as a real one does.
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scene/formats/read.h"
#include "scene/model.h"
#include "scene/util/clock.h"
#include "scene/util/parallel.h"

enum {
    RUNS = 5,
    SLOW_SECONDS = 3 // a load that takes this long is not repeated
};

static void write_obj(FILE *file, const mesh *m) {
    for (const vec3 *p = m->positions; p < m->positions + m->vertex_count; p++)
        fprintf(file, "v %.6f %.6f %.6f\n", p->x, p->y, p->z);
    for (const uint32_t *i = m->indices; i < m->indices + 3 * (size_t)m->triangle_count; i += 3)
        fprintf(file, "f %u %u %u\n", i[0] + 1, i[1] + 1, i[2] + 1);
}

static void write_ply(FILE *file, const mesh *m) {
    fprintf(file,
            "ply\nformat binary_little_endian 1.0\nelement vertex %u\nproperty float x\n"
            "property float y\nproperty float z\nelement face %u\n"
            "property list uchar int vertex_indices\nend_header\n",
            m->vertex_count, m->triangle_count);
    fwrite(m->positions, sizeof(vec3), m->vertex_count, file);
    for (size_t i = 0; i < m->triangle_count; i++) {
        fputc(3, file);
        fwrite(&m->indices[3 * i], sizeof(uint32_t), 3, file);
    }
}

// A point at the middle of each triangle.
static void write_cloud(FILE *file, const mesh *m) {
    mesh cloud = {.vertex_count = m->triangle_count,
                  .positions = calloc(m->triangle_count, sizeof(vec3))};
    for (size_t i = 0; cloud.positions && i < m->triangle_count; i++)
        for (size_t k = 3 * i; k < 3 * i + 3; k++)
            cloud.positions[i] =
                v3_add_scaled(cloud.positions[i], m->positions[m->indices[k]], 1.0f / 3);
    if (cloud.positions)
        write_ply(file, &cloud);
    mesh_free(&cloud);
}

static void write_glb(FILE *file, const mesh *m) {
    uint32_t position_bytes = 12 * m->vertex_count, index_bytes = 12 * m->triangle_count;
    vec3 low = m->bounds.min, high = m->bounds.max;
    char json[1024];
    snprintf(
        json, sizeof json,
        "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],"
        "\"nodes\":[{\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"indices\":1}]}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC3\",\"count\":%u,"
        "\"min\":[%.9g,%.9g,%.9g],\"max\":[%.9g,%.9g,%.9g]},"
        "{\"bufferView\":1,\"componentType\":5125,\"type\":\"SCALAR\",\"count\":%u}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%u},"
        "{\"buffer\":0,\"byteOffset\":%u,\"byteLength\":%u}],\"buffers\":[{\"byteLength\":%u}]}   ",
        m->vertex_count, low.x, low.y, low.z, high.x, high.y, high.z, 3 * m->triangle_count,
        position_bytes, position_bytes, index_bytes, position_bytes + index_bytes);
    uint32_t json_bytes = (uint32_t)strlen(json) / 4 * 4, data_bytes = position_bytes + index_bytes;
    uint32_t header[] = {0x46546c67, 2, 28 + json_bytes + data_bytes, json_bytes, 0x4e4f534a};
    uint32_t data_header[] = {data_bytes, 0x004e4942};
    fwrite(header, sizeof header, 1, file);
    fwrite(json, json_bytes, 1, file);
    fwrite(data_header, sizeof data_header, 1, file);
    fwrite(m->positions, position_bytes, 1, file);
    fwrite(m->indices, index_bytes, 1, file);
}

typedef struct trial {
    const char *source, *path;
    uint32_t copies;
    void (*write)(FILE *file, const mesh *m);
} trial;

// The steps below run in processes of their own. They return seconds, or -1 if they fail.
static double read_model(const char *path, model *loaded) {
    failure why;
    double start = clock_seconds();
    if (model_read(path, loaded, &why))
        return clock_seconds() - start;
    fprintf(stderr, "%s\n", why.message);
    return -1;
}

static double write_copies(const trial *t) {
    model loaded;
    if (read_model(t->source, &loaded) < 0 || !loaded.meshes.items[0].triangle_count)
        return -1;
    const mesh *one = &loaded.meshes.items[0];
    size_t vertices = one->vertex_count, corners = 3 * (size_t)one->triangle_count;
    mesh all = {.vertex_count = one->vertex_count * t->copies,
                .triangle_count = one->triangle_count * t->copies,
                .positions = calloc(vertices * t->copies, sizeof(vec3)),
                .indices = calloc(corners * t->copies, sizeof(uint32_t))};
    FILE *file = all.positions && all.indices ? fopen(t->path, "wb") : NULL;
    for (uint32_t copy = 0; file && copy < t->copies; copy++) {
        vec3 shift = v3(aabb_size(one->bounds).x * (float)copy, 0, 0);
        for (size_t i = 0; i < vertices; i++)
            all.positions[copy * vertices + i] = v3_add(one->positions[i], shift);
        for (size_t i = 0; i < corners; i++)
            all.indices[copy * corners + i] = one->indices[i] + copy * one->vertex_count;
    }
    if (file) {
        all.bounds = mesh_find_bounds(&all);
        t->write(file, &all);
    }
    mesh_free(&all);
    return file && fclose(file) == 0 ? 0 : -1;
}

static double load_with_raysmith(const trial *t) {
    model loaded;
    return read_model(t->path, &loaded);
}

// With no post-processing, which is Assimp at its fastest.
static double load_with_assimp(const trial *t) {
    void *library = dlopen("libassimp.so", RTLD_NOW), *(*import)(const char *, unsigned) = NULL;
    if (library)
        *(void **)&import = dlsym(library, "aiImportFile");
    double start = clock_seconds();
    return import && import(t->path, 0) ? clock_seconds() - start : -1;
}

typedef struct measurement {
    double seconds, peak_megabytes;
} measurement;

static measurement run_apart(double (*step)(const trial *), const trial *t) {
    measurement result = {-1, 0};
    int channel[2];
    if (pipe(channel) != 0)
        return result;
    pid_t child = fork();
    if (child == 0) {
        double seconds = step(t);
        _exit(write(channel[1], &seconds, sizeof seconds) < 0);
    }
    close(channel[1]);
    struct rusage usage;
    if (read(channel[0], &result.seconds, sizeof result.seconds) >= 0 &&
        wait4(child, NULL, 0, &usage) > 0)
        result.peak_megabytes = (double)usage.ru_maxrss * 1024e-6;
    close(channel[0]);
    return result;
}

static measurement median_run(double (*step)(const trial *), const trial *t) {
    measurement sorted[RUNS];
    int count = 0;
    do {
        measurement run = run_apart(step, t);
        int i = count++;
        for (; i > 0 && sorted[i - 1].seconds > run.seconds; i--)
            sorted[i] = sorted[i - 1];
        sorted[i] = run;
    } while (count < RUNS && sorted[0].seconds >= 0 && sorted[0].seconds < SLOW_SECONDS);
    return sorted[count / 2];
}

static bool report(const char *name, const trial *t) {
    struct stat file;
    if (run_apart(write_copies, t).seconds < 0 || stat(t->path, &file) != 0)
        return false;
    double megabytes = (double)file.st_size * 1e-6;
    measurement ours = median_run(load_with_raysmith, t), theirs = median_run(load_with_assimp, t);
    printf("%-10s %6u %8.1f %8.1f %7.0f %8.0f", name, t->copies, megabytes, ours.seconds * 1e3,
           megabytes / ours.seconds, ours.peak_megabytes);
    if (theirs.seconds > 0)
        printf(" %10.1f %8.0f %7.1fx", theirs.seconds * 1e3, theirs.peak_megabytes,
               theirs.seconds / ours.seconds);
    printf("\n");
    return ours.seconds > 0;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*write)(FILE *file, const mesh *m);
    } formats[] = {{"mesh.obj", write_obj},
                   {"mesh.ply", write_ply},
                   {"points.ply", write_cloud},
                   {"mesh.glb", write_glb}};
    char folder[] = "/tmp/raysmith-load-XXXXXX", path[64];
    if (argc != 2 || !mkdtemp(folder)) {
        fprintf(stderr, "usage: bench_load MESH (a file of triangles; /tmp must be writable)\n");
        return STATUS_USAGE;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("%u cores; median of %d runs, or one if it takes over %d s\n", parallel_core_count(),
           RUNS, SLOW_SECONDS);
    printf("file       copies       MB       ms    MB/s  peak MB  Assimp ms  peak MB speed-up\n");
    bool ok = true;
    for (size_t i = 0; ok && i < 2 * COUNT_OF(formats); i++) {
        snprintf(path, sizeof path, "%s/%s", folder, formats[i / 2].name);
        trial t = {argv[1], path, i % 2 ? 10 : 1, formats[i / 2].write};
        ok = report(formats[i / 2].name, &t);
        unlink(path);
    }
    rmdir(folder);
    return ok ? STATUS_OK : STATUS_INPUT;
}
