// The jobs that pack and export.
#include "app/editor/job.h"
#include "app/editor/output_actions.h"
#include "scene/share/export.h"
#include "scene/share/pack.h"

typedef struct handing {
    job job;
    scene s; // a shallow copy
    const char *source;
    warning_list losses;
} handing;

static bool pack(job *j, failure *why) {
    const handing *work = (const handing *)j;
    return scene_pack(&work->s, work->source, j->path, why);
}

static bool export(job *j, failure *why) {
    handing *work = (handing *)j;
    return scene_export(&work->s, j->path, false, &work->losses, why);
}

// The warnings stay in the inspector, since a notice shows only the last.
static bool finish(editor *e, job *j) {
    const warning_list *losses = &((const handing *)j)->losses;
    for (uint32_t i = 0; i < losses->count; i++) {
        warn(&e->document.draft.scene.warnings, "%s", losses->items[i]);
        editor_notify(e, "warning: %s", losses->items[i]);
    }
    editor_note_output(e, j->path);
    editor_notify(e, "Wrote %s%s", j->path,
                  losses->count ? ", without some things: see Warnings in the Render tab" : "");
    return true;
}

static void release(job *j) {
    warnings_free(&((handing *)j)->losses);
}

static bool hand_over(editor *e, const job_kind *kind, const char *path) {
    handing *work = editor_new_job(e, kind, path);
    if (!work)
        return false;
    work->s = document_output(&e->document);
    work->source = e->document.path[0] ? e->document.path : NULL;
    return editor_start_job(e, &work->job);
}

bool editor_pack(editor *e, const char *folder) {
    static const job_kind kind = {sizeof(handing), "Packing", pack, finish, .release = release};
    return hand_over(e, &kind, folder);
}

bool editor_export(editor *e, const char *path) {
    static const job_kind kind = {sizeof(handing), "Exporting", export, finish, .release = release};
    return hand_over(e, &kind, path);
}
