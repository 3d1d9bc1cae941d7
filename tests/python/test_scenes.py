"""Building scenes of arrays and files, and saving them."""

import base64
import json
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from support import (
    ROOT,
    Case,
    busy_scene,
    cameras_around,
    libraries,
    moved,
    native,
    torus,
)

import raysmith as rs

SQUARE = (
    np.float32([[-9, -9, 0], [9, -9, 0], [9, 9, 0], [-9, 9, 0]]),
    [[0, 1, 2], [0, 2, 3]],
)


def write_gltf(path):
    """One triangle in three nodes, one of them mirrored; and a light between them."""
    data = base64.b64encode(
        np.float32([[0, 0, 0], [1, 0, 0], [0, 1, 0]]).tobytes()
    ).decode()
    nodes = [
        {"mesh": 0},
        {"extensions": {"KHR_lights_punctual": {"light": 0}}},
        {"mesh": 0, "translation": [2, 0, 0], "scale": [1, 2, 1]},
        {"mesh": 0, "translation": [-1, 0, 1], "scale": [-1, 1, 1]},
    ]
    accessor = {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}
    document = {
        "asset": {"version": "2.0"},
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]}},
        "scenes": [{"nodes": [0, 1, 2, 3]}],
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [accessor],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [
            {"byteLength": 36, "uri": f"data:application/octet-stream;base64,{data}"}
        ],
    }
    path.write_text(json.dumps(document))
    return path


class Scenes(Case):
    def middle(self, scene, name, **options):
        return self.renderer.render(scene, size=(1, 1), maps=name, **options)[name][
            0, 0
        ]

    def test_a_files_parts_read_back_and_move_as_one_mesh(self):
        scene, path = rs.Scene(), write_gltf(self.folder / "three.gltf")
        model = scene.add_file(path, position=(0, 0, -3))
        self.assertEqual((model.vertices.shape, model.faces.shape), ((9, 3), (3, 3)))
        for _ in range(3):
            vertices, faces = model.vertices, model.faces
            aims = moved(model.pose, np.float32([0.5, 0.3, 0.2]) @ vertices[faces])
            hits = self.renderer.cast(scene, aims + (0, 0, 5), (0, 0, -1))
            assert_array_equal(hits.triangle, [0, 1, 2])
            assert_allclose(hits.barycentric, [[0.5, 0.3, 0.2]] * 3, atol=1e-5)
            vertices[:, 1] += np.arange(9) / 9
            model.vertices = native().array(vertices)
            assert_allclose(model.vertices, vertices, atol=1e-6)
        self.assertEqual(scene.add_file(path).vertices[2, 1], 1)

    def test_textures_and_environments_from_arrays(self):
        scene = rs.Scene()
        square = scene.add_mesh(*SQUARE, uvs=(0.25, 0.25))
        for shade, library in enumerate(libraries(), 1):
            image = np.zeros((2, 2, 3), np.float32)
            image[0, 0] = (shade / 10, 0.5, 0)
            square.set_material(textures={"color": library.array(image)})
            square.set_material(roughness=0.2, color=(1, 0.5, 1))
            assert_allclose(
                self.middle(scene, "albedo"), (shade / 10, 0.25, 0), atol=1e-6
            )
            sky = rs.Scene()
            sky.set_environment(
                library.array(np.full((4, 8, 3), float(shade))), intensity=2
            )
            assert_allclose(self.middle(sky, "rgba", spp=1)[:3], 2 * shade, rtol=1e-6)

    def test_materials_are_shared_until_an_object_changes_its_own(self):
        scene = rs.Scene()
        red = scene.add_material(color=(1, 0, 0), metallic=1)
        first, second = (scene.add_shape("box", material=red) for _ in range(2))
        second.set_material(color=(0, 1, 0))
        self.assertEqual([first.material, *first.materials], [red, red])
        self.assertEqual(
            (red["color"], second.materials[0]["metallic"]), ((1, 0, 0), 1)
        )
        with self.assertRaisesRegex(rs.UsageError, "roughness"):
            red["roughness"] = 7

    def test_colouring_by_a_scalar(self):
        scene = rs.Scene()
        square = scene.add_mesh(*SQUARE)
        square.set_colors(
            rs.color_map(square.vertices[:, 0] * 0 + 3, "grey", range=(0, 3))
        )
        assert_allclose(self.middle(scene, "albedo"), 1, atol=1e-6)
        square.set_colors(np.uint8([255, 188, 0]))
        assert_allclose(self.middle(scene, "albedo"), (1, 0.503, 0), atol=1e-3)
        with self.assertRaisesRegex(
            rs.InputError, "colors: vertex 0: its colour is not from 0 to 1"
        ):
            square.set_colors([255.0, 0, 0])

    def test_an_area_light_shines_down_unseen(self):
        scene = rs.Scene(env="none", eye=(0, 3, 0.001), fov=1)
        floor = scene.add_shape("quad", scale=9)
        scene.add_light("area", 1, position=(0, 0.1, 0), scale=50)
        self.assertEqual(self.middle(scene, "instance"), floor.id)
        assert_allclose(
            self.middle(scene, "rgba", spp=256, bounces=1)[:3], 0.7, rtol=0.02
        )

    def test_lights_that_were_dropped_stay_off_when_an_edited_model_is_saved(self):
        model = Path(__file__).parents[1] / "cli/inputs/light-units/point.gltf"
        for lights in "file", "none":
            scene = rs.load(model, lights=lights, env="none")
            scene.objects[0].vertices = scene.objects[0].vertices
            scene.save(self.folder / "saved.json")
            saved = rs.load(self.folder / "saved.json")
            seen = self.renderer.render(saved, size=(8, 8), spp=1)["rgba"]
            self.assertEqual(seen[..., :3].any(), lights == "file")

    def test_a_saved_scene_renders_the_same(self):
        scene = busy_scene()
        vertices, faces = torus()
        ring = scene.add_mesh(
            vertices, faces, normals=vertices, uvs=vertices[:, :2], position=(0, 1, 0)
        )
        ring.set_material(textures={"color": self.random.uniform(size=(4, 4, 3))})
        ring.vertices = native().array(vertices * 0.5)
        scene.add_points(vertices * 1.5, radius=0.05, colors=abs(vertices) / 2)
        model = scene.add_file(write_gltf(self.folder / "three.gltf"))
        model.vertices = native().array(model.vertices * 0.7)
        scene.set_environment(self.random.uniform(size=(4, 8, 3)), rotation=30)
        scene.save(self.folder / "saved.json")
        options = {"maps": ["rgba", "depth", "normal"], "spp": 2}
        expected = self.renderer.render(scene, cameras_around(2), **options)
        loaded = rs.load(self.folder / "saved.json")
        self.assert_same(
            self.renderer.render(loaded, cameras_around(2), **options), expected
        )

    def test_a_file_that_has_changed_is_read_again(self):
        scene, path, added = rs.Scene(), self.folder / "step.obj", []
        for height in 1, 20:
            path.write_text(f"v 0 0 0\nv 1 0 0\nv 0 {height} 0\nf 1 2 3\n")
            added.append(scene.add_file(path, name=str(height)))
        scene.save(self.folder / "both.json")
        for each in scene, rs.load(self.folder / "both.json"):
            heights = [each[name].vertices[:, 1].max() for name in ("1", "20")]
            self.assertEqual(heights, [1, 20])

    def test_a_stray_vertex_does_not_round_the_others(self):
        vertices, faces = torus()
        far = np.concatenate([vertices + (5e5, 0, 5e6), [[0, 0, 0]]])
        assert_allclose(
            rs.Scene().add_mesh(far, faces).vertices[:-1], far[:-1], 0, atol=1e-3
        )

    def test_a_material_that_is_refused_stays_as_it_was(self):
        scene = rs.Scene()
        material = scene.add_material(roughness=0.25)
        with self.assertRaises(rs.UsageError):
            material.set(roughness=0.5, metallic="shiny")
        self.assertEqual(material["roughness"], 0.25)

    def test_a_material_is_not_taken_for_an_object(self):
        scene = rs.Scene()
        ball, material = scene.add_shape("sphere"), scene.add_material()
        with self.assertRaisesRegex(rs.UsageError, "material: .* is no Material"):
            ball.material = ball
        with self.assertRaisesRegex(rs.UsageError, "objects: .* is no Object"):
            rs.Worlds([material])

    def test_objects(self):
        scene = rs.load(ROOT / "assets/gem.obj", size=(8, 6))
        (gem,) = scene.objects
        self.assertEqual((scene[gem.name], scene.size), (gem, (8, 6)))
        group = scene.add_group(position=(100, 0, 0), name="far")
        sun = scene.add_light("sun", (1, 2, 3), parent=group, position=(0, 1, 0))
        self.assertEqual(
            (sun.parent, sun.position, sun.intensity), (group, (0, 1, 0), (1, 2, 3))
        )
        scene.remove(gem)
        box = scene.add_shape("box", parent=group)
        self.assertEqual(scene.objects, [group, sun, box])
        assert_array_equal(scene.bounds, [[99.5, -0.5, -0.5], [100.5, 0.5, 0.5]])
        scene.frame()
        self.assertEqual(self.middle(scene, "instance"), box.id)
        with self.assertRaisesRegex(rs.UsageError, "no object with id"):
            gem.position = 0
        with self.assertRaisesRegex(rs.UsageError, "no property 'postion'"):
            scene.add_shape("box", postion=1)
        with self.assertRaises(AttributeError):
            box.postion = 1
        self.assertEqual(len(scene.objects), 3)

    def test_files_give_exceptions_and_warnings(self):
        with self.assertRaisesRegex(rs.InputError, "absent.glb"):
            rs.load(self.folder / "absent.glb")
        with self.assertRaises(rs.OutputError):
            rs.Scene().save(self.folder / "no/such/folder.json")
        (self.folder / "a.obj").write_text(
            "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
        )
        with self.assertWarnsRegex(UserWarning, "gone.mtl") as caught:
            rs.Scene().add_file(self.folder / "a.obj")
        self.assertEqual(caught.filename, __file__)


if __name__ == "__main__":
    unittest.main()
