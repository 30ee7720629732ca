"""Python puts this file's folder on its path, which is how it finds the package."""
import importlib
import sys

importlib.import_module("tutti." + sys.argv[1]).main(*sys.argv[2:])
