"""The vectors in docs/card-format.md are what the card really does."""

import ctypes
import hmac
import pathlib
import re
import runpy
import unittest
from unittest import mock

from support.cli import MONDEX, ROOT

KEY = bytes(range(32))
Card = runpy.run_path(ROOT / "examples/python/pay.py")["Card"]
LIBRARY = pathlib.Path(MONDEX).parent / "purse/libmondex_purse.so"


def tag(message):
    return hmac.digest(KEY, message, "sha256")[:16]


def transmit(card, command):
    reply = ctypes.create_string_buffer(80)
    size = card.library.mondex_card_transmit(
        card.memory, command, ctypes.c_size_t(len(command)), reply)
    return reply.raw[:size]


class Vectors(unittest.TestCase):
    def test_the_vectors(self):
        library = ctypes.CDLL(LIBRARY)
        cards = {"1": Card(library, KEY, 1, 10), "2": Card(library, KEY, 2, 0)}
        page = (ROOT / "docs/card-format.md").read_text()
        vectors = re.findall(r"^([12])([<>=])((?:\s+[0-9A-F]{2,}\b)+)", page,
                             re.MULTILINE)
        instructions = set()
        for name, sign, text in vectors:
            data = bytes.fromhex(text)
            if sign == ">":
                instructions.add(data[1])
                reply = transmit(cards[name], data)
            elif sign == "<":
                self.assertEqual(reply.hex(), data.hex())
            else:
                body = data[:-16].ljust(341, b"\0")
                self.assertEqual(data[-16:], tag(body))
                self.assertEqual(cards[name].slots, [body + data[-16:]] * 2)
        self.assertEqual(len(instructions), 11)


class Example(unittest.TestCase):
    def test_a_write_that_raises_has_failed(self):
        card = Card(ctypes.CDLL(LIBRARY), KEY, 1, 10)
        card.slots = tuple(card.slots)
        start_from = bytes.fromhex("8020000014") + bytes(20)
        with mock.patch("traceback.print_exc"):
            self.assertEqual(transmit(card, start_from).hex(), "6581")
