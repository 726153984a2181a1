items = list(range(8))
print(items[2:5], items[::-2], items[-3:], items[5:2], items[:100], items[6:1:-2], items[::-1][:2], items[True])
items[1:3] = "abc"
items[::4] = [None] * 3
del items[-2:], items[::3]
items.insert(-1, 9), items.extend((7, 7)), items.remove(7), items.reverse()
print(items, items.pop(), items.pop(0), items.index(9), items.count(None), items.copy() == items)
rows = [[0] * 2] * 2
rows[0][0] += 1
rows += [rows]
print(rows, (1,), (), (1, 2) + (3,), (1, 2) < (1, 3), [1] < [1, 0], [1, 2] == (1, 2), tuple("ab") * 2)
words = ["pear", "fig", "apple", "kiwi"]
print(sorted(words, key=len), sorted(words, key=len, reverse=True), min(words), max(words, key=len), max([], default=0), min(3, 1, 2))
print(sorted([n * 37 % 101 for n in range(100)]) == [n for n in range(101) if n != 64], sorted(enumerate(words, 1), key=lambda p: p[1]))
print(list(zip(*[(1, "a"), (2, "b")])), list(map(pow, [2, 3], [2, 2])), list(filter(None, [0, 1])), list(reversed(range(3))), all([]))
r = range(10, 0, -3)
print(r, list(r), len(r), r[-1], r[1:], 4 in r, 5 in r, r.index(4), range(0) == range(2, 2), slice(1, None).indices(5), slice(3), ...)

d = {"b": 1, "a": 2}
d["c"] = d.setdefault("a", 0) + d.get("z", 5)
d.update([("d", 0)], b=9)
print(d, d.keys(), d.values(), d.items(), list(reversed(d)), d.pop("a"), d.pop("q", None), d.popitem(), "b" in d, len(d))
print(d | {"e": 1}, dict(zip("xy", (1, 2)), z=3), dict.fromkeys("ab", 0), d.keys() & {"b"}, d == {"c": 7, "b": 9}, {1: "a", 1.0: "b", True: "c"})
big = {n: n for n in range(100)}
for n in range(99):
    del big[n]
    big[-n - 1] = n
print(len(big), list(big)[:3], {(1, 2): "tuple"}[1, 2])

print({5, 3, 100, 8, 64, 17}, set([8, 0, 16, 1, 9]), {n * 7 for n in range(20)}, set(), frozenset({1, 2}), {-1, -2, 2.5}, {(1, 2), (0, 5), (3, 3)})
a, b = {1, 2, 3, 40}, {3, 40, 5}
print(a | b, a & b, a - b, a ^ b, a <= b, {3} < b, a.union([9], [17]), a.isdisjoint([7]), a.issuperset([1]), set(range(30)) - set(range(4, 28)))
a.discard(1), a.add(33), a.remove(2)
a |= {8}
print(a, a.pop(), {frozenset([1]): 1}, {8, 16, 24}, {24, 16, 8, 32, 40})


def grow_while_reading():
    for key in d:
        d[key + "x"] = 0


for attempt in [
    lambda: items[10], lambda: items["a"], lambda: (1,)[1], lambda: (1,)[0, 0], lambda: [].pop(), lambda: [1].pop(3), lambda: [].remove(1),
    lambda: [].index(1), lambda: items[::0], lambda: items[1.0:], lambda: [1] + (2,), lambda: d["zz"], lambda: {[1]: 2}, lambda: dict([1]),
    lambda: dict([(1, 2, 3)]), lambda: set().pop(), lambda: sorted([1, "a"]), lambda: max([]), lambda: len(5), lambda: iter(5), lambda: 5[0],
    lambda: items.append(), lambda: items.append(1, 2), lambda: len(), lambda: list(zip([1], [], strict=True)), lambda: range(), lambda: 1 in 5,
    lambda: sum(["a"]), lambda: next([]), lambda: items.shape, lambda: (1,).append, lambda: items.sort(reversed=True), grow_while_reading,
    lambda: isinstance(1, 2), lambda: reversed({1}), lambda: [*5],
]:
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__, error)
(1, 2)[0] = 3
