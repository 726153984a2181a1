#include "advice/axes/naming.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "advice/axes/declarations.hpp"
#include "advice/words.hpp"

namespace stridescope::advice {
namespace {

constexpr size_t most_views_remembered = 64;  // Of one storage.
constexpr size_t most_contradictions = 8;

// The axes of the tensors so far. A trace tells tensors apart only by storage, layout and name.
class AxisMemory {
 public:
  Axes* find(const Operand& operand) {
    return find(operand.tensor.storage().id(), operand.tensor.layout(), operand.name);
  }

  Axes* find(int64_t storage, const Layout& layout, std::string_view name = {}) {
    Axes* latest = nullptr;
    const auto views = views_.find(storage);
    if (views == views_.end()) return nullptr;
    for (size_t left = views->second.size(); left > 0; --left) {
      View* view = &views->second[left - 1];
      if (view->operand->tensor.layout() != layout) continue;
      if (view->operand->name == name) return &view->axes;
      if (latest == nullptr) latest = &view->axes;
    }
    return latest;
  }

  Axes& find_or_add(const Operand& operand) {
    if (Axes* known = find(operand)) return *known;
    Axes axes;
    for (const int64_t size : operand.tensor.sizes()) axes.push_back(new_axis(size));
    return add(operand, std::move(axes));
  }

  Axes& add(const Operand& operand, Axes axes) {
    std::vector<View>& views = views_[operand.tensor.storage().id()];
    // The first is the tensor that the others view.
    if (views.size() == most_views_remembered)
      views.erase(views.begin() + 1, views.begin() + most_views_remembered / 2);
    return views.emplace_back(View{&operand, std::move(axes)}).axes;
  }

 private:
  struct View {
    const Operand* operand;
    Axes axes;
  };

  std::unordered_map<int64_t, std::vector<View>> views_;
};

// The program, or a file that it imported.
struct CodeFile {
  CodeFile(const Source& code, const std::string* imported_text, SizeNames::AxisLookUp look_up)
      : imported(imported_text), source(code), declarations(declarations_in(code)), sizes(code, std::move(look_up)) {}

  // A step in an imported file is also at the program's call that led there. Nowhere, for one in another file.
  Range place_of(const Step& step) const {
    if (imported == nullptr) return {step.span.begin, step.span.end};
    const bool is_here = imported_text_of(step) == imported;
    return is_here ? Range{step.imported->span.begin, step.imported->span.end} : Range{SIZE_MAX, SIZE_MAX};
  }

  bool lies_in(const Step& step, Range range) const {
    return place_of(step).begin >= range.begin && place_of(step).end <= range.end;
  }

  const std::vector<const Declaration*>& declarations_around(const Step& step) {
    const auto [found, is_new] = around.try_emplace({place_of(step).begin, place_of(step).end});
    for (size_t place = 0; is_new && place < declarations.size(); ++place) {
      const Declaration& each = declarations[place];
      if (lies_in(step, each.holds_in) || lies_in(step, each.made_in)) found->second.push_back(&each);
    }
    return found->second;
  }

  const std::string* imported;
  const Source& source;
  std::vector<Declaration> declarations;
  SizeNames sizes;
  std::map<std::pair<size_t, size_t>, std::vector<const Declaration*>> around;
};

// The call of the user's code whose variables the step sees.
int64_t call_around(const Step& step) {
  const auto scopes = step.scopes();
  const auto call = std::find_if(scopes.rbegin(), scopes.rend(), [](const Scope& scope) {
    return scope.kind != Scope::Kind::Loop && !scope.is_library;
  });
  return call != scopes.rend() ? call->id : -1;
}

std::vector<std::string> names_of(const Axes& axes) {
  std::vector<std::string> names;
  for (const Axis& axis : axes) names.push_back(text_of(axis));
  if (std::all_of(names.begin(), names.end(), [](const std::string& name) { return name.empty(); })) names.clear();
  return names;
}

// Whether the words give an axis another size, or the name that another axis has.
bool contradicts(const std::vector<std::string>& words, const Axes& axes, const Sizes& sizes) {
  for (size_t axis = 0; axis < words.size(); ++axis) {
    if (const auto number = whole_number(words[axis]); number && *number != sizes[axis]) return true;
    const std::string own = text_of(axes[axis]);
    for (size_t other = 0; other < words.size() && !words[axis].empty() && own != words[axis]; ++other) {
      if (is_programs_name(axes[other]) && text_of(axes[other]) == words[axis] && words[other] != words[axis])
        return true;
    }
  }
  return false;
}

void give_names(Axes& axes, const std::vector<std::string>& words, Witness witness, bool renames) {
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    if (whole_number(words[axis]) || words[axis] == mixed_axis) continue;
    renames ? rename_axis(axes[axis], {words[axis], witness}) : suggest_name(axes[axis], {words[axis], witness});
  }
}

// "b i d, b j d -> b i j", by operand, with the result last.
std::vector<ShapeWords> sides_of(std::string_view pattern, bool has_letters) {
  std::vector<ShapeWords> sides;
  const size_t arrow = pattern.find("->");
  const auto add = [&](std::string_view side) {
    std::string spaced;
    for (const char letter : side) (spaced += letter) += has_letters && letter != '.' ? " " : "";
    for (size_t dots = spaced.find("..."); dots != std::string::npos; dots = spaced.find("...", dots + 3))
      spaced.insert(dots + 3, " ");
    sides.push_back(pattern_words(spaced));
  };
  const std::string_view left = pattern.substr(0, arrow);
  for (size_t begin = 0, end = 0; begin <= left.size(); begin = end + 1)
    add(left.substr(begin, (end = std::min(left.find(',', begin), left.size())) - begin));
  add(arrow == std::string_view::npos ? "..." : pattern.substr(arrow + 2));
  return sides;
}

class AxisNamer {
 public:
  AxisNamer(Trace& trace, const Source& source) : trace_(trace), program_(source, nullptr, axis_look_up()) {}

  std::vector<StepAxes> run() {
    std::vector<StepAxes> all;
    all.reserve(trace_.steps.size());
    for (; index_ < trace_.steps.size(); ++index_) all.push_back(axes_of(trace_.steps[index_]));
    // Only now are the names complete, since a later step may name an earlier axis.
    std::shared_ptr<const std::vector<Operand>> unnamed_live;
    AxisMemory replay;
    auto passed = trace_.scope_shapes.begin();
    for (size_t index = 0; index < all.size(); ++index) {
      Step& step = trace_.steps[index];
      write_names(step, all[index], replay);
      const bool is_as_before = std::exchange(unnamed_live, step.live) == step.live && index > 0;
      step.live = is_as_before ? trace_.steps[index - 1].live : with_names(step.live, replay);
      for (; passed != trace_.scope_shapes.end() && passed->end_step <= index + 1; ++passed)
        write_names(*passed, replay);
    }
    return all;
  }

 private:
  SizeNames::AxisLookUp axis_look_up() {
    return [this](std::string_view variable, int64_t axis) {
      const Axis* found = axis_in(variable, axis);
      return found != nullptr ? text_of(*found) : "";
    };
  }

  CodeFile& file_of(const Step& step) {
    const std::string* text = imported_text_of(step);
    if (text == nullptr) return program_;
    const Source& source = imported_sources_.try_emplace(text, *text).first->second;
    return imported_files_.try_emplace(text, source, text, axis_look_up()).first->second;
  }

  const Operand* variable_called(std::string_view name) const {
    const auto is_called = [&](const Operand& operand) { return operand.name == name; };
    const Step& step = trace_.steps[index_];
    // The variables are those of the next statement, which may lie in another function.
    const Step& next = trace_.steps[std::min(index_ + 1, trace_.steps.size() - 1)];
    for (const auto* operands : {&step.inputs, call_around(next) == call_around(step) ? step.live.get() : nullptr}) {
      if (operands == nullptr) continue;
      const auto found = std::find_if(operands->begin(), operands->end(), is_called);
      const bool is_new = std::any_of(step.outputs.begin(), step.outputs.end(), is_called) && operands != &step.inputs;
      if (found != operands->end() && !is_new) return &*found;
    }
    return nullptr;
  }

  // A variable that the step's own code reads, which may be gone once the step is done.
  const Operand* variable_read(std::string_view name) const {
    if (const Operand* operand = variable_called(name)) return operand;
    const Step* before = index_ > 0 ? &trace_.steps[index_ - 1] : nullptr;
    if (before == nullptr || !before->live || call_around(*before) != call_around(trace_.steps[index_])) return nullptr;
    const auto found = std::ranges::find(*before->live, name, &Operand::name);
    return found != before->live->end() ? &*found : nullptr;
  }

  const Axis* axis_in(std::string_view variable, int64_t axis) {
    const Operand* operand = variable_read(variable);
    if (operand == nullptr || axis < -operand->tensor.rank() || axis >= operand->tensor.rank()) return nullptr;
    return &memory_.find_or_add(*operand)[axis < 0 ? axis + operand->tensor.rank() : axis];
  }

  void declare(const CodeFile& file, const Declaration& declaration, const Operand& operand, Axes& axes, bool renames) {
    const auto words = declaration.words.spread_over(operand.tensor.rank());
    const bool is_order = declaration.witness == Witness::Order;
    // `h, w = x.shape` is true by itself, whatever the axes were called before.
    const bool is_doubted = !is_order && declaration.line > 0;
    if (words && !(is_doubted && contradicts(*words, axes, operand.tensor.sizes())))
      return give_names(axes, *words, declaration.witness, renames);
    // A note can stand only on a line of the program.
    if (!declaration.is_a_claim || &file != &program_ || noted_lines_.size() == most_contradictions) return;
    if (!noted_lines_.insert(declaration.line).second) return;
    std::vector<std::string> said = declaration.words.names, found;
    for (int64_t axis = 0; axis < operand.tensor.rank(); ++axis) {
      const std::string name = is_programs_name(axes[axis]) || is_mixed(axes[axis]) ? text_of(axes[axis]) + " " : "";
      found.push_back(name + std::to_string(operand.tensor.sizes()[axis]));
    }
    std::replace(said.begin(), said.end(), std::string(), std::string("_"));
    trace_.notes.push_back({NoteLevel::Info, declaration.line,
                            say("The comment says ({}), but {} has shape ({}).", fmt::to_string(fmt::join(said, ", ")),
                                operand.name, fmt::to_string(fmt::join(found, ", ")))});
  }

  void declare_inputs(CodeFile& file, const Step& step) {
    for (const Declaration* declaration : file.declarations_around(step)) {
      if (!file.lies_in(step, declaration->holds_in) || declaration->variable.empty()) continue;
      if (index_ > 0 && file.lies_in(trace_.steps[index_ - 1], declaration->made_in) &&
          declaration->is_on_its_statement)
        continue;
      const Operand* operand = variable_called(declaration->variable);
      const bool is_an_input =
          std::any_of(step.inputs.begin(), step.inputs.end(), [&](const Operand& input) { return &input == operand; });
      if (operand == nullptr || (!is_an_input && file.place_of(step).begin >= declaration->reassigned_at)) continue;
      declare(file, *declaration, *operand, memory_.find_or_add(*operand), true);
    }
  }

  void declare_outputs(CodeFile& file, const Step& step, StepAxes& axes) {
    const size_t end = file.place_of(step).end;
    const bool is_last = index_ + 1 == trace_.steps.size() || file.place_of(trace_.steps[index_ + 1]).end != end;
    // The variables of an imported function are not the program's, even if they are spelt alike.
    if (&file != &file_of(step) && !is_last) return;
    for (const Declaration* declaration : file.declarations_around(step)) {
      if (!file.lies_in(step, declaration->made_in)) continue;
      const bool gives_the_value = is_last && end == declaration->made_in.end;
      for (size_t output = 0; output < step.outputs.size(); ++output) {
        if (declaration->variable.empty() ? gives_the_value : step.outputs[output].name == declaration->variable)
          declare(file, *declaration, step.outputs[output], axes.outputs[output], declaration->is_on_its_statement);
      }
    }
  }

  // The pattern of the einops call or layer that a step is a part of.
  static std::string_view einops_pattern(const SizeNames& sizes, const Step& step) {
    const Source& source = sizes.source();
    const SyntaxNode* layer = sizes.layer_of(step);
    const SyntaxNode* call = layer != nullptr ? layer : sizes.call_of(step);
    if (call == nullptr) return "";
    const std::string& name = source.part(*call, 0).name;
    const bool is_einops = layer != nullptr
                               ? name == "Rearrange" || name == "Reduce"
                               : name == "rearrange" || name == "reduce" || name == "repeat" || name == "einsum";
    for (size_t place = name == "einsum" ? 2 : 1; is_einops && place < call->parts.size(); ++place) {
      const SyntaxNode& given = source.part(*call, place);
      const std::string_view code = source.text_of(given);
      if (given.kind == SyntaxNode::Kind::Constant && code.find("->") != std::string_view::npos)
        return code.substr(1, code.size() - 2);
    }
    return "";
  }

  // One einops call is up to a split, a reordering and a merge, which all have its place.
  static bool continues(const Step& step, const Step* earlier) {
    return earlier != nullptr && span_in_its_file(*earlier).end == span_in_its_file(step).end &&
           !earlier->outputs.empty() && !step.inputs.empty() &&
           earlier->outputs[0].tensor.shares_storage_with(step.inputs[0].tensor) &&
           earlier->outputs[0].tensor.layout() == step.inputs[0].tensor.layout() &&
           (earlier->scopes().empty() || step.scopes().empty() ||
            (earlier->scopes().back().id == step.scopes().back().id &&
             earlier->scopes().back().iteration == step.scopes().back().iteration));
  }

  static void name_by_words(const ShapeWords& side, Axes& axes, bool renames) {
    if (const auto words = side.spread_over(std::ssize(axes)))
      give_names(axes, *words, renames ? Witness::Variable : Witness::Letter, renames);
  }

  static ShapeWords ungrouped(const ShapeWords& side) {
    ShapeWords parts;
    for (size_t place = 0; place <= side.names.size(); ++place) {
      if (side.gap == place) parts.gap = parts.names.size();
      if (place == side.names.size()) break;
      for (const Factor& factor : axis_called(side.names[place], Witness::Variable, 0))
        parts.names.push_back(factor.name().text);
    }
    return parts;
  }

  // A new tensor whose sizes are read from another has its axes, and so also any name that they get later.
  void take_axes_of_model(const SizeNames& sizes, const Step& step, Axes& made) {
    const SyntaxNode* call = sizes.call_of(step);
    const bool is_like = step.op.ends_with("_like");  // These keep no input.
    if (call == nullptr || call->parts.size() < 2 ||
        !(is_like || (step.inputs.empty() && sizes.is_direct(*call, step))))
      return;
    const Source& source = sizes.source();
    const Sizes& shape = step.outputs[0].tensor.sizes();
    const SyntaxNode& first = source.part(*call, 1);
    const std::optional<ShapeQuery> whole = is_like ? ShapeQuery{&first} : shape_query(source, first);
    if (whole && !whole->axis) {
      const Operand* model = variable_read(source.text_of(*whole->tensor));
      if (model != nullptr && model->tensor.sizes() == shape) made = memory_.find_or_add(*model);
      return;
    }
    const std::vector<const SyntaxNode*> given = sizes_of_creation(step, *call, sizes);
    for (size_t axis = 0; axis < std::min(given.size(), made.size()); ++axis) {
      const std::optional<ShapeQuery> query = given[axis] != nullptr ? shape_query(source, *given[axis]) : std::nullopt;
      if (!query || !query->axis) continue;
      if (const Axis* own = axis_in(source.text_of(*query->tensor), *query->axis)) made[axis] = *own;
    }
  }

  StepAxes axes_of(const Step& step) {
    CodeFile& file = file_of(step);
    const SizeNames& sizes = file.sizes;
    declare_inputs(file, step);
    StepAxes axes;
    for (const Operand& input : step.inputs) axes.inputs.push_back(memory_.find_or_add(input));
    name_inputs_by_role(step, axes);

    const std::string_view pattern = einops_pattern(sizes, step);
    const Given* equation = step.flow == "einsum" && pattern.empty() ? step.argument("equation") : nullptr;
    const bool has_pattern = !pattern.empty() || equation != nullptr;
    const std::vector<ShapeWords> sides =
        has_pattern ? sides_of(equation != nullptr ? equation->text : pattern, equation != nullptr)
                    : std::vector<ShapeWords>{};
    const bool is_first = has_pattern && !continues(step, index_ > 0 ? &trace_.steps[index_ - 1] : nullptr);
    for (size_t input = 0; is_first && sides.size() == axes.inputs.size() + 1 && input < axes.inputs.size(); ++input)
      name_by_words(sides[input], axes.inputs[input], step.flow != "einsum");

    for (size_t output = 0; output < step.outputs.size(); ++output) {
      std::optional<Axes> of_pairs = flowed_complex_axes(step, output, axes.inputs, sizes);
      axes.outputs.push_back(of_pairs ? std::move(*of_pairs) : flowed_axes(step, output, axes.inputs, sizes));
    }
    if (step.outputs.empty()) return axes;
    take_axes_of_model(sizes, step, axes.outputs[0]);
    name_outputs_by_role(step, sizes, axes);
    if (!pattern.empty() && step.flow != "einsum") {
      const bool is_last = index_ + 1 == trace_.steps.size() || !continues(trace_.steps[index_ + 1], &step);
      Axes& made = axes.outputs[0];
      // A pattern says which cut is meant.
      for (size_t axis = 0; axis < made.size(); ++axis) {
        if (is_mixed(made[axis])) made[axis] = new_axis(step.outputs[0].tensor.sizes()[axis]);
      }
      if (is_last) name_by_words(sides.back(), made, true);
      if (!is_last && is_first && step.flow == "regroup") name_by_words(ungrouped(sides[0]), made, true);
    }
    declare_outputs(file, step, axes);
    if (&file != &program_) declare_outputs(program_, step, axes);
    for (size_t output = 0; output < step.outputs.size(); ++output)
      memory_.add(step.outputs[output], axes.outputs[output]);
    return axes;
  }

  static void write_names(Step& step, const StepAxes& axes, AxisMemory& replay) {
    for (size_t input = 0; input < step.inputs.size(); ++input) {
      step.inputs[input].axes = names_of(axes.inputs[input]);
      replay.find_or_add(step.inputs[input]) = axes.inputs[input];
    }
    for (size_t output = 0; output < step.outputs.size(); ++output) {
      step.outputs[output].axes = names_of(axes.outputs[output]);
      replay.add(step.outputs[output], axes.outputs[output]);
    }
    if (auto* packing = std::get_if<Packing>(&step.action)) {
      write_name(packing->padded, replay);
      write_name(packing->data, replay);
    }
    if (auto* padding = std::get_if<Padding>(&step.action)) write_name(padding->padded, replay);
  }

  static void write_names(ScopeShapes& shapes, AxisMemory& replay) {
    for (std::vector<PassedShape>* side : {&shapes.given, &shapes.returned}) {
      for (PassedShape& shape : *side) {
        if (const Axes* axes = replay.find(shape.storage, shape.layout)) shape.axes = names_of(*axes);
      }
    }
  }

  static void write_name(Operand& operand, AxisMemory& replay) {
    if (const Axes* axes = replay.find(operand)) operand.axes = names_of(*axes);
  }

  static std::shared_ptr<const std::vector<Operand>> with_names(const std::shared_ptr<const std::vector<Operand>>& live,
                                                                AxisMemory& replay) {
    if (!live) return live;
    std::vector<Operand> named = *live;
    for (Operand& operand : named) write_name(operand, replay);
    return std::make_shared<const std::vector<Operand>>(std::move(named));
  }

  Trace& trace_;
  CodeFile program_;
  std::map<const std::string*, Source> imported_sources_;
  std::map<const std::string*, CodeFile> imported_files_;
  AxisMemory memory_;
  size_t index_ = 0;
  std::set<int> noted_lines_;
};

}  // namespace

std::vector<StepAxes> name_axes(Trace& trace, const Source& source) { return AxisNamer(trace, source).run(); }

}  // namespace stridescope::advice
