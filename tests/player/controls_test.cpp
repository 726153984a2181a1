#include "fixture.hpp"

namespace stridescope::player {
namespace {

Setting only_setting(std::string_view line) {
  const std::vector<Control> controls = controls_in(line);
  REQUIRE(controls.size() == 1);
  return controls.front().setting;
}

std::vector<Setting> extremes_of(const Setting& setting) {
  if (const auto* number = std::get_if<Number>(&setting)) {
    return {Number{.value = number->bounds.min}, Number{.value = number->bounds.max}};
  }
  if (const auto* lengths = std::get_if<Lengths>(&setting)) {
    return {Lengths{.values = Sizes(lengths->values.size(), lengths->bounds.min)},
            Lengths{.values = Sizes(lengths->values.size(), lengths->bounds.max)}};
  }
  const auto* choice = std::get_if<Choice>(&setting);
  if (choice == nullptr) return {Switch{false}, Switch{true}};
  std::vector<Setting> all(choice->options.size(), *choice);
  for (size_t option = 0; option < all.size(); ++option) std::get<Choice>(all[option]).chosen = option;
  return all;
}

}  // namespace

TEST_CASE("Colab's forms become controls") {
  CHECK(std::get<Switch>(only_setting(R"(on = True #@param {type:"boolean"})")).is_on);
  const Number slider =
      std::get<Number>(only_setting(R"(n = 4 # @param {"type":"slider", "min":2, "max":8, "step":2})"));
  CHECK(slider.is_slider);
  CHECK(slider.bounds.moved(slider.value, 1) == 6);
  CHECK(slider.bounds.moved(slider.value, 9) == 8);
  CHECK(std::get<Lengths>(only_setting("  sizes = [3, 1,]  #@param")).values == Sizes{3, 1});
  CHECK(std::get<Choice>(only_setting(R"(mark = '#' #@param ["a, b", "#"])")).chosen == 1);
  CHECK(std::get<Choice>(only_setting(R"x(dims = (1, 0) #@param ["(0, 1)", "(1, 0)"] {type:"raw"})x")).options[0] ==
        "(0, 1)");
}

TEST_CASE("lines that only look like forms are left alone") {
  for (const char* line :
       {"# n = 1 #@param", "s = '#@param'", "n = 1 + 1 #@param", "a.b = 1 #@param", "n = 1 # no @param",
        "n = [1, x] #@param", "n = [1] * 2 #@param", "#@param", "n = #@param ["}) {
    CAPTURE(line);
    CHECK(controls_in(line).empty());
  }
}

TEST_CASE("a control changes its value and nothing else") {
  const std::string source = "a = 1  #@param\nb = [1,2]  #@param {max:9}\n";
  CHECK(with_setting(source, controls_in(source).at(1), Lengths{.values = {9, 2}}) ==
        "a = 1  #@param\nb = [9, 2]  #@param {max:9}\n");
}

TEST_CASE("a control replays the call that its example is about") {
  Sitting sitting(lessons().front().source);
  sitting.play_to_rest();
  sitting.player.apply(with_setting(sitting.player.source(), sitting.player.controls().at(1), Switch{false}));
  sitting.player.advance(0);
  CHECK(sitting.playhead.step().op == "pack_padded_sequence");
  CHECK_FALSE(std::get<Packing>(sitting.playhead.step().action).plan.batch_first);
  CHECK(sitting.playhead.is_playing());
}

TEST_CASE("every example opens at its call, at the extremes of its controls too") {
  CHECK(lessons().size() >= 10);
  for (const Lesson& lesson : lessons()) {
    CHECK_FALSE(lesson.title.empty());
    for (const Control& control : controls_in(lesson.source)) {
      for (const Setting& setting : extremes_of(control.setting)) {
        const Sitting sitting(with_setting(lesson.source, control, setting));
        CAPTURE(sitting.player.source());
        CHECK(sitting.player.lesson() == &lesson);
        REQUIRE_FALSE(sitting.playhead.is_empty());
        CHECK(sitting.playhead.step().op == lesson.start_op);
        const bool is_meant_to_fail = lesson.id == "view-fails" || control.name == "enforce_sorted";
        CHECK((!sitting.player.latest().stop || (is_meant_to_fail && fails(sitting.player.shown().steps.back()))));
      }
    }
  }
}

}  // namespace stridescope::player
