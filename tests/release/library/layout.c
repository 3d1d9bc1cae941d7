// The numbers that are compiled into programs, and copied into other languages' bindings. Sizes and
// offsets are in bytes, on a 64-bit system.
#include <raysmith.h>

#define SIZE(type, bytes) _Static_assert(sizeof(raysmith_##type) == (bytes), #type)
#define FIELD(type, field, at) _Static_assert(offsetof(raysmith_##type, field) == (at), #field)
#define VALUE(name, number) _Static_assert((name) == (number), #name)

SIZE(error, 1028);
FIELD(error, status, 0);
FIELD(error, message, 4);

SIZE(option, 16);
FIELD(option, name, 0);
FIELD(option, value, 8);

SIZE(camera, 128);
FIELD(camera, eye, 0);
FIELD(camera, target, 24);
FIELD(camera, up, 48);
FIELD(camera, fov, 72);
FIELD(camera, orthographic_height, 80);
FIELD(camera, aperture, 88);
FIELD(camera, focus_distance, 96);
FIELD(camera, pixel_aspect, 104);
FIELD(camera, shift, 112);

SIZE(scene_info, 232);
FIELD(scene_info, triangles, 0);
FIELD(scene_info, points, 8);
FIELD(scene_info, objects, 16);
FIELD(scene_info, lights, 24);
FIELD(scene_info, materials, 32);
FIELD(scene_info, images, 36);
FIELD(scene_info, warnings, 40);
FIELD(scene_info, width, 44);
FIELD(scene_info, height, 48);
FIELD(scene_info, samples, 52);
FIELD(scene_info, min, 56);
FIELD(scene_info, max, 80);
FIELD(scene_info, camera, 104);

SIZE(material, 4);
FIELD(material, id, 0);

SIZE(mesh, 4);
FIELD(mesh, id, 0);

SIZE(object, 4);
FIELD(object, id, 0);

SIZE(material_desc, 44);
FIELD(material_desc, color, 0);
FIELD(material_desc, metallic, 12);
FIELD(material_desc, roughness, 16);
FIELD(material_desc, specular, 20);
FIELD(material_desc, transmission, 24);
FIELD(material_desc, ior, 28);
FIELD(material_desc, emission, 32);

SIZE(mesh_desc, 64);
FIELD(mesh_desc, vertex_count, 0);
FIELD(mesh_desc, triangle_count, 8);
FIELD(mesh_desc, positions, 16);
FIELD(mesh_desc, indices, 24);
FIELD(mesh_desc, normals, 32);
FIELD(mesh_desc, colors, 40);
FIELD(mesh_desc, uvs, 48);
FIELD(mesh_desc, point_radius, 56);

SIZE(object_desc, 80);
FIELD(object_desc, position, 0);
FIELD(object_desc, rotation, 24);
FIELD(object_desc, scale, 48);
FIELD(object_desc, material, 72);
FIELD(object_desc, hidden, 76);

SIZE(light_desc, 20);
FIELD(light_desc, type, 0);
FIELD(light_desc, intensity, 4);
FIELD(light_desc, angle, 16);

SIZE(renderer_desc, 12);
FIELD(renderer_desc, device, 0);
FIELD(renderer_desc, gpu_index, 4);
FIELD(renderer_desc, threads, 8);

SIZE(renderer_info, 72);
FIELD(renderer_info, device, 0);
FIELD(renderer_info, device_name, 8);
FIELD(renderer_info, why_not_gpu, 16);
FIELD(renderer_info, device_bytes, 24);
FIELD(renderer_info, peak_device_bytes, 32);
FIELD(renderer_info, build_ms, 40);
FIELD(renderer_info, render_ms, 48);
FIELD(renderer_info, rays, 56);
FIELD(renderer_info, samples, 64);

SIZE(render_desc, 64);
FIELD(render_desc, width, 0);
FIELD(render_desc, height, 4);
FIELD(render_desc, linear, 8);
FIELD(render_desc, display, 16);
FIELD(render_desc, camera, 24);
FIELD(render_desc, samples, 32);
FIELD(render_desc, seconds, 40);
FIELD(render_desc, progress, 48);
FIELD(render_desc, context, 56);

SIZE(ray, 40);
FIELD(ray, origin, 0);
FIELD(ray, direction, 24);
FIELD(ray, max_distance, 36);

SIZE(hit, 32);
FIELD(hit, distance, 0);
FIELD(hit, normal, 4);
FIELD(hit, object, 16);
FIELD(hit, part, 20);
FIELD(hit, primitive, 24);
FIELD(hit, front_face, 28);

VALUE(RAYSMITH_OK, 0);
VALUE(RAYSMITH_CANCELLED, 1);
VALUE(RAYSMITH_ERROR_USAGE, 2);
VALUE(RAYSMITH_ERROR_INPUT, 3);
VALUE(RAYSMITH_ERROR_DEVICE, 4);
VALUE(RAYSMITH_LIGHT_POINT, 0);
VALUE(RAYSMITH_LIGHT_SPOT, 1);
VALUE(RAYSMITH_LIGHT_SUN, 2);
VALUE(RAYSMITH_DEVICE_AUTO, 0);
VALUE(RAYSMITH_DEVICE_CPU, 1);
VALUE(RAYSMITH_DEVICE_CUDA, 2);
