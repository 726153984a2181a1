#pragma once

#include <string>
#include <vector>

#include "python/source.hpp"
#include "python/value.hpp"
#include "trace/trace.hpp"
#include "trace/words.hpp"

namespace stridescope::bindings {

// Watches a run for the variables in comments such as `vocabulary = ["<pad>", "the"]  #@words rows, batch`.
class WordComments {
 public:
  explicit WordComments(std::string_view source);

  void on_statement(python::Span statement);
  void on_assign(std::string_view name, const python::Value& value);
  // Gives the steps their words, and notes each comment that came to nothing.
  void finish(Trace& trace);

 private:
  struct Variable {
    std::string name;
    python::Value value;  // A list may get its tensors after it is assigned.
    bool was_assigned = false;
    int line = 0;  // Where it first got ids. What other lines assign to it has words only if they follow the data.
    std::vector<IdHolder> holders;

    void collect();
  };

  struct Comment {
    int line = 0;
    size_t line_begin = 0;
    std::vector<Variable> variables;
    std::string awaited_name;  // What the comment's statement assigns, while it runs.
    python::Value vocabulary;
    bool was_reached = false;
  };

  std::string_view source_;
  std::vector<Comment> comments_;
};

}  // namespace stridescope::bindings
