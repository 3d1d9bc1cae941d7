// libraysmith: path tracing and ray casting, on an NVIDIA GPU or the CPU.
//
// Errors   A call that can fail returns a status and, unless that is RAYSMITH_OK, fills in `error`,
//          which may be NULL. The scene is then as it was, and the renderer can still be used.
//          Nothing is printed, and the process is never ended.
// Memory   All that is passed in is copied. No pointer of the caller's is kept.
// Threads  There is no global state. A renderer serves one thread at a time. Any number of
//          renderers may read a scene at once, while nothing edits it.
// Space    Right-handed, with y up. Angles are degrees, and colours are linear RGB.
//
// Start each descriptor from zero, which is the default where a field has one. These structs never
// change: later versions add functions.
#ifndef RAYSMITH_H
#define RAYSMITH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Such as "0.2.0".
const char *raysmith_version(void);

// The errors have the numbers of the command line's exit statuses.
typedef enum raysmith_status {
    RAYSMITH_OK = 0,
    RAYSMITH_CANCELLED = 1,
    RAYSMITH_ERROR_USAGE = 2, // an argument is wrong
    RAYSMITH_ERROR_INPUT = 3, // a file or a mesh is missing, bad, or too large for the host
    RAYSMITH_ERROR_DEVICE = 4,
    RAYSMITH_ERROR_OUTPUT = 5 // a file could not be written; any earlier one is unharmed
} raysmith_status;

typedef struct raysmith_error {
    raysmith_status status;
    char message[1024];
} raysmith_error;

// ---- Arrays

enum {
    RAYSMITH_MEMORY_HOST = 1,
    RAYSMITH_MEMORY_CUDA = 2
};

enum {
    RAYSMITH_INT = 0,
    RAYSMITH_UINT = 1,
    RAYSMITH_FLOAT = 2,
    RAYSMITH_BOOL = 6
};

// Numbers with any strides, on the host or a GPU. It is laid out as DLPack's DLTensor, so a pointer
// to one of those will do. An input may hold float32, float64 or any integers.
//
// A call that takes arrays takes a `stream` too: the cudaStream_t on which those on a GPU are
// written and read, where NULL is CUDA's default stream.
typedef struct raysmith_array {
    void *data;
    int32_t memory, gpu_index;
    int32_t rank;
    uint8_t type, bits;
    uint16_t lanes;         // 0 or 1
    const int64_t *shape;   // `rank` lengths
    const int64_t *strides; // in numbers, not bytes; NULL has no gaps, and the last axis fastest
    uint64_t byte_offset;
} raysmith_array;

// ---- Scenes

typedef struct raysmith_scene raysmith_scene;

// One of the command line's scene flags, without its dashes: {"bounces", "4"}, {"env", "sky.hdr"}.
// A switch takes "true" or "false", and "strict" is not one. A list of options ends with a NULL
// name.
typedef struct raysmith_option {
    const char *name, *value;
} raysmith_option;

// An empty scene, seen from (0, 0, 5), under studio lights until the option "env" changes that.
// On failure, here and below, the new handle is NULL.
raysmith_status raysmith_scene_create(raysmith_scene **scene, raysmith_error *error);

// Opens a scene file or a mesh file as `raysmith render` does. `options` may be NULL.
raysmith_status raysmith_scene_load(const char *path, const raysmith_option *options,
                                    raysmith_scene **scene, raysmith_error *error);

// Writes a scene file, which names the scene's mesh files and images. For "room.json", those that
// were made in memory are written to the folder "room.files", where no file is ever replaced.
raysmith_status raysmith_scene_save(const raysmith_scene *scene, const char *path,
                                    raysmith_error *error);

// Takes NULL too. Renderers that have drawn the scene may outlive it.
void raysmith_scene_destroy(raysmith_scene *scene);

raysmith_status raysmith_scene_set_options(raysmith_scene *scene, const raysmith_option *options,
                                           raysmith_error *error);

// Images are (H, W), (H, W, 1), (H, W, 3) or (H, W, 4), with the top row first. Floats are linear.
// Integers are from 0 to 255, and are sRGB in an environment and in the slots for colours.
//
// An equirectangular image, turned counter-clockwise about the up axis. With NULL `pixels`, the
// present environment gets the intensity and rotation.
raysmith_status raysmith_scene_set_environment(raysmith_scene *scene, const raysmith_array *pixels,
                                               float intensity, float rotation, void *stream,
                                               raysmith_error *error);

typedef struct raysmith_camera {
    double eye[3], target[3];
    double up[3];               // zero is the scene's up axis
    double fov;                 // vertical; 0 is 40
    double orthographic_height; // in world units; 0 is a perspective view
    double aperture;            // the lens's diameter; 0 is a pinhole
    double focus_distance;      // 0 focuses on the target
    double pixel_aspect;        // a pixel's width over its height; 0 is square
    double shift[2];            // moves the frame right and up; 1 is half its width or height
} raysmith_camera;

typedef struct raysmith_scene_info {
    // Of what is visible, with instances expanded. Each part of a mesh file counts as an object.
    uint64_t triangles, points, objects, lights;
    uint32_t materials, images, warnings;
    uint32_t width, height, samples; // that the scene asks for
    double min[3], max[3];           // its bounds; with no geometry, min is above max
    raysmith_camera camera;
} raysmith_scene_info;

// Visits every object.
raysmith_scene_info raysmith_scene_describe(const raysmith_scene *scene);

// A camera that shows the whole scene in a picture of this size, from where `raysmith render`
// would.
raysmith_camera raysmith_scene_frame(const raysmith_scene *scene, uint32_t width, uint32_t height);

// A camera, and the size of its picture.
typedef struct raysmith_view {
    raysmith_camera camera;
    uint32_t width, height;
} raysmith_view;

// Reads a camera file as `--cameras` does. Gives their number in `count`, and the first `capacity`
// of them in `views`. The scene supplies any size that the file leaves open. Distortion, fisheyes
// and panoramas need raysmith_calibrations_load.
raysmith_status raysmith_views_load(const raysmith_scene *scene, const char *path,
                                    raysmith_view *views, size_t capacity, size_t *count,
                                    raysmith_error *error);
// Writes a transforms.json as `--write-cameras` does. `pictures` has each view's file name.
raysmith_status raysmith_views_save(const raysmith_scene *scene, const char *path,
                                    const raysmith_view *views, const char *const *pictures,
                                    size_t count, raysmith_error *error);

typedef enum raysmith_lens {
    RAYSMITH_LENS_PERSPECTIVE,    // distortion is OpenCV's k1, k2, p1, p2, k3 to k6, s1 to s4
    RAYSMITH_LENS_FISHEYE,        // distortion is OpenCV's k1 to k4
    RAYSMITH_LENS_EQUIRECTANGULAR // the whole sphere; K is not read
} raysmith_lens;

// A real camera, as a .camera.json has it. raysmith_render_lens_views renders these.
typedef struct raysmith_calibration {
    double K[3][3], camera_to_world[4][4];
    double distortion[12]; // zero past those that the lens has
    raysmith_lens lens;
    uint32_t width, height;
} raysmith_calibration;

// As the two functions above, for any lens, but for no orthographic camera or depth of field.
raysmith_status raysmith_calibrations_load(const raysmith_scene *scene, const char *path,
                                           raysmith_calibration *cameras, size_t capacity,
                                           size_t *count, raysmith_error *error);
raysmith_status raysmith_calibrations_save(const raysmith_scene *scene, const char *path,
                                           const raysmith_calibration *cameras,
                                           const char *const *pictures, size_t count,
                                           raysmith_error *error);

// What loading had to mend or leave out, or NULL past the last. Lasts as long as the scene.
const char *raysmith_scene_warning(const raysmith_scene *scene, uint32_t index);

// ---- What scenes hold. An id never changes and is never used again, and 0 is none.

typedef struct raysmith_material {
    uint32_t id;
} raysmith_material;

typedef struct raysmith_mesh {
    uint32_t id;
} raysmith_mesh;

typedef struct raysmith_object {
    uint32_t id;
} raysmith_object;

// Metallic-roughness, as in glTF. With only a colour, it is matte.
typedef struct raysmith_material_desc {
    float color[3];
    float metallic, roughness;
    float specular;     // 1 gives a non-metal its gloss
    float transmission; // 1 is glass
    float ior;          // 0 is 1.5
    float emission[3];  // radiance, from the front
} raysmith_material_desc;

raysmith_status raysmith_material_add(raysmith_scene *scene, const raysmith_material_desc *desc,
                                      raysmith_material *material, raysmith_error *error);
// "" if it has none, and NULL if there is no such material.
const char *raysmith_material_name(const raysmith_scene *scene, raysmith_material material);
// The first of that name that is no object's own, or none.
raysmith_material raysmith_material_find(const raysmith_scene *scene, const char *name);
raysmith_status raysmith_material_get(const raysmith_scene *scene, raysmith_material material,
                                      raysmith_material_desc *desc, raysmith_error *error);
// A material from a file keeps its textures and its other values.
raysmith_status raysmith_material_set(raysmith_scene *scene, raysmith_material material,
                                      const raysmith_material_desc *desc, raysmith_error *error);
// One value, by its key in a scene file: "color", "clearcoat", "thin". A colour is three numbers,
// or one to set a grey, and a switch is 0 or 1. When getting, `count` may be NULL.
raysmith_status raysmith_material_get_value(const raysmith_scene *scene, raysmith_material material,
                                            const char *key, double values[3], size_t *count,
                                            raysmith_error *error);
raysmith_status raysmith_material_set_value(raysmith_scene *scene, raysmith_material material,
                                            const char *key, const double *values, size_t count,
                                            raysmith_error *error);
// Puts an image in a slot such as "color" or "normal", or with NULL clears it. A texture multiplies
// the value of its slot's name, which becomes 1 if the slot was empty. A slot of one number reads
// the first channel, but "opacity" the fourth if there is one.
raysmith_status raysmith_material_set_texture(raysmith_scene *scene, raysmith_material material,
                                              const char *slot, const raysmith_array *pixels,
                                              void *stream, raysmith_error *error);
// Refuses one that an object or a mesh still has.
raysmith_status raysmith_material_remove(raysmith_scene *scene, raysmith_material material,
                                         raysmith_error *error);

// Fills `colors`, which is (N, 3) for `values` of (N), and gives grey to values that are not
// finite. `map` is "viridis", which NULL stands for, "inferno", "coolwarm", "rainbow" or "grey".
// `range` has the values at its ends; if it is NULL or they are equal, the least and greatest do.
// The scene only lends its way to the GPU.
raysmith_status raysmith_color_map(raysmith_scene *scene, const raysmith_array *values,
                                   const char *map, const double range[2],
                                   const raysmith_array *colors, void *stream,
                                   raysmith_error *error);

// Triangles, counter-clockwise as seen from the front; or with no triangles, points.
typedef struct raysmith_mesh_desc {
    size_t vertex_count, triangle_count;
    const float *positions;  // x, y, z of each vertex
    const uint32_t *indices; // three for each triangle; NULL takes the vertices in order
    // Each of these may be NULL.
    const float *normals; // x, y, z
    const float *colors;  // r, g, b, which multiply the material's colour
    const float *uvs;     // u, v from an image's top left, for a file's textured material
    float point_radius;   // 0 suits the points' spacing
} raysmith_mesh_desc;

// A mesh shows nowhere until it has an instance.
raysmith_status raysmith_mesh_add(raysmith_scene *scene, const raysmith_mesh_desc *desc,
                                  raysmith_mesh *mesh, raysmith_error *error);
// A mesh file, with its materials and lights. A scene reads each path once, and keeps what it read.
raysmith_status raysmith_mesh_load(raysmith_scene *scene, const char *path, raysmith_mesh *mesh,
                                   raysmith_error *error);
// For a file that has changed: the next load reads it again. The meshes that came from it stay, and
// are saved like those made of arrays.
raysmith_status raysmith_mesh_forget_file(raysmith_scene *scene, const char *path,
                                          raysmith_error *error);
// Its materials go too, so no object may still have it or one of those. Each renderer frees its
// copy when it is next given the scene.
raysmith_status raysmith_mesh_remove(raysmith_scene *scene, raysmith_mesh mesh,
                                     raysmith_error *error);

// The same for every mesh that can be removed.
raysmith_status raysmith_mesh_remove_unused(raysmith_scene *scene, raysmith_error *error);

// As raysmith_mesh_desc. Vertices and faces on a GPU stay there; the rest pass through the host.
typedef struct raysmith_mesh_arrays {
    const raysmith_array *vertices; // (V, 3)
    // Each of these may be NULL.
    const raysmith_array *faces;   // (F, 3) integers; without them the vertices are points
    const raysmith_array *normals; // (V, 3)
    const raysmith_array *colors;  // (V, 3): linear, or sRGB if uint8. A fourth column is ignored
    const raysmith_array *uvs;     // (V, 2)
    float point_radius;
    void *stream;
} raysmith_mesh_arrays;

raysmith_status raysmith_mesh_add_arrays(raysmith_scene *scene, const raysmith_mesh_arrays *arrays,
                                         raysmith_mesh *mesh, raysmith_error *error);

// Gaussian splats. All but the centres broadcast, and all pass through the host.
typedef struct raysmith_splat_arrays {
    const raysmith_array *centers;   // (N, 3)
    const raysmith_array *rotations; // (N, 4): quaternions of any length, as w, x, y, z
    const raysmith_array *scales;    // (N, 3): standard deviations, not their logarithms
    const raysmith_array *opacities; // (N): from 0 to 1, not logits
    // (N, 3): display values, from 0 to 1 or as uint8. Or (N, K, 3): the 1, 4, 9 or 16 terms of
    // Gaussian Splatting's spherical harmonics.
    const raysmith_array *colors;
    void *stream;
} raysmith_splat_arrays;

raysmith_status raysmith_mesh_add_splats(raysmith_scene *scene, const raysmith_splat_arrays *arrays,
                                         raysmith_mesh *mesh, raysmith_error *error);

// A mesh file's vertices and triangles are those of its parts, one after another, where the file
// puts them.
typedef struct raysmith_mesh_size {
    uint64_t vertices, triangles;
} raysmith_mesh_size;

raysmith_mesh_size raysmith_mesh_measure(const raysmith_scene *scene, raysmith_mesh mesh);
// Into (V, 3) and (F, 3) on the host. Either may be NULL.
raysmith_status raysmith_mesh_read(const raysmith_scene *scene, raysmith_mesh mesh,
                                   const raysmith_array *vertices, const raysmith_array *faces,
                                   raysmith_error *error);
// Moves the vertices, for every instance. Any normals are found anew, and renderers refit their
// trees. After this or the next, a file's mesh is no longer tied to that file.
raysmith_status raysmith_mesh_set_vertices(raysmith_scene *scene, raysmith_mesh mesh,
                                           const raysmith_array *vertices, void *stream,
                                           raysmith_error *error);
// NULL takes them off. A material of the default grey becomes white, so that they show as given.
raysmith_status raysmith_mesh_set_colors(raysmith_scene *scene, raysmith_mesh mesh,
                                         const raysmith_array *colors, void *stream,
                                         raysmith_error *error);
// The mesh that an object shows, or none.
raysmith_mesh raysmith_object_mesh(const raysmith_scene *scene, raysmith_object object);

// An object is scaled, then turned about x, y and z in that order, then moved.
typedef struct raysmith_object_desc {
    double position[3], rotation[3];
    double scale[3];            // a 0 is 1; else from 1e-15 to 1e15, or the negative
    raysmith_material material; // with none, a mesh file keeps its own and all else is matte
    bool hidden;                // and so is all that a group holds
} raysmith_object_desc;

typedef enum raysmith_light_type {
    RAYSMITH_LIGHT_POINT,
    RAYSMITH_LIGHT_SPOT,
    RAYSMITH_LIGHT_SUN
} raysmith_light_type;

// Unturned, a spot or a sun shines straight down.
typedef struct raysmith_light_desc {
    raysmith_light_type type;
    float intensity[3]; // radiant intensity; for a sun, irradiance
    // A spot's from axis to edge, where 0 is 30; a sun's diameter, where 0 is 0.53 unless a scene
    // file has made it 0.
    float angle;
} raysmith_light_desc;

// For these four, `desc` and `object` may be NULL. Instances share their mesh's memory.
raysmith_status raysmith_object_add_instance(raysmith_scene *scene, raysmith_mesh mesh,
                                             const raysmith_object_desc *desc,
                                             raysmith_object *object, raysmith_error *error);
// "sphere", "box", "cylinder", "quad", "disk" or "backdrop": 1 across, and centred. Flat ones face
// up.
raysmith_status raysmith_object_add_shape(raysmith_scene *scene, const char *shape,
                                          const raysmith_object_desc *desc, raysmith_object *object,
                                          raysmith_error *error);
raysmith_status raysmith_object_add_light(raysmith_scene *scene, const raysmith_light_desc *light,
                                          const raysmith_object_desc *desc, raysmith_object *object,
                                          raysmith_error *error);
// Empty at first. Its pose, and its material if it has one, apply to what it holds.
raysmith_status raysmith_object_add_group(raysmith_scene *scene, const raysmith_object_desc *desc,
                                          raysmith_object *object, raysmith_error *error);
// A group takes what it holds with it.
raysmith_status raysmith_object_remove(raysmith_scene *scene, raysmith_object object,
                                       raysmith_error *error);

// The group that holds it, or none.
raysmith_object raysmith_object_parent(const raysmith_scene *scene, raysmith_object object);
// Moves it into a group, or with none out of all. Its pose changes so that it stays where it is.
raysmith_status raysmith_object_set_parent(raysmith_scene *scene, raysmith_object object,
                                           raysmith_object group, raysmith_error *error);

// The light itself; raysmith_object_set moves it.
raysmith_status raysmith_light_get(const raysmith_scene *scene, raysmith_object object,
                                   raysmith_light_desc *desc, raysmith_error *error);
raysmith_status raysmith_light_set(raysmith_scene *scene, raysmith_object object,
                                   const raysmith_light_desc *desc, raysmith_error *error);
// Above 0, a point or a spot is a ball that cameras do not see, and its shadows are soft.
raysmith_status raysmith_light_set_radius(raysmith_scene *scene, raysmith_object object,
                                          float radius, raysmith_error *error);
float raysmith_light_radius(const raysmith_scene *scene, raysmith_object object);

// "" if it has none or was removed, and NULL past the last id. Ids count up from 1, so this lists
// them.
const char *raysmith_object_name(const raysmith_scene *scene, raysmith_object object);
// NULL or "" leaves it with none.
raysmith_status raysmith_object_set_name(raysmith_scene *scene, raysmith_object object,
                                         const char *name, raysmith_error *error);
// The first of that name, or none. A mesh file opens as one object, with the file's name.
raysmith_object raysmith_object_find(const raysmith_scene *scene, const char *name);
// Its category, or else its nearest group's, or "". The id is its number in the "category" map, or
// 0.
const char *raysmith_object_category(const raysmith_scene *scene, raysmith_object object);
uint32_t raysmith_object_category_id(const raysmith_scene *scene, raysmith_object object);
// NULL or "" takes its group's. A category that is new to the scene gets the next number.
raysmith_status raysmith_object_set_category(raysmith_scene *scene, raysmith_object object,
                                             const char *category, raysmith_error *error);
// Numbers the categories afresh: these first, and then any others that objects have. NULL `numbers`
// count from 1. A scene file does not keep them.
raysmith_status raysmith_scene_number_categories(raysmith_scene *scene, const char *const *names,
                                                 const uint32_t *numbers, size_t count,
                                                 raysmith_error *error);
// The pose of an object in a group is relative to the group. Any shear that a matrix gave it stays
// until its rotation or scale is set to another.
raysmith_status raysmith_object_get(const raysmith_scene *scene, raysmith_object object,
                                    raysmith_object_desc *desc, raysmith_error *error);
raysmith_status raysmith_object_set(raysmith_scene *scene, raysmith_object object,
                                    const raysmith_object_desc *desc, raysmith_error *error);

// `objects` holds N ids. `poses` is (N, 4, 4) or (N, 3, 4), with positions in the last column; a
// matrix may scale, mirror and shear, but not flatten. Or it is (N, 7): a position, and then a
// quaternion of any length as x, y, z, w, which leaves the object's scale and shear as they are.
raysmith_status raysmith_poses_set(raysmith_scene *scene, const raysmith_array *objects,
                                   const raysmith_array *poses, void *stream,
                                   raysmith_error *error);
// Fills (N, 4, 4).
raysmith_status raysmith_poses_get(raysmith_scene *scene, const raysmith_array *objects,
                                   const raysmith_array *poses, void *stream,
                                   raysmith_error *error);

// Camera rays and maps then pass through it, and through all that a group holds. It still lights
// the scene, casts shadows, shows in reflections, and meets your own rays.
raysmith_status raysmith_object_hide_from_camera(raysmith_scene *scene, raysmith_object object,
                                                 bool hidden, raysmith_error *error);
bool raysmith_object_is_hidden_from_camera(const raysmith_scene *scene, raysmith_object object);
// In a catcher's place, cameras see the background, with the shadows and reflections on it.
raysmith_status raysmith_object_set_catcher(raysmith_scene *scene, raysmith_object object,
                                            bool catcher, raysmith_error *error);
bool raysmith_object_is_catcher(const raysmith_scene *scene, raysmith_object object);

// The materials that it shows, or that a group's contents do, each once. Gives their number in
// `count`, and the first `capacity` of them. A shape that is matte by default has none.
raysmith_status raysmith_object_materials(const raysmith_scene *scene, raysmith_object object,
                                          raysmith_material *materials, size_t capacity,
                                          size_t *count, raysmith_error *error);
// Gives it, or each object in a group, a copy of every material that it shows and does not own yet.
// List them, and change them to change that object alone. Copies share their textures' images. No
// other object can be given one, and they are removed with the object.
raysmith_status raysmith_object_own_materials(raysmith_scene *scene, raysmith_object object,
                                              raysmith_error *error);

// A glTF file's variants are named sets of materials. They are counted from 0, and past the last
// the name is NULL. It lasts as long as the mesh.
const char *raysmith_mesh_variant(const raysmith_scene *scene, raysmith_mesh mesh, uint32_t index);
// The name of the one that it shows, or NULL.
const char *raysmith_object_variant(const raysmith_scene *scene, raysmith_object object);
// By its name or its number. With NULL, its parts show their own materials, as they do at first.
raysmith_status raysmith_object_set_variant(raysmith_scene *scene, raysmith_object object,
                                            const char *variant, raysmith_error *error);

// ---- Motion. Nothing moves until the option "at" gives the scene a time, in seconds.

typedef struct raysmith_clip {
    const char
        *name; // "" if it has none, and NULL past the last. Lasts as long as the mesh's clips
    double seconds;
} raysmith_clip;

// Of a mesh file, counted from 0. Moving its vertices takes them all away.
raysmith_clip raysmith_mesh_clip(const raysmith_scene *scene, raysmith_mesh mesh, uint32_t index);

// The clip's own time is (the scene's - start) * speed.
typedef struct raysmith_playback {
    const char *clip;    // its name or its number; NULL is the first
    double start, speed; // a speed of 0 is 1
    bool loop;           // else it holds its first pose before, and its last after
} raysmith_playback;

// An object starts out playing its first clip once. With NULL it plays none.
raysmith_status raysmith_object_play(raysmith_scene *scene, raysmith_object object,
                                     const raysmith_playback *playback, raysmith_error *error);

// Replaces the keyframes of one member, as a scene file names it: "position", "quaternion" and so
// on; or with no object, the camera's "eye", "target" or "fov". `times` is (N), and NULL leaves no
// keys. `values` is broadcast to (N), (N, 3) or (N, 4). `interpolation` is "smooth", which NULL
// stands for, "linear" or "step". A light's "intensity" is that of its brightest channel, and
// multiplies its "color".
raysmith_status raysmith_keys_set(raysmith_scene *scene, raysmith_object object, const char *member,
                                  const raysmith_array *times, const raysmith_array *values,
                                  const char *interpolation, void *stream, raysmith_error *error);

// ---- Renderers. One keeps the last scene that it was given on its device, and follows the edits.

typedef struct raysmith_renderer raysmith_renderer;

typedef enum raysmith_device {
    RAYSMITH_DEVICE_AUTO, // the GPU if it works, else the CPU
    RAYSMITH_DEVICE_CPU,
    RAYSMITH_DEVICE_CUDA
} raysmith_device;

typedef struct raysmith_renderer_desc {
    raysmith_device device;
    uint32_t gpu_index;
    uint32_t threads; // for its work on the CPU; 0 is one a core
} raysmith_renderer_desc;

// `desc` may be NULL. Starting a GPU takes about 0.2 s, so keep the renderer.
raysmith_status raysmith_renderer_create(const raysmith_renderer_desc *desc,
                                         raysmith_renderer **renderer, raysmith_error *error);
// Takes NULL too.
void raysmith_renderer_destroy(raysmith_renderer *renderer);

// Does ahead of time the uploading and building that rendering or casting would otherwise do.
raysmith_status raysmith_renderer_prepare(raysmith_renderer *renderer, const raysmith_scene *scene,
                                          raysmith_error *error);

// Its strings last as long as the renderer.
typedef struct raysmith_renderer_info {
    const char *device;      // "cpu" or "cuda:N"
    const char *device_name; // "NVIDIA H100 80GB HBM3", "16 threads"
    const char *why_not_gpu; // when RAYSMITH_DEVICE_AUTO took the CPU; else NULL
    uint64_t device_bytes, peak_device_bytes;
    double build_ms; // of the last loading or update of a scene
    // Of the last picture:
    double render_ms;
    uint64_t rays;
    uint32_t samples; // that every pixel has, unless the option "noise" stopped it
} raysmith_renderer_info;

raysmith_renderer_info raysmith_renderer_describe(const raysmith_renderer *renderer);

// Called on the rendering thread about ten times a second, and at the end, with the samples a pixel
// so far. Returning false cancels. It must not edit the scene or give the renderer other work.
typedef bool raysmith_progress(void *context, double samples);

typedef struct raysmith_render_desc {
    uint32_t width, height;
    // Each is NULL or has room for 4 * width * height values: RGBA, with the top row first.
    float *linear;                 // radiance, multiplied by alpha
    uint8_t *display;              // tone-mapped sRGB, with straight alpha
    const raysmith_camera *camera; // NULL is the scene's
    uint32_t samples;              // of each pixel; 0 is the scene's
    double seconds;                // stops short of `samples` after about this long; 0 is no limit
    raysmith_progress *progress;   // may be NULL
    void *context;
} raysmith_render_desc;

// A cancelled render fills in the picture as it stands. Pixels with no sample yet are black.
raysmith_status raysmith_render(raysmith_renderer *renderer, const raysmith_scene *scene,
                                const raysmith_render_desc *desc, raysmith_error *error);

// These two read the last picture, which lasts until the renderer is given an edit or another
// scene. Where the camera or an object moves with time, casting rays or a query ends it too.
//
// A map is "depth" or "distance", a float a pixel; "uv" or "flow", two; "normal", "camera_normal",
// "albedo" or "position", three; or "id", "instance" or "category", a uint32_t. `bytes` is the room
// at `values`.
raysmith_status raysmith_read_map(raysmith_renderer *renderer, const char *map, void *values,
                                  size_t bytes, raysmith_error *error);
// Writes the files of `raysmith render -o PATH --aov MAPS`. `maps` may be NULL.
raysmith_status raysmith_write_picture(raysmith_renderer *renderer, const raysmith_scene *scene,
                                       const char *path, const char *maps, raysmith_error *error);

typedef struct raysmith_ray {
    double origin[3];
    float direction[3]; // of any length
    float max_distance; // 0 is no limit
} raysmith_ray;

typedef struct raysmith_hit {
    float distance;         // in world units; infinite for a miss
    float normal[3];        // geometric, unit, on the side that the ray came from
    raysmith_object object; // none for a miss
    uint32_t part;          // of a mesh file that has several
    uint32_t primitive;     // the part's triangle, once polygons are split, or its point
    uint32_t front_face;    // 1 if the ray came from outside, or from the counter-clockwise side
} raysmith_hit;

// Finds each ray's closest hit. A ray that is not finite, or has no direction, misses.
raysmith_status raysmith_cast_rays(raysmith_renderer *renderer, const raysmith_scene *scene,
                                   const raysmith_ray *rays, size_t count, raysmith_hit *hits,
                                   raysmith_error *error);

// ---- Batches: views, rays and points in arrays, on the host or on the renderer's GPU
//
// Inputs are broadcast against each other as in NumPy, and "..." below is their common shape. An
// output has exactly that shape, and holds float32 or float64, int32 or int64, or uint8 or bool.

// Copies of the scene that share its meshes. With these, the first axis of "..." counts the worlds.
typedef struct raysmith_worlds {
    uint32_t count, object_count;
    const raysmith_object *objects; // that differ from world to world; a group takes what it holds
    // Either may be NULL. Both are broadcast to (count, object_count, ...).
    //
    // A pose takes the object into its world. It is a 4×4 or 3×4 matrix; or 7 numbers, a position
    // and a quaternion as x, y, z, w, which leave the object's scale as it is.
    const raysmith_array *poses;
    const raysmith_array *colors; // 3 from 0 to 1, in place of its materials' own
} raysmith_worlds;

// A list of these ends with a NULL name.
typedef struct raysmith_output {
    const char *name;
    const raysmith_array *array;
} raysmith_output;

typedef struct raysmith_batch {
    const raysmith_output *outputs;
    const raysmith_worlds *worlds; // NULL is the scene itself
    void *stream;
    bool wait; // until the work is done, even where it could be left on the stream
    raysmith_progress *progress; // may be NULL. For a query it is told the rays or points done
    void *context;
} raysmith_batch;

// Outputs are (..., height, width), and then any axis that is given here:
//   rgba         4 floats: radiance, multiplied by alpha
//   display      4 bytes: tone-mapped sRGB, with straight alpha
//   depth, distance, normal (3), albedo (3), position (3), id    as raysmith_read_map gives them
//   category, camera_normal (3), uv (2), flow (2)                likewise
//   instance     the raysmith_object's id, or 0
//   triangle     of that object's mesh, or for a point its vertex; -1 for none
//   barycentric  3 floats: the weights of that triangle's corners
//
// These are (..., N) instead, with a row for each id below N, which is the caller's choice. A row
// that is no object's is zero. "Whole" is what the object would cover if it were alone.
//   visible_pixels, whole_pixels       integers
//   visible_box, whole_box             4 integers: the left, top, width and height of those pixels
//   visible_share                      visible pixels over whole ones, or 0
//   object_to_world, object_to_camera  4×4
typedef struct raysmith_views_desc {
    raysmith_batch batch;
    uint32_t width, height;
    // As in a .camera.json: (..., 3, 3), and poses with x right, y down and z forward. With both
    // NULL it is the scene's camera.
    const raysmith_array *K, *camera_to_world;
    const raysmith_option *options; // for this call alone, such as {"spp", "16"}; may be NULL
    // Where those cameras are a frame later, for flow and blur. With NULL they stand still.
    const raysmith_array *next_camera_to_world;
} raysmith_views_desc;

// Each view has the bytes that it would have alone. It returns when all are done.
raysmith_status raysmith_render_views(raysmith_renderer *renderer, const raysmith_scene *scene,
                                      const raysmith_views_desc *desc, raysmith_error *error);
// The same through a real lens. `distortion` is NULL, or (..., N) with the first 4, 5, 8 or 12 of
// its coefficients. Pixels that no ray lands on are empty.
raysmith_status raysmith_render_lens_views(raysmith_renderer *renderer, const raysmith_scene *scene,
                                           const raysmith_views_desc *desc, raysmith_lens lens,
                                           const raysmith_array *distortion, raysmith_error *error);

// The outputs of each kind. Where nothing is found, distance is infinite and the point is NaN.
typedef enum raysmith_query_kind {
    RAYSMITH_QUERY_CLOSEST_HIT,    // distance, instance, triangle, barycentric, point, normal
    RAYSMITH_QUERY_ANY_HIT,        // occluded
    RAYSMITH_QUERY_CLOSEST_POINT,  // distance, instance, triangle, barycentric, point
    RAYSMITH_QUERY_SIGNED_DISTANCE // the same, with a distance that is negative inside
} raysmith_query_kind;

typedef struct raysmith_query_desc {
    raysmith_batch batch;
    raysmith_query_kind kind;
    const raysmith_array *points;     // (..., 3); for rays, their origins
    const raysmith_array *directions; // (..., 3), of any length
    // For rays, in world units; either may be NULL. Without the first, a ray passes over any
    // surface that it starts on.
    const raysmith_array *min_distance, *max_distance;
} raysmith_query_desc;

// If all the arrays are on the GPU, it may return once the work is queued on the batch's stream.
raysmith_status raysmith_query(raysmith_renderer *renderer, const raysmith_scene *scene,
                               const raysmith_query_desc *desc, raysmith_error *error);

#ifdef __cplusplus
}
#endif

#endif
