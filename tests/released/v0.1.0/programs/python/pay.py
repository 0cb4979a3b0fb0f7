"""Embeds two cards through ctypes and pays 3 from one to the other.

    python3 pay.py build/purse/libmondex_purse.so
"""

import ctypes as c
import hmac
import secrets
import struct
import sys
import traceback
from collections.abc import Callable

CARD_SIZE, SLOT_SIZE, TAG_SIZE, MAX_RESPONSE = 480, 357, 16, 80
ENQUIRE, START_FROM, START_TO, REQ, VAL, ACK = 0x10, *range(0x20, 0x2A, 2)
SlotFunction = c.CFUNCTYPE(c.c_int, c.c_void_p, c.c_uint, c.c_void_p)
MacFunction = c.CFUNCTYPE(None, c.c_void_p, c.c_void_p, c.c_size_t, c.c_void_p)


class Host(c.Structure):
    _fields_ = [("context", c.c_void_p), ("read", SlotFunction),
                ("write", SlotFunction), ("mac", MacFunction)]


def slot_function(method: Callable[[int, int], None]) -> object:
    """ctypes swallows an exception, and the card could take it for success."""
    def call(_: int, slot: int, address: int) -> int:
        try:
            method(slot, address)
        except BaseException:
            traceback.print_exc()
            return 1
        return 0
    return SlotFunction(call)


class Card:
    def __init__(self, library: c.CDLL, key: bytes, name: int, balance: int):
        self.library = library
        self.key = key
        self.slots = [bytes(SLOT_SIZE)] * 2
        # The card points at these two, so they must live as long as it does.
        self.memory = (c.c_uint64 * (CARD_SIZE // 8))()
        self.host = Host(None, slot_function(self.read),
                         slot_function(self.write), MacFunction(self.mac))
        library.mondex_card_init(self.memory, c.byref(self.host))
        terms = struct.pack("QQQQII", 1, name, balance, 1000, 1000, 8)
        if library.mondex_card_issue(self.memory, terms) & 0xFFFF != 0x9000:
            raise RuntimeError("the card was not issued")

    def read(self, slot: int, address: int) -> None:
        c.memmove(address, self.slots[slot], SLOT_SIZE)

    def write(self, slot: int, address: int) -> None:
        self.slots[slot] = c.string_at(address, SLOT_SIZE)

    def mac(self, _: int, message: int, size: int, tag: int) -> None:
        whole = hmac.digest(self.key, c.string_at(message, size), "sha256")
        c.memmove(tag, whole, TAG_SIZE)

    def send(self, ins: int, data: bytes = b"") -> bytes:
        command = bytes([0x80, ins, 0, 0, len(data)]) + data
        buffer = c.create_string_buffer(MAX_RESPONSE)
        size = self.library.mondex_card_transmit(
            self.memory, command, c.c_size_t(len(command)), buffer)
        reply = buffer.raw[:size]
        if reply[-2:] != b"\x90\x00":
            raise RuntimeError(f"refused: {reply.hex()}")
        return reply[:-2]

    def balance(self) -> int:
        return int.from_bytes(self.send(ENQUIRE)[17:25], "big")


def main() -> None:
    library = c.CDLL(sys.argv[1] if sys.argv[1:] else "libmondex_purse.so.0")
    key = secrets.token_bytes(32)
    alice, bob = Card(library, key, 1, 10), Card(library, key, 2, 0)

    # The other's name, the value, and the other's sequence number.
    alice.send(START_FROM, struct.pack(">QQI", 2, 3, 0))
    req = bob.send(START_TO, struct.pack(">QQI", 1, 3, 0))
    val = alice.send(REQ, req)
    ack = bob.send(VAL, val)
    alice.send(ACK, ack)
    print(f"alice {alice.balance()}, bob {bob.balance()}")


if __name__ == "__main__":
    main()
