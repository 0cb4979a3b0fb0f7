"""Per-card keys as docs/keys.md gives them, made with libsodium alone."""

import ctypes
import ctypes.util
import hmac
import struct

sodium = ctypes.CDLL(ctypes.util.find_library("sodium"))
assert sodium.sodium_init() >= 0


def tag(key, message):
    return hmac.digest(key, message, "sha256")[:16]


def sealed(key, kind, body):
    message = bytes([1, kind]) + body
    return message + tag(key, message)


def agree(secret_key, public_key):
    shared = ctypes.create_string_buffer(32)
    assert sodium.crypto_box_beforenm(shared, public_key, secret_key) == 0
    return shared.raw


def is_signed(public_key, message, signature):
    return sodium.crypto_sign_verify_detached(
        signature, message, ctypes.c_ulonglong(len(message)), public_key) == 0


class Scheme:
    """Scheme 1, from its issuer's secret."""

    def __init__(self, secret):
        self.secret = secret
        self.public_key, self.signing_key = self.pair(
            sodium.crypto_sign_seed_keypair, b"MNDXsign", 0, 64)

    def derive(self, context, number):
        key = ctypes.create_string_buffer(32)
        sodium.crypto_kdf_derive_from_key(
            key, ctypes.c_size_t(32), ctypes.c_uint64(number), context,
            self.secret)
        return key.raw

    def pair(self, make, context, number, size):
        public, secret = (ctypes.create_string_buffer(n) for n in (32, size))
        make(public, secret, self.derive(context, number))
        return public.raw, secret.raw

    def sign(self, message):
        signature = ctypes.create_string_buffer(64)
        sodium.crypto_sign_detached(signature, None, message,
                                    ctypes.c_ulonglong(len(message)),
                                    self.signing_key)
        return message + signature.raw

    def credentials(self, name, expiry):
        public, secret = self.pair(
            sodium.crypto_box_seed_keypair, b"MNDXmeet", name, 32)
        return (self.derive(b"MNDXcard", name) + secret + self.public_key +
                self.sign(b"\1\x09" + struct.pack(">QQI", 1, name, expiry) +
                          public))


class Stolen:
    """All that a card file of version 2 gives away."""

    def __init__(self, path):
        credentials = path.read_bytes()[413:413 + 214]
        self.own_key, self.secret_key = credentials[:32], credentials[32:64]
        self.certificate = credentials[96:]

    def keys_for(self, certificate):
        return self.own_key, agree(self.secret_key, certificate[22:54])
