// Runs the live view on a thread of its own, so that input never waits for a frame.
//
// The editor posts what it wants to see, and takes whatever is ready.
#pragma once

#include "app/editor/live_view.h"

typedef struct render_thread render_thread;

// Takes over `r`, even on failure. `wake`, if any, is called from the thread when there is news.
bool render_thread_start(renderer *r, void (*wake)(void), render_thread **started, failure *why);
void render_thread_stop(render_thread *t);

// Copies what has changed in the draft, and its selection.
// False if the thread is busy with the last change: post again later.
bool render_thread_post(render_thread *t, const draft *d, const view_request *request);

// Returns once the thread has let go of the scene, which may then be freed.
void render_thread_release_scene(render_thread *t);

// Lends the renderer to any thread, once its turn is over. When it is returned, the view stays as
// it is until the next post, and then starts again.
renderer *render_thread_borrow(render_thread *t);
void render_thread_return(render_thread *t);

// Brings `shown` up to date, waiting up to `seconds` for news. False if there was none.
bool render_thread_take(render_thread *t, view_frame *shown, double seconds);
