// The host's scene: plain arrays joined by indices.
//
// Indices shift as objects come and go, so whatever is kept across an edit is an id. Ids count up
// from 1, and are never used again. Readers fill a scene and scene/open prepares it; after that
// only scene/edit changes what is drawn.
#pragma once

#include "device/data/shape_list.h"
#include "scene/animate/keys.h"
#include "scene/model.h"
#include "scene/settings.h"

typedef enum object_kind {
    OBJECT_GROUP,
    OBJECT_SHAPE,
    OBJECT_MODEL,
    OBJECT_LIGHT
} object_kind;

typedef struct scene_object {
    const char *name;     // from scene_intern; NULL if unnamed
    const char *category; // likewise, for labels; NULL takes its group's
    uint32_t id;          // 0 until it is in a scene
    object_kind kind;
    uint32_t parent;         // a group, or NO_INDEX
    bool hidden;             // hides its descendants too
    bool hidden_from_camera; // likewise, from camera rays alone
    bool catcher;            // likewise shows the background, with shadows and reflections on it
    bool folded;             // an outliner lists none of its descendants; not saved
    pose pose;               // relative to the parent
    // Replaces a model's own materials. NO_INDEX takes the nearest group's, if any has one; failing
    // that a model keeps its own, and a shape has material_default().
    uint32_t material;
    // Its own copies of its model's materials, linked by `next_stand_in`; or NO_INDEX.
    uint32_t first_stand_in;
    shape_kind shape;
    float light_scale; // its model's lights suit a model of this many times the size
    dvec3 size;        // a shape's full extent along each axis, before the pose
    uint32_t model;    // index into `models`
    uint32_t part;     // one part of the model, or NO_INDEX for all
    uint32_t variant;  // of the model's materials, or NO_INDEX for those that its parts have
    light light;
    keyframes *keys; // from scene_keep_keys, for its pose and light; or NULL
    playback play;   // of its model
} scene_object;

typedef struct scene_material {
    const char *name;
    uint32_t model; // the model that brought it, or NO_INDEX for the scene file's own
    material values;
    uint32_t id; // 0 for a vacant place
    // What was set since its model brought it: a bit for each row of material_fields, and for each
    // texture_slot.
    uint64_t changed_values;
    uint32_t changed_textures;
    uint32_t keeper; // the id of the one object whose own copy it is, or 0
    // With a keeper and a model, it stands in for one of that model's materials.
    uint32_t original, next_stand_in;
} scene_material;

typedef struct scene_image {
    const char *path;               // absolute, or NULL for one from a model or from memory
    uint32_t model, index_in_model; // which counts the model's lost images too
    image image;                    // with no pixels in a vacant place
    uint64_t revision;              // when its place was last filled or vacated
    uint64_t lender; // the identity of the shared_image that owns its pixels; 0 if the scene does
    bool is_missing; // its pixels are a placeholder's
} scene_image;

// What a save needs of a mesh file that is not there.
typedef struct missing_model {
    const char *cause;   // if the file is there, but its buffer is not; else NULL
    struct json_t *keys; // those of its objects that only the file could give a meaning
} missing_model;

// A loaded mesh file. Its meshes, materials, textures and images have moved into the scene's
// arrays, and its parts refer to them there. Its id is its index plus 1; once removed, it has no
// parts.
typedef struct scene_model {
    const char *path; // absolute; NULL for one made in memory
    model_part *parts;
    uint32_t part_count;
    model_style *style; // with which its file was read; NULL once it is removed
    rig *rig;           // NULL unless it has clips
    model_camera *cameras;
    uint32_t camera_count, side_file_count;
    side_file *side_files;  // whose strings the scene keeps
    missing_model *missing; // NULL unless its one part is a placeholder
    variant_set variants;
} scene_model;

// A camera as its file gave it, where the one that it follows may be in a missing mesh file.
typedef struct awaited_camera {
    const char *follows; // a name or a number
    uint32_t given;      // a bit for each row of camera_fields
    camera view;         // as it was opened, so that a save can tell what has changed
    struct awaited_camera *earlier;
} awaited_camera;

// What moves a camera once the scene has a time. Zeroed, nothing does.
typedef struct camera_motion {
    keyframes *keys;
    uint32_t carrier; // the id of an object, one of whose model's cameras it follows; or 0
    uint32_t carried; // which of those
    const awaited_camera *awaited; // or NULL
} camera_motion;

typedef struct named_camera {
    const char *name;
    camera view;
    camera_motion motion;
} named_camera;

typedef ARRAY(named_camera) named_camera_list;

typedef struct environment {
    environment_kind kind;
    vec3 color, nadir;
    uint32_t image;  // equirectangular; all but those of floats are taken as sRGB
    float intensity; // scales every kind
    float rotation;  // degrees, counter-clockwise about the up axis
    bool is_default; // nobody chose it, so it comes and goes with what needs light
} environment;

// A point p of the input now lies at scale * p + offset.
typedef struct normalization {
    double scale; // 0 if the input is as it came
    dvec3 offset;
} normalization;

enum scene_change {
    CHANGED_POSES = 1,        // the pose or size of objects
    CHANGED_LIGHTS = 2,       // the colour, strength or cone of lights
    CHANGED_OBJECTS = 4,      // their number, order, kind, material, or whether they are hidden
    CHANGED_MATERIALS = 8,    // materials, textures or images
    CHANGED_ENVIRONMENT = 16, // the environment or the up axis
    CHANGED_SCENE = 32,       // nothing that was made of the scene can be kept
    CHANGED_MESHES = 64,      // one has moved its vertices, or was removed or replaced
    CHANGE_KIND_COUNT = 7,
    CHANGED_ALL = (1 << CHANGE_KIND_COUNT) - 1
};

// A moment in one scene's life. Whoever follows a scene keeps the version that it last saw.
typedef struct scene_version {
    uint64_t identity; // random, so a scene differs from any that had its address before
    uint64_t revision; // rises with every change, undo and redo
} scene_version;

typedef struct object_entry {
    uint32_t index;    // NO_INDEX while it is removed
    uint64_t revision; // when the object last changed, or shifted
} object_entry;

// Only the C library removes or changes a mesh; see edit/mesh.h. Objects are in depth-first order:
// a group's descendants follow it directly.
typedef struct scene {
    scene_version version;
    uint64_t changed_at[CHANGE_KIND_COUNT]; // the revision of each kind's latest change
    ARRAY(object_entry) object_ids;         // by id - 1
    ARRAY(uint32_t) material_ids;           // likewise: the index that each has, or had
    ARRAY(scene_object) objects;
    ARRAY(scene_material) materials;
    ARRAY(texture) textures; // a vacant one has no image
    ARRAY(scene_image) images;
    ARRAY(mesh) meshes;
    ARRAY(scene_model) models;
    environment environment;
    bool has_removed_models;  // whose places among the meshes and materials can be taken again
    bool has_released_images; // likewise, among the images and textures
    bool awaits_framing;      // so its camera's eye and target mean nothing, and are not written
    camera camera;
    camera_motion camera_motion;
    const char *camera_name;      // of the one among `cameras` that it came from, or NULL
    named_camera_list cameras;    // to choose that from
    awaited_camera *last_awaited; // of all that were read, which it owns
    render_settings settings;
    ARRAY(keyframes *) key_blocks;
    uint32_t swept_key_blocks; // that were left when unused ones were last freed
    up_axis up;                // for the camera and the environment; geometry is never turned
    const char *schema;        // its file's "$schema", which a save keeps; or NULL
    normalization normalized;
    warning_list warnings;
    ARRAY(const char *) files; // every model, image and side file that was read
    struct json_t *imports; // a table from each model's or image's path to its first index; or NULL
    ARRAY(char *) strings;
    void *string_tree; // of the same, so that adding and removing like things takes no more
} scene;

#define DEFAULT_FOV 40.0

// An empty scene with the default camera and settings, and no environment.
void scene_init(scene *s);
void scene_free(scene *s);
void scene_model_free_parts(scene_model *source);
void scene_model_free_rig(scene_model *source);
// Its own file is missing, or one that it names.
bool scene_model_lacks_files(const scene_model *source);

// Without a time, everything is at rest: no clip plays, and no key counts.
static inline bool scene_has_time(const scene *s) {
    return s->settings.given[SETTING_at];
}

// These three give shallow copies, which last until the scene is changed and are never freed.
static inline scene scene_at(const scene *s, double seconds) {
    scene timed = *s;
    timed.settings.at = seconds;
    timed.settings.given[SETTING_at] = true;
    return timed;
}

static inline scene scene_as_timed_by(const scene *s, const render_settings *settings) {
    scene timed = scene_at(s, settings->at);
    timed.settings.fps = settings->fps;
    timed.settings.given[SETTING_at] = settings->given[SETTING_at];
    return timed;
}

static inline scene scene_at_rest(const scene *s) {
    scene still = *s;
    still.settings.given[SETTING_at] = false;
    return still;
}

// A shape's "type" in a scene file, and its half height in shape_list.h: 0 for a flat one.
const char *shape_name(shape_kind shape);
double shape_half_height(shape_kind shape);

// White, of intensity 1. A spot's cone is 30 degrees, and a sun is as wide as the real one.
light light_default(light_kind kind);
// One that lights a scene as this one did before all its lengths were multiplied by `factor`.
light light_rescaled(light source, double factor);
// As that object shows it. A part with a mesh has none.
static inline light scene_part_light(const scene_object *object, const model_part *part) {
    return part->mesh == NO_INDEX ? light_rescaled(part->light, object->light_scale) : part->light;
}

// A copy of `text` that lasts as long as the scene. NULL when out of memory.
const char *scene_intern(scene *s, const char *text);
// The same, but takes over `text`, which may be NULL.
const char *scene_keep_string(scene *s, char *text);
// Keyframes of the list, which last for as long as anything in the scene has them. NULL if it is
// empty. Fails as keyframes_make() does.
bool scene_keep_keys(scene *s, key_list *list, keyframes **kept, failure *why);
// For a scene that keeps no steps to undo.
void scene_release_unused_keys(scene *s);

// A visible, unnamed top-level object with an identity pose, no material and a size of 1.
scene_object scene_object_default(object_kind kind);

// Whether it emits, and is more than a glowing detail of a model, such as a helmet's visor.
bool scene_material_is_lamp(const scene_material *used);

// The material that the object or its nearest group was given, or NO_INDEX.
uint32_t scene_assigned_material(const scene *s, uint32_t object);
// Likewise its category, or NULL.
const char *scene_category(const scene *s, uint32_t object);
// The object's stand-in for that material of its model, or else the material itself.
uint32_t scene_stand_in(const scene *s, const scene_object *object, uint32_t original);
// What a part of the object shows unless it is assigned a material: that of the object's variant,
// or its stand-in.
uint32_t scene_part_material(const scene *s, const scene_object *object, const model_part *part);
// Those of its model. An object of another kind has none.
const variant_set *scene_object_variants(const scene *s, const scene_object *object);
// The name of the one that it shows, or NULL.
const char *scene_object_variant(const scene *s, const scene_object *object);
// A new stand-in, which is to become the object's `first_stand_in`.
scene_material stand_in_for(const scene *s, const scene_object *object, uint32_t original);

// Of its model's parts, those that an object shows. None for one of another kind.
typedef struct part_range {
    const model_part *first, *end;
} part_range;

part_range scene_object_parts(const scene *s, const scene_object *object);

// Whether it is a placeholder for a mesh file; and whether any object is.
static inline bool scene_object_is_missing(const scene *s, const scene_object *object) {
    return object->kind == OBJECT_MODEL && s->models.items[object->model].missing;
}
bool scene_shows_missing_model(const scene *s);

// One past the object's last descendant.
uint32_t scene_subtree_end(const scene *s, uint32_t object);
// The object as its keys have it at the scene's time.
scene_object scene_object_now(const scene *s, uint32_t object);
// The rig of its model, or NULL if it has no clips.
const rig *scene_object_clips(const scene *s, const scene_object *object);
// The same, but NULL unless it plays one.
const rig *scene_object_rig(const scene *s, const scene_object *object);
// At the scene's time.
affine scene_world_transform(const scene *s, uint32_t object);
