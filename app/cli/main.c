#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "app/cli/commands.h"
#include "build_facts.h"
#include "render/denoise/oidn.h"
#include "scene/util/parallel.h"
#include "scene/util/text.h"

#define COMMAND_NAME(name) #name,
static const command *const commands[] = {COMMAND_LIST(COMMAND_ADDRESS)};
static const char *const command_names[] = {COMMAND_LIST(COMMAND_NAME) NULL};

static void print_overview(FILE *stream) {
    fputs("raysmith builds and path-traces scenes, on a GPU or the CPU.\n\n"
          "Usage: raysmith COMMAND [ARGUMENTS]\n\nCommands:\n",
          stream);
    for (size_t i = 0; command_names[i]; i++)
        fprintf(stream, "  %-9s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\nFor example: raysmith render model.glb -o picture.png\n"
          "raysmith COMMAND --help lists a command's flags; raysmith --version, what was built "
          "in.\n\n"
          "Exit status: 0 done; 1 images differ; 2 wrong usage; 3 input missing or bad;\n"
          "4 device failure; 5 output could not be written.\n",
          stream);
}

static void print_version(void) {
    printf("raysmith " PROGRAM_VERSION
           "\nCUDA    %s\nviewer  %s\nserve   %s\nAssimp  %s\nDraco   %s\n",
           BUILT_WITH_CUDA ? CUDA_DESCRIPTION : "no", BUILT_WITH_VIEWER ? "yes" : "no",
           BUILT_WITH_WEB ? "yes" : "no", BUILT_WITH_ASSIMP ? ASSIMP_VERSION : "no",
           BUILT_WITH_DRACO ? "yes" : "no");
}

static bool run(char **words, failure *why) {
    static const char *const help_words[] = {"--help", "-h", "help", NULL};
    static const char *const lone_flags[] = {"--help", "--version", NULL};
    if (!words[0]) {
        print_overview(stderr);
        *why = (failure){.status = STATUS_USAGE};
        return false;
    }
    if (strcmp(words[0], "--version") == 0) {
        print_version();
        return true;
    }
    bool wants_help = word_index(help_words, words[0]) >= 0;
    if (wants_help && !words[1]) {
        print_overview(stdout);
        return true;
    }
    const char *name = words[wants_help];
    int index = word_index(command_names, name);
    if (index < 0 && name[0] == '-')
        return fail_unknown_word(why, STATUS_USAGE, "flag before a command", name, lone_flags);
    if (index < 0)
        return fail_unknown_word(why, STATUS_USAGE, "command", name, command_names);

    arguments args = {.help = true};
    if (!wants_help && !arguments_parse(commands[index], words + 1, &args, why))
        return false;
    thread_budget budget;
    parallel_limit(&budget, args.device.threads);
    if (args.help)
        command_print_help(commands[index]);
    bool ok = args.help || commands[index]->run(&args, why);
    parallel_end_limit(&budget);
    return ok;
}

static bool flush_results(failure *why) {
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           FAIL(why, STATUS_OUTPUT, "standard output: cannot write: %s", strerror(errno));
}

// A process has one C++ runtime, chosen as it starts. If this fails, only denoising suffers.
static void restart_if_denoiser_needs_it(char **argv) {
    char runtime[PATH_MAX], *list;
    const char *others = getenv("LD_PRELOAD");
    if (!oidn_find_newer_runtime(runtime) || (others && strstr(others, runtime)) ||
        asprintf(&list, "%s %s", others ? others : "", runtime) < 0)
        return;
    char program[PATH_MAX];
    if (realpath("/proc/self/exe", program) && setenv("LD_PRELOAD", list, 1) == 0)
        execv(program, argv);
    free(list);
}

int main(int argc, char **argv) {
    restart_if_denoiser_needs_it(argv);
    signal(SIGXFSZ, SIG_IGN); // so that a write past `ulimit -f` fails, and is reported
    failure why = {0};
    if (run(argv + (argc > 0), &why) && flush_results(&why))
        return STATUS_OK;
    if (why.message[0])
        fprintf(stderr, "raysmith: %s\n", why.message);
    return (int)why.status;
}
