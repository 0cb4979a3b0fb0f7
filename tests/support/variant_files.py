"""Writes variants' files, and keeps their cache out of the user's own."""

import os
import pathlib
import tempfile
from unittest import mock

from support.cli import MONDEX, CommandTest

TEMPLATE = """#include "purse/rules.hpp"
using namespace mondex;
{before}
template <class D>
struct Variant : Rules<D> {{
  {members}
  typename D::Bool has_funds(const Purse<D>& purse,
                             typename D::Value value) const override {{
    return {guard} && Rules<D>::has_funds(purse, value);
  }}
}};
"""
BEFORE_LINE, MEMBERS_LINE, GUARD_LINE = 3, 6, 9


def source(guard="value <= 5", members="", before=""):
    return TEMPLATE.format(guard=guard, members=members, before=before)


class VariantTest(CommandTest):
    """All tests share one cache in the build's folder, so that a file is
    compiled once. A class that looks into the cache has one of its own."""

    has_own_cache = False

    @classmethod
    def setUpClass(cls):
        caches = str(pathlib.Path(MONDEX).resolve().parent / "tests/caches")
        if cls.has_own_cache:
            caches = cls.enterClassContext(tempfile.TemporaryDirectory())
        cls.cache = pathlib.Path(caches) / "mondex"
        cls.enterClassContext(mock.patch.dict(os.environ,
                                              XDG_CACHE_HOME=caches))

    def environment(self, **variables):
        return mock.patch.dict(
            os.environ, {name: str(value) for name, value in variables.items()})

    def write(self, name, text):
        (self.tmp / name).parent.mkdir(exist_ok=True)
        (self.tmp / name).write_bytes(text.encode())
        return name

    def script(self, name, body):
        self.write(name, f"#!/bin/sh\n{body}\n")
        (self.tmp / name).chmod(0o700)
        return self.tmp / name

    def error(self, *args, status=2):
        """Returns the message of the one object that --json gives."""
        error = self.json(*args, status=status)["error"]
        self.assertEqual(error["kind"],
                         "bad_input" if status == 2 else "unfinished")
        return error["message"]
