#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bindings/module_trees.hpp"
#include "trace/call.hpp"

namespace stridescope::bindings {

// The modules, functions and loops that the program is in.
class Scopes {
 public:
  void enter_function(std::string_view name);
  // Every assignment comes here. The first after `enter_function` binds the first parameter.
  void note_assignment(const Value& value);
  // A module is called. If its forward turns out to be the user's, the two are one scope.
  void enter_module(const Value& module, std::string holder);
  void enter_loop(int line);
  void begin_pass();
  void leave();

  bool is_in_module() const;
  // The id of the innermost scope, if a step lies in it.
  std::optional<int64_t> innermost_with_steps() const;
  // Outermost first, and only the outermost of very many. Steps in one scope share the list.
  std::shared_ptr<const std::vector<Scope>> current();
  // Such as "model.head.weight", if a running module owns it or, for a parameter, one that a variable holds.
  std::string path_of(const TensorObject& member);

 private:
  struct Open {
    Scope scope;
    Value module;
    bool is_replaced = false;  // By the next one.
    bool has_steps = false;
  };

  void note_change();
  std::span<const Open> outermost() const;

  std::vector<Open> open_;
  int64_t last_id_ = 0;
  bool awaits_receiver_ = false;
  std::shared_ptr<const std::vector<Scope>> current_;  // Null after a change.
  ModuleTrees trees_;
};

}  // namespace stridescope::bindings
