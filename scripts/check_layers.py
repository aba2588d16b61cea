"""Checks that each folder of src/ includes only itself and folders of earlier layers."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Folders in one layer do not know of each other.
LAYERS = [
    ["base"],
    ["logic"],
    ["arith"],
    ["heap"],
    ["prove"],
    ["entail"],
    ["ir"],
    ["ml"],
    ["front"],
    ["exec", "vc"],
    ["kernel"],
    ["explore"],
    ["shape", "termination", "bugs"],
    ["report", "certify", "extract"],
    ["driver"],
    ["cli"],
]
RANKS = {folder: rank for rank, layer in enumerate(LAYERS) for folder in layer}
INCLUDE = re.compile(r'\s*#\s*include\s*"([^"/]+)/')


def complaints(root: Path) -> Iterator[str]:
    for path in sorted(root.rglob("*")):
        if path.suffix not in (".c", ".h", ".cpp"):
            continue
        folder = path.relative_to(root).parts[0]
        if folder not in RANKS:
            yield f"{path}: error: {folder} is in no layer"
            continue
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            match = INCLUDE.match(line)
            if match and match[1] != folder and RANKS.get(match[1], len(LAYERS)) >= RANKS[folder]:
                yield f"{path}:{number}: error: {folder} must not include {match[1]}"


if __name__ == "__main__":
    sys.exit("\n".join(complaints(Path(sys.argv[1]))) or None)
