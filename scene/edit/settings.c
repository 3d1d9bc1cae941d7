#include "scene/edit/settings.h"

#include "scene/open/overrides.h"

bool edit_apply_overrides(draft *d, const scene_overrides *overrides, failure *why) {
    if (overrides->normalize || overrides->turntable)
        return FAIL(why, STATUS_USAGE, "\"normalize\" and \"turntable\" act only while loading");
    scene trial = d->scene; // a shallow copy, whose camera, settings and up axis alone will change
    environment sky = trial.environment;
    if (!overrides_aim(overrides, &trial, why) ||
        !overrides_make_environment(overrides, &d->scene, &sky, why))
        return false;
    if (!overrides->settings.given[SETTING_spp]) // "noise" raises them only while loading
        trial.settings.samples = d->scene.settings.samples;
    return edit_set_camera(d, &trial.camera, why) && edit_set_settings(d, &trial.settings, why) &&
           edit_set_up_axis(d, trial.up, why) &&
           (!overrides->settings.given[SETTING_env] || edit_set_environment(d, &sky, why));
}
