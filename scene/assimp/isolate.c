#include "scene/assimp/isolate.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// One walk over a model both sends and receives it, so the two cannot disagree. A record travels
// with its sender's pointers in it, which tell the receiver which blocks follow.
typedef struct channel {
    FILE *pipe;
    bool receiving, broken;
} channel;

static void pass_bytes(channel *c, void *bytes, size_t size) {
    c->broken = c->broken || (c->receiving ? fread(bytes, 1, size, c->pipe)
                                           : fwrite(bytes, 1, size, c->pipe)) != size;
    if (c->broken && c->receiving)
        memset(bytes, 0, size);
}

// Returns this side's copy of `block`.
static void *pass_block(channel *c, void *block, size_t size) {
    if (block && c->receiving) {
        block = c->broken ? NULL : malloc(size + 1);
        c->broken |= !block;
    }
    if (block)
        pass_bytes(c, block, size);
    return block;
}

static char *pass_text(channel *c, char *text) {
    size_t size = text && !c->receiving ? strlen(text) + 1 : 0;
    pass_bytes(c, &size, sizeof size);
    return pass_block(c, text, size);
}

#define PASS(c, pointer, count) ((pointer) = pass_block(c, pointer, (count) * sizeof *(pointer)))
#define PASS_ARRAY(c, array)                                                                       \
    (PASS(c, (array).items, (array).count),                                                        \
     (array).capacity = (array).count = (array).items ? (array).count : 0)

static_assert(sizeof(model) - sizeof(camera) == 136 && sizeof(mesh) == 96,
              "a new pointer in a model or a mesh must be passed below");

static void pass_mesh(channel *c, mesh *geometry) {
    PASS(c, geometry->indices, (size_t)geometry->triangle_count * 3);
    PASS(c, geometry->positions, geometry->vertex_count);
    PASS(c, geometry->normals, geometry->vertex_count);
    PASS(c, geometry->tangents, geometry->vertex_count);
    PASS(c, geometry->uvs[0], geometry->vertex_count);
    PASS(c, geometry->uvs[1], geometry->vertex_count);
    PASS(c, geometry->colors, geometry->vertex_count);
}

static void pass_model(channel *c, model *m) {
    pass_bytes(c, m, sizeof *m);
    PASS_ARRAY(c, m->meshes);
    PASS_ARRAY(c, m->parts);
    PASS_ARRAY(c, m->materials);
    PASS_ARRAY(c, m->textures);
    PASS_ARRAY(c, m->images);
    PASS_ARRAY(c, m->lost_images);
    PASS_ARRAY(c, m->side_files);
    PASS_ARRAY(c, m->warnings);
    for (uint32_t i = 0; i < m->meshes.count; i++)
        pass_mesh(c, &m->meshes.items[i]);
    for (uint32_t i = 0; i < m->parts.count; i++)
        m->parts.items[i].name = pass_text(c, m->parts.items[i].name);
    for (uint32_t i = 0; i < m->materials.count; i++)
        m->materials.items[i].name = pass_text(c, m->materials.items[i].name);
    for (uint32_t i = 0; i < m->images.count; i++) {
        image *picture = &m->images.items[i];
        picture->pixels = pass_block(c, picture->pixels, image_byte_count(picture));
    }
    for (uint32_t i = 0; i < m->side_files.count; i++)
        m->side_files.items[i] = pass_text(c, m->side_files.items[i]);
    for (uint32_t i = 0; i < m->warnings.count; i++)
        m->warnings.items[i] = pass_text(c, m->warnings.items[i]);
}

static _Noreturn void run_child(model_maker *make, void *context, unsigned seconds, int pipe_end) {
    const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        signal(fatal_signals[i], SIG_DFL); // the program's handlers are not for this process
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});
    channel c = {.pipe = fdopen(pipe_end, "wb")};
    if (!c.pipe)
        _exit(1);
    model made = {0};
    failure why = {0};
    bool ok = make(context, &made, &why);
    why.status = ok ? STATUS_OK : why.status;
    pass_bytes(&c, &why, sizeof why);
    if (ok)
        pass_model(&c, &made);
    _exit(fclose(c.pipe) != 0);
}

bool make_model_isolated(model_maker *make, void *context, unsigned seconds, model *made,
                         failure *why) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(why, STATUS_INPUT, "cannot start Assimp: %s", strerror(errno));
    channel c = {.pipe = fdopen(ends[0], "rb"), .receiving = true};
    pid_t child = c.pipe ? fork() : -1;
    if (child == 0) {
        close(ends[0]);
        run_child(make, context, seconds, ends[1]);
    }
    if (child < 0)
        failure_set(why, STATUS_INPUT, "cannot start Assimp: %s", strerror(errno));
    close(ends[1]);
    if (child < 0) {
        (void)(c.pipe ? fclose(c.pipe) : close(ends[0]));
        return false;
    }

    pass_bytes(&c, why, sizeof *why);
    bool answered = !c.broken;
    if (answered && why->status == STATUS_OK)
        pass_model(&c, made);
    fclose(c.pipe);
    int ending = 0;
    while (waitpid(child, &ending, 0) < 0 && errno == EINTR)
        continue;
    if (!c.broken)
        return why->status == STATUS_OK;
    if (answered)
        return FAIL_OUT_OF_MEMORY(why);
    if (WIFSIGNALED(ending) && WTERMSIG(ending) == SIGXCPU)
        return FAIL(why, STATUS_INPUT, "damaged: Assimp ran past the limit of %u seconds", seconds);
    return FAIL(why, STATUS_INPUT, "damaged, too large or holding a cycle: Assimp crashed on it");
}
