#include "core/recommend/as_stored.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/codecs/filter.h"
#include "core/reading/item_reader.h"

namespace packscope {
namespace {

// The spec of ours that decodes as a file's method does, such as "shuffle+deflate:4" or "RICE_1".
std::optional<std::string> codecLike(std::string_view method) {
  static const std::map<std::string, std::string> specs{{"blosc", "blosc"},
                                                        {"blosc2", "blosc2"},
                                                        {"brotli", "brotli"},
                                                        {"bz2", "bzip2"},
                                                        {"bzip", "bzip2"},
                                                        {"bzip2", "bzip2"},
                                                        {"deflate", "zlib"},
                                                        {"flac", "flac"},
                                                        {"gzip", "zlib"},
                                                        {"gzip_1", "zlib"},
                                                        {"gzip_2", "shuffle+zlib"},
                                                        {"jbig", "jbig"},
                                                        {"lerc", "lerc"},
                                                        {"lz4", "lz4"},
                                                        {"lz4_raw", "lz4"},
                                                        {"lzf", "lzf"},
                                                        {"lzma", "xz"},
                                                        {"lzo", "lzo"},
                                                        {"lzw", "tiff"},
                                                        {"packbits", "tiff:mode=packbits"},
                                                        {"packscope_tensor", "tensor"},
                                                        {"png", "png"},
                                                        {"rice_1", "rice"},
                                                        {"rice_one", "rice"},
                                                        {"snappy", "snappy"},
                                                        {"szip", "aec"},
                                                        {"tensor", "tensor"},
                                                        {"webp", "webp"},
                                                        {"xz", "xz"},
                                                        {"zfp", "zfp"},
                                                        {"zfpy", "zfp"},
                                                        {"zlib", "zlib"},
                                                        {"zstd", "zstd"}};
  std::string filter;
  std::optional<std::string> found;
  for (const std::string& part : split(lowercase(method.substr(0, method.find_first_of(" ,("))), '+')) {
    const std::vector<std::string> words = split(part + ':', ':');
    if (words[0].ends_with("shuffle") && findFilter(words[0])) filter = words[0] + '+';
    if (!specs.contains(words[0])) continue;
    // Blosc shuffles by itself. Only tensor's level changes how fast it decodes.
    const std::string& name = specs.at(words[0]);
    found = name == "blosc" && !words[1].empty()  ? "blosc:inner=" + words[1]
            : name == "tensor" && words[1] == "2" ? "tensor:2"
                                                  : filter + name;
  }
  return found;
}

// Without "in chunks of", "pages of" and such. An archive's method counts if its file has none of its own.
std::string methodOf(const Item& item) {
  std::string_view text = item.storedAs;
  if (constexpr std::string_view then = ", then "; text.find(then) != text.npos && !codecLike(text))
    text.remove_prefix(text.rfind(then) + then.size());
  return std::string(text.substr(0, text.find_first_of(" ,")));
}

// By its size, since a method may be at level 0, and some readers name a tensor's type in its place.
bool isCompressed(const Item& item) { return item.storedBytes < item.bytes - item.bytes / 100; }

}  // namespace

std::string storedMethodOf(const Dataset& dataset) {
  std::map<std::string, uint64_t> bytesByMethod{{"", 0}};
  for (const DatasetItem& item : dataset.items) {
    if (isCompressed(item)) bytesByMethod[methodOf(item)] += item.measuredBytes;
  }
  return std::ranges::max_element(bytesByMethod, {}, [](const auto& entry) { return entry.second; })->first;
}

std::optional<Spec> likeStoredMethod(const Dataset& dataset, const Catalog& catalog) try {
  const std::optional<std::string> text = codecLike(storedMethodOf(dataset));
  if (!text) return std::nullopt;
  const Spec spec = parseSpecs(*text, catalog)[0];
  return spec.codec->available() ? std::optional(spec) : std::nullopt;
} catch (const UsageError&) {
  return std::nullopt;  // That codec is not installed.
}

const Row* rowLikeStoredMethod(const Dataset& dataset, const std::vector<Row>& rows) {
  const std::optional<std::string> text = codecLike(storedMethodOf(dataset));
  const auto found = std::ranges::find_if(rows, [&](const Row& row) {
    return text && !row.isLossy() && row.contextCount() == 1 &&
           (row.spec.text + ':').starts_with(*text + ':');
  });
  return found == rows.end() ? nullptr : &*found;
}

std::optional<double> readersSecondsPerByte(const Dataset& dataset, const std::stop_token& stop) try {
  constexpr uint64_t enoughBytes = 4 * MiB;
  const std::string method = storedMethodOf(dataset);
  if (method.empty() || dataset.isRemote() || dataset.stamp == FileStamp()) return std::nullopt;
  // The command line keeps nothing of what it has unpacked.
  const ContentsPtr contents =
      dataset.contents ? dataset.contents : listContents(dataset.source, {true}, {.stop = stop});
  ItemReader reader(*contents, {.stop = stop});
  uint64_t bytes = 0;
  for (const FoundItem& item : contents->uncropped().items) {
    if (bytes >= enoughBytes || methodOf(item) != method || item.where != ListedItem::Where::Decoded)
      continue;
    // Whole chunks, since a part of one takes as long.
    const Dimensions grid = item.grid();
    Box box = item.writtenBoxes().at(0);
    const Dimensions most = joinedCells(grid, item.storedChunk.empty() ? grid : item.storedChunk,
                                        enoughBytes / item.gridUnitBytes());
    for (size_t i = 0; i < grid.size(); ++i) box.size[i] = std::min(box.size[i], most[i]);
    if (box.count() * item.gridUnitBytes() > largestStoredChunk) continue;
    std::vector<uint8_t> values(box.count() * item.gridUnitBytes());
    reader.read(item, box, values);
    bytes += values.size();
  }
  return bytes ? std::optional(reader.decodingTime().count() / static_cast<double>(bytes)) : std::nullopt;
} catch (const Error&) {
  return std::nullopt;  // The file has changed, or the search was stopped.
}

Lane laneAsStored(Workloads& workloads, uint64_t chunkBytes, double secondsPerByte) {
  const Dataset& dataset = *workloads.dataset();
  const auto allBytes = static_cast<double>(dataset.measuredBytes);
  double decodeSeconds = 0;
  for (const DatasetItem& item : dataset.items) {
    if (isCompressed(item)) decodeSeconds += secondsPerByte * static_cast<double>(item.measuredBytes);
  }
  const auto storedBytes = static_cast<double>(dataset.storedBytes.value_or(dataset.measuredBytes));
  Coding coding;
  for (const double bytes : workloads.at(chunkBytes)->chunkBytes)
    coding.chunks.push_back({storedBytes * bytes / allBytes, 0, decodeSeconds * bytes / allBytes});
  Lane lane{std::nullopt, chunkBytes, workloads.at(chunkBytes), std::make_shared<const Coding>(coding)};
  lane.wireBytes = storedBytes;
  lane.decompressSeconds = {decodeSeconds};
  lane.seconds = lane.secondsOn(workloads.route().forCodec());
  return lane;
}

}  // namespace packscope
