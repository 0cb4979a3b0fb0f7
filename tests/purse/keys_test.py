"""The C interface of the key layer does what docs/keys.md says."""

import ctypes
import json
import pathlib
import re
import struct

from support import keys
from support.cli import MONDEX, ROOT, CommandTest

LIBRARY = ctypes.CDLL(pathlib.Path(MONDEX).parent / "purse/libmondex_purse.so")
SCHEME = keys.Scheme(bytes(range(32)))
POINTER, SIZE = ctypes.c_void_p, ctypes.c_size_t
STORAGE = ctypes.CFUNCTYPE(ctypes.c_int, POINTER, ctypes.c_uint, POINTER)
at = ctypes.string_at


def storage(size):
    slots = [bytes(size)] * 2
    return (STORAGE(lambda _, k, to: ctypes.memmove(to, slots[k], size) and 0),
            STORAGE(lambda _, k, data:
                    slots.__setitem__(k, at(data, size)) or 0))


@ctypes.CFUNCTYPE(None, POINTER, POINTER, POINTER, SIZE, POINTER)
def mac(_, key, message, size, tag):
    ctypes.memmove(tag, keys.tag(at(key, 32), at(message, size)), 16)


@ctypes.CFUNCTYPE(ctypes.c_int, POINTER, POINTER, POINTER, POINTER)
def agree(_, secret, public, shared):
    ctypes.memmove(shared, keys.agree(at(secret, 32), at(public, 32)), 32)
    return 0


@ctypes.CFUNCTYPE(ctypes.c_int, POINTER, POINTER, POINTER, SIZE, POINTER)
def verify(_, public, message, size, signature):
    return not keys.is_signed(at(public, 32), at(message, size),
                              at(signature, 64))


class Card:
    def __init__(self, credentials):
        self.host = (*storage(357), *storage(2132), mac, agree, verify)
        self.memory = (ctypes.c_uint64 * 384)()
        host = (POINTER * 8)(None,
                             *(ctypes.cast(f, POINTER) for f in self.host))
        LIBRARY.mondex_keyed_card_init(self.memory, host, credentials)

    def issue(self, name, balance, limits=(1000, 1000, 8)):
        terms = struct.pack("QQQQII", 1, name, balance, *limits)
        return LIBRARY.mondex_keyed_card_issue(self.memory, terms) & 0xFFFF

    def transmit(self, command):
        reply = ctypes.create_string_buffer(242)
        size = LIBRARY.mondex_keyed_card_transmit(
            self.memory, command, SIZE(len(command)), reply)
        return reply.raw[:size]


class Keys(CommandTest):
    def test_the_vectors(self):
        cards = {name: Card(SCHEME.credentials(int(name), 30000))
                 for name in "12"}
        self.assertEqual(cards["1"].issue(2, 10), 0x6A80)
        self.assertEqual(cards["1"].issue(1, 10), 0x9000)
        self.assertEqual(cards["2"].issue(2, 0), 0x9000)
        page = (ROOT / "docs/keys.md").read_text()
        instructions = set()
        for name, sign, text in re.findall(
                r"(?m)^([12])([<>=])((?:\s+[0-9A-F]{2,}\b)+)", page):
            data = bytes.fromhex(text)
            if sign == ">":
                instructions.add(data[1])
                reply = cards[name].transmit(data)
            elif sign == "<":
                self.assertEqual(reply.hex(), data.hex())
            else:
                self.assertEqual(SCHEME.credentials(int(name), 30000), data)
        self.assertLessEqual({0x40, 0x42, 0x44, 0x46, 0x48}, instructions)

    def test_the_exported_tests_of_the_layer(self):
        suite = json.loads(
            self.mondex("conform", "--keys", "per-card", "--export", "-"))
        terms = suite["card"]
        credentials = bytes.fromhex(terms["credentials"])
        self.assertEqual(credentials, SCHEME.credentials(1, 30000))
        for test in suite["tests"][-8:]:
            card = Card(credentials)
            card.issue(1, 2, (5, 4, 2))
            for each in test["exchanges"]:
                if each.get("after_power_cut"):
                    LIBRARY.mondex_keyed_card_power_up(card.memory)
                reply = card.transmit(bytes.fromhex(each["command"]))
                self.assertEqual(reply.hex().upper(), each["response"],
                                 (test["name"], each["step"]))
