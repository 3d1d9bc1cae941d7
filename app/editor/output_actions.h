// What the editor makes of its scene: pictures, films, packs and exports. Each is a job, and shows
// its own result or error.
#pragma once

#include "app/editor/editor.h"
#include "scene/util/paths.h"

typedef struct render_order {
    bool from_view; // and not from the output camera
    bool is_film;   // else one picture, at the playhead
    uint32_t first_frame, last_frame;
} render_order;

// At the scene's size and samples. A film is an .mp4, or pictures with a number before the dot.
bool editor_render(editor *e, const char *path, render_order order);
path_text film_frame_path(const char *path, uint32_t frame);

bool editor_pack(editor *e, const char *folder);
bool editor_export(editor *e, const char *path);
