// raysmith render: its flags. app/batch does the work.
#include "app/batch/run.h"
#include "app/cli/commands.h"

static const char *const shard_words[] = {"auto", NULL};

static const flag render_flags[] = {
    {"output", "FILE", ".png, .jpg, .mp4; linear .exr, .hdr, .pfm; takes {name}, {frame:3}, {view}",
     .letter = 'o'},
    {"aov", "NAME,...", "also write these maps", .words = map_names},
    {"coco", "FILE", .help = "write COCO annotations of all the pictures; adds --aov instance"},
    {"category", "NAME", .help = "of what has none; by default a mesh file's is its {name}"},
    {"categories", "FILE",
     .help = "fix their numbers: a category a line, or with a tab and a number"},
    {"time", "SECONDS", .help = "stop each picture after about this long"},
    {"turntable", "N", .help = "views, evenly round the input"},
    {"random-views", "N", .help = "views from all round, drawn by --seed and the input's name"},
    {"elevations", "LOW,HIGH", .help = "in degrees, that those lie between"},
    {"cameras", "FILE",
     .help = "a view for each camera of a JSON file or COLMAP model; takes {name}"},
    {"write-cameras", "FILE", .help = "write the views as a NeRF transforms.json; takes {name}"},
    {"frames", "N", .help = "a film: pictures from --at on, 1/fps apart"},
    {"env-list", "FILE", .help = "environments, one a line; each input gets one at random"},
    {"list", "FILE", .help = "more inputs, one a line; - is standard input"},
    {"skip-existing", NULL, .help = "resume: keep the pictures whose files are all there"},
    {"shard", "K/N|auto", "render share K, from 0, of N; auto asks the launcher",
     .words = shard_words},
    {"stats", "FILE", .help = "write timings as JSON; - is standard output"},
    {0},
};

const command render_command = {
    .name = "render",
    .operands = "INPUT... -o FILE",
    .summary = "Render scene files or mesh files to pictures",
    .max_operands = UINT_MAX,
    .flags = render_flags,
    .shared_flags = FLAGS_SCENE | FLAGS_DEVICE,
    .run = batch_run,
};
