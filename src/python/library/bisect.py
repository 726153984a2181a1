def _first_not(is_before, items, low, high, key):
    high = len(items) if high is None else high
    while low < high:
        middle = (low + high) // 2
        if is_before(items[middle] if key is None else key(items[middle])):
            low = middle + 1
        else:
            high = middle
    return low


def bisect_left(a, x, lo=0, hi=None, *, key=None):
    return _first_not(lambda item: item < x, a, lo, hi, key)


def bisect_right(a, x, lo=0, hi=None, *, key=None):
    return _first_not(lambda item: not x < item, a, lo, hi, key)


def insort(a, x, lo=0, hi=None, *, key=None):
    a.insert(bisect_right(a, x if key is None else key(x), lo, hi, key=key), x)


bisect = bisect_right
