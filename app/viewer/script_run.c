// Gives a script's lines to their commands.
#include "app/viewer/script_commands.h"
#include "scene/util/clock.h"

#define TURN_SECONDS 0.05 // of commands, before the window gets a frame

static bool run_command(viewer *v, failure *why) {
    script *s = &v->script;
    const script_command *tables[] = {input_commands, editor_commands, NULL};
    for (size_t i = 0; tables[i]; i++) {
        for (const script_command *c = tables[i]; c->name; c++) {
            if (strcmp(c->name, s->words[0]) != 0)
                continue;
            if (s->word_count - 1 < c->min_words || s->word_count - 1 > c->max_words)
                return FAIL(why, STATUS_USAGE, "usage: %s %s", c->name, c->usage);
            return c->run ? c->run(v, s->words + 1, why) : c->take_file(&v->editor, s->words[1]);
        }
    }
    return FAIL(why, STATUS_USAGE, "unknown command \"%s\"", s->words[0]);
}

static bool take_turn(viewer *v, bool *ran, failure *why) {
    script *s = &v->script;
    double start = clock_seconds();
    // What follows a click must see its result.
    while (!v->done && !input_is_waiting(v) && !v->editor.pointer.pick_purpose &&
           clock_seconds() - start < TURN_SECONDS) {
        bool has_line = s->waiting;
        if (!has_line && !script_read_line(s, &has_line, why))
            return false;
        if (!has_line)
            break;
        s->waiting = false;
        *ran |= !s->calls;
        if (s->word_count && !run_command(v, why))
            return false;
        s->calls++;
        if (s->waiting)
            break;
    }
    return true;
}

bool script_advance(viewer *v, bool *ran, failure *why) {
    script *s = &v->script;
    if (!s->running)
        return true;
    if (!take_turn(v, ran, &v->editor.why)) {
        *why = v->editor.why;
        failure_prefix(why, "%s: line %u", s->path, s->line_number);
        return false;
    }
    // A person can carry on from where a script ends, but only in a window that they can see.
    v->done |= !s->running && window_is_unseen();
    return true;
}
