// Builds the tables that device/math/alias.h draws from.
#pragma once

#include "device/device.h"

// Uploads a table in which each index is as likely as its weight, and gives the weights' sum. A
// weight of zero is never drawn. If the sum is zero, `table` is left empty.
bool alias_table_upload(device *dev, const double *weights, uint32_t count, device_buffer *table,
                        double *sum, failure *why);
