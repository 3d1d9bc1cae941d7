"""A spinning lidar of 32 beams, driven past a model: lidar.py MODEL POINTS.npy"""

import sys

import numpy as np

import raysmith as rs

scene = rs.load(sys.argv[1], normalize=True)
floor = scene.add_shape("quad", position=(0, scene.bounds[0, 1], 0), scale=20)

turn, tilt = np.meshgrid(
    np.radians(np.arange(0, 360, 0.5)), np.radians(np.linspace(-25, 15, 32))
)
beams = np.stack(
    [np.cos(tilt) * np.cos(turn), np.sin(tilt), np.cos(tilt) * np.sin(turn)], axis=-1
)
stops = np.linspace((-2, 0.2, 1.5), (2, 0.2, 1.5), 5)

# (5, 1, 1, 3) origins and (32, 720, 3) directions make 5 × 32 × 720 rays.
hits = rs.Renderer().cast(
    scene,
    stops[:, None, None],
    beams,
    max_distance=8,
    outputs=["point", "normal", "instance"],
)
strength = abs((hits.normal * beams).sum(axis=-1))
returns = np.concatenate([hits.point, strength[..., None]], axis=-1)[hits.instance > 0]
np.save(sys.argv[2], returns)
print(
    f"{len(returns)} returns, {(hits.instance == floor.id).sum()} of them from the floor"
)
