import random
from collections import OrderedDict, deque

# A string that grows is never seen to change by another holder.
text = "a" * 3
kept, table = [text], {}
text += "b"
alias = text
text += "c"
text += "d"
table[text] = 1
text += "e"
hash(text)
text += "é"
print(kept, alias, table, text, len(text), {"aaabcdeé": 2}[text])
text += text
letters = iter(text)
text += "!"
print(text, len(list(letters)))
first = "b" * 2
second = first + "c"
first = first + "d"
third = first
first = first + "e"
first = first + "f"
second = first + second
print(first, second, third)


def rebind():
    global text
    kept.append(text)
    text = "other"
    return "+"


text += "?"
text += rebind()
print(kept, text)


class Loud(str):
    def __radd__(self, other):
        return "radd"


text += Loud("x")
print(text)

random.seed(1)
text = ""
for turn in range(300):
    text += random.choice(["a", "é", "中", "😀", "ab", ", "])
    start, stop = random.randint(-400, 400), random.randint(-400, 400)
    needle = random.choice(["", "a", "é中", "😀", ", a"])
    found = [text.find(needle, start, stop), text.rfind(needle, start, stop), text.count(needle, start, stop)]
    found += [text.find(needle, start), text.rfind(needle), text.startswith(needle, start), text.endswith(needle, 0, stop)]
    if turn % 5 == 0:
        print(found, text[turn], text[-turn], repr(text[start:stop][-4:]), repr(text[start:stop:-37]), repr(text[start::41]))

for limit in (None, 0, 1, 6):
    queue = deque(maxlen=limit)
    for turn in range(120):
        action, *values = random.choice(
            [("append", turn), ("appendleft", turn), ("extend", [turn, -turn]), ("pop",), ("popleft",), ("reverse",)]
            + [("rotate", random.randint(-9, 9)), ("__getitem__", random.randint(-5, 5)), ("__delitem__", -2)]
            + [("__setitem__", 1, turn), ("insert", 2, turn), ("count", turn - 1), ("extendleft", "ab")]
        )
        try:
            result = getattr(queue, action)(*values)
        except IndexError as error:
            result = error
        if turn % 8 == 0:
            print(action, values, result, list(queue), queue == deque(queue))
    print(queue, list(reversed(queue)))

cache = OrderedDict()
for turn in range(200):
    key = random.randrange(12)
    cache[key] = turn
    cache.move_to_end(key)
    while len(cache) > turn % 7:
        cache.popitem(last=turn % 3 == 0)
    if turn % 10 == 0:
        print(list(cache.items()))
