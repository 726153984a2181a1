#include "fixture.hpp"

namespace stridescope::player {

using Sources = std::vector<std::string>;

TEST_CASE("the draft comes back after a restart") {
  Sitting sitting;
  sitting.player.type(transposing + "# not yet run");
  sitting.player.save_draft();
  Player next(sitting.store);
  next.resume();
  CHECK(next.source() == transposing + "# not yet run");
  CHECK(next.drafts().sources().size() == 1);
}

TEST_CASE("choosing an example, and then editing it, keeps the user's own code") {
  Sitting sitting;
  sitting.player.open_lesson("transpose");
  sitting.retype("rows = 4", "rows = 5");
  CHECK(sitting.player.title() == "Transposing swaps the strides");
  CHECK(sitting.player.drafts().sources() == Sources{transposing});
  sitting.retype("x.t()", "x.T");
  CHECK(sitting.player.title() == "Your code");
  CHECK(sitting.player.drafts().sources() == Sources{sitting.player.shareable_source(), transposing});
}

TEST_CASE("pasting over a program, or clearing it, keeps it") {
  Sitting sitting;
  sitting.player.apply("");
  sitting.player.run_pending();
  sitting.player.apply("a = 1");
  sitting.player.run_pending();
  CHECK(sitting.player.drafts().sources() == Sources{"a = 1", transposing});
}

TEST_CASE("programs that a script runs share one draft") {
  Sitting sitting;
  for (const char* source : {"a = 1", "a = 2", "a = 3"}) sitting.player.run_now(source);
  CHECK(sitting.player.drafts().sources() == Sources{"a = 3", transposing});
}

TEST_CASE("two windows on one draft each keep their version") {
  Sitting first;
  Player second(first.store);
  second.resume();
  first.retype("before", "first");
  second.type(transposing + "# second");
  second.save_draft();
  CHECK(Drafts(first.store).sources() == Sources{second.source(), first.player.source()});
}

TEST_CASE("a store that is damaged is ignored") {
  for (const char* text :
       {"{", "[]", R"({"version": 1, "drafts": 3})", R"({"version": 1, "resumes": true, "drafts": [3]})"}) {
    MemoryStore store;
    store.text = text;
    Player player(store);
    player.resume();
    CHECK(player.lesson() == &opening_lesson());
  }
}

TEST_CASE("a store that is full is reported, and the drafts stay in the menu") {
  Sitting sitting;
  sitting.store.is_full = true;
  sitting.retype("before", "unsaved");
  const std::string own = sitting.player.source();
  sitting.player.open_lesson("packing");
  CHECK(sitting.player.drafts().sources() == Sources{own});
  CHECK(sitting.output(Tone::Warning).starts_with("Your code cannot be saved"));
}

}  // namespace stridescope::player
