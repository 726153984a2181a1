#pragma once

#include <nlohmann/json_fwd.hpp>

#include "player/readout.hpp"
#include "scene/theme.hpp"
#include "ui/target.hpp"

// The parts of a frame, in the forms that web/src/frame.ts describes.
namespace stridescope {

// In CSS pixels, of which `unit` make one of the screen's units. Null if it is empty.
nlohmann::json box_json(const scene::Box& box, float unit);
nlohmann::json marks_json(const player::Player& player);
nlohmann::json passages_json(const std::vector<player::Passage>& passages);
nlohmann::json place_json(const player::Playhead& playhead);
nlohmann::json mirrors_json(const std::vector<ui::Target>& targets, float unit);
nlohmann::json tables_json(const player::Playhead& playhead);
nlohmann::json colors_json(const scene::Theme& theme);
// The page's own labels, in the current language.
nlohmann::json words_json();

}  // namespace stridescope
