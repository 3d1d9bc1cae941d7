"""Fits a mesh to depth maps in PyTorch: fit_depth.py [STEPS]

raysmith says which triangle each pixel sees. PyTorch then finds the same depth again from that
triangle's corners, and so can differentiate it.
"""

import sys

import torch  # type: ignore[import-not-found]

import raysmith as rs

SIDE, SIZE = 32, 96
renderer = rs.Renderer()
device = renderer.device

# A flat sheet, and the hills that it should become.
x, z = torch.meshgrid([torch.linspace(-1, 1, SIDE, device=device)] * 2, indexing="xy")
sheet = torch.stack([x, 0 * x, z], dim=-1).reshape(-1, 3)
hills = (0.2 * torch.sin(3 * x) * torch.cos(4 * z)).reshape(-1, 1)
cells = (
    torch.arange(SIDE * SIDE, device=device)
    .reshape(SIDE, SIDE)[:-1, :-1]
    .reshape(-1, 1, 1)
)
faces = (
    cells + torch.tensor([[0, SIDE, 1], [1, SIDE, SIDE + 1]], device=device)
).reshape(-1, 3)
up = torch.tensor([0.0, 1.0, 0.0], device=device)

aimed = rs.Cameras.look_at(
    [(1, 4, 1), (-1, 4, 1), (0, 4, -1)], (0, 0, 0), size=(SIZE, SIZE)
)
K, poses = (
    torch.tensor(a, device=device).float() for a in (aimed.K, aimed.camera_to_world)
)
cameras = rs.Cameras(K, poses, aimed.size)
u, v = torch.meshgrid([torch.arange(float(SIZE), device=device)] * 2, indexing="xy")
in_camera = torch.stack([u, v, torch.ones_like(u)], dim=-1) @ K.inverse().T
rays = torch.einsum("bij,hwj->bhwi", poses[:, :3, :3], in_camera)  # each 1 deep
eyes = poses[:, None, None, :3, 3].expand_as(rays)

scene = rs.Scene()
mesh = scene.add_mesh(sheet + hills * up, faces)
wanted = renderer.render(scene, cameras, maps=["depth"])["depth"]

heights = torch.zeros_like(hills, requires_grad=True)
optimiser = torch.optim.Adam([heights], lr=0.01)
for _ in range(int(sys.argv[1]) if len(sys.argv) > 1 else 200):
    mesh.vertices = vertices = sheet + heights * up
    triangle = renderer.render(scene, cameras, maps=["triangle"])["triangle"]
    seen = (triangle >= 0) & (wanted > 0)
    a, b, c = vertices[faces[triangle[seen].long()]].unbind(dim=1)
    normal = torch.cross(b - a, c - a, dim=-1)
    depth = ((a - eyes[seen]) * normal).sum(-1) / (rays[seen] * normal).sum(-1)
    optimiser.zero_grad()
    (depth - wanted[seen]).square().mean().backward()
    optimiser.step()
print(
    f"mean error in height: {hills.abs().mean():.4f} at first, {(heights - hills).abs().mean():.4f} now"
)
