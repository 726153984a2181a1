import math

print(7 / 2, 7 // 2, -7 // 2, 7 % -3, -7.5 // 2, 7.5 % -2, 2**10, 2**-1, 1 << 70, -5 >> 1, ~5, 6 & 3, 6 | 3, 6 ^ 3)
print(0.1 + 0.2, 1e16, 1e15, 1e-5, 0.0001, 1.5e300 * 1e10, -0.0, 100.0, 1 / 3, 5e-324, 0x_ff, 0b11, 0o17, 1_000, 1.0e3)
print(2**64, -(2**63), -(2**63) - 1, 2**63 - 1 + 1, 10**30 // 7**12, -(10**30) % 7**20, 10**30 / 3**50, (2**70) & -(2**65 + 9))
print(True + True, True & False, 1 == 1.0, 2**53 + 1 == float(2**53), int(1e20), float(10**25), -(2**63) // -1, -(2**70) >> 3)
print(round(2.5), round(3.5), round(2.675, 2), round(1234, -2), round(1250.0, -2), round(-0.4), round(5, 1), divmod(-7, 2))
print(int("  -12 "), int("ff", 16), int("0b11", 0), int(-3.9), float("-inf"), float("1_0.5"), abs(-2), pow(3, 200, 7))
print(hash(1.5), hash(-1), hash(2**62), hash((1, 2)), bin(-5), hex(255), (255).bit_length(), (2.0).is_integer())
print((258).to_bytes(2, "little"), int.from_bytes(b"\xff\xfe", "big", signed=True), sum([0.1] * 10), sum([1, 2.5], 1))
print(math.sqrt(2), math.floor(-2.5), math.ceil(2.1), math.log(100, 10), math.log2(8), math.prod([2, 3]), math.gcd(12, 18))
print(math.factorial(25), math.comb(10, 3), math.isqrt(10**20 + 5), math.hypot(3, 4), math.fsum([1e16, 1, -1e16]), math.log(10**400))
print(math.isclose(0.1 + 0.2, 0.3), math.exp(1), math.degrees(math.pi), math.inf, math.nan, math.modf(-2.5), math.lcm(4, 6))

x, name, width = 1234.5678, "loss", 9
print(f"{x:.2f}|{x:10.1f}|{x:<10.3e}|{x:,.0f}|{x:+.3g}|{x:.3}|{x:.4}|{x:.5}|{0.256:.1%}|{x:012,.1f}|{1.0:g}|{1e-7:G}|{-0.001:z.1f}")
print(f"{name:>8}|{name:*^9}|{name:.2}|{name!r:<8}|{name=}|{x = :.1f}|{x:{width}.{2}f}|{{}}|{'é'!a}|{name[0].upper()}")
print(f"{42:5d}|{42:<5}|{-42:05}|{255:#x}|{255:#010b}|{10**7:,}|{10**7:_}|{65:c}|{3:.1f}|{True}|{True:3}|{None}|{[1, 'a']}|{255:X}")
print(f"{"nested" + f'{width}'}", f"""{", ".join(f"{n:02}" for n in range(3))}""", f"{1 != 2}", f"{(lambda: 3)()}", rf"\d{width}")
print("{} {} {k}".format(1, "a", k=2), "{1}{0}{1}".format("a", "b"), "{0[1]} {d[k]:>3} {0[0].real}".format([7, 8], d={"k": 5}))
print("{:{}.{}f}|{!r}".format(x, 8, 1, name), format(x, "e"), format(float("nan"), "f"), format(float("inf"), ">6"), format(7, "^5"))
print("%d %5.2f %s %r %-5s| %05d %+d %x %e %g %% %c %.3s %*d" % (3.9, x, None, "a", "b", -42, 1, 255, x, x, 65, "abcdef", 4, 2))
print("%(a)s %(b).1f" % {"a": 1, "b": 2}, "%s" % [1], "%s" % ((1, 2),), "%.3d" % 5)
for attempt in [
    lambda: 1 / 0, lambda: 1 // 0, lambda: 1 % 0, lambda: 1.0 / 0, lambda: 1.0 // 0, lambda: 1.0 % 0, lambda: 0**-1,
    lambda: divmod(1.0, 0), lambda: 10.0**400, lambda: 1 << -1, lambda: int("1.5"), lambda: int([]), lambda: float("x"),
    lambda: float(None), lambda: int(math.nan), lambda: 1 + "a", lambda: "a" + 1, lambda: "a" * 1.5, lambda: -"a", lambda: 1 < "a",
    lambda: 1.0 & 1, lambda: math.sqrt(-1), lambda: math.log(0), lambda: math.exp(1000), lambda: math.sqrt("a"), lambda: math.cube,
    lambda: f"{x:d}", lambda: f"{name:.2f}", lambda: f"{[1]:.2f}", lambda: f"{None:>5}", lambda: f"{3:.2d}", lambda: f"{3:zz}",
    lambda: "%d" % "a", lambda: "%d %d" % (1,), lambda: "%d" % (1, 2), lambda: "%f" % "a", lambda: "%y" % 1,
    lambda: "{} {}".format(1), lambda: "{a}".format(), lambda: "{".format(), lambda: round("a"), lambda: range(1.5), lambda: str(10**5000),
]:
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__, error)
