#include "python/run.hpp"

#include "python/builtins/builtins.hpp"
#include "python/eval/frame.hpp"
#include "python/eval/imported_files.hpp"
#include "python/model/members.hpp"
#include "python/paste/paste.hpp"
#include "python/syntax/parse.hpp"

namespace stridescope::python {
namespace {

Failure failure_from(const Raised& raised) {
  Failure failure{.type = raised.value->type().name, .site = raised.value->site};
  try {
    failure.message = str(raised.value);
  } catch (const Raised&) {
    failure.message = "<exception str() failed>";
  }
  const Value* name = raised.is(Exc::NameError) ? raised.value->attributes().find("name") : nullptr;
  if (name && name->is(Kind::Str)) failure.undefined_name = to_text(*name);
  return failure;
}

Failure failure_from(FailureKind kind, const Message& wording, Site site) {
  return {kind, kind == FailureKind::Limit ? "LimitExceeded" : "Unsupported", wording.english(), site, {}, wording};
}

bool is_clean_exit(const Raised& raised) {
  const Values& args = raised.value->args;
  return raised.is(Exc::SystemExit) &&
         (args.empty() || args[0].is_none() || (args[0].is_int() && args[0].as_int() == 0));
}

void show_at_prompt(const Value& value) { print(repr(value) + "\n"); }
void show_in_notebook(const Value& value) { call_method(import_module("IPython.display"), "display", {value}); }

class Session {
 public:
  explicit Session(Frame& frame) : frame_(frame), outcome_(state().outcome) {}

  void run_all(std::string_view source) {
    for (const Cell& cell : read_paste(source)) {
      const std::optional<Failure> failure = run_cell(cell);
      if (failure) outcome_.error = failure;
      if (has_exited_ || (failure && !cell.goes_on_after_error)) break;
      if (failure) outcome_.survived_errors.push_back(*failure);
    }
  }

 private:
  std::optional<Failure> run_cell(const Cell& cell) {
    if (const std::optional<SyntaxError>& error = cell.syntax_error) {
      return Failure{FailureKind::Syntax, error->type, error->message, {error->span, error->span}};
    }
    for (const std::string& name : cell.unknown_names) {
      frame_.module().set(
          name, make<Unavailable>(worded("`{}` comes from a notebook command, which is not supported", name)));
    }
    if (cell.echo == Echo::LastValue) {
      state().builtins->set(
          "get_ipython",
          make<Unavailable>(worded("`{}` comes from a notebook command, which is not supported", "get_ipython")));
    }
    const Override<bool> muting(state().is_muted, cell.is_muted);
    try {
      for (const ast::Node* statement : cell.program->body) {
        if (std::exchange(has_run_code_, true) && cell.echo == Echo::Nothing &&
            skip_pasted_output(*statement, frame_.module()))
          continue;
        const bool is_last_value = statement == cell.program->body.back() && statement->form == ast::Form::Evaluate;
        frame_.set_echo(cell.echo == Echo::Everything ? show_at_prompt : nullptr);
        if (cell.echo == Echo::LastValue && is_last_value) frame_.set_echo(show_in_notebook);
        frame_.execute(*statement);
      }
      close_dropped_generators();
    } catch (const Raised& raised) {
      has_exited_ = raised.is(Exc::SystemExit);
      if (!is_clean_exit(raised)) return failure_from(raised);
    }
    return std::nullopt;
  }

  Frame& frame_;
  Outcome& outcome_;
  bool has_run_code_ = false;
  bool has_exited_ = false;
};

// Statements may come first, as in "x[0] = 1; x.sum()".
Evaluation evaluate_text(Frame& frame, const std::string& expression) {
  try {
    const ast::Nodes& body = keep_program(parse({.bytes = expression + "\n"})).body;
    if (body.empty() || body.back()->form != ast::Form::Evaluate) throw SyntaxError("expected an expression", {});
    for (size_t place = 0; place + 1 < body.size(); ++place) frame.execute(*body[place]);
    return {.text = str(frame.evaluate(*body.back()->to<ast::Unary>().operand))};
  } catch (const SyntaxError& error) {
    return {.error = Failure{FailureKind::Syntax, error.type, error.message}};
  } catch (const Raised& raised) {
    return {.error = failure_from(raised)};
  } catch (const Unsupported& stop) {
    return {.error = failure_from(FailureKind::Unsupported, stop.message, {})};
  }
}

void run_main(std::string_view source, State& run) {
  const Ref<Module> main = run.modules["__main__"] = make<Module>("__main__");
  Frame frame(*main, {});
  const Frame::Activation activation(frame);
  run.fuel_at_hand = 0;
  std::optional<Failure>& error = run.outcome.error;
  try {
    Session(frame).run_all(source);
    if (!error || error->kind == FailureKind::Raised) {
      std::vector<Evaluation> evaluations;
      evaluations.reserve(run.host.expressions.size());
      for (const std::string& expression : run.host.expressions)
        evaluations.push_back(evaluate_text(frame, expression));
      run.outcome.evaluations = std::move(evaluations);
    }
  } catch (const Unsupported& stop) {
    error = failure_from(FailureKind::Unsupported, stop.message, stop.site);
  } catch (const LimitExceeded& stop) {
    error = failure_from(FailureKind::Limit, stop.message, stop.site);
  } catch (const std::bad_alloc&) {
    error = failure_from(FailureKind::Limit, worded("there is not enough memory"), current_site());
  } catch (const std::exception& fault) {
    error = {FailureKind::Unsupported, "Unsupported", fmt::format("internal error: {}", fault.what()), current_site()};
  }
  run.outcome.fuel_left = fuel_left();
  if (error) note_unwound_file(error->site);
  run.fuel_at_hand = INT32_MAX;  // The observer's last look must not run dry.
  if (run.host.observer) run.host.observer->on_finish();
}

}  // namespace

Outcome run(std::string_view source, const Host& host) {
  Outcome outcome;
  {
    State state(host, outcome);
    state.fuel_at_hand = INT32_MAX;  // Setting up is free.
    install_builtins(state);
    run_main(source, state);
  }
  return outcome;
}

}  // namespace stridescope::python
