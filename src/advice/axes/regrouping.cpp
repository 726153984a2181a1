#include "advice/axes/regrouping.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "advice/call_text.hpp"

namespace stridescope::advice {
namespace {

using How = flow::AxisUse::How;
using GivenNames = std::span<const std::string>;

bool has_factor(const Axis& axis, const std::string& name) {
  return std::any_of(axis.begin(), axis.end(), [&](const Factor& factor) { return factor.name().text == name; });
}

Axis mixed_of_size(int64_t size) { return new_axis(size, {std::string(mixed_axis), Witness::Variable}); }

// All the parts of one axis, in their order, are that axis again.
Axis with_parts_rejoined(const Axis& factors) {
  Axis joined;
  for (size_t first = 0; first < factors.size();) {
    const Factor& head = factors[first];
    size_t count = 0;
    while (head.whole && first + count < factors.size() && factors[first + count].whole == head.whole &&
           factors[first + count].part == count) {
      ++count;
    }
    const bool is_whole = count > 1 && count == head.part_count &&
                          (is_programs_name(*head.whole) || witness_of({head}) <= Witness::Split);
    if (is_whole) joined.insert(joined.end(), head.whole->begin(), head.whole->end());
    if (!is_whole) joined.push_back(head);
    first += is_whole ? count : 1;
  }
  return joined;
}

// The factors of a product such as H·D keep their names, unless the new sizes say otherwise.
bool splits_into_its_factors(const Axis& product, GivenNames given) {
  bool is_confirmed = false;
  for (size_t part = 0; part < given.size() && product.size() == given.size(); ++part) {
    if (!given[part].empty() && given[part] != product[part].name().text) return false;
    is_confirmed = is_confirmed || !given[part].empty();
  }
  return is_confirmed;
}

Axes split_axis(const Axis& axis, std::span<const int64_t> sizes, GivenNames given) {
  const auto whole = std::make_shared<const Axis>(axis);
  const std::string name = text_of(axis);
  const Axis product = axis_called(name, witness_of(axis), 0);
  const auto unnamed = static_cast<size_t>(std::count(given.begin(), given.end(), ""));
  Axes parts;
  for (size_t part = 0; part < sizes.size(); ++part) {
    AxisName called = {given[part], Witness::Variable};
    if (splits_into_its_factors(product, given)) {
      called = product[part].name();
    } else if (is_mixed(axis) && called.text.empty()) {
      called.text = mixed_axis;
    } else if (called.text.empty() && witness_of(axis) > Witness::Split && product.size() == 1) {
      const bool is_the_rest = unnamed == 1 && given.size() == 2 && is_name(given[1 - part]);
      called = {is_the_rest ? name + "/" + given[1 - part] : fmt::format("{}_{}", name, part), Witness::Split};
    }
    parts.push_back({{new_axis(0, called)[0].origin, {}, sizes[part], whole, part, sizes.size()}});
  }
  return parts;
}

// Deals whole factors out to the new axes, and splits a factor that holds several. Nothing if a cut falls elsewhere.
std::optional<Axes> dealt_factors(const Axis& factors, std::span<const int64_t> sizes, GivenNames given) {
  Axes dealt;
  for (size_t next = 0; dealt.size() < sizes.size();) {
    const size_t to = dealt.size();
    if (sizes[to] == 1 && (next == factors.size() || factors[next].size != 1)) {
      dealt.push_back(new_axis(1));
      continue;
    }
    if (next == factors.size() || factors[next].size == 0) return std::nullopt;
    int64_t taken = 1;
    if (factors[next].size > sizes[to]) {
      size_t end = to;
      while (end < sizes.size() && taken < factors[next].size) taken *= sizes[end++];
      if (taken != factors[next].size) return std::nullopt;
      for (Axis& part : split_axis({factors[next++]}, sizes.subspan(to, end - to), given.subspan(to, end - to)))
        dealt.push_back(std::move(part));
      continue;
    }
    Axis merged;
    while (next < factors.size() && (merged.empty() || taken < sizes[to]) && factors[next].size > 0)
      taken *= merged.emplace_back(factors[next++]).size;
    if (taken != sizes[to]) return std::nullopt;
    dealt.push_back(with_parts_rejoined(merged));
  }
  return dealt;
}

// What a run of axes becomes.
Axes regrouped_run(std::span<const Axis> run, std::span<const int64_t> sizes, GivenNames given) {
  Axis factors, finest;
  for (const Axis& axis : run) factors.insert(factors.end(), axis.begin(), axis.end());
  if (sizes.size() == 1) return {with_parts_rejoined(factors)};
  for (const Factor& factor : factors) {
    const Axis& inside = factor.part_count == 1 ? *factor.whole : Axis{factor};
    finest.insert(finest.end(), inside.begin(), inside.end());
  }
  if (auto dealt = dealt_factors(finest, sizes, given)) return *dealt;
  if (run.size() == 1) return split_axis(run[0], sizes, given);
  // view(T, B * H, D) cuts inside C, and says so. Without such names the cut is anywhere.
  const bool is_named = std::any_of(run.begin(), run.end(), [](const Axis& axis) { return !text_of(axis).empty(); });
  const auto names_a_whole = [&](const std::string& name) { return !name.empty() && has_factor(factors, name); };
  const bool is_explained = std::none_of(given.begin(), given.end(), names_a_whole) &&
                            std::count(given.begin(), given.end(), "") < std::ssize(given);
  Axes axes;
  for (const int64_t size : sizes) axes.push_back(is_named && !is_explained ? mixed_of_size(size) : new_axis(size));
  return axes;
}

// With equal sizes a wrong order cuts nothing, and only the names show it: a size's name belongs to another axis.
void mark_misplaced(Axes& after, const Sizes& sizes, const std::vector<std::string>& given) {
  std::vector<bool> is_wrong(after.size());
  for (size_t to = 0; to < after.size(); ++to) {
    for (size_t other = 0; other < after.size() && !given[to].empty() && sizes[to] > 1; ++other) {
      const Axis& holder = after[other];
      const bool is_elsewhere = has_factor(holder, given[to]) && is_programs_name(holder) &&
                                !has_factor(after[to], given[to]) && !text_of(after[to]).empty();
      const bool was_just_named = holder.size() == 1 && text_of(holder) == given[other] && given[other] == given[to];
      if (is_elsewhere && !was_just_named && !has_factor(axis_called(given[other], Witness::Variable, 0), given[to]))
        is_wrong[to] = is_wrong[other] = true;
    }
  }
  for (size_t to = 0; to < after.size(); ++to) {
    if (is_wrong[to]) after[to] = mixed_of_size(sizes[to]);
  }
}

// A part that is named after an axis which went elsewhere: (B, T, C) as (B, H, T, D), when H equals T.
void mark_misplaced_parts(Axes& after, const Sizes& sizes, const std::vector<std::string>& given) {
  for (size_t to = 0; to < after.size(); ++to) {
    if (given[to].empty() || sizes[to] == 1 || after[to].size() != 1 || after[to][0].part_count < 2) continue;
    for (size_t other = 0; other < after.size(); ++other) {
      const bool is_taken = other != to && text_of(after[other]) == given[to] && is_programs_name(after[other]) &&
                            given[other] != given[to] && !given[other].empty();
      if (!is_taken) continue;
      after[other] = mixed_of_size(sizes[other]);
      after[to] = mixed_of_size(sizes[to]);
    }
  }
}

// H·D, split as (D, H).
bool is_split_out_of_order(const Axis& axis, GivenNames given, std::span<const int64_t> sizes) {
  const Axis product = axis_called(text_of(axis), witness_of(axis), 0);
  if (product.size() != given.size() || !is_programs_name(axis) || std::count(sizes.begin(), sizes.end(), 1) > 0)
    return false;
  for (size_t part = 0; part < given.size(); ++part) {
    if (has_factor(product, given[part]) && product[part].name().text != given[part]) return true;
  }
  return false;
}

}  // namespace

Axes regrouped_axes(const Axes& before, const std::vector<flow::AxisUse>& uses, const Sizes& sizes,
                    const std::vector<std::string>& given) {
  Axes after(sizes.size());
  std::vector<bool> is_kept(sizes.size());
  bool has_loose_singles = false;
  for (size_t axis = 0, end = 1; axis < uses.size(); axis = end++) {
    const flow::AxisUse& use = uses[axis];
    has_loose_singles = has_loose_singles || use.to < 0;
    if (use.to < 0) continue;
    if (use.how != How::Regrouped) {
      after[use.to] = before[axis];
      is_kept[use.to] = true;
      continue;
    }
    while (end < uses.size() && uses[end].how == How::Regrouped && uses[end].to == use.to) ++end;
    const auto new_sizes = std::span(sizes).subspan(use.to, use.size);
    const GivenNames names = std::span(given).subspan(use.to, use.size);
    Axes run = regrouped_run(std::span(before).subspan(axis, end - axis), new_sizes, names);
    if (end - axis == 1 && is_split_out_of_order(before[axis], names, new_sizes))
      std::transform(new_sizes.begin(), new_sizes.end(), run.begin(), mixed_of_size);
    std::move(run.begin(), run.end(), after.begin() + use.to);
  }
  for (size_t to = 0; to < sizes.size(); ++to) {
    has_loose_singles = has_loose_singles || after[to].empty();
    if (after[to].empty()) after[to] = new_axis(sizes[to]);
  }
  mark_misplaced_parts(after, sizes, given);
  mark_misplaced(after, sizes, given);
  for (size_t to = 0; to < sizes.size(); ++to) {
    const AxisName name = {given[to], Witness::Variable};
    // Beside a size of 1, what looks like the same axis may be a part of it, or several.
    const bool keeps_its_name = is_kept[to] && !(has_loose_singles && is_programs_name(after[to]));
    keeps_its_name ? suggest_name(after[to], name) : rename_axis(after[to], name);
  }
  return after;
}

}  // namespace stridescope::advice
