"""sbom.py FOLDER VERSION: prints a CycloneDX bill of what is in a package's folder.

It goes by the files, not by the POMs, so it lists what is shipped and nothing else. A jar is known by its twin in
Maven's local repository, or, in an example, by the jars that it was merged from.
"""
import hashlib
import json
import os
import re
import sys
import uuid
import zipfile
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

REPOSITORY = Path(os.environ.get("MAVEN_REPOSITORY", Path.home() / ".m2/repository"))


def digest(file):
    return hashlib.sha256(file.read_bytes()).hexdigest()


def coordinates(pom, path):
    return [pom.findtext(f"{path}{{*}}{part}") for part in ("groupId", "artifactId", "version")]


def folder_of(group, artifact):
    return REPOSITORY.joinpath(*group.split("."), artifact)


def licences(group, artifact, version):
    pom = ElementTree.parse(folder_of(group, artifact) / version / f"{artifact}-{version}.pom").getroot()
    names = [" ".join(name.text.split()) for name in pom.findall("{*}licenses/{*}license/{*}name")]
    if names or pom.find("{*}parent") is None:
        return [{"license": {"name": name}} for name in names]
    return licences(*coordinates(pom, "{*}parent/"))


def library(group, artifact, version):
    purl = f"pkg:maven/{group}/{artifact}@{version}"
    return {"type": "library", "group": group, "name": artifact, "version": version, "purl": purl}


def third_party(twin):
    *group, artifact, version, _ = twin.relative_to(REPOSITORY).parts
    group = ".".join(group)
    return {**library(group, artifact, version), "licenses": licences(group, artifact, version)}


def classes(jar):
    with zipfile.ZipFile(jar) as entries:
        return {(entry.filename, entry.CRC) for entry in entries.infolist() if entry.filename.endswith(".class")}


def embedded(jar, pom):
    """The libraries whose classes bnd has copied into one of Tutti's bundles."""
    foreign = {entry for entry in classes(jar) if not entry[0].startswith("dev/tutti/")}
    for dependency in pom.findall("{*}dependencies/{*}dependency"):
        group, artifact, _ = coordinates(dependency, "")
        versions = sorted(folder_of(group, artifact).glob("*/*.jar")) if foreign else []
        twin = max(versions, key=lambda version: len(classes(version) & foreign), default=None)
        if twin and classes(twin) & foreign:
            foreign -= classes(twin)
            yield third_party(twin)
    if foreign:
        sys.exit(f"sbom.py: cannot tell where {min(foreign)[0]} in {jar.name} comes from")


def declared(jar):
    """The libraries that have left their coordinates in a jar, as merged and shaded ones do."""
    with zipfile.ZipFile(jar) as entries:
        for name in sorted(entries.namelist()):
            if name.startswith("META-INF/maven/") and name.endswith("/pom.properties"):
                version = re.search(r"^version=(\S+)", entries.read(name).decode(), re.MULTILINE)[1]
                yield library(*name.split("/")[2:4], version)


def holding(component, inside):
    inside = [each for each in inside if each["purl"] != component.get("purl")]
    return {**component, "components": inside} if inside else component


def identify(jar, version, twins):
    with zipfile.ZipFile(jar) as entries:
        for name in entries.namelist():
            if name.startswith("META-INF/maven/dev.tutti") and name.endswith("/pom.xml"):
                pom = ElementTree.fromstring(entries.read(name))
                return holding(library(*name.split("/")[2:4], version), embedded(jar, pom))
    for twin in sorted(twins[jar.stat().st_size]):
        if digest(twin) == digest(jar):
            return holding(third_party(twin), declared(jar))
    if "examples" in jar.parts[-4:]:
        return holding({"type": "library", "name": jar.stem}, declared(jar))
    sys.exit(f"sbom.py: {jar.name} is not in {REPOSITORY}. If Maven keeps its jars elsewhere, set MAVEN_REPOSITORY.")


def java(jre):
    release = dict(line.replace('"', "").split("=", 1) for line in (jre / "release").read_text().splitlines())
    return {
        "type": "platform",
        "name": "openjdk",
        "version": release["JAVA_VERSION"],
        "purl": f"pkg:generic/openjdk@{release['JAVA_VERSION']}",
        "cpe": f"cpe:2.3:a:oracle:openjdk:{release['JAVA_VERSION']}:*:*:*:*:*:*:*",
        "licenses": [{"expression": "GPL-2.0-only WITH Classpath-exception-2.0"}],
        "hashes": [{"alg": "SHA-256", "content": digest(jre / "lib/server/libjvm.so")}],
        "properties": [{"name": "tutti:modules", "value": release["MODULES"]}],
        "evidence": {"occurrences": [{"location": "jre/lib/server/libjvm.so"}]},
    }


def bill(folder, version):
    twins = defaultdict(list)
    for twin in REPOSITORY.rglob("*.jar"):
        twins[twin.stat().st_size].append(twin)
    copies = defaultdict(list)
    for jar in sorted(folder.rglob("*.jar")):
        if not jar.is_relative_to(folder / "jre"):
            copies[digest(jar)].append(jar)
    components = [java(folder / "jre")] if (folder / "jre").exists() else []
    for sha256, jars in copies.items():
        components.append({
            **identify(jars[0], version, twins),
            "hashes": [{"alg": "SHA-256", "content": sha256}],
            "evidence": {"occurrences": [{"location": str(jar.relative_to(folder))} for jar in jars]},
        })
    return {
        "bomFormat": "CycloneDX",
        "specVersion": "1.5",
        "serialNumber": uuid.uuid5(uuid.NAMESPACE_OID, json.dumps(components)).urn,
        "version": 1,
        "metadata": {"component": {"type": "application", "name": folder.name, "version": version}},
        "components": components,
    }


if __name__ == "__main__":
    print(json.dumps(bill(Path(sys.argv[1]), sys.argv[2]), indent=2))
