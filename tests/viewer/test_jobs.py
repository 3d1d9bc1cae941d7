"""Whole jobs, each done with the mouse and the keys in the real window."""

import json
import shutil
import subprocess

import cv2
import numpy as np
from desktop import DesktopTest, main
from program import INPUT, ROOT

SEEDS = ROOT / "tests/fuzz/seeds/gltf"


def box_file(width, height, depth):
    """An OBJ file of a box that stands on the origin."""
    corners = [
        f"v {x * width / 2} {y * height} {z * depth / 2}\n"
        for x in (-1, 1)
        for y in (0, 1)
        for z in (-1, 1)
    ]
    faces = ["1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"]
    return "".join(corners) + "".join(f"f {face}\n" for face in faces)


class Jobs(DesktopTest):
    def picture(self, name):
        return cv2.imread(str(self.folder / name), cv2.IMREAD_UNCHANGED)

    def objects_in(self, name):
        return {each["name"]: each for each in self.saved(name)["objects"]}

    def assert_undoes_and_redoes_all(self, name):
        """Of a scene that has just been saved there."""
        built, steps = self.read(name), self.viewer.status()["undo_steps"]
        self.press(*["ctrl+z"] * steps)
        self.viewer.wait_for(undo_steps=0)
        self.press(*["ctrl+shift+z"] * steps)
        self.viewer.wait_for(undo_steps=steps, modified=False)
        self.press("ctrl+s")
        self.assertEqual(self.read(name), built)

    def test_a_product_shot(self):
        shutil.copy(ROOT / "assets/knot.ply", self.folder)
        viewer = self.open_window("knot.ply")
        self.click("200 240", "Library", "Gold")
        self.click("Add", "Floor", "Piano", "Object", "Material", "Catcher")
        self.click("Add", '"Area light"', '"Click to aim"', "200 400")
        self.click("World", "Shows", '"Nothing (transparent)"')
        self.click("Add", '"Camera at the view"', "Camera")
        self.enter("Millimetres", "2*15")
        self.enter("F-stop", "8")
        self.drag("20 20", 120, 30)
        viewer.wait_for(camera="Camera", in_camera=False)

        self.press("F12")
        self.enter("Size", "160")
        self.enter('"Size y"', "90")
        self.enter("Samples", "1000000")
        self.click("Render")
        viewer.wait_for(dialog="job")
        self.click("Cancel")
        viewer.wait_for(dialog=None)
        self.assertEqual(list(self.folder.glob("*.png")), [])
        self.press("F12")
        self.enter("Samples", "16")
        self.click('"Name or path"')
        self.answer_with("shot")

        self.choose_file("ctrl+s", "studio")
        self.assert_undoes_and_redoes_all("studio.json")
        self.call("render", "studio.json", "--device", "cpu", "-o", "again.png")
        self.assertEqual(self.read("shot.png"), self.read("again.png"))
        alpha = self.picture("shot.png")[..., 3]
        self.assertEqual(alpha.shape, (90, 160))
        self.assertLess(alpha[:5].max(), 16, "neither the lamp nor the floor shows")
        self.assertGreater(np.mean(alpha == 255), 0.02, "the knot does")
        self.assertGreater(
            np.mean((alpha > 16) & (alpha < 240)), 0.02, "and its shadow"
        )
        scene = self.saved("studio.json")
        self.assertAlmostEqual(scene["cameras"][scene["camera"]]["aperture"], 0.03 / 8)

    def test_a_furnished_room(self):
        self.write("room.obj", box_file(6, 3, 6))
        self.write("table.obj", box_file(1.6, 0.75, 0.9))
        self.write("bottle.obj", box_file(0.08, 0.3, 0.08))
        objects = [{"type": "mesh", "file": "room.obj", "name": "room"}]
        camera = {"eye": [0, 2.5, 1.2], "target": [0, -2.5, -1.2], "fov": 60}
        viewer = self.open_window(self.write_scene(camera=camera, objects=objects))
        self.click("Add", '"Point light"')
        self.choose_file("ctrl+i", "table.obj")
        self.choose_file("ctrl+i", "bottle.obj")
        self.click("Arrange", "Array...")
        self.enter("Spacing", "0.1+0.1")
        self.click("Make", "Search")
        self.xdotool("type", "bottle")
        self.press("Return")
        bottles = ["bottle.obj", "bottle.obj 2", "bottle.obj 3"]
        viewer.wait_for(selected=bottles)
        self.enter('"Position y"', "1+0.5")
        self.press("ctrl+s")
        heights = [
            self.objects_in("scene.json")[name]["position"][1] for name in bottles
        ]
        self.assertEqual(heights, [1.5] * 3)
        steps = viewer.status()["undo_steps"]
        self.enter('"Position y"', "1,5")
        self.assertEqual(viewer.status()["undo_steps"], steps)
        self.assertIn('"1,5" is not a number', viewer.messages())
        self.press("End")

        self.click('"bottle.obj 3"', "Slide")
        self.drag("handle", 0, 220)
        self.press("b")
        self.drag("170 170", 105, 105)
        viewer.wait_for(selected=bottles[:2])
        self.drag('"outliner\'s edge"', 60, 0)
        viewer.wait_for(size=[340, 480])
        self.press("ctrl+s")
        self.assert_undoes_and_redoes_all("scene.json")

        placed = self.objects_in("scene.json")
        self.assertFalse(any("scale" in each for each in placed.values()))
        np.testing.assert_allclose(placed["table.obj"]["position"], 0, atol=0.001)
        heights = [placed[name]["position"][1] for name in bottles]
        np.testing.assert_allclose(heights, [0.75, 0.75, 0], atol=0.001)

    def test_a_choice_of_fabric(self):
        shutil.copy(SEEDS / "variants.gltf", self.folder)
        viewer = self.open_window()
        self.choose_file("ctrl+i", "variants.gltf")
        self.click("Variant", "Green", "Variant", "Blue")
        self.press("ctrl+z")
        viewer.status("set material sheen_color 1 0 0", "save sail.json")
        sail = self.objects_in("sail.json")["variants.gltf"]
        self.assertEqual(sail["variant"], "Green")
        self.assertEqual(sail["materials"], {"#0:0": {"sheen_color": [1, 0, 0]}})

    def test_a_fly_through(self):
        shutil.copy(SEEDS / "clips.gltf", self.folder)
        viewer = self.open_window()
        self.choose_file("ctrl+i", "clips.gltf")
        self.click("Clip", "None", "Clip", "wave", '"Show the timeline"')
        self.click("Add", "Box", '"Key selection"', '"Key camera"')
        self.drag("ruler", 150, 0)
        self.assertGreater(viewer.status()["frame"], 10)
        self.enter("Frame", "4")
        self.drag('"handle y"', 0, -45)
        self.drag("10 30", 90, 0)
        self.press("k")
        self.drag('"Camera 4"', 14, 0)
        viewer.wait_for(frame=6, in_camera=True)
        self.click("Play")
        viewer.wait_until(lambda status: status["frame"] > 6)
        self.click("Stop", '"Render film..."')
        self.enter("Size", "48")
        self.enter('"Size y"', "32")
        self.enter('"Frames y"', "6")
        self.click('"PNG frames"', "Render")
        viewer.wait_for(dialog=None)
        self.choose_file("ctrl+s", "flight")
        self.assert_undoes_and_redoes_all("flight.json")

        flags = ["--frames", "7", "--device", "cpu", "-o", "again-{frame:4}.png"]
        self.call("render", "flight.json", *flags)
        frames = [self.read(f"untitled-{n:04}.png") for n in range(7)]
        self.assertEqual(frames, [self.read(f"again-{n:04}.png") for n in range(7)])
        self.assertEqual(len(set(frames)), 7)
        low, high = self.objects_in("flight.json")["Box"]["keys"]
        self.assertGreater(high["position"][1], low["position"][1] + 0.2)

        self.press("ctrl+F12")
        self.enter('"Frames y"', "6")
        self.click("Render")
        viewer.wait_for(dialog=None)
        decode = ["ffmpeg", "-v", "error", "-i", "flight.mp4", "-f", "rawvideo", "-"]
        pixels = subprocess.check_output(decode, cwd=self.folder)
        self.assertEqual(len(pixels), 7 * 48 * 32 * 3 // 2)

    def test_handing_it_over(self):
        self.write("moved/deep/crate.obj", box_file(1, 1, 1))
        crate = {"type": "mesh", "file": "gone/crate.obj", "name": "crate"}
        lamp = {"type": "point_light", "position": [2, 3, 2], "intensity": 30}
        objects = [crate, lamp, {"type": "disk", "radius": 4}]
        self.write_scene(camera={"eye": [2, 2, 4]}, objects=objects)
        self.assert_fails(INPUT, "crate.obj", "info", "scene.json")
        viewer = self.open_window("scene.json")
        self.assertEqual(viewer.status()["missing"], 1)
        self.click("crate")
        self.enter("Position", "0.5")
        self.press("ctrl+s")
        saved = json.loads(self.read("scene.json"))["objects"][0]
        self.assertEqual(saved, crate | {"position": [0.5, 0, 0]})

        self.click("Later", "File", '"Find files..."', '"Look here"')
        viewer.wait_for(missing=0, modified=True, dialog=None)
        self.click("crate", "Library")
        self.point_at("Gold")
        self.xdotool("click", "--repeat", 5, 5)
        self.click("Oak", "File", "Pack...")
        self.answer_with("parcel")
        self.click("File", '"Export GLB..."')
        self.answer_with("crate")
        self.press("ctrl+s")

        flags = ["--size", "64x48", "--spp", "64", "--bounces", "3", "--seed", "5"]
        flags += ["--device", "cpu", "-o"]
        self.call("render", "scene.json", *flags, "original.png")
        shutil.rmtree(self.folder / "moved")
        self.call("render", "parcel/scene.json", *flags, "packed.png")
        self.assertEqual(self.read("packed.png"), self.read("original.png"))
        self.call("render", "crate.glb", "--look", "plain", *flags, "exported.png")
        self.call("compare", "original.png", "exported.png")


if __name__ == "__main__":
    main()
