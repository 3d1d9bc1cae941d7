#include "scene/file/schema.h"

#include <stdio.h>

#include "device/math/lens.h"
#include "scene/util/text.h"

#define SHAPE_WORD(name, half_height) #name,

const char *const projection_names[] = {"perspective", "orthographic", "fisheye", "equirectangular",
                                        NULL};
const char *const environment_names[] = {"none", "constant", "sky", "image", "studio", NULL};
const char *const material_type_names[] = {"diffuse", "plastic", "metal", "glass", "emitter", NULL};
const char *const texture_slot_names[] = {"color",
                                          "opacity",
                                          "metallic",
                                          "roughness",
                                          "emission",
                                          "specular",
                                          "specular_color",
                                          "transmission",
                                          "clearcoat",
                                          "clearcoat_roughness",
                                          "normal",
                                          "clearcoat_normal",
                                          "bump",
                                          "sheen_color",
                                          "sheen_roughness",
                                          "anisotropy",
                                          "iridescence",
                                          "iridescence_thickness",
                                          "diffuse_transmission",
                                          "diffuse_transmission_color",
                                          NULL};
const char *const object_type_names[] = {"group",      "mesh",      "point_light",
                                         "spot_light", "sun_light", SHAPE_LIST(SHAPE_WORD) NULL};
static const char *const channel_names[] = {"r", "g", "b", "a", NULL};
static const char *const wrap_names[] = {"repeat", "clamp", "mirror", NULL};
static const char *const filter_names[] = {"bilinear", "nearest", NULL};

static_assert(COUNT_OF(texture_slot_names) == TEXTURE_SLOT_COUNT + 1, "a name for each");

#define SPECIAL(name) .key = (name), .type = FIELD_SPECIAL
#define ANY .min = -MAX_MAGNITUDE, .max = MAX_MAGNITUDE
#define NOT_NEGATIVE .min = 0, .max = MAX_MAGNITUDE
#define FRACTION .min = 0, .max = 1
#define BIT(variant) (1u << (variant))

const field root_fields[] = {
    {SPECIAL("version")},   {"up", FIELD_CHOICE, offsetof(scene, up), .words = up_axis_names},
    {SPECIAL("render")},    {SPECIAL("camera")},
    {SPECIAL("cameras")},   {SPECIAL("environment")},
    {SPECIAL("materials")}, {SPECIAL("objects")},
    {SPECIAL("$schema")},   {0},
};

#define AT(member) offsetof(camera, member)
#define PERSPECTIVE .only_for = BIT(PROJECTION_PERSPECTIVE)
#define ANY_LENS .only_for = (BIT(PROJECTION_PERSPECTIVE) | BIT(PROJECTION_FISHEYE))
#define COEFFICIENT(member) FIELD_DOUBLE, AT(distortion.member), -MAX_COEFFICIENT, MAX_COEFFICIENT
const field camera_fields[] = {
    {"type", FIELD_CHOICE, AT(projection), .words = projection_names},
    {"eye", FIELD_VECTOR, AT(eye), ANY, .always_written = true},
    {"target", FIELD_VECTOR, AT(target), ANY, .always_written = true},
    {"up", FIELD_VECTOR, AT(up), ANY},
    {"fov", FIELD_DOUBLE, AT(fov), .min = MIN_FOV, .max = MAX_FOV, PERSPECTIVE},
    {"fisheye_fov", FIELD_DOUBLE, AT(fisheye_fov), .max = 360, .only_for = BIT(PROJECTION_FISHEYE)},
    {"height", FIELD_DOUBLE, AT(height), .min = 1e-30, .max = MAX_MAGNITUDE,
     .only_for = BIT(PROJECTION_ORTHOGRAPHIC)},
    {"aperture", FIELD_DOUBLE, AT(aperture), NOT_NEGATIVE},
    {"focus_distance", FIELD_DOUBLE, AT(focus_distance), NOT_NEGATIVE},
    {"k1", COEFFICIENT(k[0]), ANY_LENS},
    {"k2", COEFFICIENT(k[1]), ANY_LENS},
    {"k3", COEFFICIENT(k[2]), ANY_LENS},
    {"k4", COEFFICIENT(k[3]), ANY_LENS},
    {"k5", COEFFICIENT(k[4]), PERSPECTIVE},
    {"k6", COEFFICIENT(k[5]), PERSPECTIVE},
    {"p1", COEFFICIENT(p[0]), PERSPECTIVE},
    {"p2", COEFFICIENT(p[1]), PERSPECTIVE},
    {"s1", COEFFICIENT(s[0]), PERSPECTIVE},
    {"s2", COEFFICIENT(s[1]), PERSPECTIVE},
    {"s3", COEFFICIENT(s[2]), PERSPECTIVE},
    {"s4", COEFFICIENT(s[3]), PERSPECTIVE},
    {SPECIAL("follows")},
    {SPECIAL("keys")},
    {0},
};
#undef AT

#define AT(member) offsetof(environment, member)
const field environment_fields[] = {
    {SPECIAL("type")},
    {SPECIAL("file"), .only_for = BIT(ENVIRONMENT_IMAGE)},
    {"color", FIELD_COLOR, AT(color), NOT_NEGATIVE, .only_for = BIT(ENVIRONMENT_CONSTANT)},
    {"zenith", FIELD_COLOR, AT(color), NOT_NEGATIVE, .only_for = BIT(ENVIRONMENT_SKY)},
    {"nadir", FIELD_COLOR, AT(nadir), NOT_NEGATIVE, .only_for = BIT(ENVIRONMENT_SKY)},
    {"intensity", FIELD_FLOAT, AT(intensity), NOT_NEGATIVE},
    {"rotation", FIELD_FLOAT, AT(rotation), ANY},
    {0},
};
#undef AT

#define AT(member) offsetof(material, member)
const field material_fields[] = {
    {SPECIAL("type")},
    {"color", FIELD_COLOR, AT(color), FRACTION},
    {"metallic", FIELD_FLOAT, AT(metallic), FRACTION},
    {"roughness", FIELD_FLOAT, AT(roughness), FRACTION},
    {"emission", FIELD_COLOR, AT(emission), NOT_NEGATIVE},
    {SPECIAL("emission_strength")},
    {"specular", FIELD_FLOAT, AT(specular), FRACTION},
    {"specular_color", FIELD_COLOR, AT(specular_color), NOT_NEGATIVE},
    {"ior", FIELD_FLOAT, AT(ior), .min = 0.01, .max = 1e6},
    {"transmission", FIELD_FLOAT, AT(transmission), FRACTION},
    {"attenuation_color", FIELD_COLOR, AT(attenuation_color), FRACTION},
    {"attenuation_distance", FIELD_FLOAT, AT(attenuation_distance), NOT_NEGATIVE},
    {"clearcoat", FIELD_FLOAT, AT(clearcoat), FRACTION},
    {"clearcoat_roughness", FIELD_FLOAT, AT(clearcoat_roughness), FRACTION},
    {"opacity", FIELD_FLOAT, AT(opacity), FRACTION},
    {"alpha_cutoff", FIELD_FLOAT, AT(alpha_cutoff), NOT_NEGATIVE},
    {"thin", FIELD_FLAG, AT(flags), .detail = MATERIAL_THIN},
    {"unlit", FIELD_FLAG, AT(flags), .detail = MATERIAL_UNLIT},
    {"single_sided", FIELD_FLAG, AT(flags), .detail = MATERIAL_SINGLE_SIDED},
    {"emits_both_sides", FIELD_FLAG, AT(flags), .detail = MATERIAL_EMITS_BOTH_SIDES},
    {SPECIAL("textures")},
    {"sheen_color", FIELD_COLOR, AT(sheen_color), FRACTION},
    {"sheen_roughness", FIELD_FLOAT, AT(sheen_roughness), FRACTION},
    {"anisotropy", FIELD_FLOAT, AT(anisotropy), FRACTION},
    {"anisotropy_rotation", FIELD_FLOAT, AT(anisotropy_rotation), .min = -360, .max = 360},
    {"iridescence", FIELD_FLOAT, AT(iridescence), FRACTION},
    {"iridescence_ior", FIELD_FLOAT, AT(iridescence_ior), .min = 1, .max = MAX_FILM_IOR},
    {"iridescence_thickness", FIELD_FLOAT, AT(iridescence_thickness), .max = MAX_FILM_THICKNESS},
    {"iridescence_thickness_min", FIELD_FLOAT, AT(iridescence_thickness_min),
     .max = MAX_FILM_THICKNESS},
    {"dispersion", FIELD_FLOAT, AT(dispersion), .max = MAX_DISPERSION},
    {"diffuse_transmission", FIELD_FLOAT, AT(diffuse_transmission), FRACTION},
    {"diffuse_transmission_color", FIELD_COLOR, AT(diffuse_transmission_color), FRACTION},
    {0},
};
static_assert(COUNT_OF(material_fields) <= MOST_KEYS, "a scene_material has a bit for each");
#undef AT

#define AT(member) offsetof(texture, member)
const field texture_fields[] = {
    {SPECIAL("file")},
    {SPECIAL("image")},
    {"scale", FIELD_FLOAT_PAIR, AT(uv_transform[0][0]), ANY, .detail = AT(uv_transform[1][1])},
    {"shear", FIELD_FLOAT_PAIR, AT(uv_transform[0][1]), ANY, .detail = AT(uv_transform[1][0])},
    {"offset", FIELD_FLOAT_PAIR, AT(uv_transform[0][2]), ANY, .detail = AT(uv_transform[1][2])},
    {"uv_set", FIELD_BYTE, AT(uv_set), .max = 1},
    {"wrap_u", FIELD_BYTE_CHOICE, AT(wrap_u), .words = wrap_names},
    {"wrap_v", FIELD_BYTE_CHOICE, AT(wrap_v), .words = wrap_names},
    {"filter", FIELD_BYTE_CHOICE, AT(nearest), .words = filter_names},
    {"channel", FIELD_BYTE_CHOICE, AT(channel), .words = channel_names},
    {"srgb", FIELD_BOOL, .offset = AT(srgb)},
    {"strength", FIELD_FLOAT, AT(strength), ANY},
    {0},
};
#undef AT

#define AT(member) offsetof(scene_object, member)
#define AIMED_LIGHTS (BIT(TYPE_SPOT_LIGHT) | BIT(TYPE_SUN_LIGHT))
#define NEAR_LIGHTS (BIT(TYPE_POINT_LIGHT) | BIT(TYPE_SPOT_LIGHT))
#define LIGHTS (BIT(TYPE_POINT_LIGHT) | AIMED_LIGHTS)
const field object_fields[] = {
    {SPECIAL("type")},
    {SPECIAL("name")},
    {SPECIAL("category"), .only_for = ~LIGHTS},
    {SPECIAL("file"), .only_for = BIT(TYPE_MESH)},
    {"part", FIELD_COUNT, AT(part), .max = NO_INDEX - 1, .only_for = BIT(TYPE_MESH)},
    {SPECIAL("color_by"), .only_for = BIT(TYPE_MESH)},
    {SPECIAL("color_map"), .only_for = BIT(TYPE_MESH)},
    {SPECIAL("color_range"), .only_for = BIT(TYPE_MESH)},
    {SPECIAL("point_radius"), .only_for = BIT(TYPE_MESH)},
    {SPECIAL("size"), .only_for = BIT(TYPE_SHAPE)},
    {"radius", FIELD_FLOAT, AT(light.radius), .max = MAX_MAGNITUDE / 2, .only_for = NEAR_LIGHTS},
    {SPECIAL("radius"), .only_for = BIT(TYPE_SHAPE)},
    {SPECIAL("height"), .only_for = BIT(TYPE_SHAPE)},
    {"position", FIELD_VECTOR, AT(pose.position), ANY},
    {"rotation", FIELD_VECTOR, AT(pose.rotation), ANY},
    {SPECIAL("quaternion"), .offset = AT(pose)},
    {SPECIAL("target"), .only_for = AIMED_LIGHTS | BIT(TYPE_SHAPE)},
    {SPECIAL("direction"), .only_for = AIMED_LIGHTS | BIT(TYPE_SHAPE)},
    {"scale", FIELD_SCALE, AT(pose.scale), ANY},
    {"shear", FIELD_VECTOR, AT(pose.shear), ANY},
    {SPECIAL("matrix")},
    {"color", FIELD_COLOR, AT(light.color), NOT_NEGATIVE, .only_for = LIGHTS},
    {"intensity", FIELD_FLOAT, AT(light.intensity), NOT_NEGATIVE, .only_for = LIGHTS},
    {"angle", FIELD_FLOAT, AT(light.angle), .max = 180, .only_for = AIMED_LIGHTS},
    {"inner_angle", FIELD_FLOAT, AT(light.inner_angle), .max = 180,
     .only_for = BIT(TYPE_SPOT_LIGHT)},
    {"hidden", FIELD_BOOL, .offset = AT(hidden)},
    {"hidden_from_camera", FIELD_BOOL, AT(hidden_from_camera), .only_for = ~LIGHTS},
    {"catcher", FIELD_BOOL, AT(catcher), .only_for = ~LIGHTS},
    {SPECIAL("material"), .only_for = ~LIGHTS},
    {SPECIAL("materials"), .only_for = BIT(TYPE_MESH)},
    {SPECIAL("variant"), .only_for = BIT(TYPE_MESH)},
    {"light_scale", FIELD_FLOAT, AT(light_scale), NOT_NEGATIVE, .only_for = BIT(TYPE_MESH)},
    {SPECIAL("clip"), .only_for = BIT(TYPE_MESH)},
    {"clip_start", FIELD_DOUBLE, AT(play.start), .min = -MAX_SECONDS, .max = MAX_SECONDS,
     .only_for = BIT(TYPE_MESH)},
    {"clip_speed", FIELD_DOUBLE, AT(play.speed), .min = -1e6, .max = 1e6,
     .only_for = BIT(TYPE_MESH)},
    {"loop", FIELD_BOOL, AT(play.loops), .only_for = BIT(TYPE_MESH)},
    {SPECIAL("keys")},
    {SPECIAL("objects"), .only_for = BIT(TYPE_GROUP)},
    {0},
};
#undef AT

const char *const keyed_object_members[] = {"position", "rotation",  "quaternion", "scale",
                                            "color",    "intensity", "angle",      "inner_angle",
                                            "radius",   NULL};
const char *const keyed_camera_members[] = {"eye",      "target",         "up", "fov", "height",
                                            "aperture", "focus_distance", NULL};
static_assert(COUNT_OF(keyed_object_members) <= MOST_KEY_TRACKS + 1 &&
                  COUNT_OF(keyed_camera_members) <= MOST_KEY_TRACKS + 1,
              "a track for each");

const field *keyed_field(const field *table, uint32_t variant, const char *member) {
    if (word_index(table == camera_fields ? keyed_camera_members : keyed_object_members, member) <
        0)
        return NULL;
    while (strcmp(table->key, member) != 0)
        table++;
    return field_applies(table, variant) ? table : NULL;
}

const field key_time_field = {"time", FIELD_DOUBLE, .min = -MAX_SECONDS, .max = MAX_SECONDS};
const field size_field = {"size", FIELD_SCALE, NOT_NEGATIVE};
const field flat_size_field = {"size", FIELD_DOUBLE_PAIR, NOT_NEGATIVE,
                               .detail = offsetof(dvec3, z)};

uint32_t object_type_of(const scene_object *object) {
    if (object->kind == OBJECT_SHAPE)
        return TYPE_SHAPE + object->shape;
    if (object->kind == OBJECT_LIGHT)
        return TYPE_POINT_LIGHT + object->light.kind;
    return object->kind == OBJECT_MODEL ? TYPE_MESH : TYPE_GROUP;
}

scene_object object_of_type(uint32_t type) {
    scene_object object = scene_object_default(type == TYPE_MESH ? OBJECT_MODEL : OBJECT_GROUP);
    if (type >= TYPE_SHAPE) {
        object.kind = OBJECT_SHAPE;
        object.shape = type - TYPE_SHAPE;
    } else if (type >= TYPE_POINT_LIGHT) {
        object.kind = OBJECT_LIGHT;
        object.light = light_default(type - TYPE_POINT_LIGHT);
    }
    return object;
}

void material_yield_to_texture(material *m, texture_slot slot) {
    const field *multiplied = field_named(material_fields, texture_slot_names[slot]);
    if (multiplied && slot != TEXTURE_IRIDESCENCE_THICKNESS)
        field_set(multiplied, m, (field_value){{1, 1, 1}});
}

void material_note_change(scene_material *changed, const char *key) {
    changed->changed_values |= 1ull << (field_named(material_fields, key) - material_fields);
}

material material_of_type(material_type type, const uint32_t textures[TEXTURE_SLOT_COUNT]) {
    material m = material_default();
    if (type == MATERIAL_TYPE_PLASTIC) {
        m.specular = 1;
        m.roughness = 0.3f;
    } else if (type == MATERIAL_TYPE_METAL) {
        m.color = v3_all(0.9f);
        m.specular = m.metallic = 1;
        m.roughness = 0.2f;
    } else if (type == MATERIAL_TYPE_GLASS) {
        m.color = v3_all(1);
        m.specular = m.transmission = 1;
        m.roughness = 0;
    } else if (type == MATERIAL_TYPE_EMITTER) {
        m.color = v3_all(0);
        m.emission = v3_all(1);
    }
    for (uint32_t slot = 0; slot < TEXTURE_SLOT_COUNT; slot++) {
        m.textures[slot] = textures[slot];
        if (textures[slot] != NO_INDEX)
            material_yield_to_texture(&m, slot);
    }
    return m;
}

texture texture_for_slot(texture_slot slot, uint32_t image_index) {
    texture map = texture_default(image_index);
    map.srgb = slot == TEXTURE_COLOR || slot == TEXTURE_EMISSION ||
               slot == TEXTURE_SPECULAR_COLOR || slot == TEXTURE_SHEEN_COLOR ||
               slot == TEXTURE_DIFFUSE_TRANSMISSION_COLOR;
    return map;
}

material_key material_key_of(uint32_t part, uint32_t variant) {
    material_key key;
    snprintf(key.text, sizeof key.text, variant == NO_INDEX ? "#%u" : "#%u:%u", part, variant);
    return key;
}

environment environment_of_kind(environment_kind kind) {
    scene blank;
    scene_init(&blank);
    blank.environment.kind = kind;
    if (kind == ENVIRONMENT_CONSTANT)
        blank.environment.color = v3_all(1);
    return blank.environment;
}
