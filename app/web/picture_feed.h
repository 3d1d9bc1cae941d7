// The layer of the traced picture. Each new one goes as JPEG, as good as the link has time for. One
// that has stood still is then sent again without loss, a strip at a time.
#pragma once

#include "app/viewer/screen.h"
#include "app/web/patch.h"

// Zeroed, it has no picture.
typedef struct picture_feed {
    image latest; // opaque
    bool is_unsent, is_new_view, is_full_size, is_finished;
    uint32_t last_input;
    double changed_at;
    uint32_t sharp_rows; // that the page has, from the top
    double best_bytes;   // that recent pictures would have taken at the best grade
} picture_feed;

// In place of any that has not gone yet.
bool feed_take(picture_feed *f, const screen_frame *frame, double now, failure *why);
// For a page that shows nothing yet.
void feed_forget_sent(picture_feed *f, double now);

// Until it has something to send; infinite if it will have nothing.
double feed_seconds_to_wait(const picture_feed *f, double now);
// Adds that, and takes it for sent. `is_shrunk` says whether it had to be made smaller.
bool feed_add_patches(picture_feed *f, double bytes_a_second, patch_list *patches, bool *is_shrunk,
                      failure *why);
void feed_free(picture_feed *f);
