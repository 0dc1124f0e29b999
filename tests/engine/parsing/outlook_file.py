"""Writes a small Outlook message, which no library does: a compound file (MS-CFB) of properties (MS-OXMSG)."""

import datetime as dt
import struct

END, NONE = 0xFFFFFFFE, 0xFFFFFFFF


def outlook_message(subject: str, body: str, attachments: dict, more: dict | None = None, recipients=()) -> bytes:
    return compound_file(message_folder(subject, body, attachments, more, recipients, header=32))


def appointment(subject: str, named: dict, kind: str = "IPM.Appointment") -> bytes:
    """`named` are by their names in the group of an appointment's properties."""
    numbered = dict(enumerate(named.values(), 0x8000))
    names = {
        "__substg1.0_00020102": bytes.fromhex("0220060000000000c000000000000046"),
        "__substg1.0_00030102": b"".join(struct.pack("<IHH", name, 3 << 1, at) for at, name in enumerate(named)),
        "__substg1.0_00040102": bytes(4),
    }
    root = message_folder(subject, "Bring the drawings.", {}, {0x001A: kind, **numbered}, header=32)
    return compound_file(root | {"__nameid_version1.0": names})


def message_folder(subject, body, attachments, more=None, recipients=(), header=24) -> dict:
    """An attachment is bytes, or the folder of another message."""
    root = _properties({0x0037: subject, 0x1000: body, **(more or {})}, bytes(header))
    for index, (name, content) in enumerate(attachments.items()):
        inner = isinstance(content, dict)
        folder = _properties({0x3707: name, 0x3701: b"" if inner else content, 0x3705: 5 if inner else 1}, bytes(8))
        root[f"__attach_version1.0_#{index:08X}"] = folder | ({"__substg1.0_3701000D": content} if inner else {})
    for index, (role, name) in enumerate(recipients):
        root[f"__recip_version1.0_#{index:08X}"] = _properties({0x0C15: role, 0x3001: name}, bytes(8))
    return root


def _properties(values: dict, table: bytes) -> dict:
    streams = {}
    for number, value in values.items():
        kind = {int: 0x3, bool: 0xB, str: 0x1F, dt.datetime: 0x40, bytes: 0x102}[type(value)]
        if isinstance(value, dt.datetime):
            value = (value - dt.datetime(1601, 1, 1)) // dt.timedelta(microseconds=1) * 10
        if not isinstance(value, int):
            content = value.encode("utf-16-le") if isinstance(value, str) else value
            streams[f"__substg1.0_{number:04X}{kind:04X}"], value = content, len(content)
        table += struct.pack("<HHIQ", kind, number, 6, value)
    return streams | {"__properties_version1.0": table}


def _chain(table: list[int], size: int, unit: int) -> int:
    start, count = len(table), -(-size // unit)
    table += [*range(start + 1, start + count), END]
    return start


def _padded(content: bytes, unit: int, filler: bytes = b"\0") -> bytes:
    return bytes(content) + filler * (-len(content) % unit)


def compound_file(root: dict) -> bytes:
    """Every stream is under 4,096 bytes, and so lives in the root's stream of small sectors."""
    entries = [["Root Entry", 5, NONE, NONE, 0, 0]]  # Name, kind, next sibling, first child, start, size.
    small, small_table = bytearray(), []

    def add(parent: list, children: dict) -> None:
        for name, content in children.items():
            entries.append(entry := [name, 1, parent[3], NONE, 0, 0])
            parent[3] = len(entries) - 1
            if isinstance(content, dict):
                add(entry, content)
            else:
                entry[1], entry[4], entry[5] = 2, _chain(small_table, len(content), 64), len(content)
                small.extend(_padded(content or b"\0", 64))

    add(entries[0], root)
    table = [0xFFFFFFFD]
    entries[0][4:] = _chain(table, len(small), 512), len(small)
    small_start, directory_start = _chain(table, 4 * len(small_table), 512), _chain(table, 128 * len(entries), 512)
    directory = b"".join(
        struct.pack("<64sHBB3I36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, NONE, *rest)
        for name, kind, *rest in entries
    )
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H6x10I", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, directory_start, 0, 4096, small_start, 1, END, 0, 0
    )
    tables = [_padded(struct.pack(f"<{len(t)}I", *t), 512, b"\xff") for t in (table, small_table)]
    return _padded(header, 512, b"\xff") + tables[0] + _padded(small, 512) + tables[1] + _padded(directory, 512)
