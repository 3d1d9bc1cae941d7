#pragma once

#include "scene/formats/gltf/accessor.h"
