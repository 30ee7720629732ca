"""Usage: classlist.py < NAMES, in a runtime's folder.

Turns the names of classes into the list that `java -Xshare:dump` reads. The JVM finds those of the JDK and of lib by
name. Of a bundle's it must be told the jar and the supertypes, which Java 17 does not write into its own lists.
"""

import struct
import sys
import zipfile
from pathlib import Path

UTF8, LONG, DOUBLE, CLASS = 1, 5, 6, 7
CONSTANT_SIZES = {3: 4, 4: 4, 5: 8, 6: 8, 7: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2, 17: 4, 18: 4}


def supertypes(code):
    """The superclass and then the interfaces of a class file (JVMS section 4.1)."""
    def number(at):
        return struct.unpack_from(">H", code, at)[0]

    constants, at = [None], 10
    while len(constants) < number(8):
        tag = code[at]
        size = 2 + number(at + 1) if tag == UTF8 else CONSTANT_SIZES[tag]
        constants.append(code[at + 3:at + 1 + size] if tag == UTF8 else number(at + 1))
        constants += [None] * (tag in (LONG, DOUBLE))
        at += 1 + size
    places = [at + 4] + [at + 8 + 2 * index for index in range(number(at + 6))]
    return [constants[constants[number(place)]].decode() for place in places]


def classes_in(*folders):
    jars = [zipfile.ZipFile(jar) for folder in folders for jar in sorted(Path(folder).glob("*.jar"))]
    return {name[:-len(".class")]: jar for jar in jars for name in jar.namelist() if name.endswith(".class")}


def main():
    on_class_path = classes_in("lib")
    bundled = {name: jar for name, jar in classes_in("bundles", "plugins").items() if name not in on_class_path}
    ids = {}

    def add(name):
        if name not in ids:
            origin = ""
            if name in bundled:
                parent, *interfaces = [str(add(each)) for each in supertypes(bundled[name].read(name + ".class"))]
                origin = f" super: {parent}" + " interfaces: " * bool(interfaces) + " ".join(interfaces)
                origin += f" source: {bundled[name].filename}"
            ids[name] = len(ids)
            print(f"{name} id: {ids[name]}{origin}")
        return ids[name]

    lines = sys.stdin.read().splitlines()
    for line in lines:
        if not line.startswith(("#", "@")):
            add(line)
    print(*(line for line in lines if line.startswith("@")), sep="\n")


main()
