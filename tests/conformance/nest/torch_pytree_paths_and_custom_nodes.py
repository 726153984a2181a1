# Key paths, is_leaf, registered classes and the other containers of torch.utils._pytree.
from collections import defaultdict, deque, namedtuple
import torch
import torch.utils._pytree as pytree

State = namedtuple("State", "h c")

class Box:
    def __init__(self, items):
        self.items = items

pytree.register_pytree_node(Box, lambda box: (box.items, "box"), lambda items, _: Box(items))
tree = {"s": State(torch.ones(2), [1, None]), 3: deque([4], 5), "d": defaultdict(list, k=(6,))}
pairs, spec = pytree.tree_flatten_with_path(tree)
print(pairs, [pytree.keystr(path) for path, _ in pairs], pytree.key_get(tree, pairs[1][0]))
print(spec, spec.num_nodes, spec.num_children, spec.child(0).context, spec.is_leaf(), spec == pytree.tree_structure(tree))
print(pytree.tree_map_only(torch.Tensor, lambda t: t * 2, tree))
print(pytree.tree_map_with_path(lambda path, leaf: len(path), tree))
print(pytree.tree_leaves(tree, is_leaf=lambda node: isinstance(node, tuple)))
print(pytree.tree_map(str, Box([1, (2,)])).items, pytree.tree_structure(Box([1])))
print(pytree.tree_all(bool, [1, [2]]), pytree.tree_any_only(int, lambda n: n > 5, tree), list(pytree.tree_iter([[1], 2])))
print(pytree.tree_flatten(torch.tensor([[1, 5]]).max(1)))
print(pytree.tree_map(lambda a, b: b, [0, 0], [[1], {"k": 2}]))
for a, b in [(Box([1]), [1]), (State(1, 2), namedtuple("Other", "h c")(1, 2)), ({"a": 1}, [1])]:
    try:
        pytree.tree_map(max, a, b)
    except ValueError as e:
        print(str(e).split(" at 0x")[0])
