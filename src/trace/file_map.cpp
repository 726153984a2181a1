#include "trace/file_map.hpp"

namespace stridescope {

std::vector<FileRegion> merged_regions(const std::vector<FileRegion>& regions, int64_t storage_count) {
  std::vector<FileRegion> merged;
  bool has_index = false;
  for (FileRegion region : regions) {
    const bool is_kept = region.kind == FileRegion::Kind::Index ? !std::exchange(has_index, true)
                                                                : region.storage >= 0 && region.storage < storage_count;
    if (!is_kept) {
      region.kind = FileRegion::Kind::Other;
      region.storage = -1;
    }
    if (is_kept || merged.empty() || merged.back().kind != FileRegion::Kind::Other) {
      merged.push_back(std::move(region));
    } else {
      merged.back().end = region.end;
      merged.back().record_count += region.record_count;
    }
  }
  return merged;
}

}  // namespace stridescope
