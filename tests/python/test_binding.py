"""The package's copy of raysmith.h agrees with the header."""

import ctypes
import re
import subprocess
import unittest

from support import ROOT, Case

from raysmith import _library, _structs

HEADER = ROOT / "render/raysmith.h"


def letter_of(parameter):
    if "*" in parameter or "[" in parameter:
        return "s" if re.match(r"const char \*\w+$", parameter) else "p"
    return {"size_t": "z", "float": "f", "bool": "b"}.get(parameter.split()[0], "u")


class Binding(Case):
    def test_structs(self):
        checks = [f'#include "{HEADER}"']
        for name, struct in vars(_structs).items():
            if isinstance(struct, type) and hasattr(struct, "_fields_"):
                c_name = "raysmith" + re.sub(
                    "[A-Z]", lambda m: "_" + m[0].lower(), name
                )
                checks.append(
                    f'_Static_assert(sizeof({c_name}) == {ctypes.sizeof(struct)}, "");'
                )
                for field, _ in struct._fields_:
                    place = getattr(struct, field)
                    checks.append(
                        f"_Static_assert(offsetof({c_name}, {field}) == {place.offset} && "
                        f'sizeof(({c_name} *)0)->{field} == {place.size}, "");'
                    )
        self.assertGreater(len(checks), 100)
        command = ["cc", "-fsyntax-only", "-x", "c", "-"]
        subprocess.run(command, input="\n".join(checks), text=True, check=True)

    def test_functions(self):
        declared = {
            name: "".join(
                letter_of(each.strip())
                for each in parameters.split(",")
                if each != "void"
            )
            for name, parameters in re.findall(
                r"raysmith_(\w+)\(([^)]*)\);", HEADER.read_text()
            )
        }
        bound = {name: f"{letters}p" for name, letters in _library.FALLIBLE.items()}
        bound |= {name: letters for name, (letters, _) in _library.INFALLIBLE.items()}
        self.assertEqual(bound, {name: declared[name] for name in bound})


if __name__ == "__main__":
    unittest.main()
