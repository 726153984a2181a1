from abc import ABC, abstractmethod


class Shape:
    count = 0

    def __init__(self, *sizes):
        self.sizes = sizes
        self.__secret = 1
        Shape.count += 1

    @property
    def rank(self):
        return len(self.sizes)

    @rank.setter
    def rank(self, value):
        self.sizes = self.sizes[:value]

    @staticmethod
    def product(sizes):
        result = 1
        for size in sizes:
            result *= size
        return result

    @classmethod
    def square(cls, side):
        return cls(side, side)

    def __repr__(self):
        return f"{self.__class__.__name__}{self.sizes}"

    def __len__(self):
        return self.product(self.sizes)

    def __getitem__(self, index):
        return self.sizes[index]

    def __eq__(self, other):
        return isinstance(other, Shape) and self.sizes == other.sizes

    def __lt__(self, other):
        return len(self) < len(other)

    def __add__(self, other):
        return Shape(*self.sizes, *other.sizes) if isinstance(other, Shape) else NotImplemented

    def __rmul__(self, factor):
        return Shape(*(factor * size for size in self.sizes))

    def __call__(self, axis):
        return self.sizes[axis]

    def __neg__(self):
        return Shape(*self.sizes[::-1])


class Grid(Shape):
    def __init__(self, rows, columns):
        super(Grid, self).__init__(rows, columns)
        self.name = "grid"


s, g = Shape(2, 3, 4), Grid.square(2)
print(s, g, s.rank, len(s), list(s), 3 in s, s + g, 2 * g, -s, s(1), Shape.count)
print(s != g, s > g, sorted([s, g]), max(s, g), vars(g), list(reversed(Shape(1, 2))))
s.rank = 1
s += g
print(s, type(g), Grid.__mro__, isinstance(g, (int, Shape)), issubclass(Shape, Grid), bool(Shape(0)))


class A:
    def who(self):
        return ["A"]


class B(A):
    def who(self):
        return ["B"] + super().who()


class C(A):
    def who(self):
        return ["C"] + super().who()


class D(B, C):
    def who(self):
        return ["D"] + [name for name in super().who()]


print(D().who(), [cls.__name__ for cls in D.mro()], A.who(D()))


class Registry:
    def __init__(self):
        object.__setattr__(self, "_parts", {})

    def __setattr__(self, name, value):
        if isinstance(value, Shape):
            self._parts[name] = value
        else:
            super().__setattr__(name, value)

    def __getattr__(self, name):
        if name in self.__dict__["_parts"]:
            return self._parts[name]
        raise AttributeError(f"no {name}")


r = Registry()
r.weight, r.size = g, 3
print(r.weight, r.__dict__, hasattr(r, "bias"), getattr(r, "bias", None))


class Config(dict):
    __getattr__ = dict.__getitem__

    def __missing__(self, key):
        return key.upper()


class Pair(tuple):
    def __new__(cls, a, b):
        return super().__new__(cls, (a, b))


class Stack(list):
    def __getitem__(self, index):
        return super().__getitem__(index) * 10


class Countdown:
    def __init__(self, n):
        self.n = n

    def __iter__(self):
        return self

    def __next__(self):
        if self.n == 0:
            raise StopIteration
        self.n -= 1
        return self.n


class Base(ABC):
    names = []

    def __init_subclass__(cls, tag="none"):
        Base.names.append((cls.__name__, tag))

    @abstractmethod
    def forward(self): ...


class Real(Base, tag="real"):
    __slots__ = ()

    def forward(self):
        return "ran"


class Point:
    __slots__ = ("x",)
    scale = 2
    scaled = [scale for scale in range(scale)]


print(Config(lr=1).lr, Config().other, Pair(1, 2), Stack([1, 2])[1], list(Countdown(3)), Real().forward(), Base.names)
for attempt in [
    Base,
    lambda: A(1),
    lambda: Grid(),
    lambda: s.missing,
    lambda: Shape.missing,
    lambda: hash(s),
    lambda: s + 1,
    lambda: s <= 1,
    lambda: A()[0],
    lambda: len(A()),
    lambda: list(A()),
    lambda: f"{A():5}",
    lambda: setattr(Point(), "y", 1),
    lambda: setattr([], "y", 1),
    lambda: delattr(s, "rank"),
    lambda: type("Bad", (A, B), {}),
    lambda: None.shape,
]:
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)
print(Point.scaled)
