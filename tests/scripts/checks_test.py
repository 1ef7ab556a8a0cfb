#!/usr/bin/env python3
"""The project's own checks find a planted fault, and pass what is right."""

import subprocess
import tempfile
import unittest
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"


def complaints(script: str, files: dict[str, str]) -> str:
    """What a check says of a tree with these files; nothing if it passes."""
    with tempfile.TemporaryDirectory() as root:
        for name, text in files.items():
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            Path(root, name).write_text(text)
        result = subprocess.run([SCRIPTS / script, root], capture_output=True, text=True, check=False)
    return "" if result.returncode == 0 else result.stdout + result.stderr


class Floors(unittest.TestCase):
    def including(self, file: str, header: str) -> str:
        tree = {"include/april/world.h": "", "include/bigworld/timers.h": "", "src/run/files.h": ""}
        return complaints("check-floors", {**tree, file: f"#include {header}\n"})

    def test_lower_floors_and_libraries_pass(self) -> None:
        self.assertEqual(self.including("src/scenario/a.cpp", '"run/files.h"'), "")
        self.assertEqual(self.including("src/april/a.cpp", "<fmt/core.h>"), "")
        self.assertEqual(self.including("include/april/a.h", "<orrery/engine/table.h>"), "")

    def test_faults_are_named(self) -> None:
        self.assertIn("lower floor", self.including("src/engine/a.cpp", "<april/world.h>"))
        self.assertIn("lower floor", self.including("src/april/a.cpp", "<bigworld/timers.h>"))
        self.assertIn("by its path", self.including("src/april/a.cpp", '"../run/files.h"'))
        self.assertIn("public header", self.including("include/april/a.h", "<fmt/core.h>"))
        self.assertIn("no floor", self.including("src/attic/a.cpp", "<vector>"))


class Docs(unittest.TestCase):
    def quoting(self, page: str) -> str:
        return complaints("check-docs", {"examples/a.cpp": "  one();\n\n  two();\n  three();\n", "docs/a.md": page})

    def test_excerpts_pass(self) -> None:
        self.assertEqual(self.quoting("```cpp\none();\ntwo();\n```\n[a](../examples/a.cpp#L1)"), "")
        self.assertEqual(self.quoting("```cpp\none();\n// ...\nthree();\n```"), "")

    def test_faults_are_named(self) -> None:
        self.assertIn("a.md:2", self.quoting("\n```cpp\none();\nthree();\n```"))
        self.assertIn("a.md:1", self.quoting("```cpp\nthree();\n// ...\none();\n```"))
        self.assertIn("leads nowhere", self.quoting("[b](b.md)"))
        self.assertIn("leads nowhere", self.quoting('<img src="b.png">'))


if __name__ == "__main__":
    unittest.main()
