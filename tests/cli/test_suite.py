import base64
import unittest
from html.parser import HTMLParser
from xml.etree import ElementTree

from program import CORNELL, INPUT, OUTPUT, USAGE, ProgramTest

DIFFERENT = 1


def case(name, **keys):
    return {
        "name": name,
        "scene": CORNELL,
        "reference": f"references/{name}.png",
        **keys,
    }


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.headings, self.sources = [], [], []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.sources += [value for key, value in attrs if key in ("src", "href")]

    def handle_data(self, data):
        if self.tags[-1:] == ["h2"] and data.strip():
            self.headings.append(data)


class Suite(ProgramTest):
    def suite(self, *cases, **keys):
        settings = {"size": [24, 16], "spp": 2}
        return self.write_scene(
            "tests/suite.json", settings=settings, cases=cases, **keys
        )

    def run_suite(self, *words, status=0):
        return self.call(
            "test", "tests/suite.json", "--device", "cpu", *words, status=status
        ).stdout

    def references(self):
        return sorted(
            path.name for path in (self.folder / "tests/references").iterdir()
        )

    def test_a_missing_reference_fails_and_leaves_a_candidate(self):
        self.suite(case("a"))
        self.assertIn("no reference", self.run_suite(status=DIFFERENT))
        self.assertEqual(self.references(), ["a.candidate.png"])
        candidate = self.read("tests/references/a.candidate.png")
        self.assertIn("1 updated", self.run_suite("--update"))
        self.assertEqual(self.references(), ["a.png"])
        self.assertEqual(self.read("tests/references/a.png"), candidate)
        self.assertIn("1 passed", self.run_suite())
        self.assertIn("1 passed", self.run_suite("--update"))

    def test_references_are_what_render_writes_whatever_ran_before(self):
        names = [f"a.{extension}" for extension in ("png", "jpg", "pfm", "exr", "hdr")]
        other = case("other", settings={"env": "1,2,3", "size": "40x40", "seed": 9})
        self.suite(other, *(case(name, reference=name) for name in names))
        self.run_suite("--update", "--threads", "3")
        self.assertEqual(
            self.run_suite("--threads", "1").count("(mean 0, region 0)"), 6
        )
        for name in names:
            self.call(
                "render",
                CORNELL,
                "-o",
                name,
                "--size",
                "24x16",
                "--spp",
                "2",
                "--device",
                "cpu",
            )
            self.assertEqual(self.read(name), self.read(f"tests/{name}"), name)

    def test_a_change_fails_within_its_thresholds_and_keeps_the_reference(self):
        self.suite(case("a"))
        self.run_suite("--update")
        before = self.read("tests/references/a.png")
        darker, loose = {"exposure": -0.2}, {"mean": 0.5, "region": 0.5}
        self.suite(case("a", settings=darker))
        self.assertIn("mean error", self.run_suite(status=DIFFERENT))
        self.suite(
            case("a", settings=darker, thresholds={"mean": 0.02}), thresholds=loose
        )
        self.assertNotIn("region error", self.run_suite(status=DIFFERENT))
        self.suite(case("a", settings=darker), thresholds=loose)
        self.run_suite()
        self.assertEqual(self.references(), ["a.png"])
        self.assertEqual(self.read("tests/references/a.png"), before)

    def test_broken_cases_do_not_stop_the_rest(self):
        broken = [
            case("a", scene="none.obj"),
            case("b", settings={"sp": 1}),
            case("c", reference="c.gif"),
        ]
        self.suite(*broken, case("d"), case("e"))
        self.assertIn("3 broken, 2 updated", self.run_suite("--update", status=INPUT))
        self.write("tests/references/d.png", "not a picture")
        self.assertIn(
            "4 broken, 1 passed", self.run_suite("--report", "out", status=INPUT)
        )
        suite = ElementTree.fromstring(self.read("out/junit.xml"))[0]
        self.assertEqual(
            [suite.get(key) for key in ("tests", "errors", "failures")], ["5", "4", "0"]
        )

    def test_the_filter_takes_parts_of_names_and_patterns(self):
        name = self.suite(case("glass-thin"), case("glass-rough"), case("metal-rough"))
        self.run_suite("--update", "--filter", "g*gh")
        self.assertEqual(self.references(), ["glass-rough.png"])
        self.assertIn("2 run", self.run_suite("--update", "--filter", "rough"))
        self.assert_fails(USAGE, "no case matches", "test", name, "--filter", "wood")

    def test_unsound_suites_are_refused(self):
        twin = case("b", reference="./references/../references/a.png")
        self.assert_fails(INPUT, "at least one case", "test", self.suite())
        self.assert_fails(INPUT, "this name", "test", self.suite(case("a"), case("a")))
        self.assert_fails(INPUT, "this reference", "test", self.suite(case("a"), twin))
        self.assert_fails(INPUT, "version", "test", self.suite(case("a"), version=2))
        self.assert_fails(INPUT, "cases[0]", "test", self.suite({"scene": CORNELL}))
        self.assert_fails(INPUT, "none.json", "test", "none.json")
        blocked = self.write("file", "") + "/report"
        self.assert_fails(
            OUTPUT, "file", "test", self.suite(case("a")), "--report", blocked
        )

    def test_reports_put_failures_first_and_keep_names_as_text(self):
        hostile = "</h2><script>alert('é')</script> \"]]>&amp;\x01\uffff"
        shown = hostile[:-2] + "\ufffd" * 4  # one for each byte
        self.suite(case("fine"), case(hostile, reference="<b>.exr"))
        self.run_suite("--update")
        self.suite(
            case("fine"), case(hostile, reference="<b>.exr", settings={"seed": 1})
        )
        self.assertNotIn(
            "\x01", self.run_suite("--report", "out/deep", status=DIFFERENT)
        )

        cases = ElementTree.fromstring(self.read("out/deep/junit.xml")).findall(
            "*/testcase"
        )
        self.assertEqual([element.get("name") for element in cases], ["fine", shown])
        self.assertIsNone(cases[0].find("failure"))
        self.assertIn("<b>.candidate.exr", cases[1].find("failure").get("message"))

        page = Page(self.read("out/deep/index.html").decode())
        self.assertEqual(page.headings, [shown, "fine"])
        self.assertEqual((page.tags.count("script"), page.tags.count("b")), (1, 0))
        self.assertEqual(len(page.sources), 4)
        for source in page.sources:
            png = base64.b64decode(
                source.removeprefix("data:image/png;base64,"), validate=True
            )
            self.assertEqual((png[1:4], png[-8:-4]), (b"PNG", b"IEND"))


if __name__ == "__main__":
    unittest.main()
