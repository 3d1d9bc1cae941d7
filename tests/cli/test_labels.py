"""Instances, categories and COCO files, through resuming and shards."""

import json
import struct
import unittest
from itertools import groupby

from program import INPUT, OUTPUT, USAGE, ProgramTest

# Two parts, of which the second hides some of the first.
PAIR = """v 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 0 1\nv 1 0 1\nv 0 1 1
o back\nf 1 2 3\no front\nf 4 5 6
"""
QUICK = ("--spp", "1", "--device", "cpu", "--size", "45x38")


def decode_runs(text):
    """COCO's lengths of runs: signed numbers in base 32, most of them differences."""
    runs, digits = [], []
    for letter in text:
        digits.append(ord(letter) - 48)
        if digits[-1] < 32:
            number = sum(digit % 32 * 32**place for place, digit in enumerate(digits))
            number -= 32 ** len(digits) * (digits[-1] >= 16)
            runs.append(number + (runs[-2] if len(runs) > 2 else 0))
            digits = []
    return runs


class LabelTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("pair.obj", PAIR)
        self.write("other.obj", PAIR)
        self.objects = [
            {"type": "box", "category": "crate", "position": [-1, 0, 0]},
            {
                "type": "group",
                "category": "toy",
                "objects": [{"type": "mesh", "file": "pair.obj", "name": "pair"}],
            },
            {"type": "sphere", "position": [0, -1, 0]},
        ]
        self.write_scene(version=2, objects=self.objects)

    def render(self, words, status=0):
        return self.call("render", *words.split(), *QUICK, status=status).stderr

    def load(self, name):
        return json.loads(self.read(name))

    def numbers(self, name):
        data = self.read(name)
        self.assertIn(b"'<u4'", data[:64])
        return struct.unpack("<1710I", data[-4 * 1710 :])

    def categories(self, name="coco.json"):
        return {each["name"]: each["id"] for each in self.load(name)["categories"]}

    def test_instances_cover_parts_and_survive_hiding(self):
        self.render("scene.json -o a.png --aov id,instance,category")
        self.assertEqual(set(self.numbers("a.id.npy")), {0, 1, 2, 3, 4})
        pairs = set(zip(self.numbers("a.instance.npy"), self.numbers("a.category.npy")))
        self.assertEqual(pairs, {(0, 0), (1, 1), (3, 2), (4, 0)})
        self.objects[0]["hidden"] = True
        self.write_scene(version=2, objects=self.objects)
        self.render("scene.json -o a.png --aov instance")
        self.assertEqual(set(self.numbers("a.instance.npy")), {0, 3, 4})
        rows = self.load("a.objects.json")["objects"]
        self.assertEqual(
            [
                (row["instance"], row["name"], row["category"], row["whole_pixels"] > 0)
                for row in rows
            ],
            [
                (1, None, "crate", False),
                (3, "pair", "toy", True),
                (4, None, None, True),
            ],
        )

    def test_the_files_of_each_choice(self):
        for folder, flags, names in [
            (
                "a",
                "a/{name}.png --aov labels",
                "camera_normal.npy category.npy instance.npy png uv.npy",
            ),
            ("b", "b/{name}.png --aov category", "category.npy png"),
            ("c", "c/{name}.exr --aov all,labels", "exr ids.json"),
        ]:
            words = f"pair.obj -o {flags} --skip-existing"
            self.render(words)
            found = {path.name[5:] for path in (self.folder / folder).iterdir()}
            self.assertEqual(found, {"camera.json", "objects.json", *names.split()})
            self.assertIn("Wrote 0 pictures", self.render(words))
            (self.folder / folder / "pair.objects.json").unlink()
            self.assertIn("Wrote 1 picture", self.render(words))
        for layer in b"instance.X", b"category.X", b"camera_normal.Z", b"uv.V":
            self.assertIn(layer, self.read("c/pair.exr"))
        said = self.render("pair.obj -o c/{name}.exr --aov all --skip-existing", USAGE)
        self.assertIn("made with --aov instance", said)
        self.assertIn(
            "uv, flow, all or labels",
            self.render("pair.obj -o a.png --aov masks", USAGE),
        )

    def test_annotations_are_the_instance_maps(self):
        self.render(
            "scene.json pair.obj -o set/{name}/{frame}.png --turntable 3 --coco set/coco.json"
        )
        coco = self.load("set/coco.json")
        self.assertEqual(
            self.categories("set/coco.json"), {"crate": 1, "toy": 2, "pair": 3}
        )
        self.assertEqual(
            coco["images"][4],
            {"id": 5, "file_name": "pair/1.png", "width": 45, "height": 38},
        )
        self.assertEqual([each["id"] for each in coco["annotations"]], [*range(1, 10)])
        for each in coco["annotations"]:
            name = coco["images"][each["image_id"] - 1]["file_name"]
            values = self.numbers(f"set/{name[:-3]}instance.npy")
            mask = {
                (x, y): values[y * 45 + x] == each["instance"]
                for x in range(45)
                for y in range(38)
            }
            xs, ys = zip(*(at for at in mask if mask[at]))
            self.assertEqual(
                each["bbox"],
                [min(xs), min(ys), max(xs) + 1 - min(xs), max(ys) + 1 - min(ys)],
            )
            self.assertEqual(each["area"], len(xs))
            self.assertEqual(each["segmentation"]["size"], [38, 45])
            runs = [len(list(run)) for _, run in groupby(mask.values())]
            self.assertEqual(decode_runs(each["segmentation"]["counts"]), runs)

    def test_a_mask_may_fill_the_picture(self):
        self.render(
            "pair.obj -o a.png --coco coco.json --eye 0.3,0.3,1.1 --target 0.3,0.3,0"
        )
        mask = self.load("coco.json")["annotations"][0]["segmentation"]
        self.assertEqual(decode_runs(mask["counts"]), [0, 45 * 38])

    def test_shards_and_resumed_runs_give_the_same_file(self):
        def run(folder, flags=""):
            return self.render(
                f"pair.obj scene.json other.obj -o {folder}/{{name}}{{frame}}.png --turntable 2 --coco {folder}/coco.json {flags}"
            )

        run("a")
        for shard in 2, 0:
            self.assertIn("to the last shard", run("b", f"--shard {shard}/3"))
        self.assertFalse((self.folder / "b/coco.json").exists())
        run("b", "--shard 1/3")
        self.assertEqual(self.read("b/coco.json"), self.read("a/coco.json"))
        for name in "coco.json", "scene1.png":
            (self.folder / "b" / name).unlink()
        self.assertIn("Wrote 1 picture", run("b", "--skip-existing"))
        self.assertEqual(self.read("b/coco.json"), self.read("a/coco.json"))

    def test_a_bad_input_leaves_a_gap(self):
        self.write("bad.json", "{")
        self.render("bad.json pair.obj -o {name}.png --coco coco.json", INPUT)
        self.assertEqual([each["id"] for each in self.load("coco.json")["images"]], [2])

    def test_where_categories_come_from(self):
        self.write("list", "pair.obj\ta\tsoft toy\nother.obj\t\tb\nscene.json\n")
        words = "--list list -o {name}.png --coco coco.json"
        self.render(words)
        self.assertEqual(
            self.categories(), {"soft toy": 1, "b": 2, "crate": 3, "toy": 4}
        )
        self.write("names", "# ours\ntoy\ncrate\t40\nthing\nsoft toy\t7\nunused\n")
        self.render(f"{words} --category thing --categories names")
        self.assertEqual(
            self.categories(),
            {"toy": 1, "crate": 40, "thing": 41, "soft toy": 7, "unused": 42},
        )
        found = [each["category_id"] for each in self.load("coco.json")["annotations"]]
        self.assertEqual(found, [7, 41, 40, 1, 41])
        self.assertIn(
            'other.obj: the category "b" is not in names',
            self.render(f"{words} --categories names", INPUT),
        )

    def test_numbers_cannot_change_within_a_set(self):
        flags = "-o {name}.png --coco coco.json --skip-existing"
        self.render(f"pair.obj {flags}")
        said = self.render(f"other.obj pair.obj {flags}", USAGE)
        self.assertIn('"pair", which this run numbers differently', said)
        self.render(f"other.obj pair.obj {flags} --shard 0/2", INPUT)
        self.assertEqual(self.categories(), {"pair": 1})

    def test_mistakes_are_refused_before_rendering(self):
        for flags, names, status, message in [
            ("--categories names", "a\n", USAGE, "only with --coco"),
            ("--coco {name}.json", "", USAGE, "one file for all"),
            ("--coco a.objects.json", "", USAGE, "two outputs"),
            ("--coco pair.obj", "", USAGE, "pair.obj"),
            ("--coco names --categories names", "toy\n", USAGE, "names"),
            ("--coco no/c.json", "", OUTPUT, "folder does not exist"),
            ("--coco c.json --categories names", "", INPUT, "lists no category"),
            (
                "--coco c.json --categories names",
                "a\na\n",
                INPUT,
                'names: "a" is listed twice',
            ),
            (
                "--coco c.json --categories names",
                "a\nb\t1\n",
                INPUT,
                "both have the number 1",
            ),
            ("--coco c.json --categories names", "a\t0\n", INPUT, 'the number of "a"'),
        ]:
            with self.subTest(flags):
                self.write("names", names)
                self.assertIn(
                    message, self.render(f"scene.json -o a.png {flags}", status)
                )
                self.assertFalse((self.folder / "a.png").exists())
        self.assertEqual(self.read("pair.obj").decode(), PAIR)


if __name__ == "__main__":
    unittest.main()
