#!/bin/sh
# Waits up to a minute until the database has COUNT readings, then prints the latest, one a line.
set -eu
count=${2:-5}
if [ $# -lt 1 ] || [ $# -gt 2 ] || ! [ "$count" -gt 0 ] 2>/dev/null; then
    echo "usage: $0 DATABASE_URL [COUNT]" >&2
    exit 2
fi
here=$(dirname "$0")
exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC \
    -cp "$here/lib/h2.jar" "$here/programs/Readings.java" "$1" "$count"
