// Carries a model, or the failure to make one, from a child process to its parent.
#pragma once

#include <stdio.h>

#include "scene/model.h"

// Sends `made` too if the status is STATUS_OK.
void model_pipe_send(FILE *pipe, failure *outcome, model *made);
// False if the sender ended early or memory ran out. The caller frees `made` in any case.
bool model_pipe_receive(FILE *pipe, failure *outcome, model *made);
