"""The commands, their exit statuses and JSON, and the flags of a batch."""

import json
import unittest

from frozen import DEVICE, INPUT, OUTPUT, STILL_LIFE, USAGE, ReleaseTest, released

COMMANDS = ("render", "view", "info", "compare", "test", "bench", "devices")
TIMES = {"load_ms", "build_ms", "render_ms", "write_ms", "total_ms", "refine_ms"}
TURNTABLE = f"{STILL_LIFE} --turntable 4"


class CommandTest(ReleaseTest):
    def test_version_and_help(self) -> None:
        self.assertRegex(self.call("--version"), r"\Araysmith \d+\.\d+\.\d+")
        overview = self.call("--help")
        for command in COMMANDS:
            self.assertIn(command, overview)
            self.assertIn(command, self.call(f"{command} --help"))
        self.assertEqual(self.call("render -h"), self.call("render --help"))

    def test_failures_have_their_status_and_print_no_result(self) -> None:
        self.write("broken.json", "{")
        self.assertEqual(self.call("no-such-command", USAGE), "")
        for line, status in (
            (f"{STILL_LIFE} -o out/a.png --no-such-flag", USAGE),
            (f"{STILL_LIFE} -o out/a.png --spp many", USAGE),
            (f"{STILL_LIFE} -o out/a.unknown", USAGE),
            (f"{TURNTABLE} -o out/a.png", USAGE),
            ("-o out/a.png", USAGE),
            ("absent.obj -o out/a.png", INPUT),
            ("broken.json -o out/a.png", INPUT),
            (f"{STILL_LIFE} -o out/a.png --device cuda:99", DEVICE),
            (f"{STILL_LIFE} -o broken.json/a.png", OUTPUT),
        ):
            self.assertEqual(self.render(line, status), "")
        self.assertEqual(self.files("out", "a.*"), set())

    def test_two_dashes_end_the_flags(self) -> None:
        self.write("-a.obj", self.read("inputs/card.obj"))
        self.assertEqual(json.loads(self.call("info --json -- -a.obj"))["triangles"], 2)

    def test_info_and_bench_print_text_without_json(self) -> None:
        self.assertRegex(self.call("info inputs/points.ply"), r"\b25\b")
        self.assertTrue(
            self.call(f"bench {STILL_LIFE} --size 8x8 --runs 1 --device cpu")
        )

    def test_the_extension_picks_the_format(self) -> None:
        starts = {
            "png": b"\x89PNG",
            "jpg": b"\xff\xd8",
            "exr": b"v/1\x01",
            "hdr": b"#?",
            "pfm": b"PF",
        }
        for extension, start in starts.items():
            self.assertEqual(
                self.render(f"{STILL_LIFE} --output out/a.{extension}"), ""
            )
            self.assertTrue(
                self.read(f"out/a.{extension}").startswith(start), extension
            )

    def test_stats(self) -> None:
        self.render("scenes/objects.json -o out/a.png --spp 1 --stats out/stats.json")
        varying = TIMES | {"device_name", "rays", "device_bytes"}
        self.assert_holds(
            self.read_json("out/stats.json"), released("stats.json"), varying
        )

    def test_a_time_limit_reports_the_samples_that_it_reached(self) -> None:
        line = f"{STILL_LIFE} -o out/a.pfm --size 64x48"
        samples = self.stats(f"{line} --time 0.01 --spp 1000000")["samples"]
        self.assertIn(samples, range(1, 1000000))
        picture = self.read("out/a.pfm")
        self.render(f"{line} --spp {samples}")
        self.assertEqual(self.read("out/a.pfm"), picture)

    def test_bench(self) -> None:
        line = (
            "bench scenes/objects.json --size 32x24 --runs 2 --device cpu --threads 2"
        )
        result, expected = self.call_json(line), released("bench.json")
        varying = TIMES | {
            "device_name",
            "mrays_per_s",
            "checked",
            "bounce1",
            "bounce2",
        }
        self.assert_holds(result, expected, varying)
        self.assertEqual(result["wrong"], expected["wrong"])

    def test_devices(self) -> None:
        self.assertTrue(self.call("devices"))
        found = self.call_json("devices")
        self.assert_holds(found["cpu"], {"threads": 1}, {"threads"})
        cuda = found["cuda"]
        self.assertIsInstance(cuda["driver"], str | None)
        self.assertIsInstance(cuda["gpus"], list)
        self.assertIsInstance(cuda["problem"], type(None) if cuda["gpus"] else str)
        for index, gpu in enumerate(cuda["gpus"]):
            expected = {"device": f"cuda:{index}", "name": "", "memory_bytes": 0}
            self.assert_holds(gpu, expected, {"name", "memory_bytes"})
            self.assertIsInstance(gpu["compute_capability"], str)
        for part in (
            found["viewer"],
            found["assimp"],
            found["denoiser"],
            *cuda["gpus"],
        ):
            self.assertIsInstance(part["works"], bool)
            self.assertIsInstance(part["problem"], type(None) if part["works"] else str)

    def test_auto_takes_a_gpu_that_works_and_cuda_insists(self) -> None:
        gpus = self.call_json("devices")["cuda"]["gpus"]
        works = bool(gpus) and gpus[0]["works"]
        line = f"{STILL_LIFE} -o out/a.png --device"
        self.assertEqual(
            self.stats(f"{line} auto")["device"], "cuda:0" if works else "cpu"
        )
        self.render(f"{line} cuda", 0 if works else DEVICE)


class BatchTest(ReleaseTest):
    def test_lists_and_names(self) -> None:
        lines = "# models\n\ninputs/gem.obj\ninputs/pair.obj\tother\n"
        self.write("models.txt", lines)
        self.render("inputs/card.obj --list models.txt -o out/file/{name}.png")
        self.assertEqual(
            self.files("out/file", "*.png"), {"card.png", "gem.png", "other.png"}
        )
        self.render("--list - -o out/piped/{{{name}}}.png", stdin=lines)
        self.assertEqual(self.files("out/piped", "*.png"), {"{gem}.png", "{other}.png"})

    def test_a_bad_input_is_passed_over(self) -> None:
        stats = self.stats("absent.obj inputs/gem.obj -o out/{name}.png", INPUT)
        self.assert_holds(stats, {"pictures": 1, "bad_inputs": 1})
        self.assertEqual(self.files("out", "*.png"), {"gem.png"})

    def test_shards_write_the_files_of_one_run(self) -> None:
        self.render(f"{TURNTABLE} -o out/whole/{{frame}}.png")
        for shard, names in enumerate(({"0.png", "1.png"}, {"2.png", "3.png"})):
            flags = f"--shard {shard}/2 --stats out/{{shard}}.json"
            self.render(f"{TURNTABLE} -o out/{shard}/{{frame}}.png {flags}")
            self.assertEqual(self.files(f"out/{shard}", "*.png"), names)
            self.assertEqual(self.read_json(f"out/{shard}.json")["pictures"], 2)
            for name in names:
                self.assertEqual(
                    self.read(f"out/{shard}/{name}"), self.read(f"out/whole/{name}")
                )

    def test_launchers_give_the_shard(self) -> None:
        launchers = {
            "open-mpi": "OMPI_COMM_WORLD_RANK=2 OMPI_COMM_WORLD_SIZE=4 OMPI_COMM_WORLD_LOCAL_RANK=0",
            "mpich": "PMI_RANK=2 PMI_SIZE=4 MPI_LOCALRANKID=0",
            "srun": "SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_STEPID=0 SLURM_PROCID=2 SLURM_LOCALID=0"
            " SLURM_NTASKS=4 SLURM_NPROCS=4 SLURM_STEP_NUM_TASKS=4",
            "array": "SLURM_JOB_ID=7 SLURM_ARRAY_JOB_ID=5 SLURM_ARRAY_TASK_ID=3"
            " SLURM_ARRAY_TASK_MIN=1 SLURM_ARRAY_TASK_MAX=4 SLURM_ARRAY_TASK_STEP=1"
            " SLURM_ARRAY_TASK_COUNT=4",
        }
        for name, words in launchers.items():
            variables = dict(word.split("=") for word in words.split())
            self.render(
                f"{TURNTABLE} -o out/{name}/{{frame}}.png --shard auto", **variables
            )
            self.assertEqual(self.files(f"out/{name}", "*.png"), {"2.png"}, name)


if __name__ == "__main__":
    unittest.main()
