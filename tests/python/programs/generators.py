def batches(items, size):
    for start in range(0, len(items), size):
        yield items[start : start + size]


print(list(batches(list(range(7)), 3)))


def walk(tree):
    if isinstance(tree, (list, tuple)):
        for child in tree:
            yield from walk(child)
    elif tree is not None:
        yield tree
    else:
        yield


print(list(walk([1, [2, (3, [None])], 4])))


def averager():
    total = count = 0
    while True:
        value = yield (total / count if count else None)
        if value is None:
            return count
        total, count = total + value, count + 1


def outer():
    seen = yield from averager()
    yield f"saw {seen}"


g = outer()
print(next(g), g.send(2), g.send(5), next(g), next(g, "end"))
g = averager()
next(g), g.send(1)
try:
    next(g)
except StopIteration as stop:
    print(stop.value)


def guarded():
    try:
        for i in range(2):
            yield i
        else:
            yield "else"
        raise ValueError("inside")
    except ValueError as error:
        yield str(error)
    finally:
        print("cleanup")


print(list(guarded()))
for item in guarded():
    break
print("after")
g = guarded()
print(next(g), g.throw(ValueError("thrown")))
g.close()


def noisy(n):
    print("making", n)
    return n


lazy = (noisy(n) for n in range(5) if n % 2 == 0)
print("nothing yet")
print(next(lazy), any(n > 1 for n in lazy), list(lazy), list(lazy))
print([(i, j) for i in range(3) for j in range(i) if i + j != 2], {k: v for k, v in zip("ab", range(2))})
print([[row[i] for row in [[1, 2], [3, 4]]] for i in range(2)], {n % 3 for n in range(9)}, sum(n * n for n in range(4)))


def leaky():
    yield next(iter([]))


print(list(leaky()))
