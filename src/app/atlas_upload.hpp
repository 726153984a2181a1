#pragma once

namespace stridescope {

// Uploads the font atlas if it is new, so that a letter looks the same wherever in it the letter lies.
void upload_new_atlas();

}  // namespace stridescope
