#include "player/sharing.hpp"

#include "player/fixture.hpp"

namespace stridescope::player {

TEST_CASE("an address stays text in HTML and in Python") {
  const Link link = {.lesson = "packing", .step = 2};
  const std::string page = "https://example.org/?a=\"><script>\\&b";
  CHECK(share_text(ShareForm::Html, page, link)
            .starts_with(
                "<iframe "
                "src=\"https://example.org/?a=%22%3E%3Cscript%3E%5C&amp;b#lesson=packing&amp;step=2&amp;embed=1\" "));
  CHECK(share_text(ShareForm::Notebook, page, link)
            .ends_with("IFrame(\"https://example.org/?a=%22%3E%3Cscript%3E%5C&b#lesson=packing&step=2&embed=1\", "
                       "\"100%\", 520)"));
}

TEST_CASE("only some addresses work for other people") {
  for (const char* page : {"file:///home/a/stridescope.html", "http://127.0.0.1:8000/", "http://localhost/", ""}) {
    CHECK(is_local_address(page));
  }
  CHECK_FALSE(is_local_address("https://localhost.example.org/"));
  CHECK_FALSE(is_local_address("http://192.168.0.7/class/"));
}

TEST_CASE("a lesson is linked by its name until a control changes it") {
  MemoryStore store;
  Player sender(store);
  open_link(sender, "#lesson=packing&step=1&at=0.5");
  CHECK(link_text(link_to(sender)) == "#lesson=packing&step=1&at=0.500&lang=en");

  std::string changed = sender.source();
  sender.apply(changed.replace(changed.find("[1, 5,"), 6, "[2, 5,"));
  sender.run_pending();
  Player reader(store);
  open_link(reader, link_text(link_to(sender)));
  CHECK(reader.source() == sender.source());
  CHECK(reader.title() == sender.title());
  CHECK(reader.playhead().index() == sender.playhead().index());
}

}  // namespace stridescope::player
