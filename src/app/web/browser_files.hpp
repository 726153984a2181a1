#pragma once

#include "archive/source.hpp"
#include "trace/filing.hpp"

// Files as the page keeps and hands them over; web/src/file-services.ts is the other side.
namespace stridescope {

// A file that stays with the browser, which reads the pieces that are asked for.
archive::Source browser_source(int id, int64_t size);

void download(const WrittenFile& file);

}  // namespace stridescope
