from builtins import abs

truth = bool
concat = add


def neg(a):
    return -a


def pos(a):
    return +a


def invert(a):
    return ~a


def not_(a):
    return not a


def is_(a, b):
    return a is b


def is_not(a, b):
    return a is not b


def contains(a, b):
    return b in a


def getitem(a, b):
    return a[b]


def setitem(a, b, c):
    a[b] = c


def _getter(read, keys):
    if len(keys) == 1:
        return lambda target: read(target, keys[0])
    return lambda target: tuple([read(target, key) for key in keys])


def _follow(target, path):
    for name in path.split("."):
        target = getattr(target, name)
    return target


# These are static methods so that, like the real objects, they do not bind when a class holds one.
def itemgetter(*keys):
    return staticmethod(_getter(getitem, keys))


def attrgetter(*paths):
    return staticmethod(_getter(_follow, paths))


def methodcaller(name, /, *args, **kwargs):
    return staticmethod(lambda target: getattr(target, name)(*args, **kwargs))
