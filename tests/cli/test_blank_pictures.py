"""A picture that shows nothing gets a warning, and the flag that it names helps."""

import re
import unittest

from program import CORNELL, TRIANGLE, ProgramTest

QUICK = ("--size", "24x16", "--spp", "4", "--device", "cpu", "--threads", "1")
CAMERA = {"eye": [0, 1, 4], "target": [0, 0, 0]}
BALL = {"type": "sphere"}
DOME = {"type": "sphere", "radius": 50}


def sun(intensity):
    return {"type": "sun_light", "intensity": intensity, "rotation": [70, 0, 0]}


class BlankPictures(ProgramTest):
    def warnings(self, *words):
        said = self.call("render", *QUICK, *words).stderr
        return re.findall("warning: (.*)", said)

    def assert_advised(self, cause, scene, *flags, picture="a.png"):
        words = (scene, "-o", picture, "--strict", *flags)
        (warning,) = self.warnings(*words)
        self.assertRegex(warning, f"^{picture} is {cause}")
        advice = warning.split("try ")[1].split()
        self.assertEqual(self.warnings(*words, *advice), [])

    def test_a_camera_inside_a_dome(self):
        scene = self.write_scene(camera=CAMERA, objects=[BALL, DOME])
        for picture in ("a.png", "a.exr"):
            self.assert_advised("black: .* sky dome", scene, picture=picture)

    def test_no_light(self):
        model = self.write("a.obj", TRIANGLE)
        self.assert_advised("black: nothing lights", model, "--env", "none")
        below = sun(1) | {"rotation": [180, 0, 0]}
        floor = {"type": "quad", "size": [100, 100]}
        scene = self.write_scene(camera=CAMERA, objects=[floor, below])
        self.assert_advised("black: the scene's lights reach nothing", scene)
        scene = self.write_scene(camera=CAMERA, objects=[BALL, sun(3)])
        self.assert_advised("black: with no bounces", scene, "--bounces", "0")

    def test_light_of_another_order_of_magnitude(self):
        for intensity, cause in ((1e-4, "black: .* weak"), (1e9, "white: .* strong")):
            scene = self.write_scene(camera=CAMERA, objects=[BALL, sun(intensity)])
            self.assert_advised(cause, scene)
            self.assertEqual(self.warnings(scene, "-o", "linear.exr"), [])

    def test_a_model_that_is_all_black(self):
        self.write("a.mtl", "newmtl m\nKd 0 0 0\nd 0.75\n")
        painted = "v 0 0 0 0 0 0\nv 1 0 0 0 0 0\nv 0 1 0 0 0 0\nf 1 2 3\n"
        for model in (
            self.write("a.obj", "usemtl m\n" + TRIANGLE),
            self.write("b.obj", painted),
        ):
            self.assert_advised("a silhouette", model)
        self.write("a.mtl", "newmtl m\nKd 0 0 0\nKs 0.5 0.5 0.5\n")
        self.assertEqual(self.warnings("a.obj", "-o", "glossy.png"), [])

    def test_nothing_in_view(self):
        scene = self.write_scene(camera=CAMERA, objects=[BALL])
        self.assert_advised("empty", scene, "--transparent", "--target", "0,0,9")

    def test_once_for_each_input_that_needs_it(self):
        inputs = (self.write("a.obj", TRIANGLE), self.write("b.obj", TRIANGLE))
        flags = ("-o", "{name}{frame}.png", "--env", "none", "--turntable", "2")
        named = [warning.split()[0] for warning in self.warnings(*inputs, *flags)]
        self.assertEqual(named, ["a0.png", "b0.png"])
        self.assertEqual(self.warnings(CORNELL, "-o", "a.png"), [])


if __name__ == "__main__":
    unittest.main()
