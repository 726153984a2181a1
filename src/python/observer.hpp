#pragma once

#include <string_view>

#include "python/source.hpp"

namespace stridescope::python {

class Args;
class Value;

// Hears what the user's code does; library code is silent. Callbacks may use runtime.hpp, and must not throw.
// Every `enter` is matched by an `exit`, also when an error passes through.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void on_statement(Span /*statement*/) {}
  // A name or an attribute was bound, also by unpacking, a loop, `+=` or a call's parameters.
  // An attribute's name is its dotted text, such as "self.weight".
  virtual void on_assign(std::string_view /*name*/, const Value& /*value*/) {}

  // Loops and list, set and dict comprehensions. A statement's span is its header, up to the colon.
  // Generators run in pieces between other code, so their loops are not reported.
  virtual void on_loop_enter(Span /*loop*/) {}
  virtual void on_loop_iteration(Span /*loop*/) {}
  virtual void on_loop_exit(Span /*loop*/) {}

  // `name` is qualified, such as "Encoder.forward".
  virtual void on_function_enter(std::string_view /*name*/) {}
  // Just before the exit, unless it raised.
  virtual void on_return(const Args& /*given*/, const Value& /*result*/) {}
  virtual void on_function_exit(std::string_view /*name*/) {}

  // The program is over, and its values are still alive.
  virtual void on_finish() {}
};

}  // namespace stridescope::python
