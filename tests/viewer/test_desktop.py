"""The basics of the real window."""

from desktop import DesktopTest, main
from program import TRIANGLE


class Window(DesktopTest):
    def test_a_scene_built_by_hand_renders_as_it_looked(self) -> None:
        self.write("sail.obj", TRIANGLE)
        viewer = self.open_window()
        self.click("Add", "Sphere", "Add", "Cylinder", "Add", '"Point light"')
        viewer.wait_for(objects=5, selected=["Point light"])
        self.choose_file("ctrl+i", "sail.obj")
        viewer.wait_for(objects=6, selected=["sail.obj"], undo_steps=4)

        self.click("200 250")
        viewer.wait_for(selected=["Sphere"])
        self.drag('"handle y"', 0, -60)
        viewer.wait_for(undo_steps=5)
        self.click("Metal")
        viewer.wait_for(undo_steps=6)
        self.drag("Roughness", 45, 0)
        viewer.wait_for(undo_steps=7)
        self.drag("30 30", 45, 15)

        self.xdotool("key", "Delete")
        viewer.wait_for(objects=5, undo_steps=8)
        self.xdotool("key", "ctrl+z", "ctrl+z", "ctrl+z", "ctrl+z")
        viewer.wait_for(objects=6, undo_steps=4)
        self.xdotool("key", "ctrl+shift+z", "ctrl+shift+z", "ctrl+shift+z")
        viewer.wait_for(undo_steps=7)
        self.choose_file("ctrl+s", "built")
        status = viewer.wait_for(
            name="built.json", modified=False, finished=True, samples=2
        )
        self.xdotool("key", "shift+F12")
        viewer.wait_until(lambda _: (self.folder / "built-001.png").exists())
        self.assertEqual(
            self.xdotool("getwindowname", self.window), "built.json - raysmith\n"
        )
        self.xdotool("key", "ctrl+q")
        viewer.assert_ends()

        scene = self.saved("built.json")
        objects = {each["name"]: each for each in scene["objects"]}
        x, y, z = objects["Sphere"]["position"]
        self.assertTrue(x == 0 and 1 < y < 1.5 and z == 0, (x, y, z))
        self.assertEqual(objects["sail.obj"]["file"], "sail.obj")
        self.assertEqual(scene["materials"]["Sphere"]["type"], "metal")
        self.assertGreater(scene["materials"]["Sphere"]["roughness"], 0.3)
        self.assertNotEqual(scene["camera"]["eye"], [3, 2.5, 6.5])
        self.assert_render_gives("built.json", "built-001.png", status)

    def test_the_window_can_be_resized_hidden_and_made_tiny(self) -> None:
        viewer = self.open_window()
        geometry = self.xdotool("getwindowgeometry", "--shell", self.window)
        size = {
            key: int(value)
            for key, value in (line.split("=") for line in geometry.split())
        }
        self.xdotool("windowsize", self.window, 40, 30)
        viewer.wait_for(size=[1, 1], finished=True, error=None)
        self.xdotool("windowunmap", "--sync", self.window)
        self.assertTrue(viewer.status("add box", "wait finished")["finished"])
        self.xdotool("windowmap", "--sync", self.window)
        self.xdotool(
            "windowsize", self.window, size["WIDTH"] - 100, size["HEIGHT"] - 280
        )
        frames = viewer.wait_for(size=[300, 200], finished=True)["full_frames"]
        viewer.run("orbit 10")
        viewer.wait_until(lambda status: status["full_frames"] > frames)


if __name__ == "__main__":
    main()
