#pragma once

#include "scene/images/write.h"
#include "scene/scene.h"

// The JSON that says what each value of CHANNEL_id stands for.
bool id_table_encode(const scene *s, encoded_image *encoded, failure *why);
