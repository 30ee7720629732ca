"""Usage: dump.py ARCHIVE [OPTION...], in a runtime's folder.

Runs its `java -Xshare:dump`, so that the same classes always give the same bytes. Java 17 needs help with that.
"""

import os
import re
import subprocess
import sys
import tempfile
import zlib
from contextlib import contextmanager
from pathlib import Path

# No collection takes place in this heap. One would clear the caches that decide which classes are generated.
HEAP = ["-XX:+UseSerialGC", "-Xms512m", "-Xmx512m", "-Xmn400m"]


def dump(archive, *options):
    environment = {name: value for name, value in os.environ.items() if not name.endswith("_OPTIONS")}
    command = ["jre/bin/java", *HEAP, "-Xshare:dump", f"-XX:SharedArchiveFile={archive}", *options]
    if subprocess.run(command, env=environment, check=False).returncode:
        sys.exit(1)


@contextmanager
def no_threads():
    """Symbols are archived in the order in which they were made, and the JDK's own threads race to make some.

    Since JDK-8253495, JVM_StartThread does nothing during a dump. Here the library that calls it is made to call
    JVM_Yield instead, for the dump alone.
    """
    library, start = Path("jre/lib/libjava.so"), b"JVM_StartThread\0"
    original = library.read_bytes()
    if original.count(start) != 1:
        sys.exit(f"dump.py: {library} does not name JVM_StartThread exactly once")
    library.write_bytes(original.replace(start, b"JVM_Yield".ljust(len(start), b"\0")))
    try:
        yield
    finally:
        library.write_bytes(original)


def erase_addresses(archive, layout):
    """A method that has thrown during the dump leaves its counters, to which nothing refers, with an address in libjvm.

    The header is the magic number, its own checksum, a version, and the regions, each of which begins with a checksum.
    """
    def number(pattern):
        return int(re.search(pattern, layout)[1], 0)

    content = bytearray(archive.read_bytes())
    start, used = number(r"- file_offset: +(\w+)"), number(r"- used: +(\w+)")
    base = number(r"\[rw region +(\w+)")

    def checksum(first, end):
        return zlib.crc32(content[first:end]).to_bytes(4, "little")

    region_checksum = content.index(checksum(start, start + used), 12, 20)
    for address, size in re.findall(r"(\w+): @@ MethodCounters +(\d+)", layout):
        at = start + int(address, 0) - base
        content[at:at + int(size)] = bytes(int(size))
    content[region_checksum:region_checksum + 4] = checksum(start, start + used)
    content[4:8] = checksum(8, number(r"\[header .* (\d+) bytes"))
    archive.unlink()
    archive.write_bytes(content)


def main(archive, *options):
    if 'JAVA_VERSION="17' not in Path("jre/release").read_text():
        return dump(archive, *options)
    with no_threads(), tempfile.TemporaryDirectory() as folder:
        dump(archive, f"-Xlog:cds+map=debug:file={folder}/layout:none:filesize=0", *options)
        erase_addresses(Path(archive), Path(folder, "layout").read_text(errors="replace"))


main(*sys.argv[1:])
