import functools


def describe(name, size=3, *dims, dtype="float32", **options):
    """Say what was passed.

    Second paragraph.
    """
    return name, size, dims, dtype, options


print(describe("x"), describe("x", 1, 2, 3, dtype=None, pin=True))
print(describe(*["a", 5], **{"dtype": "int8", "extra": 1}), repr(describe.__doc__))


def counter():
    count = 0

    def step(by=1):
        nonlocal count
        count += by
        return count

    return step


step = counter()
print(step(), step(5), counter()(), step.__qualname__)
print([f() for f in [lambda: i for i in range(3)]], [f() for f in [lambda i=i: i for i in range(3)]])

total = 0


def add(n):
    global total
    total += n


add(2), add(3)
print(total)


def logged(prefix):
    def decorate(function):
        @functools.wraps(function)
        def wrapper(*args, **kwargs):
            print(prefix, function.__name__, args, kwargs)
            return function(*args, **kwargs)

        return wrapper

    return decorate


@logged("calling")
def area(w: int, h: "int" = 2) -> float:
    return w * h


print(area(3, h=4), area.__name__)


def shared(item, bucket=[]):
    bucket.append(item)
    return bucket


shared(1)
print(shared(2))


def strict(a, b, /, c, *, d):
    pass


def unbound():
    print(total)
    total = 1


def endless(n):
    return endless(n + 1) + 1


def depth(n):
    return 0 if n == 0 else 1 + depth(n - 1)


print(depth(900))
for attempt in [
    lambda: strict(),
    lambda: strict(1, 2),
    lambda: strict(1),
    lambda: strict(1, 2, 3),
    lambda: strict(1, 2, 3, 4),
    lambda: strict(1, 2, 3, 4, d=1),
    lambda: strict(1, 2, 3, c=1, d=1),
    lambda: strict(1, b=2, c=3, d=4),
    lambda: describe("x", name="y"),
    lambda: describe(name=1, **{"name": 2}),
    lambda: describe(**[1]),
    lambda: shared(1, 2, 3),
    lambda: shared(1, buckets=2),
    lambda: shared(1, colour=2),
    lambda: counter(1),
    lambda: (5)(),
    unbound,
    lambda: endless(0),
]:
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)

first, *middle, (a, b), last = [1, 2, 3, (4, 5), 6]
print(first, middle, a, b, last)
a, b = b, a
x = y = [0]
print(a, b, x is y, [*x, *"ab"], {**{"k": 1}, "j": 2})
if (n := len(middle)) > 1:
    print(n, [last := v * 2 for v in middle], last)
for value in [(1,), (1, 2, 3), 5, "ab"]:
    try:
        p, q = value
        print(p, q)
    except (ValueError, TypeError) as error:
        print(error)
del a, x[0]
print(y)
print(a)
