#include "core/explain/item_findings.h"

#include <fmt/format.h>

#include <algorithm>

namespace packscope {
namespace {

std::string textOfElement(Item item, const std::string& element) {
  if (item.type == untyped && element.size() == 1) item.type = "uint8";
  if (item.type.starts_with("complex") || element.size() != bytesOfType(item.type)) return {};
  item.fill = element;
  return item.fillText();
}

// Takes an item from its stored size down, one finding after another, so that no two save the same bytes.
class Savings {
 public:
  Savings(const Item& item, const ItemSample& sample, const ValueTally& tally)
      : item_(item), tally_(tally), type_(numberTypeOf(item)), values_(sample.bytes) {}

  std::vector<Finding> findings;

  uint64_t left() const { return left_; }
  bool isCompressed() const { return item_.storedBytes < item_.bytes - item_.bytes / 100; }

  void add(Finding finding, double bytesAfter) {
    const auto after = static_cast<uint64_t>(std::ceil(bytesAfter));
    finding.savingBytes = left_ - std::min(left_, after);
    left_ -= finding.savingBytes;
    findings.push_back(std::move(finding));
  }

  void dropMissing() {
    const uint64_t checked = tally_.bytes() / type_.bytes();
    Finding finding = findingOn(item_, tally_.bytes());
    finding.what = Finding::MostlyMissing{
        static_cast<uint64_t>(std::llround(tally_.missingShare() * static_cast<double>(checked))), checked};
    const double before = isCompressed() ? packed(values_, type_) : 0;
    split_ = tally_.missingValues().split(values_);
    values_ = split_.present;
    bytesPerValue_ = {1 - tally_.missingShare(), 1.0 / 8};
    addRecast(finding, type_, values_, before);
  }

  // Returns whether that gains anything.
  bool narrowTo(const filters::Narrowing& to) {
    const size_t count = values_.size() / type_.bytes();
    const bool needsCodec = to.type.bytes() == type_.bytes();
    std::vector<uint8_t> narrowed(isCompressed() || needsCodec ? count * to.type.bytes() : 0);
    filters::narrow(type_, to, values_.data(), narrowed.size() / to.type.bytes(), narrowed.data());
    // A float has NaNs of its own.
    const bool hasMarkers = std::ranges::any_of(to.markers, [&](const uint64_t& marker) {
      return !isFloat(to.type.element) ||
             !std::isnan(valueOfElement(item_.type, reinterpret_cast<const uint8_t*>(&marker)));
    });
    const Finding::NarrowerType narrower{nameOfNumbers(to.type), hasMarkers};
    Finding finding = findingOn(item_, tally_.bytes());
    finding.what = narrower;
    if (to.decimals > 0) finding.what = Finding::Decimals{narrower, to.decimals, needsCodec};
    if (!needsCodec) {
      addRecast(finding, to.type, narrowed, isCompressed() ? packed(values_, type_) : 0);
      return true;
    }
    const auto asIntegers = static_cast<double>(packedBytesOf(narrowed, type_.bytes()));
    if (asIntegers > 0.95 * static_cast<double>(packedBytesOf(values_, type_.bytes()))) return false;
    finding.isSavingEstimated = true;
    add(finding, bytesWith(asIntegers / static_cast<double>(count)));
    return true;
  }

 private:
  // Of the whole item, if each value that is kept takes so many.
  double bytesWith(double bytesOfValue) const {
    return static_cast<double>(item_.bytes) / static_cast<double>(type_.bytes()) *
           (bytesPerValue_.share * bytesOfValue + bytesPerValue_.besides);
  }

  double packed(std::span<const uint8_t> values, filters::NumberType type) const {
    const bool isShuffled = item_.storedAs.find("shuffle") != std::string::npos;
    return static_cast<double>(packedBytesOf(values, isShuffled ? type.bytes() : 1) +
                               packedBytesOf(split_.mask));
  }

  // The file's own compression has got some of the saving already. The sample tells how much.
  void addRecast(Finding finding, filters::NumberType type, std::span<const uint8_t> values,
                 double packedBefore) {
    double after = bytesWith(static_cast<double>(type.bytes()));
    finding.isSavingEstimated = isCompressed();
    if (isCompressed())
      after = std::min(after, static_cast<double>(left_) * packed(values, type) / packedBefore);
    add(std::move(finding), after);
  }

  const Item& item_;
  const ValueTally& tally_;
  filters::NumberType type_;
  MissingValues::Split split_;
  std::span<const uint8_t> values_;  // Of the sample, those that are kept.
  struct {
    double share = 1;
    double besides = 0;
  } bytesPerValue_;
  uint64_t left_ = item_.storedBytes;
};

void judgeNumbers(const Item& item, const ItemSample& sample, const ValueTally& tally, Savings& savings) {
  if (tally.missingShare() > 0.5) savings.dropMissing();
  if (const auto narrowing = tally.narrowing(); narrowing && savings.narrowTo(*narrowing)) return;
  std::optional<Finding::NoiseBits> noise = noiseInFloats(item, sample, tally);
  // What the file holds in fewer bytes is no noise.
  if (!noise || noise->bytes > savings.left()) return;
  Finding finding = findingOn(item, sample.bytes.size());
  finding.what = *noise;
  finding.isSavingEstimated = true;
  savings.add(finding, static_cast<double>(savings.left() - (noise->boundPercent > 0 ? noise->bytes : 0)));
}

// "shuffle+deflate", of "shuffle+deflate in chunks of 4x4, big-endian".
std::string methodOf(const std::string& storedAs) {
  constexpr std::string_view then = ", then ";
  const size_t outer = storedAs.rfind(then);
  const std::string inner =
      storedAs.substr(0, std::min({storedAs.find(" in "), storedAs.find(" pages"), storedAs.find(',')}));
  if (outer == std::string::npos) return inner;
  return (inner == "raw" ? "" : inner + '+') + storedAs.substr(outer + then.size());
}

}  // namespace

Finding findingOn(const Item& item, uint64_t checkedBytes) {
  return {.name = item.name,
          .type = item.type,
          .bytes = item.bytes,
          .storedBytes = item.storedBytes,
          .checkedBytes = std::min(checkedBytes, item.bytes),
          .restsOnSample = checkedBytes < item.bytes};
}

std::vector<Finding> findingsOn(const ListedItem& item, const ItemSample& sample, const ValueTally& tally,
                                const ItemSample::Read& read) {
  Savings savings(item, sample, tally);
  if (const std::string element = tally.constant(); !element.empty() && element.size() < item.bytes) {
    Finding finding = findingOn(item, tally.bytes());
    finding.what = Finding::Constant{textOfElement(item, element)};
    savings.add(finding, static_cast<double>(element.size()));
    return savings.findings;
  }
  if (numberTypeOf(item).element != PACKSCOPE_UNTYPED) judgeNumbers(item, sample, tally, savings);
  if (savings.findings.empty() && !isFloat(elementOfType(item.type))) {
    if (std::optional<Finding> finding = findingOnBytes(item, sample, read))
      savings.findings.push_back(std::move(*finding));
  }
  if (const std::string method = methodOf(item.storedAs); savings.isCompressed() && method != "raw") {
    savings.findings.push_back(findingOn(item, item.bytes));
    savings.findings.back().what = Finding::AlreadyCompressed{method, true};
  }
  return savings.findings;
}

}  // namespace packscope
