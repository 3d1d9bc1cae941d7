"""Eight worlds of blocks that slide about, each with its own colours: worlds.py FOLDER"""

import sys

import numpy as np

import raysmith as rs

WORLDS, BLOCKS = 8, 6
random = np.random.default_rng(0)

scene = rs.Scene(env="sky")
scene.add_shape("quad", scale=8)
scene.add_light("sun", 2, rotation=(30, 0, 20))
blocks = [scene.add_shape("box", scale=0.4) for _ in range(BLOCKS)]

poses = np.zeros((WORLDS, BLOCKS, 7))  # a position, and a quaternion as x, y, z, w
poses[..., :3] = random.uniform((-1, 0.2, -1), (1, 0.2, 1), (WORLDS, BLOCKS, 3))
poses[..., [4, 6]] = random.normal(size=(WORLDS, BLOCKS, 2))
velocities = random.normal(size=(WORLDS, BLOCKS, 3)) * (0.03, 0, 0.03)
worlds = rs.Worlds(blocks, poses, colors=random.uniform(size=(WORLDS, BLOCKS, 3)))
eyes = random.normal((0, 2.5, 3.5), 0.3, (WORLDS, 3))
cameras = rs.Cameras.look_at(eyes, (0, 0, 0), size=(64, 64))

renderer, seen = rs.Renderer(), None
for _ in range(10):
    poses[..., :3] += velocities  # a simulator's tensor on the GPU serves just as well
    seen = renderer.render(
        scene,
        cameras,
        worlds=worlds,
        maps=["display", "depth"],
        spp=4,
        bounces=1,
        out=seen,
    )
assert seen
seen.save(f"{sys.argv[1]}/world-{{}}.png")
