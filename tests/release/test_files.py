"""Scene files, camera files and data sets of the release, and what is written beside them."""

import json
import unittest

from frozen import DATA, INPUT, STILL_LIFE, ReleaseTest, released

MAPS = ("depth", "distance", "normal", "albedo", "position", "id")

# The command that wrote written/set, but for the folder.
DATA_SET = (
    "inputs/pair.obj inputs/gem.obj -o FOLDER/{name}/{frame:3}.png --skip-existing"
    " --normalize --eye 0,0,2 --target 0,0,0 --elevation 20 --turntable 3"
    " --size 16x12 --spp 4 --aov depth --write-cameras FOLDER/{name}/transforms.json"
)


class SceneFileTest(ReleaseTest):
    def test_each_holds_what_it_did(self) -> None:
        names = self.files("scenes")
        self.assertEqual(names, self.files("written/info"))
        for name in names:
            with self.subTest(name):
                info = self.call_json(f"info scenes/{name} --strict")
                self.assert_holds(info, released(f"info/{name}"))

    def test_only_the_version_is_required(self) -> None:
        self.write_json("empty.json", version=1)
        expected = {"objects": 0, "bounds": None}
        self.assert_holds(self.call_json("info empty.json"), expected)

    def test_mistakes_are_refused(self) -> None:
        for keys in ({"version": 9999}, {"raduis": 1}, {"render": {"spp": -1}}):
            self.write_json("bad.json", **{"version": 1} | keys)
            self.call("info bad.json", INPUT)


class MapTest(ReleaseTest):
    def test_all_is_six_maps_with_the_released_values_and_ids(self) -> None:
        self.render("scenes/objects.json -o out/objects.png --size 32x24 --aov all")
        self.assertEqual(self.files("out", "*.npy"), {f"objects.{m}.npy" for m in MAPS})
        for name in self.files("out", "*.npy"):
            self.assert_same_map(f"out/{name}", f"written/maps/{name}")
        for name in ("objects.ids.json", "objects.camera.json"):
            self.assert_holds(self.read_json(f"out/{name}"), released(f"maps/{name}"))
        self.assertEqual(self.png_size("out/objects.png"), (32, 24))

    def test_maps_are_asked_for_by_name(self) -> None:
        for index, names in enumerate((MAPS[:2], MAPS[2:])):
            self.render(f"{STILL_LIFE} -o out/{index}.png --aov {','.join(names)}")
            expected = {f"{index}.{name}.npy" for name in names}
            self.assertEqual(self.files("out", f"{index}.*.npy"), expected)

    def test_an_exr_holds_them_as_layers(self) -> None:
        self.render(f"{STILL_LIFE} -o out/a.exr --aov all")
        self.assertEqual(self.files("out", "*.npy"), set())
        self.assertLessEqual({"a.camera.json", "a.ids.json"}, self.files("out"))
        # After the attribute's size, each channel is a name, a type and 12 bytes more.
        rest = self.read("out/a.exr").split(b"channels\0chlist\0", 1)[1][4:]
        types = {}
        while rest[0]:
            name, rest = rest.split(b"\0", 1)
            types[name.decode()] = ("uint32", "half", "float32")[rest[0]]
            rest = rest[16:]
        axes = {
            "depth": "Z",
            "distance": "Z",
            "normal": "XYZ",
            "position": "XYZ",
            "albedo": "RGB",
        }
        expected = {f"{name}.{axis}": "float32" for name in axes for axis in axes[name]}
        layers = {name: kind for name, kind in types.items() if "." in name}
        self.assertEqual(layers, expected | {"id.X": "uint32"})
        self.assertLessEqual(set("RGB"), set(types))


class CameraFileTest(ReleaseTest):
    def render_cameras(self, model: str, cameras: str, flags: str = "") -> None:
        line = f"render {model} --cameras {cameras} -o out/{{frame:3}}.png --aov depth"
        self.call(f"{line} --spp 1 --device cpu --threads 2 {flags}")

    def test_orthographic_and_lens_cameras_are_written_and_read(self) -> None:
        for name in ("cards", "lens"):
            expected = released(f"cameras/{name}.camera.json")
            self.render(f"scenes/{name}.json -o out/a.png --aov depth")
            self.assert_holds(self.read_json("out/a.camera.json"), expected)
            self.render_cameras(STILL_LIFE, f"written/cameras/{name}.camera.json")
            self.assert_holds(self.read_json("out/000.camera.json"), expected)

    def assert_gives_the_views_of_the_set(self, cameras: str, flags: str = "") -> None:
        self.render_cameras("inputs/gem.obj --normalize", cameras, flags)
        self.assertEqual(self.files("out", "*.png"), {"000.png", "001.png", "002.png"})
        for view in ("000", "001", "002"):
            name = f"{view}.camera.json"
            self.assert_holds(
                self.read_json(f"out/{name}"), released(f"set/gem/{name}")
            )
            name = f"{view}.depth.npy"
            self.assert_same_map(f"out/{name}", f"written/set/gem/{name}")

    def test_an_array(self) -> None:
        self.assert_gives_the_views_of_the_set("written/cameras/array.json")

    def test_transforms(self) -> None:
        self.assert_gives_the_views_of_the_set("written/set/gem/transforms.json")

    def test_transforms_with_only_a_field_of_view(self) -> None:
        full = released("set/gem/transforms.json")
        self.write_json(
            "nerf.json", **{k: full[k] for k in ("camera_angle_x", "frames")}
        )
        self.assert_gives_the_views_of_the_set("nerf.json", "--size 16x12")

    def test_transforms_in_utf_16(self) -> None:
        text = json.dumps(released("set/gem/transforms.json"))
        self.write("wide.json", text.encode("utf-16"))
        self.assert_gives_the_views_of_the_set("wide.json")

    def test_nerfs_names_have_no_extension(self) -> None:
        line = "-o out/r_{frame}.png --turntable 2 --write-cameras out/transforms_test.json"
        self.render(f"{STILL_LIFE} {line}")
        frames = self.read_json("out/transforms_test.json")["frames"]
        paths = [frame["file_path"].removeprefix("./") for frame in frames]
        self.assertEqual(paths, ["r_0", "r_1"])


class DataSetTest(ReleaseTest):
    def test_the_same_command_writes_the_same_set(self) -> None:
        self.render(DATA_SET.replace("FOLDER", "out"))
        self.assertLessEqual(self.files("written/set"), self.files("out"))
        self.assertEqual(self.files("written/set", "*.png"), self.files("out", "*.png"))
        for name in self.files("written/set", "*.json"):
            self.assert_holds(self.read_json(f"out/{name}"), released(f"set/{name}"))
        for name in self.files("written/set", "*.npy"):
            self.assert_same_map(f"out/{name}", f"written/set/{name}")

    def test_a_folder_of_the_release_resumes(self) -> None:
        names = self.files("written/set")
        (self.folder / "written/set/gem/001.depth.npy").unlink()
        self.write("written/set/gem/002.png", self.read("written/set/gem/002.png")[:60])
        line = DATA_SET.replace("FOLDER", "written/set")
        self.assert_holds(self.stats(line), {"pictures": 2, "skipped": 4})
        self.assertLessEqual(names, self.files("written/set"))
        for name in names:
            if not name.startswith(("gem/001", "gem/002")) and "transforms" not in name:
                kept = (DATA / "written/set" / name).read_bytes()
                self.assertEqual(self.read(f"written/set/{name}"), kept, name)
        self.assert_holds(
            self.stats(line), {"pictures": 0, "skipped": 6, "device": None}
        )


if __name__ == "__main__":
    unittest.main()
