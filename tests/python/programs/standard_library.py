from __future__ import annotations, print_function

import collections.abc
import copy
import itertools as it
import operator
import random
import sys
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from dataclasses import asdict, dataclass, field, replace
from enum import Enum, auto
from functools import cached_property, lru_cache, partial, reduce
from types import SimpleNamespace
from typing import Dict, Generic, List, NamedTuple, Optional, Sequence, Tuple, TypeVar, Union

State = namedtuple("State", "c, h", defaults=[0])
s = State(1, h=2)
print(s, s.c, s[1], s._replace(c=5), s._asdict(), State._fields, State._make([3, 4]), State(7), s == (1, 2), type(s), isinstance(s, tuple))


class Batch(NamedTuple):
    tokens: List[int]
    length: int = 0

    def longest(self):
        return max(self.tokens)


print(Batch([1, 5]), Batch([1, 5], 2).longest())
ordered = OrderedDict([("w", 1), ("b", 2)], z=3)
ordered.move_to_end("w")
print(ordered, ordered.keys(), ordered.items(), ordered.popitem(last=False), OrderedDict(), ordered == OrderedDict(w=1, z=3))
groups = defaultdict(list)
for word in "a bb cc d".split():
    groups[len(word)].append(word)
counts = Counter("abracadabra")
print(groups, counts, counts.most_common(2), counts["z"], counts - Counter("aab"), counts.total(), sorted(Counter(a=2).elements()))
window = deque([1, 2, 3], maxlen=3)
window.append(4), window.rotate(1), window.appendleft(0)
print(window, window[0], window.popleft(), len(window), list(window))
print(isinstance([], collections.abc.Sequence), isinstance(ordered, collections.abc.Mapping), isinstance(1, collections.abc.Iterable))

T = TypeVar("T")


class Box(Generic[T]):
    pass


class IntBox(Box[int]):
    pass


print(Tuple[int, ...], Dict[str, List[int]], Optional[int], list[int], int | None, isinstance(1, int | str), isinstance((), Sequence))
print(isinstance(None, Optional[int]), isinstance(1.0, Union[int, str]), isinstance(IntBox(), Box))


@dataclass
class Config:
    hidden: int
    layers: int = 2
    sizes: list = field(default_factory=list)

    def __post_init__(self):
        self.sizes.append(self.hidden)

    @cached_property
    def total(self):
        print("computed")
        return self.hidden * self.layers


@dataclass(frozen=True, order=True)
class Key:
    a: int


config = Config(8)
print(config, config == Config(8, 2), asdict(config), replace(config, layers=1, sizes=[]), config.total, config.total, {Key(1)}, Key(1) < Key(2))


class Mode(Enum):
    TRAIN = auto()
    EVAL = auto()


print(Mode.TRAIN, list(Mode), Mode(2).name, Mode["TRAIN"].value, SimpleNamespace(a=1))
nested = {"a": [1, [2]], "c": config, "s": s}
shallow, deep = copy.copy(nested), copy.deepcopy(nested)
nested["a"][1].append(3), config.sizes.clear()
print(shallow, deep)
print(list(it.chain([1], "ab")), list(it.chain.from_iterable([[1], [2]])), list(it.accumulate([1, 2, 3], operator.mul)), list(it.islice(it.count(5), 1, 6, 2)))
print(list(it.product("ab", repeat=2)), list(it.permutations(range(3))), list(it.combinations(range(4), 3)), list(it.zip_longest([1, 2], [3], fillvalue=0)))
print([(k, list(g)) for k, g in it.groupby("aabccc")], [k for k, _ in it.groupby([1, 1, 2])], list(it.pairwise("abc")), list(it.batched(range(5), 2)))
print(list(it.islice(it.cycle("ab"), 3)), list(it.repeat(0, 2)), [list(t) for t in it.tee("ab")], list(it.takewhile(bool, [1, 0, 1])))


@lru_cache(maxsize=None)
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


print(fib(100), fib.cache_info(), reduce(operator.add, [1, 2, 3]), partial(int, base=2)("11"), sorted([(1, "b"), (2, "a")], key=operator.itemgetter(1)))
random.seed(42)
deck = list(range(10))
random.shuffle(deck)
print(deck, random.random(), random.randint(1, 6), random.choice("abc"), random.sample(range(10), 3), random.sample(range(1000), 4), random.uniform(-1, 1))
print(random.gauss(0, 1), random.gauss(), random.normalvariate(), random.choices("ab", [1, 3], k=5), random.randrange(0, 100, 7), random.getrandbits(70))
print(random.Random(0).random(), random.Random(2**40).random(), sys.maxsize)
sys.stdout.write("direct\n")
for attempt in [
    lambda: State(), lambda: State(1, 2, 3), lambda: setattr(s, "c", 1), lambda: s._replace(q=1), lambda: Config(), lambda: Config(1, depth=2),
    lambda: setattr(Key(1), "a", 2), lambda: deque().pop(), lambda: Mode(5), lambda: random.randint(2, 1), lambda: namedtuple("P", "a a"),
]:
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__, error)
