"""Usage: lambdas.py [NAMES], in a runtime's folder.

Gives the lambdas of Tutti's bundles the classes that the JVM would otherwise generate at each start. It cannot archive
those of a bundle, and one that it generates takes three times the memory. With a file of NAMES, only the classes in it
are made. Every other lambda stays as javac has left it, and so does one that boxes or widens a value.
"""

import hashlib
import os
import re
import struct
import sys
import zipfile
from pathlib import Path
from typing import NamedTuple

from classfile import FIELD, METHOD, ClassFile, Pool, numbers, shorts

OBJECT = "java/lang/Object"
PUBLIC, PRIVATE_FINAL, STATIC, FINAL_SYNTHETIC_CLASS = 0x1, 0x12, 0x8, 0x1030
ILOAD, ALOAD_0, DUP, IRETURN, ARETURN, RETURN, GETFIELD, PUTFIELD = 0x15, 0x2a, 0x59, 0xac, 0xb0, 0xb1, 0xb4, 0xb5
INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC, INVOKEINTERFACE, INVOKEDYNAMIC, NEW = range(0xb6, 0xbc)
CHECKCAST = 0xc0

# By the kind of a method handle (JVMS 5.4.3.5). The one that INVOKESPECIAL calls here is a constructor.
INVOCATIONS = {5: INVOKEVIRTUAL, 6: INVOKESTATIC, 8: INVOKESPECIAL, 9: INVOKEINTERFACE}


def types(descriptor):
    """The parameters, and then the result."""
    return re.findall(r"\[*(?:L[^;]+;|[A-Z])", descriptor)


def primitives(kinds):
    return [kind if len(kind) == 1 else None for kind in kinds]


def slots(kinds):
    return sum(2 if kind in ("J", "D") else 1 for kind in kinds)


def typed(opcode_for_int, kind):
    return opcode_for_int + {"J": 1, "F": 2, "D": 3}.get(kind, 0 if len(kind) == 1 else 4)


def loads(kinds, first):
    return [bytes([typed(ILOAD, kind), first + slots(kinds[:index])]) for index, kind in enumerate(kinds)]


def op(opcode, *operands):
    return bytes([opcode]) + shorts(*operands)


class Lambda(NamedTuple):
    """The arguments of LambdaMetafactory.metafactory."""
    host: str
    method: str
    factory: str
    erased: str
    instantiated: str
    invocation: int
    target_tag: int
    owner: str
    target: str
    target_type: str

    @property
    def name(self):
        return f"{self.host}$$Lambda{hashlib.sha256(repr(tuple(self)).encode()).hexdigest()[:8]}"

    def target_types(self):
        *parameters, result = types(self.target_type)
        receiver = [f"L{self.owner};"] * (self.invocation in (INVOKEVIRTUAL, INVOKEINTERFACE))
        return receiver + parameters, f"L{self.owner};" if self.invocation == INVOKESPECIAL else result

    def takes_only_casts(self):
        (*given, result), (taken, returned) = types(self.erased), self.target_types()
        return (primitives(types(self.factory)[:-1] + given) == primitives(taken)
                and (result == "V" or primitives([result]) == primitives([returned]))
                and self.factory != self.erased)

    def forwarding(self, pool, fields):
        def cast(kind, known):
            needless = kind in (known, f"L{OBJECT};")
            return b"" if needless else op(CHECKCAST, pool.type(kind[1:-1] if kind[0] == "L" else kind))

        (*given, result), (taken, returned) = types(self.erased), self.target_types()
        code = op(NEW, pool.type(self.owner)) + op(DUP) if self.invocation == INVOKESPECIAL else b""
        code += b"".join(op(ALOAD_0) + op(GETFIELD, field) for field in fields)
        for load, kind, wanted in zip(loads(given, 1), given, types(self.instantiated)):
            code += load + cast(wanted, kind)
        code += op(self.invocation, pool.member(self.target_tag, self.owner, self.target, self.target_type))
        code += bytes([slots(taken), 0]) if self.invocation == INVOKEINTERFACE else b""
        return code + (op(RETURN) if result == "V" else cast(result, returned) + op(typed(IRETURN, result)))

    def class_file(self, head, nest):
        """A field for each captured value, a constructor, a static factory, and the interface's method."""
        def method(access, name, descriptor, code):
            variables = 1 + slots(types(descriptor))
            body = shorts(2 + slots(captured) + variables, variables) + struct.pack(">I", len(code)) + code
            return shorts(access, pool.utf8(name), pool.utf8(descriptor), 1) + pool.attribute("Code", body + bytes(4))

        pool, (*captured, interface) = Pool(), types(self.factory)
        constructor = f"({''.join(captured)})V"
        fields = [pool.member(FIELD, self.name, f"c{index}", kind) for index, kind in enumerate(captured)]
        initialise = op(ALOAD_0) + op(INVOKESPECIAL, pool.member(METHOD, OBJECT, "<init>", "()V"))
        initialise += b"".join(op(ALOAD_0) + load + op(PUTFIELD, to) for load, to in zip(loads(captured, 1), fields))
        create = op(NEW, pool.type(self.name)) + op(DUP) + b"".join(loads(captured, 0))
        create += op(INVOKESPECIAL, pool.member(METHOD, self.name, "<init>", constructor))
        body = b"".join([
            shorts(FINAL_SYNTHETIC_CLASS, pool.type(self.name), pool.type(OBJECT), 1, pool.type(interface[1:-1])),
            shorts(len(fields)),
            *(shorts(PRIVATE_FINAL, pool.utf8(f"c{at}"), pool.utf8(kind), 0) for at, kind in enumerate(captured)),
            shorts(3),
            method(0, "<init>", constructor, initialise + op(RETURN)),
            method(STATIC, self.method, self.factory, create + op(ARETURN)),
            method(PUBLIC, self.method, self.erased, self.forwarding(pool, fields)),
            shorts(1) + pool.attribute("NestHost", shorts(pool.type(nest))),
        ])
        return head + bytes(pool) + body


def lambda_at(host, index):
    """What a constant of invokedynamic stands for, or None if it is not a plain lambda."""
    pool, table = host.pool, numbers(host.attributes["BootstrapMethods"])[1:]
    bootstrap, signature = numbers(pool.entries[index][1:])
    for _ in range(bootstrap):
        table = table[2 + table[1]:]
    (linker,) = numbers(pool.entries[table[0]][2:])
    if pool.texts(linker)[:2] != ["java/lang/invoke/LambdaMetafactory", "metafactory"]:
        return None
    erased, handle, instantiated = table[2:5]
    invocation, (target,) = INVOCATIONS.get(pool.entries[handle][1]), numbers(pool.entries[handle][2:])
    descriptors = [text for each in (signature, erased, instantiated) for text in pool.texts(each)]
    found = Lambda(host.name, *descriptors, invocation, pool.entries[target][0], *pool.texts(target))
    return found if invocation and found.takes_only_casts() else None


def link(classes, is_wanted):
    """Turns invokedynamic into a call of the factory, and the rest of it into two nops. Returns the new classes."""
    made = {}
    for host in classes.values():
        nest = host
        if "NestHost" in host.attributes:
            nest = classes[host.pool.texts(*numbers(host.attributes["NestHost"]))[0]]
        for at in [at for at in host.instructions() if host.body[at] == INVOKEDYNAMIC]:
            found = lambda_at(host, *numbers(host.body[at + 1:at + 3]))
            if not found or not is_wanted(found.name):
                continue
            host.body[at:at + 3] = op(INVOKESTATIC, host.pool.member(METHOD, found.name, found.method, found.factory))
            if found.name not in made:
                made[found.name] = found.class_file(host.head, nest.name)
                members = numbers(nest.attributes.get("NestMembers", b""))[1:] + (nest.pool.type(found.name),)
                nest.attributes["NestMembers"] = shorts(len(members), *members)
    return made


def rewrite(path, is_wanted):
    with zipfile.ZipFile(path) as jar:
        files = {name: jar.read(name) for name in jar.namelist()}
    own = [ClassFile(data) for name, data in files.items() if re.fullmatch(r"dev/tutti/.*\.class", name)]
    classes = {each.name: each for each in own}
    files.update((name + ".class", bytes(data)) for name, data in {**classes, **link(classes, is_wanted)}.items())
    # Stored, a class needs no inflater, and the tar.gz is smaller. With a Unix time, a descriptor needs no time zones.
    with zipfile.ZipFile(path, "w") as jar:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            if name.startswith("OSGI-INF/"):
                entry.extra = struct.pack("<2HBI", 0x5455, 5, 1, int(os.environ["SOURCE_DATE_EPOCH"]))
            jar.writestr(entry, data)


def main(names=None):
    wanted = names and set(Path(names).read_text().splitlines())
    for jar in [*Path("bundles").glob("tutti-*.jar"), *Path("plugins").glob("tutti-*.jar")]:
        rewrite(jar, lambda name: not names or name in wanted)


main(*sys.argv[1:])
