#pragma once

#include "python/eval/function.hpp"
#include "python/model/state.hpp"
#include "python/observer.hpp"

namespace stridescope::python {

// How a statement ended.
enum class Flow : uint8_t { Next, Break, Continue, Return, Yield };

// Runs the syntax tree of one module, class body or call.
//
// A generator needs no stack of its own. At a `yield` each enclosing statement notes how far it had got and returns;
// on the way back in, each takes its note and carries on from there.
class Frame {
 public:
  // Makes a frame the running one until the end of the scope.
  class Activation {
   public:
    explicit Activation(Frame& frame);
    Activation(const Activation&) = delete;
    Activation& operator=(const Activation&) = delete;
    ~Activation();

   private:
    DepthGuard guard_;
    Override<Frame*> frame_;
    Override<const Site*> site_;
    Override<int> depth_;
  };

  Frame(Module& module, Ref<Environment> environment, Dict* class_members = nullptr);

  // statements.cpp
  Flow execute(const ast::Nodes& block);
  Flow execute(const ast::Node& statement);
  // What `return` or `yield` gave.
  Value take_result() { return std::move(result_); }
  // Sets what the `yield` that is waiting will give, or raise.
  void prepare_resume(Value value, bool is_exception);
  // Whether a `try` or `with` is open around the `yield` that is waiting.
  bool has_pending_cleanup() const;
  // Calls this with the value of each expression statement, as a prompt prints them. Null in a script.
  using Show = void (*)(const Value&);
  void set_echo(Show show) { echo_ = show; }

  // expressions.cpp
  Value evaluate(const ast::Node& node);
  // Moves to the next combination of a comprehension's loops; `iterators` starts with the outermost alone.
  bool advance(const ast::Comprehension& comprehension, Values& iterators);

  // variables.cpp
  using Visitor = std::function<void(std::string_view, const Value&)>;
  // The variables of the function and of the comprehensions running in it; in a module, its globals.
  void visit_locals(const Visitor& visit) const;
  // As `visit_locals`, without a module's globals. Gives whether the frame is in a function or a class.
  bool visit_slots(const Visitor& visit) const;
  void visit_globals(const Visitor& visit, size_t most = SIZE_MAX) const;  // The newest `most` of them.
  bool is_library() const { return is_library_; }
  // Of the running operation, in a frame that is not the program's own.
  Site own_site() const { return own_site_ ? *own_site_ : Site{}; }
  const Frame* caller() const { return caller_; }
  Module& module() const { return module_; }
  // Frees the variables that no inner function can reach.
  void release_variables();
  void report_parameters(const ast::Function& function);

 private:
  using Form = ast::Form;

  struct Progress {
    size_t step = 0;
    Value held;
    bool needs_cleanup = false;
    Flow pending = Flow::Next;
  };

  // Counts a loop's rounds, and tells the observer.
  class LoopWatch {
   public:
    LoopWatch(Frame& frame, const Site& loop);
    LoopWatch(const LoopWatch&) = delete;
    LoopWatch& operator=(const LoopWatch&) = delete;
    ~LoopWatch();
    void next_iteration();

   private:
    Frame& frame_;
    const Site& loop_;
    Observer* observer_;
    int64_t iterations_ = 0;
  };

  struct CallArguments {
    Values positional;
    std::vector<Keyword> keywords;
    Values keyword_names;  // Owns the names that came from `**`.
  };

  void at(const ast::Node& node) { (is_program_ ? run_.site : own_site_) = &node.site; }

  // expressions.cpp
  Value evaluate_compound(const ast::Node& node);
  Value evaluate_or_none(const ast::Node* node) { return node ? evaluate(*node) : Value(); }
  bool test(const ast::Node& node);
  Value evaluate_not(const ast::Node& operand);
  Value evaluate_logical(const ast::Logical& node);
  Value evaluate_comparison(const ast::Comparison& node);
  bool is_same_object(const Value& left, const Value& right) const;
  void evaluate_into(const ast::Nodes& items, Values& values);
  Value evaluate_set(const ast::Display& node);
  Value evaluate_dict(const ast::Display& node);
  Value evaluate_template(const ast::Display& node);
  Value evaluate_field(const ast::FormatField& node);
  Value evaluate_comprehension(const ast::Comprehension& node);

  // calls.cpp
  Value evaluate_call(const ast::Call& node);
  void evaluate_arguments(const ast::Call& node, const Value& callee, CallArguments& arguments);
  Value implicit_super();
  Value make_closure(const ast::Function& node);

  // classes.cpp
  Value make_class(const ast::Define& node);

  // variables.cpp
  Value& slot_of(const ast::Variable& variable) const;
  Value load(const ast::Variable& variable);
  Value load_missing(const ast::Variable& variable);
  void store(const ast::Variable& variable, const Value& value);
  bool unbind(const ast::Variable& variable);
  void assign(const ast::Node& target, const Value& value);
  void assign_attribute(const ast::Attribute& target, const Value& object, const Value& value);
  void unpack(const ast::Display& targets, const Value& value);
  bool extend_text(const ast::Node& target, const Value& current, const Value& operand) const;
  Value evaluate_for(const ast::Node& target, const ast::Binary& operation);
  void update(const ast::Binary& statement);
  void annotate(const ast::Annotate& statement);
  void remove(const ast::Node& target);

  // statements.cpp
  bool is_resuming() const { return !progress_.empty(); }
  Progress resume();
  Flow suspend(Progress progress);
  void execute_simple(const ast::Node& statement);
  void execute_definition(const ast::Define& statement);
  [[noreturn]] void execute_raise(const ast::Binary& statement);
  Flow execute_if(const ast::If& statement);
  Flow execute_loop(const ast::Loop& statement);
  Flow execute_try(const ast::Try& statement);
  Flow execute_guarded(const ast::Try& statement);
  Flow execute_handler(const ast::Try& statement, size_t index, const Value& exception);
  Flow execute_with(const ast::With& statement);
  Flow execute_yield(const ast::Assign& statement);

  // patterns.cpp
  using Captures = std::vector<std::pair<const ast::Node*, Value>>;
  bool enters_case(const ast::Pattern& pattern, const Value& subject);
  bool fits(const ast::Pattern& pattern, const Value& subject, Captures& captures);
  bool fits_sequence(const ast::Pattern& pattern, const Value& subject, Captures& captures);
  bool fits_mapping(const ast::Pattern& pattern, const Value& subject, Captures& captures);
  bool fits_class(const ast::Pattern& pattern, const Value& subject, Captures& captures);

  // imports.cpp
  void execute_import(const ast::Import::Item& item);
  void import_everything(const Value& source);
  Value find_in_star_imports(Name name) const;

  State& run_;
  Module& module_;
  Dict& globals_;
  Ref<Environment> environment_;
  Dict* class_members_;
  bool is_program_;
  bool is_library_;  // A file that the program imported is neither.
  const Site* own_site_ = nullptr;
  Show echo_ = nullptr;
  Observer* observer_;  // Null in library code.
  Frame* caller_ = nullptr;
  Value result_;
  bool resumes_with_exception_ = false;
  std::vector<Progress> progress_;  // Innermost statement first.
};

// generators.cpp
Value make_generator(const Function& function, Ref<Environment> environment);
Value make_generator_expression(const ast::Comprehension& node, Module& module, Ref<Environment> environment,
                                Value outermost);
// One step of `yield from`. Absent when the source is finished, and then `passed` is what it returned.
Value resume_delegate(const Value& source, Value& passed, bool is_exception);
// Runs the `finally` blocks of generators that were dropped half way.
void close_dropped_generators();

// imports.cpp
// The value that a name has by convention when its import was left out; else absent.
Value conventional_import(std::string_view name);
// The program stays alive until the run ends, since functions point into it.
const ast::Program& keep_program(ast::Program program);

}  // namespace stridescope::python
