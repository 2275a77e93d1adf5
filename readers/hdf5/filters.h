#pragma once

#include <array>
#include <vector>

#include "readers/hdf5/handle.h"

namespace packscope::hdf5 {

struct Filter {
  H5Z_filter_t id;
  std::vector<unsigned> settings{};
  unsigned flags = H5Z_FLAG_OPTIONAL;
  std::string name{};
};

// In the order in which they were applied.
std::vector<Filter> pipelineOf(hid_t creation);

// For a method of decodeChunk. Throws an Error if there is none.
H5Z_filter_t plugInFor(std::string_view method);

// By the numbers that its filter has for them.
constexpr std::array bloscCodecs{"blosclz", "lz4", "lz4hc", "snappy", "zlib", "zstd"};

// Without the library: the shuffle, deflate and the plug-ins of registerFilters. Returns how much of `room`
// it filled, or throws an Error.
bool canUndo(const Filter& filter);
size_t undo(const Filter& filter, std::span<const uint8_t> packed, std::span<uint8_t> room);

// Lets the library decode the plug-in filters that the recipes write, whether or not they are installed.
void registerFilters();

// In the order in which they were applied, such as "deflate:4". One that is missing is named in `problem`.
std::vector<std::string> filtersOf(hid_t creation, std::string& problem);

}  // namespace packscope::hdf5
