// The library's version, and its errors as callers see them.
#include <stdio.h>

#include "render/api/handles.h"

static_assert((int)RAYSMITH_ERROR_USAGE == STATUS_USAGE &&
                  (int)RAYSMITH_ERROR_INPUT == STATUS_INPUT &&
                  (int)RAYSMITH_ERROR_DEVICE == STATUS_DEVICE,
              "a failure's status is passed on as it is");

const char *raysmith_version(void) {
    return RAYSMITH_VERSION;
}

raysmith_status conclude(bool ok, const failure *why, raysmith_error *error) {
    if (ok)
        return RAYSMITH_OK;
    if (error) {
        error->status = (raysmith_status)why->status;
        snprintf(error->message, sizeof error->message, "%s", why->message);
    }
    return (raysmith_status)why->status;
}
