"""Record what the real libraries give for each lesson, at its defaults and at the extremes of its controls.

usage: PYTHON record_lessons.py      once with the pinned PyTorch, and once with TensorFlow

A lesson whose imports this Python lacks keeps its recording.
"""

import ast
import contextlib
import io
import itertools
import json
import re
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
RECORDING = HERE / "recorded_lessons.json"
CONTROL = re.compile(r"^(\w+) = (.+?)  #@param ?(.*)$", re.MULTILINE)


def extremes(value, form):
    """The lowest setting comes first, and the highest last."""
    bounds = {key: int(bound) for key, bound in re.findall(r"(min|max):(-?\d+)", form)}
    low, high = bounds.get("min", 1), bounds.get("max")
    if form.startswith("["):
        return ast.literal_eval(form)
    if "axes" in form:
        return list(itertools.permutations(range(len(value))))
    if isinstance(value, bool):
        return [False, True]
    if isinstance(value, list):
        others = len(value) - 1
        return [[low] * len(value), [high] + [low] * others, [low] * others + [high], [high] * len(value)]
    return list(range(low, high + 1)) if high - low < 6 else [low, high]


def settings_of(text):
    """The defaults, each control moved alone, and then all of them at either end."""
    options = {name: extremes(ast.literal_eval(value), form) for name, value, form in CONTROL.findall(text)}
    defaults = {name: ast.literal_eval(value) for name, value, _ in CONTROL.findall(text)}
    wanted = [defaults] + [defaults | {name: value} for name, values in options.items() for value in values]
    wanted += [{name: values[end] for name, values in options.items()} for end in (0, -1)]
    as_code = [{name: repr(value).replace("'", '"') for name, value in each.items()} for each in wanted]
    return [each for place, each in enumerate(as_code) if each not in as_code[:place]]


def run(source):
    """Give the program's globals and its output, with its error last."""
    names, printed = {"__name__": "__main__"}, io.StringIO()
    with contextlib.redirect_stdout(printed):
        try:
            exec(source, names)
        except ModuleNotFoundError:
            raise
        except Exception as error:
            print(f"{type(error).__name__}: {error}", end="")
    return names, printed.getvalue()


def value_after(source, expression):
    names, _ = run(source)
    *statements, last = expression.split("; ")
    try:
        exec("\n".join(statements), names)
        return str(eval(last, names))
    except Exception as error:
        return type(error).__name__


def solution(source, cell):
    def values(pattern):
        return [value_after(source, expression) for expression in re.findall(pattern, cell)]

    return {
        "answer": values(r"<!-- answer: (.*) -->")[0],
        "choices": sorted(set(values(r"<!-- (?:answer|wrong): (.*) -->"))),
        "quotes": {quoted: value_after(source, quoted) for quoted in re.findall(r"\{\{(.*?)\}\}", cell)},
    }


def case(text, settings):
    source = CONTROL.sub(lambda line: f"{line[1]} = {settings[line[1]]}", text)
    questions = [solution(source, cell) for cell in text.split("# %%") if "<!-- answer:" in cell]
    return {"settings": settings, "output": run(source)[1], "questions": questions}


def main():
    warnings.simplefilter("ignore")
    before = json.loads(RECORDING.read_text("utf-8")) if RECORDING.exists() else []
    cases = []
    for path in sorted(HERE.parent.parent.glob("assets/lessons/*.py")):
        name, text = path.stem.split("_", 1)[1], path.read_text("utf-8")
        try:
            with TemporaryDirectory() as scratch, contextlib.chdir(scratch):
                cases += [{"lesson": name} | case(text, settings) for settings in settings_of(text)]
        except ModuleNotFoundError:
            print("left alone:", name)
            cases += [each for each in before if each["lesson"] == name]
    RECORDING.write_text("[\n" + ",\n".join(map(json.dumps, cases)) + "\n]\n", "utf-8")


if __name__ == "__main__":
    main()
