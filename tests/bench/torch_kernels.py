"""Times PyTorch's kernels on request, on one thread. kernel_rows.py describes the requests."""

import os
import sys
import time
from collections.abc import Callable, Iterator

os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = "1"

import torch  # noqa: E402
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence  # noqa: E402

Operation = Callable[[], torch.Tensor]


def read_list(numbers: Iterator[int]) -> list[int]:
    return [next(numbers) for _ in range(next(numbers))]


def prepare(kind: str, numbers: Iterator[int]) -> Operation:
    source = torch.rand(read_list(numbers))
    entries = read_list(numbers)
    if kind == "permute":
        return lambda: source.permute(entries).contiguous()
    lengths = torch.tensor(entries)
    if kind == "pack":
        return lambda: pack_padded_sequence(source, lengths, True, False).data
    packed = pack_padded_sequence(source, lengths, True, False)
    return lambda: pad_packed_sequence(packed, True)[0]


def seconds_per_call(operation: Operation, calls: int) -> float:
    start = time.thread_time()
    for _ in range(calls):
        operation()
    return (time.thread_time() - start) / calls


def main() -> None:
    torch.set_num_threads(1)
    operations: list[Operation] = []
    for line in sys.stdin:
        kind, *words = line.split()
        if kind == "time":
            print(*(seconds_per_call(operation, int(words[0])) for operation in operations), flush=True)
        else:
            operation = prepare(kind, map(int, words))
            count = operation().numel()
            operations = [operation, torch.ones(count).clone]
            print(count, flush=True)


if __name__ == "__main__":
    main()
