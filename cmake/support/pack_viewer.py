"""Makes the notebook's page from the single file: pack_viewer.py SINGLE_FILE UNPACKER_SCRIPT OUTPUT_FOLDER.

A notebook holds its page once for each output, so this one has no lessons or translations, and is compressed as a whole
with xz, which saves a quarter against gzip. web/notebook/unpacker.js is the other side.
"""

from __future__ import annotations

import base64
import gzip
import json
import lzma
import re
import sys
from pathlib import Path

PACKED_FILE = re.compile(r'<script type="application/gzip" id="file:([^"]+)">([^<]*)</script>')
KEPT_FILE = re.compile(r"\.(wasm|js)$|^(Inter|JetBrainsMono)-")
# The decoder allocates the whole dictionary.
FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 9, "dict_size": 1 << 24, "pb": 0}]


def notebook_page(page: str, unpacker: str) -> str:
    packed = [(name, text) for name, text in PACKED_FILE.findall(page) if KEPT_FILE.search(name)]
    files = {name: gzip.decompress(base64.b64decode(text)) for name, text in packed}
    files["index.html"] = PACKED_FILE.sub("", page).encode()
    whole = lzma.compress(b"".join(files.values()), check=lzma.CHECK_CRC32, filters=FILTERS)
    # Five characters for four bytes, none of which HTML or JSON would escape.
    text = base64.b85encode(whole, pad=True).decode().replace("<", ".")
    listing = json.dumps({"size": len(whole), "files": [[name, len(contents)] for name, contents in files.items()]})
    return (
        '<!doctype html><meta charset="utf-8"><body><p style="font-family: sans-serif">Loading Stridescope…</p>'
        f'<script type="application/json" id="listing">{listing}</script>'
        f'<script type="application/x-xz" id="files">{text}</script><script>{unpacker}</script>'
    )


def main() -> None:
    single_file, unpacker, folder = map(Path, sys.argv[1:])
    page = single_file.read_text("utf-8")
    (folder / "notebook.html").write_text(notebook_page(page, unpacker.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main()
