// Has the browser download one of the user's files.
#pragma once

#include "app/editor/editor.h"
#include "app/web/server.h"

// A folder is zipped first, by a job. Shows its own result or error.
bool send_file(editor *e, server *to, const char *path);
