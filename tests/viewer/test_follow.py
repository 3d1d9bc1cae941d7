"""The script's `follow`, by which Python's scene.view() sends each state of its scene."""

import json
import unittest

from live_viewer import ViewerTest


class Follow(ViewerTest):
    def setUp(self):
        super().setUp()
        self.viewer = self.start()

    def state(self, *names, **settings):
        objects = [{"type": "sphere", "name": name} for name in names]
        scene = {"version": 2, "objects": objects, "render": settings}
        return f"follow {self.write('state.json', json.dumps(scene))}"

    def test_the_selection_stays_until_objects_are_removed(self):
        self.viewer.status(self.state("a", "b"), "select b")
        self.assertEqual(
            self.viewer.status(self.state("a", "b", "c"))["selected"], ["b"]
        )
        self.assertEqual(self.viewer.status(self.state("b", "c"))["selected"], [])

    def test_the_playhead_stays_until_the_scene_moves_its_own(self):
        self.viewer.status(self.state("a", at=1), 'do "Next frame"')
        self.assertEqual(self.viewer.status(self.state("a", at=1))["frame"], 25)
        self.assertEqual(self.viewer.status(self.state("a", at=2))["frame"], 48)

    def test_flags_still_apply_after_a_save(self):
        self.viewer.status(self.state("a", spp=3), "save kept.json")
        status = self.viewer.status(self.state("a", spp=3), "wait finished")
        self.assertEqual(status["samples"], 1)

    def test_it_ends_with_its_sender_even_while_edits_hold_an_update_up(self):
        self.viewer.status(self.state("a"), "add box")
        self.viewer.process.communicate(self.state("a", "b") + "\n", timeout=120)
        self.viewer.assert_ends()
        self.assertIn("Unsaved work is kept", self.viewer.messages())


if __name__ == "__main__":
    unittest.main()
