// Runs a script against the real editor and panels, in a window that nobody sees. There is no
// renderer, and nothing is drawn or waited for.
#include <SDL.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "app/editor/heartbeat.h"
#include "app/viewer/panels/panels.h"
#include "tests/fuzz/targets.h"

enum {
    MOST_TURNS = 100,
    MOST_CALLS = 6 // of a command that waits; a drag takes that many
};

// NOLINTBEGIN(bugprone-reserved-identifier): the linker calls these in place of the real ones.
bool __wrap_editor_is_current(const editor *e) {
    return e;
}

bool __wrap_window_draw(viewer *v, const char *screenshot, failure *why) {
    (void)screenshot, (void)why;
    return v;
}

void __wrap_window_fit_view(viewer *v, uint32_t width, uint32_t height) {
    (void)v, (void)width, (void)height;
}
// NOLINTEND(bugprone-reserved-identifier)

// One window serves every input, since opening it takes far longer than a script.
static viewer blank_viewer(void) {
    static viewer blank;
    failure why;
    if (!blank.is_open) {
        setenv("SDL_VIDEODRIVER", "dummy", 1);
        SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
        unsetenv("XDG_STATE_HOME"); // with these gone, there are no autosaves to find
        unsetenv("HOME");
        require(window_open(&blank, NULL, &why), why.message);
        blank.swatches.is_started = true;
        blank.editor.shown.status = (view_status){.finished = true, .stats.device = "none"};
    }
    ui_stop(); // or a dialog that one input left open would meet the next
    ui_start();
    blank.editor.ui_scale = 0;
    require(window_lay_out(&blank, &why), why.message);
    return blank;
}

static bool run(viewer *v, failure *why) {
    bool ran = false, ok = true;
    for (int turn = 0; ok && !v->done && turn < MOST_TURNS; turn++) {
        if (input_gather(v, 0))
            panels_frame(v, 0.01);
        v->editor.pointer.pick_purpose = PICK_NOTHING;
        v->script.waiting &= v->script.calls < MOST_CALLS;
        ok = window_lay_out(v, why) && script_advance(v, &ran, why);
    }
    panels_frame(v, 0.01);
    SDL_FlushEvents(SDL_FIRSTEVENT, SDL_LASTEVENT);
    return ok;
}

bool check_script(const char *path) {
    viewer v = blank_viewer();
    failure why = {0};
    require(document_open(&v.editor.document, "", NULL, &why) && script_open(&v.script, path, &why),
            why.message);
    // Some commands print.
    fflush(stdout);
    int output = dup(STDOUT_FILENO), sink = open("printed.txt", O_WRONLY | O_CREAT, 0600);
    dup2(sink, STDOUT_FILENO);
    bool accepted = run(&v, &why);
    dup2(output, STDOUT_FILENO);
    close(output);
    close(sink);
    require(accepted || (why.status != STATUS_OK && strstr(why.message, "input.txt: line ")),
            why.message);
    editor_free(&v.editor, false);
    viewer_free_panels(&v);
    script_close(&v.script);
    return accepted;
}
