#include "scene/formats/isolate.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scene/expansion.h"
#include "scene/formats/model_pipe.h"

enum {
    ANSWER_DESCRIPTOR = 3, // the child's only one
    WAITING_FACTOR = 20 // a child that inherited a held lock waits without using its processor time
};

// The child's first byte. Its exit status would be lost where the program ignores SIGCHLD, or reaps
// every child itself.
enum verdict {
    VERDICT_ANSWER = 'a',
    VERDICT_LATE = 'l'
};

static unsigned allowed_seconds(const isolated_work *work) {
    double seconds =
        DECODER_BASE_SECONDS + (double)work->input_bytes * DECODER_SECONDS_PER_MB / 1e6;
    return work->seconds ? work->seconds : (unsigned)fmin(seconds * limit_factor(), 1e6);
}

static void leave(void) {
    _exit(1);
}

static void leave_late(int signal_number) {
    (void)signal_number;
    _exit(write(ANSWER_DESCRIPTOR, &(char){VERDICT_LATE}, 1) != 1);
}

// Other descriptors would let a library flush the program's streams, and would keep open the pipes
// of other threads' children.
static FILE *disown_parent(int pipe_end) {
    if (dup2(pipe_end, ANSWER_DESCRIPTOR) < 0 ||
        atexit(leave) != 0) // the last to be set runs first
        leave();
    for (int descriptor = 0; descriptor < ANSWER_DESCRIPTOR; descriptor++)
        close(descriptor);
    closefrom(ANSWER_DESCRIPTOR + 1);
    for (int number = 1; number < NSIG; number++)
        if (signal(number, SIG_DFL) == SIG_IGN)
            signal(number, SIG_IGN);
    signal(SIGXCPU, leave_late);
    signal(SIGALRM, leave_late);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    return fdopen(ANSWER_DESCRIPTOR, "wb");
}

// Gives the limit that held before.
static struct rlimit tighten(int resource, rlim_t most) {
    struct rlimit before = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(resource, &before);
    if (most < before.rlim_cur)
        setrlimit(resource, &(struct rlimit){most, before.rlim_max});
    return before;
}

static rlim_t allowed_address_space(const isolated_work *work) {
    rlim_t in_use = memory_addresses_in_use();
    return in_use ? in_use + (rlim_t)expansion_limit(DECODED_BASE_BYTES, (double)work->input_bytes)
                  : RLIM_INFINITY;
}

static bool decode_within_limits(const isolated_work *work, failure *why) {
    rlim_t most_memory = allowed_address_space(work);
    struct rlimit memory = tighten(RLIMIT_AS, most_memory);
    struct rlimit time = tighten(RLIMIT_CPU, allowed_seconds(work));
    struct rlimit files = tighten(RLIMIT_NOFILE, work->opens_files ? RLIM_INFINITY : 0);
    alarm(WAITING_FACTOR * allowed_seconds(work));
    bool ok = work->decode(work->context);
    alarm(0);
    setrlimit(RLIMIT_AS, &memory);
    setrlimit(RLIMIT_CPU, &time);
    setrlimit(RLIMIT_NOFILE, &files);
    if (!ok && most_memory < memory.rlim_cur && why->kind == FAILURE_NO_MEMORY)
        return fail_expansion("damaged, or it", DECODED_BASE_BYTES, why);
    return ok;
}

static _Noreturn void run_child(const isolated_work *work, int pipe_end, failure *why) {
    FILE *answer = disown_parent(pipe_end);
    if (!answer)
        _exit(1);
    if (decode_within_limits(work, why) && work->finish(work->context))
        *why = (failure){0};
    fputc(VERDICT_ANSWER, answer);
    model_pipe_send(answer, why, work->made);
    _exit(fclose(answer) != 0);
}

// Signals are blocked meanwhile, so that none of the program's handlers runs in the child.
static pid_t start_child(const isolated_work *work, int pipe_end, failure *why) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t child = fork();
    if (child == 0)
        run_child(work, pipe_end, why);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return child;
}

static bool hear_child(const isolated_work *work, FILE *answer, failure *why) {
    char verdict = 0;
    while (read(fileno(answer), &verdict, 1) < 0 && errno == EINTR)
        continue;
    if (verdict == VERDICT_LATE)
        return FAIL(why, STATUS_INPUT,
                    "damaged or too intricate: %s ran past the limit of %u seconds" LIMIT_REMEDY,
                    work->library, allowed_seconds(work));
    if (verdict != VERDICT_ANSWER)
        return FAIL(why, STATUS_INPUT, "damaged, too large or holding a cycle: %s crashed on it",
                    work->library);
    model_free(work->made);
    return model_pipe_receive(answer, why, work->made) ? why->status == STATUS_OK
                                                       : FAIL_OUT_OF_MEMORY(why);
}

bool run_isolated(const isolated_work *work, failure *why) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(why, STATUS_INPUT, "cannot start %s: %s", work->library, strerror(errno));
    FILE *answer = fdopen(ends[0], "rb");
    pid_t child = answer ? start_child(work, ends[1], why) : -1;
    bool ok = child > 0 || FAIL(why, STATUS_INPUT, "cannot start %s: %s", work->library,
                                errno == ENOMEM ? "out of memory" : strerror(errno));
    close(ends[1]);
    ok = ok && hear_child(work, answer, why);
    (void)(answer ? fclose(answer) : close(ends[0]));
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    return ok;
}
