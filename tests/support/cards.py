"""A scheme with two cards, and ways to serve them."""

import json
import socket
import struct
import subprocess
import tempfile
import threading

from support.cli import MONDEX, CommandTest

ENQUIRE = "8010000000"
PER_CARD = ("--keys", "per-card")


def apdu(ins, data=""):
    length = f"{len(data) // 2:02X}" if data else ""
    return f"80{ins:02X}0000{length}{data}00"


def start(ins, other, value, seq):
    return apdu(ins, struct.pack(">QQI", other, value, seq).hex())


def read_frame(stream):
    """With its length. Empty once the other end has gone."""
    length = stream.read(2)
    return length + stream.read(int.from_bytes(length, "big"))


class CardTest(CommandTest):
    """Has the cards `alice`, named 1 with 10, and `bob`, named 2 with 0."""

    keys = ()

    def setUp(self):
        super().setUp()
        self.servers = []
        self.mondex("issuer", "init", "db", *self.keys)
        self.mondex("issuer", "issue", "db", "alice", "--balance", 10)
        self.mondex("issuer", "issue", "db", "bob", "--balance", 0)

    def show(self, card):
        return self.json("card", "show", card)

    def send(self, card, command):
        return self.json("card", "apdu", card, command)["responses"][0]["data"]

    def pay_by_hand(self, send, alice, bob):
        send(alice, start(0x20, 2, 3, 0))
        req = send(bob, start(0x22, 1, 3, 0))
        val = send(alice, apdu(0x24, req))
        ack = send(bob, apdu(0x26, val))
        send(alice, apdu(0x28, ack))

    def serve(self, card, *flags):
        """Returns the process and its address. `self.log` gets its errors."""
        self.log = self.enterContext(tempfile.TemporaryFile("w+"))
        server = subprocess.Popen(
            [MONDEX, "card", "serve", card, "--json", *map(str, flags)],
            cwd=self.tmp, stdout=subprocess.PIPE, stderr=self.log)
        self.servers.append(server)
        self.addCleanup(self.stop, server)
        with server.stdout:
            return server, json.loads(server.stdout.readline())["address"]

    def talk_to(self, card):
        """Serves the card, and returns a function from a frame to its reply."""
        port = int(self.serve(card)[1][4:])
        link = self.enterContext(socket.create_connection(("127.0.0.1", port)))
        replies = self.enterContext(link.makefile("rb"))

        def send(frame):
            link.sendall(frame)
            return read_frame(replies)
        return send

    def mock(self, answer):
        """The address of a peer that sends answer(frame) for each frame."""
        listener = self.enterContext(socket.create_server(("127.0.0.1", 0)))

        def talk():
            with listener.accept()[0] as peer, peer.makefile("rb") as stream:
                while frame := read_frame(stream):
                    peer.sendall(answer(frame))
        threading.Thread(target=talk, daemon=True).start()
        return f"tcp:{listener.getsockname()[1]}"

    @staticmethod
    def stop(process):
        process.kill()
        process.wait()
