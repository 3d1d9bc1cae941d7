"""Frames, files and reconnecting, with a script for the page."""

import io
import json
import signal
import unittest
import zipfile

from PIL import Image, ImageChops, ImageStat
from program import CORNELL, TRIANGLE
from served import ServedTest


class Frames(ServedTest):
    def settle(self, page, size=(900, 600)):
        """Shows frames until the page has exactly what the viewer has drawn."""
        page.show_until(lambda: page.header.get("size") == list(size))
        self.viewer.status("wait finished")
        page.show_until(
            lambda: (
                page.is_sharp and self.difference_from_server(page.screenshot()) <= 1
            )
        )

    def test_a_still_picture_ends_without_loss_and_then_nothing_is_sent(self):
        self.serve(CORNELL)
        page = self.connect()
        self.settle(page)
        self.assertEqual(page.header["title"], "cornell.json - raysmith")
        self.assertIsNone(page.receive(1.5))
        self.viewer.status("picture view.png")
        with Image.open(self.folder / "view.png") as view:
            self.assertEqual(view.tobytes(), page.layers[0].tobytes())

    def test_patches_add_up_to_the_whole_after_edits_menus_and_resizing(self):
        self.serve(CORNELL)
        page = self.connect()
        for step in (
            "add sphere",
            "click Edit",
            "key Escape",
            "click Library",
            'do "Match output shape"',
            "click Object",
        ):
            self.viewer.status(step)
            self.settle(page)
        page.send("size", 1333, 777, 1.5)
        self.settle(page, (1333, 777))

    def test_a_card_that_no_input_brought_is_drawn(self):
        def state(count):
            scene = {"version": 2, "objects": [{"type": "sphere"}] * count}
            return f"follow {self.write('state.json', json.dumps(scene))}"

        def shows_card():
            x, y, width, _ = page.header["view"]
            return page.layers[1].getpixel((x + width // 3, y + 50))[3] > 0

        self.serve("--spp", "1")
        page = self.connect()
        self.viewer.status(state(1), "add box")
        self.settle(page)
        self.assertFalse(shows_card())
        # The edit holds this up, which is known only after a long read, when all else is at rest.
        self.viewer.run(state(50_000))
        page.show_until(shows_card)
        self.viewer.process.communicate(timeout=120)
        self.viewer.assert_ends()

    def test_the_panels_are_those_of_the_desktop(self):
        script = (
            "add box",
            "resize 300 400",
            "wait finished",
            "click File",
            "click Edit",
            "move -900 -900",
        )
        shots = []
        for start in (self.start, self.serve):
            status = start(CORNELL).status(*script, "screenshot shot.png")
            with Image.open(self.folder / "shot.png") as shot:
                shots.append(
                    shot.crop((0, 0, shot.width, status["size"][1]))
                )  # above the timings
        self.assertEqual(shots[0].size, shots[1].size)
        self.assertLess(max(ImageStat.Stat(ImageChops.difference(*shots)).mean), 1)

    def test_frames_are_dropped_while_the_page_takes_none(self):
        self.serve(CORNELL)
        page = self.connect()
        self.settle(page)
        self.viewer.status(*["orbit 3", "wait"] * 60, "wait finished")
        self.viewer.status('do "Copy camera flags"')  # whose note follows those frames
        waiting = list(iter(page.receive, b""))
        self.assertIn(len(waiting), range(1, 32))
        self.assertLess(sum(map(len, waiting)), 2_000_000)
        for frame in waiting:
            page.show(frame)
        self.settle(page)

    def test_a_frame_says_which_input_it_answers(self):
        self.serve(CORNELL)
        page = self.connect()
        self.settle(page)
        page.send("move", 400, 300)
        page.send("wheel", 1)
        while not (header := page.show(page.receive())).get("traced"):
            pass
        self.assertEqual(header["input"], page.inputs)


class Links(ServedTest):
    def test_a_second_page_takes_over(self):
        self.serve()
        first = self.connect()
        second = self.connect((1000, 700))
        self.assertEqual(first.wait_for_farewell()[0], 4000)
        second.show_until(lambda: second.header.get("size") == [1000, 700])

    def test_a_page_that_is_still_sending_gets_its_farewell(self):
        self.serve()
        page = self.connect()
        self.assert_in_charge(self.connect())
        for _ in range(20):
            page.link.send('["move",1,1]')  # which raises, after a reset
            self.viewer.status()
        self.assertEqual(page.wait_for_farewell()[0], 4000)

    def test_a_page_that_retries_unasked_takes_over_only_from_itself(self):
        self.serve()
        address = self.url
        self.url = f"{address}&tab=1"
        used = self.connect()
        for tab in (2, 1):
            self.url = f"{address}&tab={tab}&retry=1"
            retried = self.connect()
            leaves, stays = (used, retried) if tab == 1 else (retried, used)
            self.assertEqual(leaves.wait_for_farewell()[0], 4000)
            self.assert_in_charge(stays)

    def test_losing_the_link_ends_a_drag_and_loses_nothing(self):
        self.serve()
        page = self.connect()
        page.show_until(lambda: page.header.get("size") == [900, 600])
        self.viewer.status("add sphere", "wait")
        x, y = self.viewer.ask('locate "handle y"')
        page.send("move", x, y)
        page.send("button", x, y, 0, 1)
        page.send("move", x, y - 60)
        self.viewer.wait_until(lambda _: self.viewer.ask("locate") == [x, y - 60])
        page.close()
        self.viewer.process.send_signal(signal.SIGHUP)  # as ssh's end does
        self.viewer.wait_for(watched=False, undo_steps=2)
        self.connect()
        self.viewer.wait_for(watched=True, undo_steps=2, selected=["Sphere"])

    def test_a_signal_ends_it_with_an_autosave_and_tells_the_page(self):
        self.serve()
        page = self.connect()
        self.viewer.wait_for(watched=True)
        self.viewer.status("add box")
        self.viewer.process.terminate()
        self.assertEqual(page.wait_for_farewell()[0], 4001)
        self.viewer.assert_ends()
        self.assertEqual(self.serve().status()["dialog"], "recover")


class Files(ServedTest):
    def setUp(self):
        super().setUp()
        self.serve()
        self.page = self.connect()
        self.viewer.wait_for(watched=True)

    def drop(self, folder, files):
        for name, text in files.items():
            self.assertEqual(self.upload(f"{folder}/{name}", text), 200)
        self.page.send("drop", folder, 400, 300)

    def download(self, *script):
        self.viewer.status(*script)
        note, number, name = self.page.wait_for_note()
        status, data = self.request("/download", number=number)
        self.assertEqual((note, status), ("download", 200))
        return name, data

    def test_models_are_imported_and_what_they_use_is_not(self):
        red = "newmtl red\nKd 1 0 0\n"
        model = "mtllib parts/a.mtl\nusemtl red\n" + TRIANGLE
        self.drop(
            "one",
            {
                "a.obj": model,
                "._a.obj": "",
                "parts/a.mtl": red,
                "b.obj": TRIANGLE,
                "about.json": "{}",
            },
        )
        self.viewer.wait_for(objects=4, selected=["b.obj"], missing=0)
        self.assertNotIn("warning", self.viewer.messages())

    def test_a_pack_is_opened_as_its_scene(self):
        scene = {"version": 1, "objects": [{"type": "mesh", "file": "meshes/a.obj"}]}
        self.drop(
            "one", {"pack/scene.json": json.dumps(scene), "pack/meshes/a.obj": TRIANGLE}
        )
        self.viewer.wait_for(name="scene.json", objects=1, missing=0)

    def test_a_file_of_no_known_kind_is_explained(self):
        self.drop("one", {"notes.txt": "hello"})
        self.viewer.wait_until(lambda _: "notes.txt" in self.viewer.messages())
        self.assertEqual(self.viewer.status()["objects"], 2)

    def test_an_export_and_a_pack_are_offered(self):
        self.drop("one", {"é.obj": TRIANGLE})
        self.viewer.wait_for(objects=3)
        name, data = self.download(
            'do "Export GLB"', "key Return", "wait", "click Download"
        )
        self.assertEqual((name, data), ("untitled.glb", self.read("untitled.glb")))
        name, data = self.download("do Pack", "key Return", "wait", "click Download")
        self.assertEqual(name, "untitled-packed.zip")
        packed = (self.folder / "untitled-packed").rglob("*.*")
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {member: archive.read(member) for member in archive.namelist()}
        self.assertEqual(
            members,
            {str(path.relative_to(self.folder)): path.read_bytes() for path in packed},
        )
        self.assertEqual(len(members), 2)

    def test_any_file_can_be_chosen(self):
        for name, data in (("empty", b""), ("large.bin", bytes(range(251)) * 40_000)):
            (self.folder / name).write_bytes(data)
            self.assertTrue(
                self.download("do Download", f"type {name}", "key Return")
                == (name, data)
            )


if __name__ == "__main__":
    unittest.main()
