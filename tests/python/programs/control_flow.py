import contextlib

for i in range(5):
    if i == 1:
        continue
    elif i == 3:
        break
    print(i)
else:
    print("not reached")
while i:
    i -= 1
else:
    print("done", i)


class ShapeError(ValueError):
    def __init__(self, shape):
        super().__init__(f"bad shape {shape}")
        self.shape = shape


def check(shape):
    try:
        if not shape:
            raise ShapeError(shape)
        1 / shape[0]
    except ShapeError as error:
        print("caught", error, error.shape, repr(error), error.args)
        return "handled"
    except (KeyError, ZeroDivisionError) as error:
        raise RuntimeError("wrapped") from error
    else:
        return "fine"
    finally:
        print("finally")


print(check(()), check((1,)))
try:
    check((0,))
except RuntimeError as error:
    print(error, repr(error.__cause__), repr(error.__context__))


def overridden():
    for _ in range(2):
        try:
            return 1
        finally:
            continue
    try:
        raise KeyError("k")
    finally:
        return 2


print(overridden(), str(KeyError("k")), repr(str(ValueError())), ValueError(1, 2))


class Scope:
    def __init__(self, name, swallow=False):
        self.name, self.swallow = name, swallow

    def __enter__(self):
        print("enter", self.name)
        return self.name

    def __exit__(self, kind, error, traceback):
        print("exit", self.name, kind, error)
        return self.swallow


with Scope("a", True) as a, Scope("b") as b:
    raise IndexError(a + b)
with (Scope("c") as c, Scope("d")):
    print(c)


@contextlib.contextmanager
def mode(name):
    print("on", name)
    try:
        yield name.upper()
    except ValueError as error:
        print("suppressed", error)
    finally:
        print("off", name)


with mode("eval") as shown:
    print(shown)
    int("x")
with contextlib.suppress(KeyError):
    {}[1]
try:
    try:
        with mode("train"):
            [][0]
    except IndexError:
        raise
except LookupError as error:
    print(error)
try:
    with 5:
        pass
except TypeError as error:
    print(error)
print(1 < 2 < 3, 1 < 3 < 2, 0 or "" or None, 1 and [] and 2, not [], "a" if 0 else "b", 1 not in [1], None is not None)
assert i == 1, f"expected 1, got {i}"
