#pragma once

#include "scene/arithmetic/working.hpp"

// The ways in which a cell can be written out. Each gives nothing for a step that it does not fit.
namespace stridescope::scene {

struct WorkedCell {
  const Step& step;
  const flow::Flow& flow;
  const Index& cell;
  flow::Regions sources;

  const Operand& operand(const flow::Region& region) const { return step.inputs[region.operand]; }
  Term term(const flow::Region& region, int64_t number = 0) const {
    return Term::of(operand(region), region.at(number));
  }
  // Without the underscore of one that works in place.
  std::string_view op() const;
  // Whether the step gave that argument another value than this.
  bool changes(std::string_view argument, double usual) const;
};

struct Formula {
  Working working;
  std::optional<double> value;  // Nothing if a term is not known, or there are too many to add up.
  double magnitude = 0;         // Of the terms together, which bounds their rounding.
  bool needs_check = false;     // It is only a guess until its value agrees with the result.
};

std::optional<Formula> infix_formula(const WorkedCell& worked, bool is_reflected);
std::optional<Formula> line_formula(const WorkedCell& worked);
std::optional<Formula> norm_formula(const WorkedCell& worked);
std::optional<Formula> variance_formula(const WorkedCell& worked);
std::optional<Formula> product_formula(const WorkedCell& worked);

std::string_view infix_sign(std::string_view op);

}  // namespace stridescope::scene
