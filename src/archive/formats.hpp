#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "archive/archive.hpp"
#include "archive/bytes.hpp"
#include "archive/element_type.hpp"
#include "archive/saving.hpp"
#include "archive/zip.hpp"

// What `list` and the writers choose between.
namespace stridescope::archive {

// Nothing when the zip is of another kind.
std::optional<Listing> list_torch(const Zip& zip);
std::optional<Listing> list_npz(const Zip& zip);
Listing list_legacy(const Source& file);
Listing list_npy(const Source& file);
Listing list_safetensors(const Source& file);

// Of a record in one of PyTorch's zip archives.
Record::Kind kind_of_record(std::string_view name);

void write_torch(const Nest& root, Saving& saving, Sink& sink);
void write_pickle(const Nest& root, Saving& saving, Sink& sink);
void write_libtorch(const Nest& root, Saving& saving, Sink& sink);
void write_npz(const Nest& root, Saving& saving, Sink& sink);
void write_npy(const Nest& root, Saving& saving, Sink& sink);
void write_safetensors(const Nest& root, Saving& saving, Sink& sink);

// A leaf for a tensor in the given storage of `storage_bytes`. Refuses a layout that reaches outside it.
Nest stored_leaf(Layout layout, const ElementType& type, int64_t storage, int64_t storage_bytes);

// An array as NumPy describes it, in an npy header or in a pickle.
struct ArrayHeader {
  std::string descr;  // Such as "<f4".
  bool fortran_order = false;
  Sizes shape;
  Dims axis_order;  // If not empty, the array is the C-ordered one of `shape`, transposed so.
};

// Adds the storage to the listing, with `storage.bytes` in the header's byte order. Gives an Unknown leaf for a dtype
// that is neither a number nor text.
Nest add_array(Listing& listing, const ArrayHeader& header, StoredStorage storage);

}  // namespace stridescope::archive
