"""Programs for the errors of backward passes. Their messages give few sizes."""

from __future__ import annotations as _annotations

from engine.error_programs.matching import EXAMPLE, Paste, fixed, lines, recipe, spelled, ways_out


def _with_weights(*statements: str, sizes: str = "") -> str:
    return lines(f"w = torch.randn({sizes or 3}, requires_grad=True){'' if sizes else EXAMPLE}", *statements)


fixed(_with_weights("loss = w * w", "loss.backward()"), "grad can be implicitly created only for scalar outputs")
fixed(
    _with_weights("array = w.numpy()", ways_out("array = w.detach().numpy()")),
    "Can't call numpy() on Tensor that requires grad",
)
fixed(
    _with_weights("(w * w).detach().sum().backward()", ways_out("(w * w).sum().backward()")),
    "element 0 of tensors does not require grad and does not have a grad_fn",
)
fixed(
    _with_weights("w[0] = 1", ways_out("with torch.no_grad(): w[0] = 1")),
    "a view of a leaf Variable that requires grad is being used in an in-place",
)
fixed(
    _with_weights("w -= 0.1", ways_out("with torch.no_grad(): w -= 0.1")),
    "a leaf Variable that requires grad is being used in an in-place",
)
fixed(
    _with_weights("hidden = w * w", "hidden.sum().backward()", "hidden.mean().backward()"),
    "Trying to backward through the graph a second time",
)


@recipe("modified by an inplace operation: [torch.FloatTensor [<ns>]]")
def changed_since_saved(paste: Paste, sizes: list[int]) -> str:
    makers = {"Sigmoid": "w.sigmoid()", "Tanh": "w.tanh()", "Exp": "w.exp()", "Softmax": "w.softmax(-1)"}
    made = next((call for name, call in makers.items() if f"of{name}" in paste.squeezed), "w.relu()")
    return _with_weights(f"y = {made}", "y += 1", "y.sum().backward()", sizes=spelled(sizes) or "()")
