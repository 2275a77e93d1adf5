// What bytes show that are of no type: records, another program's compression, or nothing but noise.
#include <algorithm>
#include <array>

#include "codecs/filters/filters.h"
#include "core/explain/item_findings.h"

namespace packscope {
namespace {

using namespace std::string_view_literals;

// A reader has opened most of these, unless it is not installed or was not wanted.
std::string compressionOfStart(std::span<const uint8_t> bytes) {
  struct Signature {
    std::string_view magic;
    const char* method;
    size_t offset = 0;
  };
  static constexpr std::array signatures{Signature{"\x1F\x8B\x08", "gzip"},
                                         Signature{"\x28\xB5\x2F\xFD", "zstd"},
                                         Signature{"7zXZ\0"sv, "xz", 1},
                                         Signature{"1AY&SY", "bzip2", 4},
                                         Signature{"\x04\x22\x4D\x18", "LZ4"},
                                         Signature{"7z\xBC\xAF", "7-Zip"},
                                         Signature{"\x5D\0\0"sv, "LZMA"},
                                         Signature{"LZIP", "lzip"},
                                         Signature{"\x78\x9C", "zlib"},
                                         Signature{"\x78\xDA", "zlib"},
                                         Signature{"PK\3\4", "zip"},
                                         Signature{"Rar!\x1A", "RAR"},
                                         Signature{"\x89PST", "tensor"},
                                         Signature{"\x89PNG", "PNG"},
                                         Signature{"\xFF\xD8\xFF", "JPEG"},
                                         Signature{"GIF8", "GIF"},
                                         Signature{"WEBP", "WebP", 8},
                                         Signature{"ftyp", "MPEG-4", 4},
                                         Signature{"\x1A\x45\xDF\xA3", "Matroska"},
                                         Signature{"OggS", "Ogg"},
                                         Signature{"fLaC", "FLAC"},
                                         Signature{"ID3", "MP3"}};
  const std::string_view start(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  const auto* found = std::ranges::find_if(
      signatures, [&](const Signature& one) { return start.substr(one.offset).starts_with(one.magic); });
  return found == signatures.end() ? "" : found->method;
}

// Pearson's statistic against bytes that are all equally likely. Chance gives about 255.
double unevennessOf(std::span<const uint8_t> bytes) {
  std::array<double, 256> counts{};
  for (const uint8_t byte : bytes) ++counts[byte];
  const double expected = static_cast<double>(bytes.size()) / 256;
  double sum = 0;
  for (const double count : counts) sum += (count - expected) * (count - expected) / expected;
  return sum;
}

std::optional<Finding::Records> recordsOf(const filters::PlainLayout& layout, std::span<const uint8_t> sample,
                                          uint64_t packedBytes, double scale) {
  const size_t stride = layout.strideBytes();
  if (stride == 1) return std::nullopt;
  std::vector<uint8_t> differences(sample.size());
  filters::bytedelta(stride, sample.data(), sample.size(), differences.data());
  const uint64_t byColumns = packedBytesOf(sample, stride);
  const uint64_t byDifferences = packedBytesOf(differences);
  const auto ofAll = [=](uint64_t bytes) {
    return static_cast<uint64_t>(static_cast<double>(bytes) * scale);
  };
  const Finding::Records records{layout, byDifferences < byColumns, ofAll(packedBytes),
                                 ofAll(std::min(byColumns, byDifferences))};
  // Floats are hard to mistake. Other layouts have to prove themselves.
  const bool isSure = isFloat(layout.number.element) ||
                      records.bytesByColumns < records.packedBytes - records.packedBytes / 20;
  return isSure ? std::optional(records) : std::nullopt;
}

// Each window starts at the same byte of a record.
std::vector<uint8_t> wholeRecordsOf(const ItemSample& sample, size_t stride) {
  std::vector<uint8_t> bytes;
  for (const ItemSample::Window& window : sample.windows) {
    const size_t skipped = (bytes.size() % stride + stride - window.box.start[0] % stride) % stride;
    const std::span rest = window.bytes.subspan(std::min(skipped, window.bytes.size()));
    bytes.insert(bytes.end(), rest.begin(), rest.end());
  }
  return bytes;
}

}  // namespace

std::optional<Finding> findingOnBytes(const ListedItem& item, const ItemSample& sample,
                                      const ItemSample::Read& read) {
  if (sample.bytes.size() < filters::leastBytesForLayout) return std::nullopt;
  Finding finding = findingOn(item, sample.bytes.size());
  const auto sampleBytes = static_cast<double>(sample.bytes.size());
  const uint64_t packedBytes = packedBytesOf(sample.bytes);
  const double packedShare = static_cast<double>(packedBytes) / sampleBytes;
  // Pages of a table have a layout that their format knows.
  const bool isPlain = item.type == untyped && item.elementBytes == 0 && item.parts.empty();

  if (isPlain) {
    std::vector<uint8_t> ownStart(finding.restsOnSample ? sample.bytes.size() : 0);
    if (!ownStart.empty()) read(Box::whole({ownStart.size()}), ownStart);
    const std::span<const uint8_t> start = ownStart.empty() ? sample.bytes : ownStart;
    if (std::string method = compressionOfStart(start); !method.empty() && packedShare > 0.7) {
      finding.what = Finding::AlreadyCompressed{std::move(method), false};
      return finding;
    }
    const filters::PlainLayout layout = filters::findLayout(start);
    if (const auto records = recordsOf(layout, wholeRecordsOf(sample, layout.strideBytes()), packedBytes,
                                       static_cast<double>(item.bytes) / sampleBytes)) {
      finding.what = *records;
      finding.isSavingEstimated = finding.restsOnSample;
      if (records->gains())
        finding.savingBytes = item.storedBytes - std::min(item.storedBytes, records->bytesByColumns);
      return finding;
    }
  }

  constexpr double beyondChance = 400;  // Once in a hundred million times.
  if (packedShare < 0.98) return std::nullopt;
  const double unevenness = unevennessOf(sample.bytes);
  // A counter has all bytes equally often too.
  const size_t width = std::max<size_t>(bytesOfType(item.type), 1);
  if (unevenness < beyondChance && packedBytesOf(sample.bytes, width) >= sample.bytes.size()) {
    finding.what = Finding::NoiseBits{8, 0, item.bytes};
  } else if (isPlain && unevenness < beyondChance + sampleBytes / 10) {
    finding.what = Finding::AlreadyCompressed{"", false};
  } else {
    return std::nullopt;
  }
  return finding;
}

}  // namespace packscope
