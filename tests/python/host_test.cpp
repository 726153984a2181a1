#include "python/observer.hpp"
#include "python/outcomes.hpp"
#include "python/python.hpp"

namespace stridescope::python {
namespace {

int live_counters = 0;

struct Counter final : Object {
  Counter(Type& type, int64_t start) : Object(type), count(start) { ++live_counters; }
  ~Counter() override { --live_counters; }
  int64_t count;
};

Type& build_counter_type() {
  Type& type = make_type("kit.Counter");
  type.real_names = names_in("reset __sub__");
  type.def_new([](const Args& args) -> Value { return make<Counter>(args.self<Type>(), to_index(args[1])); });
  type.def("__radd__", [](const Args& args) -> Value { return args.self<Counter>().count + to_index(args[1]); }, {1});
  return type.def_property("count", [](const Args& args) -> Value { return args.self<Counter>().count; });
}

Host kit_host() {
  Host host;
  host.modules["kit"].build = [](Module& module) {
    module.set("Counter", cached_type(build_counter_type)).real_names = names_in("plot");
    module.set("Pair", make_named_tuple_type("kit.Pair", {"a", "b"}, {0}));
  };
  host.modules["kit.tools"].source = "def apply(f, x):\n    for hidden in [x]:\n        return f(hidden)\n";
  host.conventional_imports["T"] = {"kit.tools", ""};
  return host;
}

class EventLog final : public Observer {
 public:
  explicit EventLog(std::string_view source) : source_(source) {}
  void on_assign(std::string_view name, const Value& /*value*/) override { events += fmt::format("{}= ", name); }
  void on_loop_enter(Span loop) override { events += fmt::format("<{}> ", text_of(source_, loop)); }
  void on_loop_iteration(Span /*loop*/) override { events += "* "; }
  void on_loop_exit(Span /*loop*/) override { events += "</> "; }
  void on_function_enter(std::string_view name) override { events += fmt::format("{}( ", name); }
  void on_function_exit(std::string_view /*name*/) override { events += ") "; }

  std::string events;

 private:
  std::string_view source_;
};

}  // namespace

TEST_CASE("native types take part in operators and can be subclassed") {
  CHECK(transcript_of("import kit\nclass Mine(kit.Counter):\n  def twice(self): return 2 * self.count\n"
                      "print(Mine(4).twice(), 1 + Mine(2), kit.Pair(1), kit.Counter)",
                      kit_host()) == "8 3 Pair(a=1, b=0) <class 'kit.Counter'>\n");
}

TEST_CASE("a missing name is unsupported only if the real library has it") {
  CHECK(transcript_of("import kit\nkit.plot", kit_host()) == "line 2: Unsupported: kit.plot is not supported");
  CHECK(transcript_of("import kit\nkit.Counter(1) - 1", kit_host()) ==
        "line 2: Unsupported: Counter.__sub__ is not supported");
  CHECK(transcript_of("import kit\nkit.plop", kit_host()) ==
        "line 2: AttributeError: module 'kit' has no attribute 'plop'");
  CHECK(run("print(batch)").error->undefined_name == "batch");
}

TEST_CASE("a conventional name is imported when it is missing, with a note") {
  const Outcome outcome = run("print(T.apply(abs, -1))", kit_host());
  CHECK(outcome.output == "1\n");
  CHECK(has_note(outcome, "import kit.tools as T"));
}

TEST_CASE("library frames are invisible") {
  const std::string source = "import kit\nx = 1\ny = [kit.tools.apply(len, x)]";
  const Failure failure = *run(source, kit_host()).error;
  CHECK(text_of(source, failure.site.whole) == "kit.tools.apply(len, x)");
  CHECK(text_of(source, failure.site.focus) == "apply(len, x)");

  Host host = kit_host();
  std::string seen;
  host.modules["probe"].build = [&seen](Module& module) {
    module.def("look", [&seen](const Args&) {
      visit_variables([&seen](std::string_view name, const Value&) { seen += fmt::format("{} ", name); });
      return Value();
    });
  };
  run("import kit, probe\nz = 0\ndef f(z, a=1):\n  kit.tools.apply(probe.look, 0)\n  later = 1\nf(1)", host);
  CHECK(seen == "z a kit probe f ");
}

TEST_CASE("the observer hears assignments, loops and calls, balanced even by an error") {
  const std::string source =
      "class A:\n  def f(self, n):\n    self.v, w = n, 0\n    1 / n\nfor i in (1, 0): [A().f(k) for k in [i]]";
  EventLog log(source);
  run(source, {.observer = &log});
  const std::string round = "* i= <[A().f(k) for k in [i]]> k= * A.f( self= n= self.v= w= ) </> ";
  CHECK(log.events == "f= A= <for i in (1, 0)> " + round + round + "</> ");
}

TEST_CASE("objects are freed when dropped, and cycles when the run ends") {
  Host host = kit_host();
  host.modules["probe"].build = [](Module& module) {
    module.def("live", [](const Args&) -> Value { return live_counters; });
  };
  CHECK(transcript_of(
            "import kit, probe\na = [kit.Counter(1)]\na.append(a)\nkit.Counter(2)\ndel a\nprint(probe.live())", host) ==
        "1\n");
  CHECK(live_counters == 0);
}

}  // namespace stridescope::python
