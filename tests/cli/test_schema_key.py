"""Editors look for "$schema" at the top of a JSON file."""

import json
import unittest

from program import INPUT, ProgramTest

SCHEMA = {"$schema": "schema.json"}
SMALL = ("--size", "8x8", "--spp", "1", "--device", "cpu")


class SchemaKey(ProgramTest):
    def test_scenes_cameras_and_suites_take_it(self):
        scene = self.write_scene(objects=[{"type": "box"}], **SCHEMA)
        self.call("render", scene, "-o", "a.png", "--aov", "id", *SMALL)
        camera = json.loads(self.read("a.camera.json")) | SCHEMA
        self.write("camera.json", json.dumps(camera))
        self.call("render", scene, "-o", "b.png", "--cameras", "camera.json", *SMALL)
        self.call("compare", "a.png", "b.png")
        case = {"name": "box", "scene": scene, "reference": "box.png"}
        settings = {"size": [8, 8], "spp": 1}
        suite = self.write_scene(
            "suite.json", settings=settings, cases=[case], **SCHEMA
        )
        self.assertIn("updated", self.call("test", suite, "--update").stdout)

    def test_it_belongs_at_the_top(self):
        scene = self.write_scene(render=SCHEMA)
        self.assertIn(
            'unknown key "$schema"', self.call("info", scene, status=INPUT).stderr
        )


if __name__ == "__main__":
    unittest.main()
