"""Threads, forks and Ctrl-C."""

import contextlib
import os
import pickle
import signal
import threading
import unittest
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from support import DEVICE, ON_GPU, Case, busy_scene, cameras_around, native, torus

import raysmith as rs

ENDLESS = {"spp": 1 << 24, "integrator": "plain"}


class Process(Case):
    def test_ctrl_c_stops_a_call_and_other_threads_run_meanwhile(self):
        # A shell starts a job in the background with the signal ignored.
        given = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGINT, given)
        scene, cameras = busy_scene(), cameras_around(2, (256, 256))
        before = self.renderer.render(scene, cameras_around(1), spp=1)
        points = np.broadcast_to(np.float32([9, 0, 0]), (1 << 30, 3))
        nowhere = np.lib.stride_tricks.as_strided(
            np.zeros(1, np.float32), (1 << 30,), (0,)
        )
        for work in [
            lambda: self.renderer.render(scene, cameras, **ENDLESS),
            lambda: self.renderer.signed_distance(scene, points, out=nowhere),
        ]:
            threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
            with self.assertRaises(KeyboardInterrupt):
                work()
            self.assert_same(
                self.renderer.render(scene, cameras_around(1), spp=1), before
            )

    def test_threads_may_share_a_renderer_and_edit_its_scene(self):
        scene, other = busy_scene(), rs.Renderer(DEVICE)

        def work(step):
            added = scene.add_mesh(*torus(40, 20), position=(0, 50, 0))
            added.vertices = added.vertices * 2
            hit = (other if step % 2 else self.renderer).cast(
                scene, (3, 2, 3), (0, -1, 0)
            )
            scene.remove(added)
            return float(hit.distance)

        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(set(pool.map(work, range(60))), {2.5})

    def test_a_forked_child_can_drop_a_renderer(self):
        scene, renderer = busy_scene(), rs.Renderer(DEVICE, threads=3)
        scene["ring"].vertices = native().array(torus()[0])
        before = renderer.render(scene, cameras_around(1), spp=1)
        if (child := os.fork()) == 0:
            status = 1
            try:
                signal.alarm(60)
                with self.assertRaisesRegex(
                    rs.UsageError, "before this process was forked"
                ):
                    renderer.render(scene, cameras_around(1), spp=1)
                del renderer, scene
                hit = rs.Renderer("cpu").cast(busy_scene(), (3, 2, 3), (0, -1, 0))
                status = int(hit.distance != 2.5)
            finally:
                os._exit(status)
        self.assertEqual(os.waitpid(child, 0)[1], 0)
        self.assert_same(renderer.render(scene, cameras_around(1), spp=1), before)

    def test_a_fork_takes_no_lock_from_another_thread(self):
        scene = busy_scene()
        with scene._handle:  # as a render holds it
            if (child := os.fork()) == 0:
                signal.alarm(60)
                os._exit(scene["ring"].name != "ring")
        self.assertEqual(os.waitpid(child, 0)[1], 0)

    @unittest.skipUnless(ON_GPU, "needs a GPU")
    def test_a_fork_does_not_save_zeros_for_vertices_on_a_gpu(self):
        if "cuda" not in native().name:
            self.skipTest("needs arrays on a GPU")
        scene = rs.Scene()
        ring = scene.add_mesh(*map(native().array, torus()))
        if (child := os.fork()) == 0:
            refused = 0
            for read in (
                lambda: ring.vertices,
                lambda: scene.save(self.folder / "a.json"),
            ):
                try:
                    read()
                except rs.Error as cause:
                    refused += "forked" in str(cause)
            os._exit(refused != 2)
        self.assertEqual(os.waitpid(child, 0)[1], 0)
        self.assertFalse((self.folder / "a.json").exists())

    def test_a_view_serves_its_page(self):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with contextlib.redirect_stdout(None), busy_scene().view(device=DEVICE) as view:
            self.assertIn(b"<canvas", opener.open(view.url, timeout=120).read())

    def test_pickling_says_what_to_do(self):
        for thing in rs.Scene(), self.renderer:
            with self.assertRaisesRegex(TypeError, "make one in each process"):
                pickle.dumps(thing)

    def test_devices(self):
        self.assertEqual(rs.Renderer("cpu").device, "cpu")
        best = rs.Renderer()
        self.assertEqual(best.device == "cpu", best.why_not_gpu is not None)
        with self.assertRaisesRegex(rs.UsageError, "device must be"):
            rs.Renderer("gpu")
        with self.assertRaises(rs.DeviceError):
            rs.Renderer("cuda:999")
        with rs.Renderer("cpu") as closed:
            pass
        with self.assertRaisesRegex(rs.UsageError, "closed"):
            closed.cast(rs.Scene(), (0, 0, 0), (0, 0, 1))


if __name__ == "__main__":
    unittest.main()
