#include "scene/images/video.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scene/util/text.h"

// Gives 0 or an errno. In a group of its own, Ctrl-C does not make it seem to have failed.
static int spawn(video *v, int its_input, const char *const *words) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t group;
    posix_spawn_file_actions_init(&files);
    posix_spawnattr_init(&group);
    posix_spawnattr_setflags(&group, POSIX_SPAWN_SETPGROUP);
    int error = posix_spawn_file_actions_adddup2(&files, its_input, STDIN_FILENO);
    for (int output = STDOUT_FILENO; !error && output <= STDERR_FILENO; output++)
        error = posix_spawn_file_actions_adddup2(&files, v->log, output);
    if (!error)
        error = posix_spawnp(&v->encoder, words[0], &files, &group, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&group);
    return error;
}

// Players want 4:2:0, which has only even sizes, so an odd one repeats its last column or row.
static int start_encoder(video *v, int its_input, uint32_t width, uint32_t height, double fps) {
    char size[32], filters[160], output[sizeof(path_text) + 8];
    number_text rate = format_double(fps);
    snprintf(size, sizeof size, "%ux%u", width, height);
    snprintf(filters, sizeof filters,
             "pad=%u:%u,fillborders=right=%u:bottom=%u,scale=out_color_matrix=bt709,format=yuv420p",
             width + width % 2, height + height % 2, width % 2, height % 2);
    snprintf(output, sizeof output, "file:%s", v->file.files[0].temporary);
    // clang-format off
    const char *const words[] = {
        "ffmpeg", "-loglevel", "error", "-y",
        "-f", "rawvideo", "-pixel_format", "rgba", "-video_size", size, "-framerate", rate.text,
        "-i", "pipe:0",
        "-vf", filters, "-crf", "18",
        "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1",
        "-movflags", "+faststart", "-f", "mp4", output, NULL};
    // clang-format on
    return spawn(v, its_input, words);
}

// Gives 0 or an errno. Unlike a pipe, a socket whose reader has gone need raise no signal.
static int connect_encoder(video *v, uint32_t width, uint32_t height, double fps) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    v->input = ends[0];
    v->log = memfd_create("ffmpeg", MFD_CLOEXEC);
    int error = v->log < 0 ? errno : start_encoder(v, ends[1], width, height, fps);
    close(ends[1]);
    if (error)
        close(v->input);
    if (error && v->log >= 0)
        close(v->log);
    return error;
}

bool video_open(video *v, const char *path, uint32_t width, uint32_t height, double fps,
                failure *why) {
    *v = (video){0};
    snprintf(v->path.text, sizeof v->path.text, "%s", path);
    bool ok = file_make_folders(path, why) && file_set_add(&v->file, path, "", 0, why) &&
              (v->file.files[0].temporary ||
               FAIL(why, STATUS_OUTPUT, "%s: an .mp4 must be a regular file", path));
    int error = ok ? connect_encoder(v, width, height, fps) : 0;
    if (ok && !error)
        return true;
    v->encoder = 0;
    file_set_finish(&v->file, false, why);
    if (error == ENOENT)
        return FAIL(why, STATUS_OUTPUT,
                    "%s: needs ffmpeg, which is not on the PATH; install it, or write pictures, as "
                    "in -o film/{frame:4}.png",
                    path);
    return ok && FAIL(why, STATUS_OUTPUT, "%s: cannot start ffmpeg: %s", path, strerror(error));
}

static void send_frame(void *context) {
    video *v = context;
    const char *bytes = v->frame.pixels;
    for (size_t left = image_byte_count(&v->frame); left && !v->is_cut_off;) {
        ssize_t sent = send(v->input, bytes, left, MSG_NOSIGNAL);
        v->is_cut_off = sent < 0 && errno != EINTR;
        bytes += sent > 0 ? sent : 0;
        left -= sent > 0 ? (size_t)sent : 0;
    }
}

static void wait_for_frame(video *v) {
    task_wait(&v->sending);
    image_free(&v->frame);
}

bool video_add(video *v, image *frame, failure *why) {
    wait_for_frame(v);
    v->frame = *frame;
    *frame = (image){0};
    if (v->is_cut_off)
        return video_finish(v, why);
    task_start(&v->sending, send_frame, v);
    return true;
}

// Quotes its first line, which has the cause; the others follow from that.
static bool blame_encoder(const video *v, int ending, failure *why) {
    char said[400] = "";
    (void)!pread(v->log, said, sizeof said - 1, 0);
    said[strcspn(said, "\r\n")] = '\0';
    if (WIFSIGNALED(ending))
        return FAIL(why, STATUS_OUTPUT, "%s: ffmpeg was ended by signal %d", v->path.text,
                    WTERMSIG(ending));
    return FAIL(why, STATUS_OUTPUT, "%s: ffmpeg %s, with status %d%s%s", v->path.text,
                ending ? "failed" : "stopped early", WEXITSTATUS(ending), said[0] ? ": " : "",
                said);
}

bool video_finish(video *v, failure *why) {
    wait_for_frame(v);
    shutdown(v->input, SHUT_WR);
    int ending = 0;
    while (waitpid(v->encoder, &ending, 0) < 0 && errno == EINTR) {
    }
    bool ok = (ending == 0 && !v->is_cut_off && file_size(v->file.files[0].temporary) > 0) ||
              blame_encoder(v, ending, why);
    close(v->input);
    close(v->log);
    v->encoder = 0;
    return file_set_finish(&v->file, ok, why);
}

void video_discard(video *v) {
    if (!v->encoder)
        return;
    failure expected;
    kill(-v->encoder, SIGKILL);
    wait_for_frame(v);
    v->is_cut_off = true;
    video_finish(v, &expected);
}
