// The progress of the editor's job.
#include "app/editor/job.h"
#include "app/viewer/panels/panels.h"
#include "scene/util/clock.h"
#include "scene/util/paths.h"

static void show_news(viewer *v, job *j) {
    job_news *news = &j->news;
    double seconds = clock_seconds() - j->began;
    if (news->preview_is_new)
        ui_set_picture(&v->preview, news->preview.pixels, news->preview.width,
                       news->preview.height);
    news->preview_is_new = false;
    if (news->preview.pixels && v->preview)
        ui_picture(v->preview);
    ui_paragraph(UI_TEXT, 0, "%s %s", j->kind->verb, path_file_name(j->path));
    ui_progress(news->done, seconds);
    if (j->order != JOB_GO_ON)
        ui_text(UI_DIM, "Stopping...");
    else if (news->done > 0)
        ui_text(UI_DIM, "%s; about %.0f s to go", news->detail, seconds * (1 / news->done - 1));
    else
        ui_text(UI_DIM, "%.0f s so far", seconds);
}

bool job_dialog(viewer *v) {
    job *j = v->editor.job;
    if (!j)
        return true;
    pthread_mutex_lock(&j->lock);
    show_news(v, j);
    pthread_mutex_unlock(&j->lock);
    ui_gap();
    if (j->kind->can_stop) {
        if (ui_button("Stop and save", 8.5f, false))
            j->order = JOB_WRAP_UP;
        ui_beside(0);
    }
    if ((j->kind->can_stop || j->kind->stands_alone) &&
        (ui_button("Cancel", 8.5f, false) || v->dismissing))
        editor_cancel_job(&v->editor);
    return !v->editor.job;
}
