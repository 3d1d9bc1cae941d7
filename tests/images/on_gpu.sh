#!/bin/sh
# on_gpu.sh RAYSMITH ARGUMENTS... runs raysmith, or exits with 77 (skipped) where there is no GPU.
# Status 4 alone would not tell a missing GPU from a kernel that crashes.
probe=$("$1" test "$(dirname "$0")/suite.json" --filter bounces-0 --device auto 2>&1)
if echo "$probe" | grep '^Using cpu'; then
    exit 77
fi
exec "$@"
