"""The structs of raysmith.h. Each class has the name of its struct, less the prefix."""

from ctypes import (
    POINTER,
    Structure,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_float,
    c_int,
    c_int32,
    c_uint8,
    c_uint16,
    c_uint32,
    c_uint64,
    c_void_p,
)
from typing import Any


def fields(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Error(Structure):
    _fields_ = [("status", c_int), ("message", c_char * 1024)]


class Array(Structure):
    _fields_ = [
        ("data", c_void_p),
        *fields(c_int32, "memory gpu_index rank"),
        *fields(c_uint8, "type bits"),
        ("lanes", c_uint16),
        *fields(c_void_p, "shape strides"),
        ("byte_offset", c_uint64),
    ]


class Option(Structure):
    _fields_ = fields(c_char_p, "name value")


class Camera(Structure):
    _fields_ = [
        *fields(c_double * 3, "eye target up"),
        *fields(
            c_double, "fov orthographic_height aperture focus_distance pixel_aspect"
        ),
        ("shift", c_double * 2),
    ]


class Calibration(Structure):
    _fields_ = [
        ("K", c_double * 3 * 3),
        ("camera_to_world", c_double * 4 * 4),
        ("distortion", c_double * 12),
        ("lens", c_int),
        *fields(c_uint32, "width height"),
    ]


class SceneInfo(Structure):
    _fields_ = [
        *fields(c_uint64, "triangles points objects lights"),
        *fields(c_uint32, "materials images warnings width height samples"),
        *fields(c_double * 3, "min max"),
        ("camera", Camera),
    ]


class MaterialDesc(Structure):
    _fields_ = [
        ("color", c_float * 3),
        *fields(c_float, "metallic roughness specular transmission ior"),
        ("emission", c_float * 3),
    ]


class MeshArrays(Structure):
    _fields_ = [
        *fields(c_void_p, "vertices faces normals colors uvs"),
        ("point_radius", c_float),
        ("stream", c_void_p),
    ]


class SplatArrays(Structure):
    _fields_ = fields(c_void_p, "centers rotations scales opacities colors stream")


class MeshSize(Structure):
    _fields_ = fields(c_uint64, "vertices triangles")


class ObjectDesc(Structure):
    _fields_ = [
        *fields(c_double * 3, "position rotation scale"),
        ("material", c_uint32),
        ("hidden", c_bool),
    ]


class LightDesc(Structure):
    _fields_ = [("type", c_int), ("intensity", c_float * 3), ("angle", c_float)]


class RendererDesc(Structure):
    _fields_ = [("device", c_int), *fields(c_uint32, "gpu_index threads")]


class RendererInfo(Structure):
    _fields_ = [
        *fields(c_char_p, "device device_name why_not_gpu"),
        *fields(c_uint64, "device_bytes peak_device_bytes"),
        *fields(c_double, "build_ms render_ms"),
        ("rays", c_uint64),
        ("samples", c_uint32),
    ]


class Worlds(Structure):
    _fields_ = [
        *fields(c_uint32, "count object_count"),
        ("objects", POINTER(c_uint32)),
        *fields(c_void_p, "poses colors"),
    ]


class Output(Structure):
    _fields_ = [("name", c_char_p), ("array", c_void_p)]


class Batch(Structure):
    _fields_ = [
        *fields(c_void_p, "outputs worlds stream"),
        ("wait", c_bool),
        *fields(c_void_p, "progress context"),
    ]


class Clip(Structure):
    _fields_ = [("name", c_char_p), ("seconds", c_double)]


class Playback(Structure):
    _fields_ = [("clip", c_char_p), *fields(c_double, "start speed"), ("loop", c_bool)]


class ViewsDesc(Structure):
    _fields_ = [
        ("batch", Batch),
        *fields(c_uint32, "width height"),
        *fields(c_void_p, "K camera_to_world"),
        ("options", POINTER(Option)),
        ("next_camera_to_world", c_void_p),
    ]


class QueryDesc(Structure):
    _fields_ = [
        ("batch", Batch),
        ("kind", c_int),
        *fields(c_void_p, "points directions min_distance max_distance"),
    ]
