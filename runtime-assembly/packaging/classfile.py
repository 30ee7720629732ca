"""As much of the class file format (JVMS chapter 4) as packaging needs."""

import struct

UTF8, LONG, DOUBLE, CLASS, FIELD, METHOD, NAME_AND_TYPE = 1, 5, 6, 7, 9, 10, 12
CONSTANT_SIZES = {3: 4, 4: 4, 5: 8, 6: 8, 7: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2, 17: 4, 18: 4}

TABLESWITCH, LOOKUPSWITCH, WIDE, IINC = 0xaa, 0xab, 0xc4, 0x84
OPERAND_SIZES = {
    **dict.fromkeys([0x10, 0x12, *range(0x15, 0x1a), *range(0x36, 0x3b), 0xa9, 0xbc], 1),
    **dict.fromkeys([0x11, 0x13, 0x14, IINC, *range(0x99, 0xa9), *range(0xb2, 0xb9), 0xbb, 0xbd], 2),
    **dict.fromkeys([0xc0, 0xc1, 0xc6, 0xc7], 2),
    0xc5: 3,
    **dict.fromkeys([0xb9, 0xba, 0xc8, 0xc9], 4),
}


def shorts(*numbers):
    return struct.pack(f">{len(numbers)}H", *numbers)


def numbers(data):
    return struct.unpack(f">{len(data) // 2}H", data)


class Pool:
    """Constants as their bytes, the tag first. An entry keeps its index."""

    def __init__(self):
        self.entries = [b""]

    def add(self, tag, content):
        entry = bytes([tag]) + content
        if entry not in self.entries:
            self.entries.append(entry)
        return self.entries.index(entry)

    def utf8(self, text):
        return self.add(UTF8, shorts(len(text)) + text.encode("latin-1"))

    def type(self, name):
        return self.add(CLASS, shorts(self.utf8(name)))

    def member(self, tag, owner, name, descriptor):
        signature = self.add(NAME_AND_TYPE, shorts(self.utf8(name), self.utf8(descriptor)))
        return self.add(tag, shorts(self.type(owner), signature))

    def attribute(self, name, content):
        return shorts(self.utf8(name)) + struct.pack(">I", len(content)) + content

    def texts(self, index):
        """All that a constant names: for a method its owner, name and descriptor. Bytes stand for themselves."""
        entry = self.entries[index]
        if entry[0] == UTF8:
            return [entry[3:].decode("latin-1")]
        return [text for part in numbers(entry[1:]) for text in self.texts(part)]

    def __bytes__(self):
        return shorts(len(self.entries)) + b"".join(self.entries)


class ClassFile:
    """Its pool, its attributes and the bytes of its members may be changed."""

    def __init__(self, data):
        self.head, self.pool, at = data[:8], Pool(), 10
        while len(self.pool.entries) < numbers(data[8:10])[0]:
            tag = data[at]
            size = 1 + (2 + numbers(data[at + 1:at + 3])[0] if tag == UTF8 else CONSTANT_SIZES[tag])
            self.pool.entries += [data[at:at + size]] + [b""] * (tag in (LONG, DOUBLE))
            at += size
        self.body, self.at = bytearray(data[at:]), 2
        self.name, parent = self._text(), self._text()
        self.supertypes = [parent] + [self._text() for _ in range(self._number())]
        members = [member for _fields_then_methods in range(2) for member in self._members()]
        self.code = [member["Code"].start + 8 for member in members if "Code" in member]
        end = self.at
        self.attributes = {name: bytes(self.body[place]) for name, place in self._attributes().items()}
        del self.body[end:]

    def _number(self, size=2):
        self.at += size
        return int.from_bytes(self.body[self.at - size:self.at], "big")

    def _text(self):
        index = self._number()
        return self.pool.texts(index)[0] if index else None

    def _members(self):
        for _ in range(self._number()):
            self.at += 6
            yield self._attributes()

    def _attributes(self):
        places = {}
        for _ in range(self._number()):
            name, size = self._text(), self._number(4)
            places[name] = slice(self.at, self.at + size)
            self.at += size
        return places

    def instructions(self):
        """Where each instruction of each method is in the body."""
        for start in self.code:
            at, end = start, start + struct.unpack_from(">I", self.body, start - 4)[0]
            while at < end:
                yield at
                opcode = self.body[at]
                if opcode in (TABLESWITCH, LOOKUPSWITCH):
                    at += 4 - (at - start) % 4
                    first, second = struct.unpack_from(">2i", self.body, at + 4)
                    at += 12 + 4 * (second - first + 1) if opcode == TABLESWITCH else 8 + 8 * first
                elif opcode == WIDE:
                    at += 6 if self.body[at + 1] == IINC else 4
                else:
                    at += 1 + OPERAND_SIZES.get(opcode, 0)
            if at != end:
                raise ValueError(f"cannot follow the code of {self.name}")

    def __bytes__(self):
        attributes = [self.pool.attribute(name, content) for name, content in self.attributes.items()]
        return self.head + bytes(self.pool) + self.body + shorts(len(attributes)) + b"".join(attributes)
