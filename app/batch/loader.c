#include "app/batch/loader.h"

void loader_init(loader *l, const plan *p) {
    *l = (loader){.p = p, .next = plan_share_start(p), .end = plan_share_end(p)};
}

// Finds out before the first picture is rendered whether it could be written.
static bool check_writable(const plan *p, const shot_files *files, failure *why) {
    for (uint32_t i = 0; i < files->count; i++)
        if (!plan_check_writable(p, files->paths[i], why))
            return false;
    return true;
}

static bool take_picture(loader *l, open_input *input, uint32_t picture, failure *why) {
    shot_files files;
    bool ok = plan_list_files(l->p, input->index, picture, &files, why);
    bool is_first = l->started == 0 && input->pictures.count == 0;
    if (ok && plan_keeps(l->p, &files))
        l->skipped++;
    else
        ok = ok && (!is_first || check_writable(l->p, &files, why)) &&
             (ARRAY_PUSH(input->pictures, picture) || FAIL_OUT_OF_MEMORY(why));
    return ok;
}

bool loader_fill(loader *l, failure *why) {
    while (l->next < l->end && l->started - l->released < MOST_OPEN_INPUTS) {
        open_input *input = &l->queue[l->started % MOST_OPEN_INPUTS];
        *input = open_input_unread(l->p, plan_find_input(l->p, l->next));
        const batch_input *of = input->planned;
        for (; l->next < minu(l->end, of->first + of->pictures); l->next++) {
            if (!take_picture(l, input, l->next - of->first, why)) {
                ARRAY_FREE(input->pictures);
                return false;
            }
        }
        if (input->pictures.count) {
            l->started++;
            task_start(&input->reading, open_input_read, input);
        }
    }
    return true;
}

open_input *loader_take(loader *l) {
    if (l->taken == l->started)
        return NULL;
    open_input *input = &l->queue[l->taken++ % MOST_OPEN_INPUTS];
    task_wait(&input->reading);
    return input;
}

void loader_release(loader *l, uint32_t kept) {
    while (l->released + kept < l->taken)
        open_input_free(&l->queue[l->released++ % MOST_OPEN_INPUTS]);
}
