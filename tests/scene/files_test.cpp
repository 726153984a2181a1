#include <cstring>

#include "scene/frames.hpp"
#include "trace/file_map.hpp"

namespace stridescope::scene {

TEST_CASE("a name leads to the very bytes of its elements") {
  const Trace trace = traced("parts = {'slice': torch.arange(40)[5:8]}\ntorch.save(parts, 'p.pt')");
  const Step& step = trace.steps.back();
  const MappedTensor& slice = std::get<Filing>(step.action).map->tensors.at(0);
  std::vector<int64_t> in_file(3);
  REQUIRE(slice.end - slice.begin == 24);
  std::memcpy(in_file.data(), trace.files.at(0).bytes->data() + slice.begin, 24);
  CHECK(in_file == std::vector<int64_t>{5, 6, 7});

  CHECK(explain_cell(step, {0, 0})
            .starts_with("parts['slice']\nint64 (3,), strides (1,), offset 5\nin data/0, bytes " +
                         std::to_string(slice.begin)));
  CHECK(explain_cell(step, {3, 5}).ends_with("part of slice"));
  CHECK(explain_cell(step, {3, 8}).ends_with("saved, but part of no tensor"));
  CHECK(beats_of(step).back().caption ==
        "data/0 holds a whole storage of 320 bytes, though only 24 bytes are needed for slice.");
}

TEST_CASE("views that were saved together are shown sharing after loading") {
  const Step step =
      last_step("x = torch.arange(6)\ntorch.save([('all', x), ('odd', x[1::2])], 'v.pt')\nback = torch.load('v.pt')");
  CHECK(beats_of(step).back().caption == "all and odd still share one storage after loading.");
  CHECK(explain_cell(step, {0, 1}).starts_with("back[1][1]\n"));
  CHECK(explain_cell(step, {3, 3}).ends_with("part of all and odd"));
  CHECK(find_cell(frame_of(step, 0), {0, 0}) == nullptr);
}

}  // namespace stridescope::scene
