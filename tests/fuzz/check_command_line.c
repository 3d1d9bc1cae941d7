// The input's first line is a command line, which may begin with variables as in a shell. The rest
// is the file list.txt. A render is planned and its input opened, but nothing is rendered.
#include <unistd.h>

#include "app/batch/names.h"
#include "app/batch/survey.h"
#include "app/cli/commands.h"
#include "scene/open/open.h"
#include "tests/fuzz/sandbox.h"
#include "tests/fuzz/targets.h"

enum {
    MOST_WORDS = 64,
    MOST_FRAMES = 20 // planning takes time for each
};

static bool plan_render(const arguments *args, failure *why) {
    static const char *const counting[] = {"turntable", "random-views", "frames"};
    uint32_t count = 0;
    for (size_t i = 0; i < COUNT_OF(counting); i++)
        if (flag_count(args, counting[i], 0, 1000000, &count, why) && count > MOST_FRAMES)
            return true;
    plan p;
    scene s;
    bool ok = plan_make(args, &p, why) && plan_check_names(&p, why) && plan_survey(&p, why) &&
              scene_open(p.inputs.items[0].path, &p.overrides, &s, why);
    if (ok) {
        require(p.pictures > 0 && p.share.index < p.share.count, "a plan has no share of pictures");
        require(plan_share_start(&p) <= plan_share_end(&p) && plan_share_end(&p) <= p.pictures,
                "a share is not within its plan");
        require(isfinite(d3_length(s.camera.eye) + d3_length(s.camera.target)),
                "a camera is not finite");
        scene_free(&s);
    }
    plan_free(&p);
    return ok;
}

static bool parse(char **words) {
    static const command *const commands[] = {COMMAND_LIST(COMMAND_ADDRESS) NULL};
    const command *const *chosen = commands;
    while (*chosen && (!words[0] || strcmp((*chosen)->name, words[0]) != 0))
        chosen++;
    if (!*chosen)
        return false;
    arguments args;
    failure why = {0};
    bool ok = arguments_parse(*chosen, words + 1, &args, &why) &&
              (args.help || *chosen != &render_command || plan_render(&args, &why));
    require(ok || ((why.status == STATUS_USAGE || why.status == STATUS_INPUT) && why.message[0]),
            why.message);
    return ok;
}

bool check_command_line(const char *path) {
    file_contents file;
    failure why;
    require(file_read(path, &file, &why), why.message);
    size_t length = strcspn(file.bytes, "\n"), taken = length + (length < file.size);
    sandbox_save("list.txt", file.bytes + taken, file.size - taken);

    char *line = strndup(file.bytes, length), *rest = line;
    char *variables[MOST_WORDS + 1] = {0}, *words[MOST_WORDS + 1] = {0};
    for (size_t set = 0, count = 0; rest && set + count < MOST_WORDS;) {
        char *word = strsep(&rest, " ");
        if (count == 0 && strchr(word, '='))
            variables[set++] = word;
        else
            words[count++] = word;
    }
    char **inherited = environ;
    environ = variables;
    bool accepted = parse(words);
    environ = inherited;
    free(line);
    file_contents_free(&file);
    return accepted;
}
