#include "core/words/cost_words.h"

#include <fmt/format.h>

#include <numeric>

#include "core/base/text.h"

namespace packscope {
namespace {

std::string pictured(const DataPicture& picture) {
  if (picture.subject.node == ItemTree::root && picture.items.size() != 1) return "the data";
  return fmt::format("'{:.60}'", picture.name);
}

std::string verdictOnCosts(const DataPicture& picture) {
  const std::vector<RowKey>& keys = picture.subject.keys;
  const std::string where = picture.over && !picture.slice->position.empty() &&
                                    Slice::planesOf(picture.subject.dataset->items[picture.items[0]]) > 1
                                ? "this slice of " + pictured(picture)
                                : pictured(picture);
  std::vector<double> costs = picture.costs();
  if (keys.size() > 1) {
    const size_t better = picture.meanBits(0) <= picture.meanBits(1) ? 0 : 1;
    const auto wins =
        std::ranges::count_if(costs, [&](double more) { return better == 0 ? more < 0 : more > 0; });
    return fmt::format(
        "On {}, {} takes about {:.1f} {} and {} about {:.1f}. The first is smaller in {:.0f}% of the parts.",
        where, keys[better].label(), picture.meanBits(better), unitOf(picture), keys[1 - better].label(),
        picture.meanBits(1 - better), 100 * static_cast<double>(wins) / static_cast<double>(costs.size()));
  }
  std::ranges::sort(costs);
  const size_t outermost = costs.size() / 20;
  const std::string mean = fmt::format("Under {}, {} takes about {:.1f} of its {} {}", keys[0].label(), where,
                                       picture.meanBits(0), 8 * picture.unitBytes, unitOf(picture));
  if (costs.size() == 1) return mean + '.';
  return fmt::format("{}, and {} parts {:.1f} to {:.1f}.", mean, outermost ? "nine in ten of its" : "its",
                     costs[outermost], costs[costs.size() - 1 - outermost]);
}

std::string verdictOnBits(const DataPicture& picture) {
  const std::vector<BitInformation::Bit> bits = picture.bits->bits();
  double entropy = 0;
  double information = 0;
  for (const BitInformation::Bit& bit : bits) {
    entropy += bit.entropy;
    information += bit.information;
  }
  const auto constant = std::ranges::count(bits, 0.0, &BitInformation::Bit::entropy);
  return fmt::format(
      "Of the {} bits of a value of {}, {} never change{}. Taken one by one they hold {:.1f} bits, of which "
      "{:.1f} tell of the next value.",
      bits.size(), pictured(picture), constant ? std::to_string(constant) : "none", constant > 1 ? "" : "s",
      entropy, information);
}

}  // namespace

std::string labelOf(std::span<const RowKey> keys) {
  return keys.empty() ? "" : keys[0].label() + (keys.size() > 1 ? " minus " + keys[1].label() : "");
}

std::string unitOf(const DataPicture& picture) {
  return picture.unitBytes > 1 ? "bits per value" : "bits per byte";
}

std::string titleOf(const DataPicture& picture) {
  const bool isAll = picture.subject.node == ItemTree::root &&
                     !(picture.items.size() == 1 && picture.subject.dataset->isOpened);
  std::string what =
      isAll ? ""
            : picture.name +
                  (picture.items.size() > 1 && picture.name.find("…") == std::string::npos ? "*" : "");
  if (picture.slice && Slice::planesOf(picture.subject.dataset->items[picture.items[0]]) > 1)
    what += ' ' + picture.slice->position;
  if (!picture.subject.isMap()) return what.empty() ? "What each bit holds" : what;
  return (what.empty() ? "" : what + ": ") + labelOf(picture.subject.keys);
}

std::string verdictOn(const DataPicture& picture) {
  if (picture.over || picture.along) return verdictOnCosts(picture);
  if (picture.bits) return verdictOnBits(picture);
  return {};
}

std::string methodOf(const DataPicture& picture) {
  const bool isFitted = picture.over ? picture.over->isFitted : picture.along && picture.along->isFitted;
  const std::string ending = std::string(isFitted ? ", fitted to the size of the whole." : ".") +
                             (picture.isCoarse() ? " There was no time for every part." : "");
  if (const auto& over = picture.over)
    return fmt::format("A cell shows what the {} × {} values around it add to {}{}", over->tileHeight,
                       over->tileWidth,
                       over->followsPlanes ? "the same in the slices before" : "those beside them", ending);
  if (const auto& along = picture.along; along && along->method == CostsAlong::Method::Probes)
    return fmt::format("A bar shows what {} of its part add to up to {} before them{}",
                       formatBytes(static_cast<double>(along->probedBytes)),
                       formatBytes(static_cast<double>(along->leadBytes)), ending);
  if (picture.bits) return fmt::format("From {} pairs of neighbours.", formatCount(picture.bits->pairs()));
  return {};
}

std::string verdictOnItems(const DataStudy& study) {
  const ItemTree& tree = *study.tree;
  const std::vector<size_t> largest = tree.largestItemsOf(study.top);
  const auto total = static_cast<double>(tree[study.top].bytes);
  double most = 0;
  size_t count = 0;
  std::vector<double> ratios;
  for (; most < 0.9 * total; ++count) {
    most += static_cast<double>(tree[largest[count]].bytes);
    if (const DataStudy::Share share = study.shareOf(0, largest[count]); share.isMeasured)
      ratios.push_back(1 / share.value);
  }
  const std::string holders =
      count == 1 ? fmt::format("'{:.60}' holds", tree[largest[0]].name)
                 : fmt::format("{} of {} items hold", formatCount(count), formatCount(largest.size()));
  const std::string sizes = fmt::format("{} {:.0f}% of the bytes.", holders, std::floor(most / total * 100));
  if (ratios.empty()) return sizes;
  const std::string least = formatNumber(std::ranges::min(ratios));
  const std::string best = formatNumber(std::ranges::max(ratios));
  return fmt::format("{} Under {} {} {}.", sizes, study.rows[0].label(),
                     count == 1 ? "its ratio is" : "their ratios are",
                     least == best ? best : least + " to " + best);
}

std::string nameOfBit(const BitInformation& information, size_t place) {
  const size_t count = information.bits().size();
  const auto mantissa = static_cast<size_t>(information.mantissaBits());
  if (mantissa == 0) return fmt::format("Bit {}", count - 1 - place);
  if (place == 0) return "The sign";
  if (place < count - mantissa) return fmt::format("Exponent, bit {} of {}", place, count - mantissa - 1);
  return fmt::format("Mantissa, bit {} of {}", place + mantissa + 1 - count, mantissa);
}

}  // namespace packscope
