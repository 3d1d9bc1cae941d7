"""Queries against every triangle, in float64. `corners` is (F, 3, 3)."""

from typing import Any

import numpy as np


def dot(a: Any, b: Any) -> Any:
    return (a * b).sum(-1)


def ray_distances(corners: Any, origins: Any, directions: Any) -> Any:
    """(N, F), along unit directions; infinite for a miss."""
    a, ab, ac = (
        corners[:, 0],
        corners[:, 1] - corners[:, 0],
        corners[:, 2] - corners[:, 0],
    )
    direction, offset = directions[:, None], origins[:, None] - a
    with np.errstate(all="ignore"):
        scale = 1 / dot(np.cross(direction, ac), ab)
        u = dot(np.cross(direction, ac), offset) * scale
        v = dot(np.cross(offset, ab), direction) * scale
        t = dot(np.cross(offset, ab), ac) * scale
        return np.where((u >= 0) & (v >= 0) & (u + v <= 1) & (t > 0), t, np.inf)


def nearest_distances(corners: Any, points: Any) -> Any:
    """(N,)"""
    seen = [corners[:, i] - points[:, None] for i in range(3)]
    normal = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    to_edges, is_over = [], True
    with np.errstate(all="ignore"):
        for start, end in zip(seen, seen[1:] + seen[:1]):
            edge = end - start
            along = np.nan_to_num(-dot(start, edge) / dot(edge, edge)).clip(0, 1)
            to_edges.append(np.linalg.norm(start + along[..., None] * edge, axis=-1))
            is_over = is_over & (dot(np.cross(start, end), normal) > 0)
        to_plane = abs(dot(seen[0], normal)) / np.linalg.norm(normal, axis=-1)
    return np.where(is_over, to_plane, np.min(to_edges, axis=0)).min(axis=1)


def winding_numbers(corners: Any, points: Any) -> Any:
    """(N,)"""
    seen = corners - points[:, None, None]
    a, b, c = np.moveaxis(seen / np.linalg.norm(seen, axis=-1, keepdims=True), 2, 0)
    angles = np.arctan2(dot(a, np.cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a))
    return angles.sum(axis=1) / (2 * np.pi)
