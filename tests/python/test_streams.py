"""Living beside other libraries on a GPU: their streams, their memory, and their context."""

import ctypes
import unittest
from importlib import import_module
from importlib.util import find_spec

import numpy as np
from numpy.testing import assert_allclose
from support import DEVICE, ON_GPU, Case, busy_scene, cameras_around, torus

import raysmith as rs


def needs(library):
    return unittest.skipUnless(
        ON_GPU and find_spec(library), f"needs {library} and a GPU"
    )


class Streams(Case):
    def check_order(self, array, late, on_new_stream, numpy):
        """`late` gives an array that is wrong until its stream has done some slow work."""
        scene = rs.Scene()
        vertices, faces = torus()
        ring = scene.add_mesh(vertices, faces)
        cameras = rs.Cameras.look_at([(9, 0, 0)], (0, 0, 0), (1, 1))
        many = np.tile(np.float32([9, 0, 0]), (1 << 20, 1))
        for scale in 1, 2, 3:
            with on_new_stream():
                inwards, found = array(np.float32([-1, 0, 0])), []
                ring.vertices = late(array(vertices * scale))
                for origins in many[:1], many:
                    found.append(
                        self.renderer.cast(
                            scene, late(array(origins)), inwards
                        ).distance
                        + 0
                    )
                found.append(
                    self.renderer.signed_distance(scene, late(array(many[:1]))) + 0
                )
                posed = rs.Cameras(
                    cameras.K, late(array(cameras.camera_to_world)), cameras.size
                )
                found.append(
                    self.renderer.render(scene, posed, maps="depth")["depth"] + 0
                )
                worlds = rs.Worlds([ring], late(array(np.eye(4)[None, None])))
                found.append(
                    self.renderer.cast(scene, many[:1], inwards, worlds=worlds).distance
                    + 0
                )
                for distances in found:
                    assert_allclose(numpy(distances), 9 - 1.35 * scale, rtol=0.02)

    @needs("torch")
    def test_torch(self):
        torch = import_module("torch")

        def late(tensor):
            copy = torch.zeros_like(tensor)
            torch.cuda._sleep(30_000_000)
            return copy.copy_(tensor)

        self.check_order(
            lambda a: torch.tensor(a, device=DEVICE),
            late,
            lambda: torch.cuda.stream(torch.cuda.Stream(DEVICE)),
            lambda a: a.cpu().numpy(),
        )

    @needs("cupy")
    def test_cupy(self):
        cupy = import_module("cupy")
        spin = 'extern "C" __global__ void spin() { for (long t = clock64(); clock64() - t < 3e7;); }'
        kernel = cupy.RawKernel(spin, "spin")

        def late(array):
            copy = cupy.zeros_like(array)
            kernel((1,), (1,), ())
            copy[...] = array
            return copy

        self.check_order(
            cupy.array, late, lambda: cupy.cuda.Stream(non_blocking=True), cupy.asnumpy
        )

    @needs("jax")
    def test_jax(self):
        jax = import_module("jax")
        slow = jax.jit(lambda a, m: a + (0 * (m @ m @ m @ m).sum()).astype(a.dtype))
        matrix = jax.numpy.full((6000, 6000), 1e-4, "float32")
        same_stream = import_module("contextlib").nullcontext
        self.check_order(
            jax.numpy.array, lambda a: slow(a, matrix), same_stream, np.asarray
        )

    @needs("torch")
    def test_a_query_does_not_wait_and_an_edit_does_not_overtake_it(self):
        torch = import_module("torch")
        scene = rs.Scene()
        ring = scene.add_mesh(*torus())
        with torch.cuda.stream(stream := torch.cuda.Stream(DEVICE)):
            ray = torch.tensor([[9.0, 0, 0], [-1, 0, 0]], device=DEVICE)
            self.renderer.cast(scene, *ray)
            torch.cuda._sleep(1_000_000_000)
            hit = self.renderer.cast(scene, *ray, max_distance=100)
            self.assertFalse(stream.query())
        scene.remove(ring)
        self.assertEqual(self.renderer.cast(scene, (9, 0, 0), (-1, 0, 0)).instance, 0)
        stream.synchronize()
        self.assertAlmostEqual(hit.distance.item(), 7.65, 4)

    @needs("torch")
    def test_another_context_stays_current(self):
        """As that of another GPU would."""
        driver, context, found = (
            ctypes.CDLL("libcuda.so.1"),
            ctypes.c_void_p(),
            ctypes.c_void_p(),
        )
        scene = busy_scene()
        self.assertEqual(driver.cuCtxCreate_v2(ctypes.byref(context), 0, 0), 0)
        self.addCleanup(driver.cuCtxDestroy_v2, context)
        for work in [
            lambda: self.renderer.render(scene, cameras_around(1), spp=1),
            lambda: self.renderer.signed_distance(scene, (0, 0, 0)),
            lambda: rs.Renderer(DEVICE).close(),
        ]:
            work()
            driver.cuCtxGetCurrent(ctypes.byref(found))
            self.assertEqual(found.value, context.value)


if __name__ == "__main__":
    unittest.main()
