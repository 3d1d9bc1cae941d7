"""Loads libraysmith, and calls it. ctypes lets go of the GIL for every call."""

import os
from collections.abc import Mapping
from ctypes import (
    CDLL,
    byref,
    c_bool,
    c_char_p,
    c_float,
    c_int,
    c_size_t,
    c_uint32,
    c_void_p,
)
from typing import Any

from raysmith_launcher import offer_denoiser, packaged

from . import _structs as structs
from ._errors import BY_STATUS, UsageError

PathLike = str | os.PathLike[str]

library = CDLL(str(packaged("lib/libraysmith.so")))
offer_denoiser()

# A handle such as raysmith_object is a struct of one uint32_t, which is passed as that is.
KINDS = {
    "p": c_void_p,
    "s": c_char_p,
    "u": c_uint32,
    "z": c_size_t,
    "f": c_float,
    "b": c_bool,
}

# These return a status, and take a raysmith_error after the arguments that are listed.
FALLIBLE = {
    "scene_create": "p",
    "scene_load": "spp",
    "scene_save": "ps",
    "scene_set_options": "pp",
    "scene_number_categories": "pppz",
    "scene_set_environment": "ppffp",
    "calibrations_load": "pspzp",
    "calibrations_save": "psppz",
    "material_add": "ppp",
    "material_get_value": "puspp",
    "material_set_value": "puspz",
    "material_set_texture": "puspp",
    "material_remove": "pu",
    "color_map": "ppsppp",
    "mesh_add_arrays": "ppp",
    "mesh_add_splats": "ppp",
    "mesh_load": "psp",
    "mesh_forget_file": "ps",
    "mesh_read": "pupp",
    "mesh_set_vertices": "pupp",
    "mesh_set_colors": "pupp",
    "mesh_remove_unused": "p",
    "object_add_instance": "pupp",
    "object_add_shape": "pspp",
    "object_add_light": "pppp",
    "object_add_group": "ppp",
    "object_remove": "pu",
    "object_set_parent": "puu",
    "object_set_name": "pus",
    "object_set_category": "pus",
    "object_set_variant": "pus",
    "object_play": "pup",
    "keys_set": "pusppsp",
    "object_get": "pup",
    "object_set": "pup",
    "object_hide_from_camera": "pub",
    "object_set_catcher": "pub",
    "object_materials": "pupzp",
    "object_own_materials": "pu",
    "light_get": "pup",
    "light_set": "pup",
    "light_set_radius": "puf",
    "poses_set": "pppp",
    "poses_get": "pppp",
    "renderer_create": "pp",
    "render_lens_views": "pppup",
    "query": "ppp",
}
INFALLIBLE = {
    "version": ("", c_char_p),
    "scene_destroy": ("p", None),
    "scene_describe": ("p", structs.SceneInfo),
    "scene_frame": ("puu", structs.Camera),
    "scene_warning": ("pu", c_char_p),
    "material_name": ("pu", c_char_p),
    "material_find": ("ps", c_uint32),
    "mesh_measure": ("pu", structs.MeshSize),
    "mesh_clip": ("puu", structs.Clip),
    "mesh_variant": ("puu", c_char_p),
    "object_variant": ("pu", c_char_p),
    "object_mesh": ("pu", c_uint32),
    "object_parent": ("pu", c_uint32),
    "object_name": ("pu", c_char_p),
    "object_category": ("pu", c_char_p),
    "object_category_id": ("pu", c_uint32),
    "object_find": ("ps", c_uint32),
    "object_is_hidden_from_camera": ("pu", c_bool),
    "object_is_catcher": ("pu", c_bool),
    "light_radius": ("pu", c_float),
    "renderer_destroy": ("p", None),
    "renderer_describe": ("p", structs.RendererInfo),
}


def declare(name: str, arguments: str, result: Any) -> Any:
    function = getattr(library, f"raysmith_{name}")
    function.argtypes = [KINDS[letter] for letter in arguments]
    function.restype = result
    return function


fallible = {
    name: declare(name, f"{letters}p", c_int) for name, letters in FALLIBLE.items()
}
infallible = {name: declare(name, *signature) for name, signature in INFALLIBLE.items()}


def call(name: str, *arguments: Any) -> Any:
    """Raises for a failure. Being cancelled is none: whoever cancelled it knows."""
    if name in infallible:
        return infallible[name](*arguments)
    error = structs.Error()
    status = fallible[name](*arguments, byref(error))
    if status in BY_STATUS:
        raise BY_STATUS[status](os.fsdecode(error.message))


def changes_scene(name: str) -> bool:
    reads = "_get" in name or name in (
        "scene_save",
        "calibrations_load",
        "calibrations_save",
        "mesh_read",
        "object_materials",
        "color_map",
    )
    return name in fallible and not reads


def encode(text: PathLike) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise UsageError(f"{text!r} holds a null character")
    return encoded


def spell(name: str, value: Any) -> PathLike:
    """An option's value, as it is typed on the command line."""
    if isinstance(value, str | os.PathLike):
        return value
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return ("x" if name == "size" else ",").join(
            str(spell(name, item)) for item in value
        )
    return str(value).lower()


def spell_all(options: Mapping[str, Any]) -> list[tuple[bytes, bytes]]:
    return [
        (encode(name.replace("_", "-")), encode(spell(name, value)))
        for name, value in options.items()
        if value is not None
    ]


def option_list(options: Mapping[str, Any]) -> Any:
    listed = [structs.Option(*option) for option in spell_all(options)]
    return (structs.Option * (len(listed) + 1))(*listed)
