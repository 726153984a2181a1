"""Writes a large torch.save checkpoint that takes almost no disk space: `sparse_checkpoint.py FILE GIGABYTES`."""

import struct
import sys
import zipfile

SIDE = 1024  # Each tensor is a square of float32 zeros, 4 MiB.


def text(value):
    return b"X" + struct.pack("<I", len(value)) + value.encode()


def number(value):
    return b"J" + struct.pack("<i", value)


def tensor(key, side):
    storage = b"(" + text("storage") + b"ctorch\nFloatStorage\n" + text(key) + text("cpu") + number(side * side) + b"tQ"
    layout = number(0) + number(side) + number(side) + b"\x86" + number(side) + number(1) + b"\x86"
    return b"ctorch._utils\n_rebuild_tensor_v2\n(" + storage + layout + b"\x89NtR"


def add_hole(archive, name, size):
    """A record of zeros that are skipped, not written. Its checksum is 0, which torch.save also uses for none."""
    info = zipfile.ZipInfo(name)
    info.file_size = info.compress_size = size
    info.CRC = 0
    info.header_offset = archive.fp.tell()
    archive.fp.write(info.FileHeader())
    archive.start_dir = archive.fp.seek(size, 1)
    archive.filelist.append(info)


def write_checkpoint(path, gigabytes):
    """Returns the number of tensors. The last one, "last", is [[1.5]]."""
    count = gigabytes * 256
    entries = b"".join(text(f"layers.{key}.weight") + tensor(str(key), SIDE) for key in range(count))
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("archive/data.pkl", b"\x80\x02}(" + entries + text("last") + tensor("last", 1) + b"u.")
        for key in range(count):
            add_hole(archive, f"archive/data/{key}", SIDE * SIDE * 4)
        archive.writestr("archive/data/last", struct.pack("<f", 1.5))
        archive.writestr("archive/version", "3\n")
    return count + 1


if __name__ == "__main__":
    write_checkpoint(sys.argv[1], int(sys.argv[2]))
