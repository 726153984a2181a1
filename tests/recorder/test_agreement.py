"""Real PyTorch and the interpreter take the same steps in every conformance program, but for what a mode cannot see."""

import re
import unittest

import agreement
from recorded import CLI

FUSED = r"TransformerEncoder|nn\.Transformer\("
# What in a program's source explains which kinds of difference. docs/testing.md gives the reasons.
EXPLAINED = {
    r"view_as_complex": r"number of inputs: (cat|stack)$|only interpreted: to$",
    r"\.conj\(": r"only recorded: conj$|sharing: mul$",
    r"jacobian": r"only recorded",
    FUSED: r".",
    r"num_workers|jit\.script|def backward|_hook\(|checkpoint\(": r"only (interpreted|recorded)",
    r"backward\(|grad\(": r"[^:]*: (backward|grad)$",
    r"Tensor\(|torch\.range\(|\.set_\(": r"only interpreted: (\w*Tensor|range|set_)$",
    r"except\b": r"[^:]*, failing",
    r"nested": r"(sharing|kind|number of inputs): |(shape|only interpreted): getitem",
    r"\.apply\(": r"only recorded: view_as$",
}


class Agreement(unittest.TestCase):
    def test_every_difference_is_explained(self):
        for program in agreement.programs():
            source = program.read_text("utf-8")
            allowed = [kinds for sign, kinds in EXPLAINED.items() if re.search(sign, source)]
            with self.subTest(f"{program.parent.name}/{program.name}"):
                found = agreement.differences_of(CLI, program)
                if not re.search(FUSED, source):
                    self.assertNotIn("output changed by recording", [kind for kind, _ in found])
                self.assertEqual([each for each in found if not any(re.match(kinds, each[0]) for kinds in allowed)], [])
