// Who may use the server. Other users of the machine can reach its port, and any page that the
// browser has open can make it send requests there.
#pragma once

#include "app/web/listener.h"

enum {
    TOKEN_LENGTH = 32
};

typedef struct access_rules {
    char token[TOKEN_LENGTH + 1];
    const listener *place;
} access_rules;

bool access_make_rules(access_rules *rules, const listener *place, failure *why);

// Why a request is refused, or NULL. What it lacks is "".
const char *access_refusal(const access_rules *rules, const char *host, const char *origin,
                           const char *token);
