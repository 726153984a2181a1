#include "bindings/gradients/next_functions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "bindings/signature.hpp"

namespace stridescope::bindings {
namespace {

// Each op, as the first name of its row and its grad_fn, is one kernel in PyTorch. Its differentiable parameters are in
// the kernel's order.
struct KernelInputs {
  std::string_view ops, parameters;
};

constexpr KernelInputs kernel_inputs[] = {
    {"add/AddBackward0 sub/SubBackward0 mul/MulBackward0 div/DivBackward0 matmul/MmBackward0 matmul/MvBackward0 "
     "matmul/DotBackward0",
     "input other"},
    {"rsub/RsubBackward1", "input"},
    {"pow/PowBackward1", "input exponent"},
    {"mm/MmBackward0", "input mat2"},
    {"pow/PowBackward0 square/PowBackward0 sum/SumBackward0 sum/SumBackward1 mean/MeanBackward0 mean/MeanBackward1 "
     "neg/NegBackward0 abs/AbsBackward0 exp/ExpBackward0 log/LogBackward0 sqrt/SqrtBackward0 sin/SinBackward0 "
     "cos/CosBackward0 tanh/TanhBackward0 sigmoid/SigmoidBackward0 relu/ReluBackward0 view/ViewBackward0 t/TBackward0 "
     "transpose/TransposeBackward0 permute/PermuteBackward0 clone/CloneBackward0 flatten/ViewBackward0 "
     "reshape/ViewBackward0 max_pool1d/MaxPool2DWithIndicesBackward0",
     "input"},
    {"mse_loss/MseLossBackward0", "0 1"},
    {"linear/AddmmBackward0", "bias input weight"},
    {"linear/MmBackward0", "input weight"},
    {"conv1d/ConvolutionBackward0", "input weight bias"},
};

struct GradFnTypes {
  std::map<std::string_view, python::Type*> by_name;
};

Value function_value(Node& node) {
  if (node.name == unknown_grad_fn) unsupported("next_functions of {}", node.op);
  node.set_type(grad_fn_type(node));
  return node;
}

Value read_next_functions(const Args& args) {
  const auto& node = args.self<Node>();
  Values pairs;
  for (const auto& [input, is_transposed] : next_functions_of(node)) {
    Edge edge = input ? node.inputs[*input].edge : Edge{};
    if (edge && is_transposed) {
      const auto between = python::make<Node>("TBackward0");
      between->op = between->kernel = "t";
      between->add_input(edge);
      between->inputs.at(0).parameter = "input";
      edge = {between};
    }
    pairs.push_back(python::make_tuple({edge ? function_value(*edge.node) : Value(), edge.output}));
  }
  return python::make_tuple(std::move(pairs));
}

Value apply_own_backward(const Args& args) {
  Values arguments(args.positional.begin(), args.positional.end());
  auto& node = args.self<Node>();
  arguments[0] = saved_tensor_check(node);
  return python::call_method(node.context, "_apply", arguments);
}

Value read_function_name(const Args& args) {
  const std::string_view name = args.self<Node>().name;
  const bool is_qualified = python::names_in("AccumulateGrad CopySlices CopyBackwards")(name);
  return fmt::format("{}{}", is_qualified ? "torch::autograd::" : "", name);
}

}  // namespace

std::vector<NextFunction> next_functions_of(const Node& node) {
  if (node.leaf) return {};
  const std::string key = fmt::format("{}/{}", node.kernel, node.name);
  const auto* row = std::find_if(std::begin(kernel_inputs), std::end(kernel_inputs),
                                 [&](const KernelInputs& each) { return python::names_in(each.ops)(key); });
  if (row == std::end(kernel_inputs)) unsupported("next_functions of {}", node.op);
  std::vector<NextFunction> found;
  size_t connected = 0;
  for (const std::string_view parameter : split_text(row->parameters, " ")) {
    NextFunction& next = found.emplace_back();
    for (size_t at = 0; at < node.inputs.size(); ++at) {
      if (node.inputs[at].parameter == parameter) next.input = at;
    }
    next.is_transposed = node.kernel == "linear" && parameter == "weight";
    if (next.input) ++connected;
  }
  if (connected == 0 || connected != node.inputs.size()) unsupported("next_functions of {}", node.op);
  return found;
}

python::Type& grad_fn_type(const Node& node) {
  python::Type*& type = python::run_state<GradFnTypes>().by_name[node.name];
  if (type) return *type;
  type = &python::make_type(fmt::format("{}{}", node.context.is_none() ? "" : "torch.autograd.function.", node.name));
  type->real_names = [](std::string_view attribute) { return !attribute.starts_with("__"); };
  type->def("name", read_function_name, {0}).def_property("next_functions", read_next_functions);
  if (!node.context.is_none()) type->def("apply", apply_own_backward);
  if (node.leaf) type->def_property("variable", [](const Args& args) { return Value(args.self<Node>().leaf); });
  return *type;
}

}  // namespace stridescope::bindings
