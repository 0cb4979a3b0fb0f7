"""Each folder includes only what docs/architecture.md allows it."""

import re
import unittest

from support.cli import ROOT

MAY_USE = {
    "purse": {"purse", "stddef.h", "stdint.h"},
    "spec": {"purse", "spec", "boost"},
    "world": {"purse", "spec", "world", "fmt", "boost"},
    "proofs": {"purse", "spec", "world", "proofs", "fmt", "z3.h", "fnmatch.h",
               "boost"},
    "props": {"purse", "spec", "world", "props", "fmt", "rapidcheck",
              "rapidcheck.h", "sys", "unistd.h", "malloc.h", "boost"},
}
FOR_FIRMWARE = {"capstone", "libiberty", "elf.h", "fcntl.h", "gelf.h",
                "unicorn", "unistd.h"}
FREESTANDING = {"array", "concepts", "cstddef", "cstdint", "new", "span"}


def sources(folder):
    found = [path for path in (ROOT / folder).rglob("*")
             if path.suffix in (".h", ".hpp", ".cpp")]
    assert found, folder
    return found


def includes(path):
    names = re.findall(r'^\s*#\s*include\s*[<"](.*)[>"]', path.read_text(),
                       re.MULTILINE)
    return [(name.split("/")[0], name.isidentifier()) for name in names]


class Layers(unittest.TestCase):
    def test_each_folder_keeps_to_its_layer(self):
        for folder, allowed in MAY_USE.items():
            for path in sources(folder):
                is_firmware = path.is_relative_to(ROOT / "proofs/firmware")
                more = FOR_FIRMWARE if is_firmware else set()
                for name, standard in includes(path):
                    self.assertTrue(standard or name in allowed | more,
                                    f"{path} includes {name}")

    def test_only_proofs_include_z3(self):
        for path in sources("tools") + sources("tests"):
            for name, _ in includes(path):
                self.assertFalse(name.startswith("z3"), path)

    def test_the_purse_is_freestanding(self):
        for path in sources("purse"):
            for name, standard in includes(path):
                self.assertTrue(not standard or name in FREESTANDING,
                                f"{path} includes {name}")
