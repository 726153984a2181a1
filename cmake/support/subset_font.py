"""Cuts a font down to some characters. Results are kept in a cache, because a CJK font takes seconds to cut."""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

# Dear ImGui uses no hints, kerning or ligatures, and code must show none. The licence (names 13 and 14) travels along.
OPTIONS = [
    "--layout-features=",
    "--drop-tables+=GSUB,GPOS,GDEF,BASE,VORG,STAT,vhea,vmtx",
    "--no-hinting",
    "--desubroutinize",
    "--notdef-outline",
    "--name-IDs+=13,14",
]
LAST_LATIN_1 = 0xFF


def characters_in(path: Path) -> list[str]:
    """Those that Inter may lack, in hexadecimal."""
    return [f"{code:X}" for code in sorted(set(map(ord, path.read_text("utf-8")))) if code > LAST_LATIN_1]


def run_fonttools(tool: str, *arguments: str) -> None:
    subprocess.run([sys.executable, "-m", f"fontTools.{tool}", *arguments], check=True)


def subset(font: Path, options: list[str], weight: str, cache: Path) -> Path:
    recipe = repr((font.name, font.stat().st_size, font.stat().st_mtime, options, weight))
    kept = cache / hashlib.sha256(recipe.encode()).hexdigest()[:24]
    if not kept.exists():
        cache.mkdir(parents=True, exist_ok=True)
        partial = kept.with_suffix(f".{os.getpid()}")
        run_fonttools("subset", str(font), f"--output-file={partial}", *options)
        if font.stem.endswith("-VF"):
            run_fonttools("varLib.instancer", str(partial), f"wght={weight}", "--quiet", f"--output={partial}")
        partial.replace(kept)
    return kept


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("font", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--index", default="0", help="which font of a collection")
    parser.add_argument("--weight", default="400", help="at which to fix a variable font")
    parser.add_argument("--unicodes", default="", help="ranges in hexadecimal, separated by commas")
    parser.add_argument("--characters-of", type=Path, help="a text file whose characters are needed too")
    arguments = parser.parse_args()

    codes = [arguments.unicodes, *(characters_in(arguments.characters_of) if arguments.characters_of else [])]
    options = [*OPTIONS, f"--font-number={arguments.index}", f"--unicodes={','.join(codes)}"]
    shutil.copyfile(subset(arguments.font, options, arguments.weight, arguments.cache), arguments.output)


if __name__ == "__main__":
    main()
