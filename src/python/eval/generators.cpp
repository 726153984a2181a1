#include "python/eval/frame.hpp"
#include "python/model/members.hpp"

namespace stridescope::python {
namespace {

Type& build_generator_type();

// A generator function's call, or a generator expression.
class Generator final : public Iterator {
 public:
  struct Body {
    std::unique_ptr<Frame> frame;  // Null once finished.
    const ast::Scope* scope = nullptr;
    const ast::Nodes* statements = nullptr;
    const ast::Comprehension* comprehension = nullptr;
    Values iterators;
    bool started = false;
  };

  explicit Generator(Body body) : Iterator(cached_type(build_generator_type)), body_(std::move(body)) {}
  Generator(const Generator&) = delete;
  Generator& operator=(const Generator&) = delete;
  // Python code cannot run here, so the frame moves to a generator that is closed before the next statement.
  ~Generator() override {
    if (heap::closing || !body_.frame || !body_.frame->has_pending_cleanup() || was_closed_) return;
    state().dropped_generators.emplace_back(make<Generator>(std::move(body_)));
  }

  Value next() override { return resume({}, false); }

  // Absent when it finishes; `returned` then has its result.
  Value resume(const Value& passed, bool is_exception) {
    if (is_running_) raise(Exc::ValueError, "generator already executing");
    if (is_exception && (!body_.started || body_.comprehension)) body_.frame.reset();
    if (!body_.frame) {
      if (is_exception) raise_value(passed);
      return Value::absent();
    }
    if (!body_.started && !passed.is_none())
      raise(Exc::TypeError, "can't send non-None value to a just-started generator");
    body_.started = true;
    body_.frame->prepare_resume(passed, is_exception);
    try {
      Value item = step();
      if (item.is_absent()) body_.frame.reset();
      return item;
    } catch (const Raised& raised) {
      body_.frame.reset();
      if (raised.is(Exc::StopIteration)) raise(Exc::RuntimeError, "generator raised StopIteration");
      throw;
    }
  }

  void close() {
    was_closed_ = true;
    try {
      if (resume(exception_type(Exc::GeneratorExit), true).is_present())
        raise(Exc::RuntimeError, "generator ignored GeneratorExit");
    } catch (const Raised& raised) {
      if (!raised.is(Exc::GeneratorExit)) throw;
    }
  }

  std::string name() const { return qualified_name(*body_.scope); }

  Value returned;

 private:
  Value step() {
    Frame& frame = *body_.frame;
    const Override<bool> running(is_running_, true);
    const Frame::Activation activation(frame);
    if (const ast::Comprehension* node = body_.comprehension) {
      return frame.advance(*node, body_.iterators) ? frame.evaluate(*node->element) : Value::absent();
    }
    const Flow flow = frame.execute(*body_.statements);
    if (flow == Flow::Return) returned = frame.take_result();
    return flow == Flow::Yield ? frame.take_result() : Value::absent();
  }

  Body body_;
  bool is_running_ = false;
  bool was_closed_ = false;
};

Value resume_or_stop(const Args& args, const Value& passed, bool is_exception) {
  auto& generator = args.self<Generator>();
  Value item = generator.resume(passed, is_exception);
  if (item.is_present()) return item;
  const Value result = std::exchange(generator.returned, {});
  raise_value(call(exception_type(Exc::StopIteration), result.is_none() ? Values{} : Values{result}));
}

Type& build_generator_type() {
  Type& type = make_iterator_type("generator");
  type.real_names = names_in("gi_code gi_frame gi_running gi_suspended gi_yieldfrom __name__");
  type.def_property("__qualname__", [](const Args& args) -> Value { return args.self<Generator>().name(); });
  type.def("__next__", [](const Args& args) { return resume_or_stop(args, {}, false); }, {0});
  type.def("send", [](const Args& args) { return resume_or_stop(args, args[1], false); }, {1});
  type.def("throw", [](const Args& args) { return resume_or_stop(args, args[1], true); }, {1});
  type.def("close",
           [](const Args& args) {
             args.self<Generator>().close();
             return Value();
           },
           {0});
  return type.def("__repr__", [](const Args& args) -> Value {
    return fmt::format("<generator object {} at {:#x}>", args.self<Generator>().name(), args[0].object().identity());
  });
}

}  // namespace

Value make_generator(const Function& function, Ref<Environment> environment) {
  return make<Generator>(Generator::Body{.frame = std::make_unique<Frame>(function.module, std::move(environment)),
                                         .scope = function.code.scope,
                                         .statements = &function.code.body});
}

Value make_generator_expression(const ast::Comprehension& node, Module& module, Ref<Environment> environment,
                                Value outermost) {
  return make<Generator>(Generator::Body{.frame = std::make_unique<Frame>(module, std::move(environment)),
                                         .scope = node.scope,
                                         .comprehension = &node,
                                         .iterators = {std::move(outermost)}});
}

Value resume_delegate(const Value& source, Value& passed, bool is_exception) {
  auto* generator = source.as<Generator>();
  if (generator) {
    Value item = generator->resume(passed, is_exception);
    if (item.is_absent()) passed = generator->returned;
    return item;
  }
  if (is_exception) raise_value(passed);
  return passed.is_none() ? next(source) : call_method(source, "send", {passed});
}

void close_dropped_generators() {
  for (const Value& generator : std::exchange(state().dropped_generators, {})) {
    try {
      call_method(generator, "close");
    } catch (const Raised& raised) {
      note("An unfinished generator raised {} while it was closed; Python ignores that.", raised.value->type().name);
    }
  }
}

}  // namespace stridescope::python
