"""A data set of random views of a model, as NeRF reads it: random_views.py MODEL FOLDER [VIEWS]"""

import sys
from pathlib import Path

import numpy as np

import raysmith as rs

model, folder = sys.argv[1], Path(sys.argv[2])
count = int(sys.argv[3]) if len(sys.argv) > 3 else 100

scene = rs.load(model, normalize=True)  # centred, with a longest side of 1
directions = np.random.default_rng(0).normal(size=(count, 3))
directions[:, 1] = abs(directions[:, 1])
eyes = 2.6 * directions / np.linalg.norm(directions, axis=1, keepdims=True)
cameras = rs.Cameras.look_at(eyes, (0, 0, 0), size=(128, 128))

views = rs.Renderer().render(
    scene, cameras, maps=["display", "depth"], spp=32, transparent=True
)
pictures = views.save(folder / "{:03}.png")
cameras.save(folder / "transforms.json", pictures, scene)
np.save(folder / "depth.npy", views["depth"])
