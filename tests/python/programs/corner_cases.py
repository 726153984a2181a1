from collections import OrderedDict


class Layer:
    @property
    def weight(self):
        return self.missing

    def __getattr__(self, name):
        raise AttributeError(f"'Layer' object has no attribute '{name}'")


class Typed:
    def __set_name__(self, owner, name):
        self.name = "_" + name

    def __get__(self, instance, owner):
        return getattr(instance, self.name, "unset")

    def __set__(self, instance, value):
        setattr(instance, self.name, int(value))


class Counted(type):
    made = []

    def __call__(cls, *args):
        Counted.made.append(cls.__name__)
        return super().__call__(*args)


class Model(metaclass=Counted):
    size = Typed()

    def __index__(self):
        return 2

    def __getitem__(self, key):
        return key

    def __format__(self, spec):
        return f"<{spec}>"

    def __iadd__(self, other):
        self.size = other
        return self


m = Model()
print(m.size, Counted.made, "abc"[m], [0] * m, list(range(m)), f"{m:any thing}", m[1:2, ..., None, ::-1], m[1,], m[*"ab"], m[()])
m += 3.7
mode = "train"
print(m.size, vars(m), mode is "train")


def trace(value):
    print(value, end=" ")
    return value


table = {trace("k"): trace(1)}
table[trace("k")] += trace(2)
table[trace("j")] = trace(3)
trace(0) < trace(1) < trace(0) < trace(9)
print(table)
x = "outer"
print([x for x in x][:2], x, [lambda: x for x in "ab"][0]())


def scopes():
    y = 1

    class Inner:
        y = 2

        def get(self):
            return y

    return Inner.y, Inner().get(), Inner.__qualname__, sorted(locals())


print(scopes(), -2**2, 2**-1, not 1 == 2, 1 if 0 else 2 if 0 else 3, 1 + 2 * 3 % 4 << 1 | 8, 1if 1else 0)
形状 = match = type_ = 1; print(形状, match);
for attempt in [lambda: Layer().weight, lambda: OrderedDict().eval(), lambda: OrderedDict()(), lambda: trace(*5), lambda: print(*None)]:
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)
for attempt in [lambda: float(1, 2), lambda: format(5, ",b"), lambda: {1}.symmetric_difference(), lambda: bytes(7, "ascii"), lambda: {1}.discard({1})]:
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__, error)


class AttributeDict(dict):
    def __init__(self, **options):
        super().__init__(**options)
        self.__dict__ = self


options = AttributeDict(lr=1)
options["epochs"], options.seed = 2, 3
print(options.epochs, options)
