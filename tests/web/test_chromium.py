"""Drives real Chromium. The viewer's script pipe only asks where things are, and how they stand."""

import io
import json
import os
import shutil
import sys
import unittest

from PIL import Image
from program import CORNELL, TRIANGLE
from relay import Relay
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from served import ServedTest

MIDDLE = 1


class Chromium(ServedTest):
    def open_browser(self, url, density=1):
        options = webdriver.ChromeOptions()
        for flag in (
            "--headless=new",
            "--no-sandbox",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--window-size=1100,800",
            f"--force-device-scale-factor={density}",
        ):
            options.add_argument(flag)
        options.add_experimental_option(
            "prefs", {"download.default_directory": str(self.folder / "downloads")}
        )
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        # It is not to start under a sanitizer's settings, or leave files in the user's home.
        service = Service(
            shutil.which("chromedriver"),
            env={"PATH": os.environ["PATH"], "HOME": str(self.folder)},
        )
        self.browser = webdriver.Chrome(service=service, options=options)
        self.addCleanup(self.browser.quit)
        self.density = density
        self.browser.get(url)
        self.wait_until_shown()

    def wait_until_shown(self):
        def is_exact(status):
            shot = Image.open(io.BytesIO(self.browser.get_screenshot_as_png()))
            return status["finished"] and self.difference_from_server(shot) <= 2

        self.viewer.wait_until(is_exact)

    def act(self):
        return ActionChains(self.browser, duration=0)

    def move_to(self, x, y):
        """Returns once the viewer has seen the mouse there, and so every event before."""
        at = [x // self.density, y // self.density]
        chain = self.act()
        chain.w3c_actions.pointer_action.move_to_location(*at)
        chain.perform()
        self.viewer.wait_until(
            lambda _: (
                self.viewer.ask("locate") == [units * self.density for units in at]
            )
        )

    def click(self, *places):
        for place in places:
            x, y = self.viewer.ask(f"locate {place}")
            self.move_to(x, y)
            self.act().click().perform()
            self.move_to(x + self.density, y)

    def drag(self, place, right, down):
        x, y = self.viewer.ask(f"locate {place}")
        self.move_to(x, y)
        self.act().click_and_hold().perform()
        for step in (1, 2, 3):
            self.move_to(x + right * step // 3, y + down * step // 3)
        self.act().release().perform()

    def press(self, key, held=Keys.CONTROL):
        self.act().key_down(held).send_keys(key).key_up(held).perform()

    def answer_with(self, name):
        self.viewer.wait_for(dialog="file")
        self.act().send_keys(name, Keys.ENTER).perform()
        self.viewer.wait_for(dialog=None)

    def drop(self, *names):
        data = {
            "items": [],
            "files": [str(self.folder / name) for name in names],
            "dragOperationsMask": 1,
        }
        for step in ("dragEnter", "dragOver", "drop"):
            self.browser.execute_cdp_cmd(
                "Input.dispatchDragEvent",
                {"type": step, "x": 400, "y": 500, "data": data},
            )

    def notice(self):
        return self.browser.find_element("id", "notice").text

    def wait_for_notice(self, text):
        self.viewer.wait_until(lambda _: text in self.notice())

    def test_a_whole_job(self):
        self.write("boat/sail.obj", "mtllib paint/red.mtl\nusemtl red\n" + TRIANGLE)
        self.write("boat/paint/red.mtl", "newmtl red\nKd 1 0 0\n")
        viewer = self.serve("--size", "96x64")
        with Relay(self.port) as link:
            self.open_browser(self.url.replace(str(self.port), str(link.port), 1))
            self.drag("30 30", 60, 15)
            self.click("Add", "Sphere")
            viewer.wait_for(selected=["Sphere"])
            self.drag('"handle y"', 0, -60)
            viewer.wait_for(undo_steps=2)
            self.drop("boat")
            viewer.wait_for(selected=["sail.obj"], undo_steps=3, missing=0)
            self.press("s")
            self.answer_with("built")
            viewer.wait_for(name="built.json", modified=False)

        self.wait_for_notice("The link is down")
        with Relay(self.port, own_port=link.port):
            viewer.wait_for(watched=True, undo_steps=3)
            self.browser.refresh()
            self.wait_until_shown()
            self.assertEqual(
                (self.browser.title, self.notice()), ("built.json - raysmith", "")
            )
            self.act().send_keys(Keys.F12).perform()
            self.answer_with("shot")
            viewer.wait_until(
                lambda status: "Rendered" in viewer.messages() and not status["dialog"]
            )
            self.click("Download")
            viewer.wait_until(lambda _: (self.folder / "downloads/shot.png").exists())
            self.press("q")
            self.wait_for_ending()

        scene = self.saved("built.json")
        objects = {each["name"]: each for each in scene["objects"]}
        self.assertGreater(objects["Sphere"]["position"][1], 0.8)
        self.assertRegex(
            objects["sail.obj"]["file"], "^data/raysmith/uploads/[^/]+/boat/sail.obj$"
        )
        self.assertNotEqual(scene["camera"]["eye"], [3, 2.5, 6.5])
        self.call(
            "render", "built.json", "--device", "cpu", "--strict", "-o", "again.png"
        )
        self.assertTrue(self.read("downloads/shot.png") == self.read("again.png"))
        errors = [
            entry
            for entry in self.browser.get_log("browser")
            if entry["source"] != "network"
        ]
        self.assertEqual(errors, [])

    def test_a_page_that_is_still_sending_hears_of_the_end(self):
        self.serve()
        with Relay(self.port) as link:
            self.open_browser(self.url.replace(f":{self.port}/", f":{link.port}/"))
            self.browser.execute_script("""
                send("key", "q", 1, 2, -1);
                for (let i = 0; i < 5000; i++) send("move", 0, 0);""")
            self.wait_for_ending()

    def wait_for_ending(self):
        self.viewer.assert_ends()
        self.browser.execute_async_script(
            "const [done] = arguments; setInterval(() => socket || done(), 20)"
        )
        self.assertIsNone(
            self.browser.execute_script("document.body.click(); return socket")
        )
        self.assertEqual(self.notice(), "The viewer has ended.")

    def test_a_dense_screen_resizing_the_wheel_keys_and_the_clipboard(self):
        viewer = self.serve(CORNELL)
        self.open_browser(self.url, density=2)
        width, height = viewer.status()["size"]
        self.browser.set_window_size(1000, 700)
        viewer.wait_for(size=[width - 200, height - 200])
        self.wait_until_shown()

        def copy_and_paste_as_name():
            self.act().send_keys("c").perform()
            viewer.wait_until(lambda _: viewer.messages().count("Copied") > len(names))
            flags = viewer.messages().rpartition("Copied ")[2].strip()
            # Only the browser's own clipboard now has it.
            viewer.wait_until(
                lambda _: (
                    self.browser.execute_async_script(
                        "navigator.clipboard.readText().then(arguments[0])"
                    )
                    == flags
                )
            )
            self.browser.execute_script("send('clipboard', '')")
            self.act().send_keys(Keys.F2).perform()
            self.press("v")
            self.act().send_keys(Keys.END, " é€ж", Keys.ENTER).perform()
            viewer.wait_for(selected=[flags + " é€ж"])
            names.append(flags)

        names = []
        self.browser.set_permissions("clipboard-read", "granted")
        self.click("Add", "Box")
        copy_and_paste_as_name()
        x, y = viewer.ask("locate 50 50")
        self.move_to(x, y)
        wheel = {
            "type": "mouseWheel",
            "x": x // 2,
            "y": y // 2,
            "deltaX": 0,
            "deltaY": -120,
        }
        self.browser.execute_cdp_cmd("Input.dispatchMouseEvent", wheel)
        self.move_to(x + 2, y)
        copy_and_paste_as_name()
        before, after = (float(flags.split()[1].split(",")[2]) for flags in names)
        self.assertLess(after, before)

        self.browser.execute_script(
            "pastes = 0; addEventListener('paste', () => pastes++)"
        )
        chain = self.act()
        chain.w3c_actions.pointer_action.pointer_down(MIDDLE).pointer_up(MIDDLE)
        chain.perform()
        self.move_to(x, y)
        self.assertEqual(self.browser.execute_script("return pastes"), 0)

    def test_names_stay_text_and_a_second_tab_takes_over(self):
        name = "<img src=x onerror=alert(1)>.json"
        viewer = self.serve(self.write(name, json.dumps({"version": 1})))
        self.open_browser(self.url, density=1.25)
        self.assertEqual(self.browser.title, f"{name} - raysmith")
        self.assertEqual(self.browser.find_elements("tag name", "img"), [])
        self.browser.find_element("id", "chooser").send_keys(
            str(self.folder / self.write("a.obj", TRIANGLE))
        )
        viewer.wait_for(selected=["a.obj"])

        first = self.browser.current_window_handle
        self.browser.switch_to.new_window("tab")
        self.browser.get(self.url)
        self.wait_until_shown()
        self.browser.switch_to.window(first)
        self.wait_for_notice("Another tab has taken over")
        self.browser.find_element("id", "interface").click()
        self.wait_until_shown()


if __name__ == "__main__":
    if not shutil.which("chromedriver"):
        print("skipped: needs Chromium and its driver")
        sys.exit(77)
    unittest.main()
