#include "core/words/finding_words.h"

#include <set>

#include "core/base/text.h"

namespace packscope {
namespace {

std::string sizeInWords(uint64_t bytes) { return formatBytes(static_cast<double>(bytes)); }

// Neither 0% nor 100% unless it is so.
std::string shareInWords(uint64_t part, uint64_t whole) {
  const double percent = 100 * static_cast<double>(part) / static_cast<double>(std::max<uint64_t>(whole, 1));
  if (part < whole && percent >= 99.5) return "over 99%";
  return percent < 0.1 ? "under 0.1%" : fmt::format("{:.{}f}%", percent, percent < 1 ? 1 : 0);
}

std::string ratioInWords(uint64_t bytes, uint64_t packed) {
  return formatNumber(static_cast<double>(bytes) / static_cast<double>(std::max<uint64_t>(packed, 1)));
}

class FindingWriter {
 public:
  FindingWriter(std::span<const Finding> findings, const Explanation& all) : findings_(findings), all_(all) {}

  FindingWords words() const {
    FindingWords words = std::visit([this](const auto& what) { return on(what); }, first_.what);
    if (const auto* copy = first_.as<Finding::Duplicate>(); isMany() && (!copy || copy->times))
      words.evidence = names() + ". " + words.evidence;
    if (const auto* packed = first_.as<Finding::AlreadyCompressed>(); !packed || !packed->isUnpacked)
      words.evidence += ' ' + basis();
    if (const uint64_t saving = sumOf(&Finding::savingBytes)) {
      const bool isRough = anyHas(&Finding::isSavingEstimated) || anyHas(&Finding::restsOnSample);
      words.saving = (isRough ? "≈ " : "") + sizeInWords(saving);
      words.share = shareInWords(saving, all_.storedBytes) + (first_.isLossy() ? ", lossy" : "");
    }
    return words;
  }

 private:
  bool isMany() const { return findings_.size() > 1; }
  const char* form(const char* one, const char* many) const { return isMany() ? many : one; }
  bool anyHas(bool Finding::*property) const { return std::ranges::any_of(findings_, property); }
  static std::string quotedName(const std::string& name) { return '\'' + name + '\''; }

  uint64_t sumOf(const auto& figureOf) const {
    uint64_t sum = 0;
    for (const Finding& finding : findings_) sum += std::invoke(figureOf, finding);
    return sum;
  }
  template <class Kind>
  uint64_t sumOfTheir(uint64_t Kind::*figure) const {
    return sumOf([=](const Finding& finding) { return std::get<Kind>(finding.what).*figure; });
  }
  // "7", or "5 to 9".
  template <class Kind>
  std::string rangeOf(int Kind::*figure) const {
    std::set<int> all;
    for (const Finding& finding : findings_) all.insert(std::get<Kind>(finding.what).*figure);
    return all.size() == 1 ? std::to_string(*all.begin())
                           : fmt::format("{} to {}", *all.begin(), *all.rbegin());
  }
  template <class Kind, class Owner>
  std::string listOf(std::string Owner::*text) const {
    std::set<std::string> all;
    for (const Finding& finding : findings_) all.insert(std::get<Kind>(finding.what).*text);
    return firstFew({all.begin(), all.end()}, all.size() == 2 ? " or " : ", ", 3);
  }

  std::string nameOfItem(const std::string& name) const { return all_.isOfTrace ? name : quotedName(name); }
  std::string subject() const {
    if (isMany()) return formatCount(findings_.size()) + (all_.isOfTrace ? " transfers" : " items");
    return all_.isOfTrace ? 'T' + first_.name.substr(1) : quotedName(first_.name);
  }
  std::string subjectIs() const { return subject() + form(" is", " are"); }

  std::string examples(const std::function<std::string(const Finding&)>& textOf) const {
    const size_t shown = findings_.size() == 3 ? 3 : std::min<size_t>(findings_.size(), 2);
    std::string text = textOf(first_);
    for (size_t i = 1; i < shown; ++i)
      text += (i + 1 == findings_.size() ? " and " : ", ") + textOf(findings_[i]);
    if (all_.isOfTrace) text[0] = 'T';
    return shown < findings_.size()
               ? fmt::format("{} and {} more", text, formatCount(findings_.size() - shown))
               : text;
  }
  std::string names() const {
    return examples([this](const Finding& finding) { return nameOfItem(finding.name); });
  }

  std::string basis() const {
    const uint64_t checked = sumOf(&Finding::checkedBytes);
    const uint64_t bytes = sumOf(&Finding::bytes);
    if (!anyHas(&Finding::restsOnSample)) return fmt::format("Checked on all {}.", sizeInWords(bytes));
    return fmt::format("This rests on a sample of {}{}.", sizeInWords(checked),
                       checked < bytes ? " of " + sizeInWords(bytes) : "");
  }

  std::string unlessHidden(const std::string& advice) const {
    return sumOf(&Finding::savingBytes) > 0 ? advice
                                            : "That costs memory, but the file's compression hides it.";
  }

  std::string comesBackFrom(const std::string& type, bool hasMarkers) const {
    return fmt::format("Every value comes back bit for bit from {}{}.", type,
                       hasMarkers ? ", with spare codes for NaN, -0 or the fill value" : "");
  }
  template <class Kind>
  bool hasMarkers() const {
    return sumOf([](const Finding& finding) { return std::get<Kind>(finding.what).hasMarkers; }) > 0;
  }

  FindingWords on(const Finding::NarrowerType& narrower) const {
    return {fmt::format("{} {} stored as {}", subjectIs(), narrower.type, first_.type),
            comesBackFrom(narrower.type, hasMarkers<Finding::NarrowerType>()),
            unlessHidden(fmt::format("Store {} as {}.", form("it", "them"), narrower.type))};
  }

  FindingWords on(const Finding::Duplicate& copy) const {
    if (copy.times) {
      return {isMany()
                  ? subject() + " repeat their first part over and over"
                  : fmt::format(
                        "{} is the same {} {}", subject(), sizeInWords(first_.bytes / copy.times),
                        copy.times == 2 ? "twice" : fmt::format("in {} repeats", formatCount(copy.times))),
              "Each repeat equals the one before, bit for bit.", unlessHidden("Store that part once.")};
    }
    const auto pair = [this](const Finding& finding) {
      return nameOfItem(finding.name) + " = " + nameOfItem(finding.as<Finding::Duplicate>()->original);
    };
    return {isMany() ? subjectIs() + " copies of others"
                     : subjectIs() + " a copy of " + nameOfItem(copy.original),
            (isMany() ? examples(pair) + ". " : "") + "Type, shape and the hash of the bytes are the same.",
            all_.isOfTrace ? "Keep what was sent on the device, and send it once."
                           : form("Store it once, and link to it.", "Store each once, and link to it.")};
  }

  FindingWords on(const Finding::Constant& /*constant*/) const {
    const std::string values = listOf<Finding::Constant>(&Finding::Constant::value);
    return {subjectIs() + " constant",
            fmt::format(
                "Every {} is {}.", first_.type == untyped ? "byte" : "value",
                values.empty() || values.starts_with(' ') ? "the same" : replaced(values, {{"nan", "NaN"}})),
            all_.isOfTrace ? "Fill the buffer on the device."
                           : "Keep the one value, or let any codec compress it."};
  }

  FindingWords on(const Finding::MostlyMissing& /*missing*/) const {
    const uint64_t missing = sumOfTheir(&Finding::MostlyMissing::missing);
    const uint64_t values = sumOfTheir(&Finding::MostlyMissing::values);
    return {subjectIs() + " mostly missing values",
            fmt::format("{} of {} values, {}, are NaN or a fill value.", formatCount(missing),
                        formatCount(values), shareInWords(missing, values)),
            unlessHidden("Keep only the other values and a mask, or compress the gaps away.")};
  }

  FindingWords on(const Finding::Decimals& decimals) const {
    const std::string digits = rangeOf(&Finding::Decimals::digits);
    const std::string types = listOf<Finding::Decimals>(&Finding::Decimals::type);
    const bool hasOneScale = digits.find(' ') == std::string::npos;
    return {fmt::format("{} {} numbers with {} {}, stored as {}", subject(), form("holds", "hold"), digits,
                        digits == "1" ? "decimal" : "decimals", first_.type),
            comesBackFrom(fmt::format("{} divided by {}", types,
                                      hasOneScale ? formatCount(std::llround(std::pow(10, decimals.digits)))
                                                  : "a power of ten"),
                          hasMarkers<Finding::Decimals>()),
            unlessHidden(decimals.needsCodec
                             ? "Store the integers with a scale factor, then shuffle and compress them."
                             : "Store the integers with a scale factor.")};
  }

  FindingWords on(const Finding::NoiseBits& noise) const {
    if (noise.mantissaBits == 0) {
      return {subject() + form(" looks", " look") + " like pure noise",
              "All bytes are equally likely, as in random or encrypted data, and zstd 1 gains nothing.",
              "Leave it uncompressed."};
    }
    const uint64_t bytes = sumOfTheir(&Finding::NoiseBits::bytes);
    const std::string count = rangeOf(&Finding::NoiseBits::bits);
    return {
        fmt::format("In {}, {} {} mantissa bits look like noise", subject(),
                    count == std::to_string(noise.mantissaBits) ? "all" : count + " of the",
                    noise.mantissaBits),
        fmt::format("Those bits take {}, are as often 0 as 1, and tell next to nothing of the next value.",
                    sizeInWords(bytes)),
        noise.boundPercent > 0 ? "If the science allows, let an error bound drop them."
                               : "Expect little without loss. The values alone cannot tell how many matter."};
  }

  static std::string nameOfLayout(const filters::PlainLayout& layout) {
    const std::string numbers =
        layout.number.element == PACKSCOPE_UNTYPED
            ? ""
            : (layout.isBigEndian ? "big-endian " : "") + nameOfNumbers(layout.number);
    if (layout.recordBytes == 0) return numbers + " numbers";
    return fmt::format(
        "{}-byte records{}", layout.recordBytes,
        numbers.empty() ? "" : fmt::format(" of {} {}", layout.recordBytes / layout.number.bytes(), numbers));
  }

  FindingWords on(const Finding::Records& records) const {
    const filters::PlainLayout& layout = records.layout;
    const uint64_t bytes = sumOf(&Finding::bytes);
    FindingWords words{
        fmt::format("{} {} like {}", subject(), form("looks", "look"), nameOfLayout(layout)),
        fmt::format("zstd 1 has a ratio of {} on {} columns of bytes, and {} on the bytes as they are.",
                    ratioInWords(bytes, sumOfTheir(&Finding::Records::bytesByColumns)), layout.strideBytes(),
                    ratioInWords(bytes, sumOfTheir(&Finding::Records::packedBytes))),
        !records.gains()        ? "Columns gain nothing here, so compress the bytes as they are."
        : records.byDifferences ? "Compress the differences down each column."
                                : "Compress column by column."};
    if (!isMany() && layout.rowBytes)
      words.evidence += fmt::format(" Values resemble those {} further on, as in rows.",
                                    formatCount(layout.rowBytes / layout.strideBytes()));
    return words;
  }

  FindingWords on(const Finding::AlreadyCompressed& packed) const {
    const std::string methods = listOf<Finding::AlreadyCompressed>(&Finding::AlreadyCompressed::method);
    if (packed.isUnpacked) {
      const uint64_t bytes = sumOf(&Finding::bytes);
      const uint64_t stored = sumOf(&Finding::storedBytes);
      return {fmt::format("{} compressed already, with {}", subjectIs(), methods),
              fmt::format("{} are stored in {}.", sizeInWords(bytes), sizeInWords(stored)),
              fmt::format("Another codec has to beat a ratio of {} to gain anything.",
                          ratioInWords(bytes, stored))};
    }
    if (methods.empty()) {
      return {subject() + form(" looks", " look") + " compressed already",
              "zstd 1 gains under 2%, and the bytes are nearly, but not quite, equally likely.",
              "Leave it, or unpack it and measure what is inside."};
    }
    return {fmt::format("{} compressed already, as {}", subjectIs(), methods),
            "Its signature says so, and zstd 1 gains little.",
            "Leave it, or unpack it and measure what is inside."};
  }

  std::span<const Finding> findings_;
  const Explanation& all_;
  const Finding& first_ = findings_[0];
};

}  // namespace

FindingWords describe(std::span<const Finding> findings, const Explanation& all) {
  return FindingWriter(findings, all).words();
}

std::string summaryOf(const Explanation& explanation) {
  if (explanation.groups.empty()) return headlineOf(explanation);
  const uint64_t saving = explanation.losslessSavingBytes();
  return fmt::format("{} in {}, stored in {}.{}{}", counted(explanation.groups.size(), "finding", "findings"),
                     explanation.isOfTrace ? counted(explanation.items, "transfer", "transfers")
                                           : counted(explanation.items, "item", "items"),
                     sizeInWords(explanation.storedBytes),
                     saving ? fmt::format(" Without loss, {} ({}) can be saved.", sizeInWords(saving),
                                          shareInWords(saving, explanation.storedBytes))
                            : "",
                     explanation.isComplete ? "" : " There was no time to check all of it.");
}

std::string headlineOf(const Explanation& explanation) {
  const std::vector<FindingGroup>& groups = explanation.groups;
  if (groups.empty()) {
    return explanation.isComplete ? "Nothing stands out in this data." : "Nothing stands out in a sample.";
  }
  // What saves next to nothing is no headline, if something else is about more of the data.
  const auto weightOf = [](const FindingGroup& group) {
    return (group.isLossy() ? 1 : 20) * group.savingBytes() + group.sumOf(&Finding::storedBytes);
  };
  const FindingGroup& lead = *std::ranges::max_element(groups, {}, weightOf);
  const FindingWords words = describe(lead.findings, explanation);
  const char* const basis = lead.restsOnSample() ? ", going by a sample" : "";
  if (words.saving.empty() || lead.isLossy()) return fmt::format("{}{}.", words.claim, basis);
  return fmt::format("{}: {} ({}) can be saved without loss{}.", words.claim, words.saving, words.share,
                     basis);
}

}  // namespace packscope
