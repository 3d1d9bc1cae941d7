import json
import os
import resource
import shutil
import signal
import socket
import subprocess
import time
import unittest

from program import CORNELL, INPUT, OUTPUT, PROGRAM, TRIANGLE, USAGE, ProgramTest

QUICK = ("--size", "12x8", "--spp", "2", "--device", "cpu", "--threads", "1")
WEDGE = "v 0 0 0\nv {} 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
LAUNCHER_PREFIXES = ("SLURM_", "OMPI_", "PMI_", "MPI_", "WORLD_SIZE", "TORCH")


class BatchTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.models = [self.write(f"m{i}.obj", WEDGE.format(i + 1)) for i in range(3)]

    def batch(self, folder, *flags, frames=3):
        return [
            *("render", *self.models, "-o", folder + "/{name}/{frame:3}.png"),
            *("--write-cameras", folder + "/{name}/transforms.json"),
            *("--turntable", str(frames), "--aov", "depth,id", *QUICK, *flags),
        ]

    def files(self, folder):
        root = self.folder / folder
        found = (path for path in root.rglob("*") if path.is_file())
        return {str(path.relative_to(root)): path.read_bytes() for path in found}

    def stats(self, *words, status=0):
        return json.loads(self.call(*words, "--stats", "-", status=status).stdout)


class ManyInputs(BatchTest):
    def test_a_batch_gives_the_pictures_of_single_runs(self):
        self.call("render", *self.models, CORNELL, "-o", "all/{name}.pfm", *QUICK)
        for path, name in (("m2.obj", "m2"), (CORNELL, "cornell")):
            self.call("render", path, "-o", "one.pfm", *QUICK)
            self.assertEqual(self.read("one.pfm"), self.read(f"all/{name}.pfm"))

    def test_names(self):
        self.write("list.txt", "# two\r\nm1.obj\r\n\nm1.obj\tagain/b")
        words = ("m0.obj", "--list", "list.txt", "--turntable", "2", *QUICK)
        self.call("render", *words, "-o", "out/{name}{{{frame}}}{frame:02}.png")
        expected = [
            f"{name}{{{i}}}0{i}.png" for name in ("again/b", "m0", "m1") for i in (0, 1)
        ]
        self.assertEqual(sorted(self.files("out")), expected)

    def test_a_bad_model_is_reported_and_the_rest_are_rendered(self):
        self.write("bad.ply", "ply\nformat")
        self.write("warned.obj", "mtllib gone.mtl\n" + TRIANGLE)
        inputs = ("gone.obj", "m0.obj", "bad.ply", "warned.obj", "m1.obj")
        words = ("render", *inputs, "-o", "out/{name}.png", "--strict", *QUICK)
        messages = self.call(*words, status=INPUT).stderr
        for part in ("gone.obj:", "bad.ply:", "warned.obj: 1 warning", "3 inputs"):
            self.assertIn(part, messages)
        self.assertEqual(sorted(self.files("out")), ["m0.png", "m1.png"])
        stats = self.stats(*words, status=INPUT)
        self.assertEqual((stats["pictures"], stats["bad_inputs"]), (2, 3))

    def test_a_failed_write_stops_the_batch(self):
        self.write("out/m1", "a file, where a folder is needed")
        self.assert_fails(OUTPUT, "out/m1", *self.batch("out"))

    def test_mistakes_are_refused_before_any_work(self):
        self.write("other/m0.obj", TRIANGLE)
        self.write_scene("s.json")
        before = self.files(".")
        for flags, message in [
            ("m1.obj -o a.png", "put {name} in -o"),
            ("m1.obj -o {{name}}.png", "put {name} in -o"),
            ("--turntable 2 -o {name}.png", "put {frame:3} in -o"),
            ("other/m0.obj -o {name}.png", "m0.png: two outputs would share"),
            ("m1.obj -o {name}/../a.png", "two outputs would share"),
            ("m1.obj -o {name}.png --write-cameras t.json", "in --write-cameras"),
            ("-o a.png --aov id --stats a.camera.json", "two outputs would share"),
            ("s.json -o {name}.png --write-cameras {name}.json", "not be overwritten"),
            ("-o {nmae}.png", "but not {nmae}"),
            ("-o {frame:x}.png", "but not {frame:x}"),
            ("-o a.png --aov depth,norml", 'did you mean "normal"?'),
            ("-o a.png --turntable 0", "--turntable: must be from 1"),
            ("-o a.png --cameras c.json --eye 1,1,1", "both set the camera"),
            ("-o a.png --shard 2/2", "K from 0 to N - 1"),
            ("-o a.png --shard 0/2 --stats t.json", "put {shard} in the name"),
        ]:
            with self.subTest(flags):
                words = ("render", "m0.obj", *flags.split(), *QUICK)
                self.assert_fails(USAGE, message, *words)
        self.assertEqual(self.files("."), before)


class Resuming(BatchTest):
    def test_a_run_that_was_stopped_resumes_to_the_same_files(self):
        flags = ("--spp", "48", "--skip-existing")
        self.call(*self.batch("whole", *flags, frames=16))
        for stop in (signal.SIGKILL, signal.SIGTERM):
            words = self.batch(stop.name, *flags, frames=16)
            # A pipe holds the run at its last model, so it cannot end before the signal.
            blocker = self.folder / stop.name / "m2/000.depth.npy"
            blocker.parent.mkdir(parents=True)
            os.mkfifo(blocker)
            held = os.open(blocker, os.O_RDWR | os.O_NONBLOCK)
            os.write(held, bytes(1 << 20))
            process = subprocess.Popen(
                [PROGRAM, *words], cwd=self.folder, stderr=subprocess.DEVNULL
            )
            self.addCleanup(process.kill)
            while not (self.folder / stop.name / "m1/002.png").exists():
                self.assertIsNone(process.poll())
                time.sleep(0.001)
            process.send_signal(stop)
            os.read(held, 1 << 20)
            self.assertEqual(process.wait(60), -stop)
            os.close(held)
            blocker.unlink()
            stats = self.stats(*words)
            self.assertGreater(stats["skipped"], 0)
            self.assertGreater(stats["pictures"], 0)
            self.assertEqual(self.files(stop.name), self.files("whole"))

    def test_a_run_stopped_within_a_write_leaves_no_trace(self):
        self.call(*self.batch("whole"))
        limited = ["sh", "-c", 'ulimit -f 1; exec "$@"', "sh", PROGRAM]
        stopped = subprocess.run(
            [*limited, *self.batch("out")],
            cwd=self.folder,
            capture_output=True,
            check=False,
        )
        self.assertEqual(stopped.returncode, OUTPUT)
        self.assertIn(b"File too large", stopped.stderr)
        self.assertLess(self.files("out").items(), self.files("whole").items())
        self.call(*self.batch("out", "--skip-existing"))
        self.assertEqual(self.files("out"), self.files("whole"))

    def test_only_whole_files_are_trusted(self):
        for extension in ("png", "jpg", "exr", "pfm", "hdr"):
            words = ["render", "m0.obj", "-o", f"{extension}/a.{extension}", *QUICK]
            words += ["--aov", "normal,id", "--size", "12x40", "--skip-existing"]
            self.call(*words)
            whole = self.files(extension)
            self.assertEqual(self.stats(*words)["pictures"], 0, extension)
            for name in whole if extension == "png" else [f"a.{extension}"]:
                for kept in (0, len(whole[name]) - 5):
                    with self.subTest(name=name, kept=kept):
                        os.truncate(self.folder / extension / name, kept)
                        self.call(*words)
                        self.assertEqual(self.files(extension), whole)

    def test_a_finished_model_is_not_opened_again(self):
        self.call(*self.batch("out"))
        self.write("m1.obj", "f 1 2 3\n")
        (self.folder / "out/m2/001.png").unlink()
        stats = self.stats(*self.batch("out", "--skip-existing"))
        self.assertEqual((stats["pictures"], stats["skipped"]), (1, 8))


class Shards(BatchTest):
    def launch(self, words, launcher=(), **variables):
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(LAUNCHER_PREFIXES)
        }
        return subprocess.run(
            [*launcher, PROGRAM, *words],
            cwd=self.folder,
            env=environment | {name: str(value) for name, value in variables.items()},
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            check=False,
        )

    def test_shards_together_are_one_run(self):
        self.call(*self.batch("whole"))
        for count in (2, 11):
            together = {}
            for k in range(count):
                self.call(*self.batch(f"{k}of{count}", "--shard", f"{k}/{count}"))
                share = self.files(f"{k}of{count}")
                self.assertFalse(share.keys() & together.keys())
                together |= share
            self.assertEqual(together, self.files("whole"))

    def test_auto_reads_the_launchers(self):
        def array(**values):
            return {f"SLURM_ARRAY_TASK_{key.upper()}": n for key, n in values.items()}

        script = {"SLURM_PROCID": 0, "SLURM_LOCALID": 0, "SLURM_NTASKS": 4}
        srun = script | {"SLURM_STEP_NUM_TASKS": 4, "SLURM_PROCID": 3}
        mpich = {"PMI_SIZE": 3, "PMI_RANK": 1, "MPI_LOCALRANKID": 1}
        odd = array(min=1, max=5, step=2, count=3, id=3)
        torch = {"WORLD_SIZE": 8, "RANK": 5, "LOCAL_RANK": 1}

        # These follow what Slurm 24.11 gives rank 0 of a step, and a script that it submits.
        def slurm(**values):
            return script | {f"SLURM_{key.upper()}": n for key, n in values.items()}

        step = {"step_num_tasks": 4, "step_num_nodes": 1, "step_tasks_per_node": 4}
        wide = step | {"step_num_nodes": 4, "step_tasks_per_node": "1(x4)"}
        submitted = slurm(**step, gtids="0", job_num_nodes=1)
        words = ("render", "m0.obj", "-o", "a.png", "--shard", "auto", *QUICK)
        for variables, status, message in [
            (srun, 0, "shard 3/4"),
            (script | odd, 0, "shard 1/3"),
            (srun | odd, 0, "shard 7/12"),
            (srun | mpich, 0, "shard 1/3"),
            (torch, 0, "shard 5/8"),
            (torch | srun, 0, "shard 3/4"),
            (torch | srun | {"TORCHELASTIC_RUN_ID": "none"}, 0, "shard 5/8"),
            (torch | odd, 0, "shard 13/24"),
            (slurm(**step, gtids="0,1,2,3", job_num_nodes=1) | odd, 0, "shard 4/12"),
            (slurm(**step, gtids="0,1,2,3", ntasks=16), 0, "shard 0/4"),
            (slurm(**wide, gtids="0", job_num_nodes=4), 0, "shard 0/4"),
            (submitted | odd, 0, "shard 1/3"),
            (slurm(**step, gtids="0", job_num_nodes=2) | odd, 0, "shard 1/3"),
            (slurm(**wide, gtids="0", job_num_nodes=2) | odd, 0, "shard 1/3"),
            (slurm(step_num_tasks=4, ntasks=1) | odd, 0, "shard 1/3"),
            (submitted, USAGE, "found no Slurm job array"),
            (script, USAGE, "found no Slurm job array, srun or mpirun"),
            (array(min=1, max=7, count=3, id=7), USAGE, "has gaps"),
            (srun | {"SLURM_PROCID": 4}, USAGE, "SLURM_PROCID: must be from 0 to 3"),
        ]:
            with self.subTest(variables):
                result = self.launch(words, **variables)
                self.assertIn(message, result.stderr)
                self.assertEqual(result.returncode, status)

    @unittest.skipUnless(shutil.which("mpirun.openmpi"), "Open MPI is not installed")
    def test_two_ranks_under_mpirun(self):
        self.call(*self.batch("whole"))
        result = self.launch(
            self.batch("out", "--shard", "auto", "--stats", "stats/{shard}.json"),
            ("mpirun.openmpi", "-n", "2", "--host", "localhost:2", "--bind-to", "none"),
            OMPI_ALLOW_RUN_AS_ROOT=1,
            OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1,
            OMPI_MCA_plm="isolated",  # starts nothing on any other machine
            OMPI_MCA_oob_tcp_if_include="lo",
            PMIX_MCA_ptl_tcp_if_include="lo",
        )
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(self.files("out"), self.files("whole"))
        shares = [json.loads(self.read(f"stats/{k}.json"))["pictures"] for k in (0, 1)]
        self.assertEqual(shares, [4, 5])


class OddInputs(ProgramTest):
    def test_a_list_may_come_through_a_socket_with_a_byte_order_mark(self):
        self.write("a.obj", TRIANGLE)
        ours, theirs = socket.socketpair()
        with ours, theirs:
            ours.sendall("\ufeffa.obj\n".encode())
            ours.shutdown(socket.SHUT_WR)
            words = [PROGRAM, "render", "--list", "-", "-o", "{name}.png", *QUICK]
            subprocess.run(
                words, cwd=self.folder, stdin=theirs, capture_output=True, check=True
            )
        self.assertTrue((self.folder / "a.png").exists())

    def test_a_scene_that_the_format_cannot_hold_does_not_stop_the_rest(self):
        clear = self.write_scene("clear.json", render={"transparent": True})
        inputs = (clear, self.write("b.obj", TRIANGLE))
        result = self.call("render", *inputs, "-o", "{name}.jpg", *QUICK, status=INPUT)
        self.assertIn("clear.jpg: a transparent background needs", result.stderr)
        self.assertTrue((self.folder / "b.jpg").exists())

    def test_a_view_that_cannot_be_written_whole_leaves_all_its_earlier_files(self):
        words = [
            "render",
            CORNELL,
            "-o",
            "a.png",
            "--aov",
            "all",
            *QUICK,
            "--size",
            "40x40",
        ]
        self.call(*words)
        before = {file.name: file.read_bytes() for file in self.folder.iterdir()}
        limit = len(before["a.normal.npy"]) - 1
        failed = subprocess.run(
            [PROGRAM, *words, "--azimuth", "20"],
            cwd=self.folder,
            capture_output=True,
            check=False,
            preexec_fn=lambda: resource.setrlimit(
                resource.RLIMIT_FSIZE, (limit, limit)
            ),
        )
        self.assertEqual(failed.returncode, OUTPUT)
        after = {file.name: file.read_bytes() for file in self.folder.iterdir()}
        self.assertEqual(after, before)

    def test_a_scene_out_of_range_is_named(self):
        far = {"type": "box", "position": [1e25, 0, 0]}
        name = self.write_scene(camera={"eye": [0, 0, 5]}, objects=[far])
        self.assert_fails(
            INPUT, f"{name}: object 1", "render", name, "-o", "a.png", *QUICK
        )


if __name__ == "__main__":
    unittest.main()
