# SPDX-License-Identifier: GPL-2.0-only
"""Raw netlink, mostly for the messages that no tool sends."""

import ipaddress
import socket
import struct

NETLINK_GENERIC, NETLINK_XFRM = 16, 6
SOL_NETLINK, NETLINK_EXT_ACK = 270, 11
NLMSG_ERROR, NLM_F_REQUEST_ACK, NLM_F_DUMP = 2, 5, 0x300
GENL_ID_CTRL, CTRL_CMD_GETFAMILY, CTRL_ATTR_FAMILY_ID, CTRL_ATTR_FAMILY_NAME = 16, 3, 1, 2
CMD_NEWSA = 1

XFRM_MSG_NEWSA, XFRM_MSG_FLUSHSA, XFRM_MSG_FLUSHPOLICY, XFRM_MSG_MIGRATE = 0x10, 0x1C, 0x1D, 0x21
XFRM_MSG_NEWAE, NLM_F_REPLACE = 0x1E, 0x100
XFRMA_ENCAP, XFRMA_SA, XFRMA_REPLAY_VAL, XFRMA_MIGRATE, XFRMA_ALG_AEAD = 4, 6, 10, 17, 18
XFRMA_MARK, XFRMA_TFCPAD, XFRMA_REPLAY_ESN_VAL, XFRMA_SA_EXTRA_FLAGS = 21, 22, 23, 24
XFRMA_OFFLOAD_DEV, XFRMA_SA_DIR, XFRMA_SA_PCPU = 28, 33, 35
XFRM_MODE_TUNNEL, XFRM_POLICY_OUT, XFRM_STATE_ESN = 1, 1, 128
NO_LIMIT = 2**64 - 1


def attributes(pairs):
    return b"".join(
        struct.pack("HH", 4 + len(data), kind) + data + bytes(-len(data) % 4)
        for kind, data in pairs
    )


def address(text):
    return ipaddress.ip_address(text).packed.ljust(16, b"\0")


def selector(src="0.0.0.0", dst="0.0.0.0", family=0, prefix=0):
    return address(dst) + address(src) + struct.pack("8xHBB12x", family, prefix, prefix)


def sa_info(sa, *, sel=None, proto=50, family=socket.AF_INET, mode=0, window=0, flags=0):
    """struct xfrm_usersa_info"""
    return b"".join(
        [
            sel or selector(),
            address(sa.dst) + struct.pack(">IB3x", sa.spi, proto),
            address(sa.src),
            struct.pack("4Q32x", *[NO_LIMIT] * 4),
            struct.pack("52xHBBB7x", family, mode, window, flags),
        ]
    )


def aead(sa, *, name=None, key_bits=None):
    """struct xfrm_algo_aead"""
    key_bits = 8 * len(sa.keymat) if key_bits is None else key_bits
    name = sa.alg.encode() if name is None else name
    return struct.pack("64sII", name, key_bits, sa.icv_bits) + sa.keymat


def replay_esn(words, window):
    """struct xfrm_replay_state_esn, without its bitmap"""
    return struct.pack("I16xI", words, window)


class Netlink:
    def __init__(self, host, protocol):
        self.sock = host.new_socket(socket.AF_NETLINK, socket.SOCK_RAW, protocol)
        self.sock.setsockopt(SOL_NETLINK, NETLINK_EXT_ACK, 1)
        self.replies = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.sock.close()

    def request(self, kind, payload, flags=0):
        """Returns 0 or a positive errno."""
        header = struct.pack("IHH8x", 16 + len(payload), kind, NLM_F_REQUEST_ACK | flags)
        self.sock.send(header + payload)
        self.replies = []
        while True:
            self.replies.append(self.sock.recv(1 << 17))
            kind, error = struct.unpack_from("4xH10xi", self.replies[-1])
            if kind == NLMSG_ERROR:
                return -error


class Module(Netlink):
    """The interface of silver_cpfb_esp."""

    def __init__(self, host):
        super().__init__(host, NETLINK_GENERIC)
        name = attributes([(CTRL_ATTR_FAMILY_NAME, b"silver_cpfb_esp\0")])
        assert self.request(GENL_ID_CTRL, bytes([CTRL_CMD_GETFAMILY, 1, 0, 0]) + name) == 0
        self.family = struct.unpack_from(
            "H", self.replies[0].split(struct.pack("HH", 6, CTRL_ATTR_FAMILY_ID), 1)[1]
        )[0]

    def send(self, payload, cmd=CMD_NEWSA, flags=0):
        return self.request(self.family, bytes([cmd, 1, 0, 0]) + payload, flags)

    def add(self, sa, changes=None):
        """`changes` replaces or adds attributes, and removes those that it maps to None."""
        pairs = {XFRMA_SA: sa_info(sa), XFRMA_ALG_AEAD: aead(sa)} | (changes or {})
        return self.send(attributes(pair for pair in pairs.items() if pair[1] is not None))


def flush(host):
    """Removes all policies and SAs, more quickly than starting ip does."""
    with Netlink(host, NETLINK_XFRM) as xfrm:
        assert xfrm.request(XFRM_MSG_FLUSHPOLICY, b"") == 0
        assert xfrm.request(XFRM_MSG_FLUSHSA, bytes(4)) == 0


def xfrm_knows(host, attribute):
    """Whether the kernel's own XFRM_MSG_NEWSA has this attribute.

    The request is wrong in any case.  If xfrm knows the attribute, it objects that it is empty.
    Otherwise it ignores it, and goes on to find that the address family is wrong.
    """
    with Netlink(host, NETLINK_XFRM) as xfrm:
        assert xfrm.request(XFRM_MSG_NEWSA, bytes(224) + attributes([(attribute, b"")]))
        return b"address family" not in xfrm.replies[-1]


def rewind(host, sa):
    """Sets the sequence numbers of an IPv4 SA with the default window back to 0."""
    which = address(sa.dst) + struct.pack(">I", sa.spi) + struct.pack("HBx", socket.AF_INET, 50)
    which += address(sa.src) + bytes(8)
    state = attributes([(XFRMA_REPLAY_ESN_VAL, replay_esn(4, 128) + bytes(16))])
    with Netlink(host, NETLINK_XFRM) as xfrm:
        return xfrm.request(XFRM_MSG_NEWAE, which + state, NLM_F_REPLACE)


def migrate(host, sa, ends, new_src):
    """Gives the tunnel `sa`, which the outbound policy for `ends` uses, another source."""
    policy = selector(*ends, socket.AF_INET, 32) + struct.pack("4xB3x", XFRM_POLICY_OUT)
    move = b"".join(map(address, (sa.dst, sa.src, sa.dst, new_src)))
    move += struct.pack("BB6xHH", 50, XFRM_MODE_TUNNEL, socket.AF_INET, socket.AF_INET)
    with Netlink(host, NETLINK_XFRM) as xfrm:
        return xfrm.request(XFRM_MSG_MIGRATE, policy + attributes([(XFRMA_MIGRATE, move)]))
