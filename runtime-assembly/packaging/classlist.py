"""Usage: classlist.py ARCH < NAMES, in a runtime's folder.

Turns the names of classes into the list that `java -Xshare:dump` reads. The JVM finds those of the JDK and of lib by
name. Of a bundle's it must be told the jar and the supertypes, which Java 17 does not write into its own lists.
A 32-bit JVM takes no class of a bundle from a list.
"""

import sys
import zipfile
from pathlib import Path

from classfile import ClassFile


def classes_in(*folders):
    jars = [zipfile.ZipFile(jar) for folder in folders for jar in sorted(Path(folder).glob("*.jar"))]
    return {name[:-len(".class")]: jar for jar in jars for name in jar.namelist() if name.endswith(".class")}


def main(architecture):
    on_class_path = classes_in("lib")
    bundled = {name: jar for name, jar in classes_in("bundles", "plugins").items() if name not in on_class_path}
    ids = {}

    def add(name):
        if name not in ids:
            origin = ""
            if name in bundled:
                supertypes = ClassFile(bundled[name].read(name + ".class")).supertypes
                parent, *interfaces = [str(add(each)) for each in supertypes]
                origin = f" super: {parent}" + " interfaces: " * bool(interfaces) + " ".join(interfaces)
                origin += f" source: {bundled[name].filename}"
            ids[name] = len(ids)
            print(f"{name} id: {ids[name]}{origin}")
        return ids[name]

    lines = sys.stdin.read().splitlines()
    for line in lines:
        if not line.startswith(("#", "@")) and not (line in bundled and architecture == "armhf"):
            add(line)
    print(*(line for line in lines if line.startswith("@")), sep="\n")


main(sys.argv[1])
