#include "core/recommend/as_stored.h"

#include "core/base/text.h"
#include "core/codecs/filter.h"

namespace packscope {
namespace {

// Without "in chunks of", "pages of" and such.
std::string methodOf(const Item& item) { return item.storedAs.substr(0, item.storedAs.find_first_of(" ,")); }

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

std::optional<Spec> likeStoredMethod(const Dataset& dataset, const Catalog& catalog) {
  std::string filter;
  for (const std::string& part : split(lowercase(storedMethodOf(dataset)), '+')) {
    const std::string name =
        replaced(part.substr(0, part.find_first_of(":(")),
                 {{"deflate", "zlib"}, {"gzip", "zlib"}, {"lzma", "xz"}, {"bz2", "bzip2"}, {"_raw", ""}});
    if (name.ends_with("shuffle") && findFilter(name)) filter = name + '+';
    if (const CodecPtr codec = catalog.find(name); codec && codec->available())
      return parseSpecs(filter + name, catalog)[0];
  }
  return std::nullopt;
}

Lane laneAsStored(Workloads& workloads, uint64_t chunkBytes, const std::optional<Row>& decoding) {
  const Dataset& dataset = *workloads.dataset();
  const auto allBytes = static_cast<double>(dataset.measuredBytes);
  double decodeSeconds = 0;
  for (const DatasetItem& item : dataset.items) {
    if (decoding && isCompressed(item))
      decodeSeconds += decoding->decompressSeconds().median * static_cast<double>(item.measuredBytes) /
                       static_cast<double>(decoding->dataset->measuredBytes);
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
