"""Real PyTorch and the interpreter take the same steps in every conformance program that uses only torch."""

import unittest

import agreement
from recorded import CLI


class Agreement(unittest.TestCase):
    def test_no_program_differs(self):
        for program in agreement.programs():
            with self.subTest(f"{program.parent.name}/{program.name}"):
                self.assertEqual(agreement.differences_of(CLI, program), [])
