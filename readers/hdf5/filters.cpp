#include "readers/hdf5/filters.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "codecs/filters/filters.h"
#include "codecs/tensor/hdf5/chunks.h"
#include "core/items/item.h"
#include "readers/unpackers/chunk_decoder.h"

namespace packscope::hdf5 {
namespace {

struct PlugIn {
  H5Z_filter_t id;
  const char* method;
};

constexpr std::array plugIns{PlugIn{307, "bzip2"},
                             PlugIn{32000, "lzf"},
                             PlugIn{32001, "blosc"},
                             PlugIn{32004, "lz4"},
                             PlugIn{32013, "zfp"},
                             PlugIn{32015, "zstd"},
                             PlugIn{tensor::hdf5FilterId, "tensor"}};

// The whole size, a block's size, and then each block behind its length. All are big-endian.
size_t decodeLz4Blocks(std::span<const uint8_t> packed, std::span<uint8_t> room) {
  const auto take = [&](uint64_t bytes) {
    if (bytes > packed.size()) throw Error("lz4 finds it cut short");
    return std::exchange(packed, packed.subspan(bytes)).first(bytes);
  };
  const uint64_t total = bigEndian(take(8));
  const uint64_t blockBytes = bigEndian(take(4));
  if (total > room.size() || blockBytes == 0) throw Error("lz4 finds it damaged");
  for (uint64_t done = 0; done < total; done += blockBytes) {
    const std::span<uint8_t> block = room.subspan(done, std::min(blockBytes, total - done));
    const std::span<const uint8_t> stored = take(bigEndian(take(4)));
    if (stored.size() == block.size()) {
      std::ranges::copy(stored, block.begin());
    } else if (decodeChunk("lz4", {stored}, block) != block.size()) {
      throw Error("lz4 finds it damaged");
    }
  }
  return total;
}

size_t decodeTensorChunk(std::span<const unsigned> settings, std::span<const uint8_t> packed,
                         std::span<uint8_t> room) try {
  return tensor::decodeHdf5Chunk(tensor::FilterParameters::from(settings).chunk, packed, room);
} catch (const std::runtime_error& failure) {
  throw Error("{}", failure.what());
}

size_t decodePlugIn(const std::string& method, std::span<const unsigned> settings,
                    std::span<const uint8_t> bytes, std::span<uint8_t> room) {
  if (method == "lz4") return decodeLz4Blocks(bytes, room);
  if (method == "tensor") return decodeTensorChunk(settings, bytes, room);
  PackedChunk packed{bytes};
  if (settings.size() > 1)
    packed.zfpHeader = {reinterpret_cast<const uint8_t*>(&settings[1]), settings.subspan(1).size_bytes()};
  return decodeChunk(method, packed, room);
}

size_t decodeInPlace(const std::string& method, std::span<const unsigned> settings, size_t packedBytes,
                     size_t& capacity, void*& buffer) try {
  // Not every filter tells a chunk's size. Only the pages that are used cost memory.
  constexpr uint64_t roomBytes = largestStoredChunk + MiB;
  static const auto room = std::make_unique_for_overwrite<uint8_t[]>(roomBytes);
  const size_t bytes = decodePlugIn(method, settings, {static_cast<const uint8_t*>(buffer), packedBytes},
                                    {room.get(), roomBytes});
  void* decoded = H5resize_memory(buffer, std::max<size_t>(bytes, 1));
  if (!decoded) throw std::bad_alloc();
  std::memcpy(buffer = decoded, room.get(), bytes);
  return capacity = bytes;
} catch (const std::exception&) {
  filterFailure = std::current_exception();
  return 0;
}

// The library does not tell a filter's function which filter it is.
template <size_t... Index>
void registerEach(std::index_sequence<Index...> /*indexes*/) {
  const std::array<H5Z_func_t, plugIns.size()> functions{[](unsigned flags, size_t count,
                                                            const unsigned settings[], size_t bytes,
                                                            size_t* capacity, void** buffer) {
    if (!(flags & H5Z_FLAG_REVERSE)) return size_t{0};
    return decodeInPlace(plugIns[Index].method, {settings, count}, bytes, *capacity, *buffer);
  }...};
  for (size_t i = 0; i < plugIns.size(); ++i) {
    const auto& [id, method] = plugIns[i];
    // Unless it claims an encoder, no dataset can be made for chunks that are compressed already.
    const char* name = id == tensor::hdf5FilterId ? tensor::hdf5FilterName : method;
    const H5Z_class2_t filter{H5Z_CLASS_T_VERS, id, 1, 1, name, nullptr, nullptr, functions[i]};
    if (canDecodeChunks(method)) checked(H5Zregister(&filter));
  }
}

std::string textOfFilter(Filter filter) {
  auto& [id, settings, flags, name] = filter;
  settings.resize(8);
  if (id == H5Z_FILTER_DEFLATE) return fmt::format("deflate:{}", settings[0]);
  if (const auto* plugIn = std::ranges::find(plugIns, id, &PlugIn::id); plugIn != plugIns.end())
    name = plugIn->method;
  if (name == "blosc") {
    constexpr std::array shuffles{"", "shuffle+", "bitshuffle+"};
    if (settings[5] < shuffles.size() && settings[6] < bloscCodecs.size())
      return fmt::format("{}blosc:{}:{}", shuffles[settings[5]], bloscCodecs[settings[6]], settings[4]);
  }
  if ((name == "zstd" || name == "bzip2" || name == "tensor") && settings[0])
    return fmt::format("{}:{}", name, static_cast<int>(settings[0]));
  // Some go on with "; see https://...".
  return name.empty() ? fmt::format("filter {}", id) : name.substr(0, name.find(';'));
}

}  // namespace

void registerFilters() { registerEach(std::make_index_sequence<plugIns.size()>()); }

std::vector<Filter> pipelineOf(hid_t creation) {
  std::vector<Filter> pipeline;
  for (int i = 0; i < H5Pget_nfilters(creation); ++i) {
    unsigned flags = 0;
    std::vector<unsigned> settings(256);  // The library refuses to give more.
    size_t count = settings.size();
    char name[40] = {};
    const H5Z_filter_t id =
        checked(H5Pget_filter2(creation, i, &flags, &count, settings.data(), sizeof name - 1, name, nullptr));
    settings.resize(std::min(count, settings.size()));
    pipeline.push_back({id, std::move(settings), flags, name});
  }
  return pipeline;
}

H5Z_filter_t plugInFor(std::string_view method) {
  const auto* plugIn = std::ranges::find(plugIns, method, &PlugIn::method);
  if (plugIn == plugIns.end() || !canDecodeChunks(plugIn->method))
    throw Error("there is no HDF5 filter for {}", method);
  return plugIn->id;
}

bool canUndo(const Filter& filter) {
  if (filter.id == H5Z_FILTER_SHUFFLE) return filter.settings.size() == 1 && filter.settings[0] > 0;
  const auto* plugIn = std::ranges::find(plugIns, filter.id, &PlugIn::id);
  return filter.id == H5Z_FILTER_DEFLATE || (plugIn != plugIns.end() && canDecodeChunks(plugIn->method));
}

size_t undo(const Filter& filter, std::span<const uint8_t> packed, std::span<uint8_t> room) {
  if (filter.id == H5Z_FILTER_DEFLATE) return decodeChunk("gzip", {packed}, room);
  if (filter.id != H5Z_FILTER_SHUFFLE)
    return decodePlugIn(std::ranges::find(plugIns, filter.id, &PlugIn::id)->method, filter.settings, packed,
                        room);
  if (packed.size() > room.size()) throw Error("a chunk is too long");
  filters::unshuffleRecords(filter.settings[0], packed.data(), packed.size(), room.data());
  return packed.size();
}

std::vector<std::string> filtersOf(hid_t creation, std::string& problem) {
  std::vector<std::string> filters;
  for (const Filter& filter : pipelineOf(creation)) {
    filters.push_back(textOfFilter(filter));
    if (H5Zfilter_avail(filter.id) <= 0) {
      problem = fmt::format(
          "it needs HDF5's filter {} ({}), which is not installed; HDF5_PLUGIN_PATH can name a folder that "
          "has it",
          filter.id, filter.name.empty() ? "unnamed" : filters.back());
    }
  }
  return filters;
}

}  // namespace packscope::hdf5
