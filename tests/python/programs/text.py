import io
import string

s = "  The quick, brown fox  "
print(s.strip(), s.lstrip(), s.rstrip(" xo"), s.split(), s.split(","), s.split(None, 1), s.rsplit(None, 1), s.rsplit("o", 1), sep="|")
print(s.upper(), s.title(), s.swapcase(), "hELLO".capitalize(), "Привет".upper(), "ÉA".lower(), "a1".islower(), "Ab Cd".istitle())
print(s.find("o"), s.rfind("o"), s.find("z"), s.index("T", 1), s.count("o"), "abc".count(""), "abc".find("", 5), "ox" in s)
print(s.replace("o", "0"), s.replace("o", "", 1), "ab".replace("", "-"), "a.b.c".partition("."), "a.b.c".rpartition("."), "a".partition("."))
print("w.pt".endswith((".pt", ".pth")), "module.fc".startswith("fc", 7), "module.fc".removeprefix("module."), "a.py".removesuffix(".py"))
print("7".zfill(3), "-7".zfill(4), "ab".center(5, "*"), "abc".center(6), "a".ljust(3, "."), "a".rjust(3), "a\tb".expandtabs(4))
print("12".isdigit(), "".isdigit(), "a b".isalpha(), "形状".isalpha(), " \n".isspace(), "a_1".isidentifier(), "a1".isalnum())
print("a\nb\r\n\nc".splitlines(), "a\nb".splitlines(True), "-".join("abc"), "=" * 5, 2 * "ab", "a" "b", "a" < "b", string.punctuation)
word = "形状：2×3"
print(len(word), word[0], word[-1], word[::-1], word[1:4], list(word), word.find("2"), f"{word:>8}", ord("形"), chr(233), word.encode())
print(repr("it's"), repr('say "x"'), repr("'\""), repr("a\n\t\\\x00\xa0"), ascii(word), r"\n", "\x41\u0042\101", """a\
b""")
print("abc".translate(str.maketrans("ab", "xy", "c")), str(None), str([1, "a"]), str(b"ab", "utf-8"), max("hello"), sorted("bca"))
data = b"PK\x03\x04"
print(data, data[0], data[:2], len(data), list(data), data + b"'", data.hex(), data.startswith(b"PK"), b"K" in data, bytes(2), bytes([65]))
print(b"a,b".split(b","), b"-".join([b"a", b"b"]), b"\xe5\xbd\xa2".decode())
buffer = io.BytesIO()
print(buffer.write(b"line one\nline two"), buffer.tell(), buffer.read(), buffer.seek(0), buffer.read(4), buffer.readline(), list(buffer))
buffer.seek(-3, io.SEEK_END)
buffer.write(b"2")
print(buffer.getvalue(), buffer.getbuffer().nbytes)
with io.StringIO() as text:
    print("a", 1, sep="-", end="!", file=text)
    print(text.getvalue())
for attempt in [
    lambda: s[99], lambda: s["a"], lambda: s.index("z"), lambda: s.split(""), lambda: ",".join([1]), lambda: ",".join(1),
    lambda: 1 in s, lambda: s.nothing, lambda: s.upper(1), lambda: s.startswith(1), lambda: s.replace(1, 2), lambda: s.find(1),
    lambda: ord("ab"), lambda: data + "a", lambda: buffer.write("a"), lambda: print(1, sep=2), lambda: s.split(1),
]:
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__, error)
s[0] = "a"
