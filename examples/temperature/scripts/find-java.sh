#!/bin/sh
# Finds a Java that can run a program from its source, and tells the model where it is.
set -eu
if ! java=$(command -v java) || ! "$java" --list-modules | grep -q '^jdk.compiler@'; then
    echo "This gateway has no JDK on its PATH: install one, version 17 or newer." >&2
    exit 1
fi
"$java" --version
echo "java=$java" >>"$TUTTI_OUTPUTS"
