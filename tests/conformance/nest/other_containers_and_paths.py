# Subclasses, deques, defaultdicts and ranges as structures, and the paths of leaves.
from collections import OrderedDict, defaultdict, deque, namedtuple
from tensorflow.python.util import nest

Pair = namedtuple("Pair", "a b")

class Named(Pair):
    pass

class Box:
    def __repr__(self):
        return "Box"

for s in [deque([1, [2]]), defaultdict(list, b=1, a=2), Named(1, {2: 3}), [b"ab", Box(), 1.5], {"k": range(2)}]:
    print(nest.flatten(s), nest.map_structure(str, s), nest.flatten_with_tuple_paths(s))
print(nest.flatten_with_joined_string_paths({"z": [1, Pair(2, 3)], "a": 4}), list(nest.yield_flat_paths(5)))
attempts = [
    lambda: nest.assert_same_structure(OrderedDict(a=1), [1]),
    lambda: nest.assert_same_structure(defaultdict(int, a=1), {"b": 1}),
    lambda: nest.assert_same_structure(deque([1]), (1,)),
    lambda: nest.assert_same_structure([[1], 2], [1]),
    lambda: nest.assert_same_structure([Box()], [[]]),
    lambda: nest.assert_same_structure(Pair(1, 2), Named(1, 2)),
    lambda: nest.assert_same_structure({"b": 1, "a": 2}, {"c": 1, "a": 2}),
    lambda: nest.pack_sequence_as({1: 0, "a": 0}, [1, 2]),
    lambda: nest.pack_sequence_as([0, 0], {"a": 1, "b": 2}),
    lambda: nest.pack_sequence_as([0, 0], {"a": 1, "b": 2}.values()),
    lambda: nest.pack_sequence_as([0, 0], range(2)),
    lambda: nest.pack_sequence_as(structure=(0,), flat_sequence=[[1]]),
    lambda: nest.flatten(),
]
for attempt in attempts:
    try:
        print(attempt())
    except Exception as e:
        print(type(e).__name__, e)
