#include <cmath>

#include "core/base/text.h"
#include "core/words/cost_words.h"
#include "ui/charts/shades.h"
#include "ui/support/text.h"
#include "ui/views/data_plots.h"

namespace packscope {
namespace {

struct ShownNode {
  size_t node;
  int depth;
  double percent;
};

double percentOf(const DataStudy& study, size_t node) {
  return 100 * (study.shareOf(0, node).value - (study.rows.size() > 1 ? study.shareOf(1, node).value : 0));
}

// A group whose parts would be specks on any screen stays closed. What has no figure looks like its group.
std::vector<ShownNode> nodesToShow(const DataStudy& study) {
  constexpr uint64_t mostTiles = 7000;
  const ItemTree& tree = *study.tree;
  std::vector<ShownNode> shown;
  for (std::vector<ShownNode> open{{study.top, -1, NAN}}; !open.empty();) {
    ShownNode one = open.back();
    open.pop_back();
    if (const double own = percentOf(study, one.node); !std::isnan(own)) one.percent = own;
    const std::vector<size_t>& parts = tree[one.node].children;
    if (one.depth >= 0) shown.push_back(one);
    if (one.depth >= 0 && tree[one.node].bytes < tree[study.top].bytes / mostTiles * parts.size()) continue;
    for (auto part = parts.rbegin(); part != parts.rend(); ++part)
      open.push_back({*part, one.depth + 1, one.percent});
  }
  return shown;
}

// Tiny items, which a codec's header makes larger, do not stretch it.
Interval colourRange(const DataStudy& study, const std::vector<ShownNode>& shown) {
  const auto least = static_cast<double>((*study.tree)[study.top].bytes) / 2000;
  Interval all{HUGE_VAL, -HUGE_VAL};
  for (const ShownNode& one : shown) {
    if (static_cast<double>((*study.tree)[one.node].bytes) < least || std::isnan(one.percent)) continue;
    all = {std::min(all.low, one.percent), std::max(all.high, one.percent)};
  }
  if (all.low > all.high) all = {0, 100};
  if (study.rows.size() > 1) {
    const double furthest = std::max({std::ceil(-all.low), std::ceil(all.high), 1.0});
    return {-furthest, furthest};
  }
  const double high = std::clamp(10 * std::ceil(all.high / 10), 20.0, 100.0);
  return {std::min(10 * std::floor(all.low / 10), high - 20), high};
}

}  // namespace

Plot treemapPlot(const DataStudy& study, const Theme& theme) {
  const ItemTree& tree = *study.tree;
  const std::vector<ShownNode> shown = nodesToShow(study);
  std::vector<double> percents;
  for (const ShownNode& one : shown) percents.push_back(one.percent);
  const bool isDifference = study.rows.size() > 1;
  PlotImage colours = Shades(percents, percents.size(), colourRange(study, shown),
                             isDifference ? Shades::Kind::Diverging : Shades::Kind::Rising)
                          .image({}, {}, theme);
  const QImage fills = std::exchange(colours.pixels, {});
  colours.hasGaps = false;
  colours.unit = "% of raw, under " + qt(labelOf(std::vector<RowKey>(study.rows.begin(), study.rows.end())));

  const PlotAxis bare{.range = Interval{0, 1}, .names = {{-1, {}}}};
  const ItemTree::Node& top = tree[study.top];
  Plot plot{
      .title = qt((study.top == ItemTree::root ? "" : top.name + ": ") + counted(top.items, "item", "items") +
                  ", " + formatBytes(static_cast<double>(top.bytes))),
      .x = bare,
      .y = bare,
      .conclusion = qt(verdictOnItems(study))};
  if (!std::isnan(percentOf(study, study.top))) plot.image = colours;
  for (const ShownNode& one : shown) {
    const ItemTree::Node& node = tree[one.node];
    const QColor fill = std::isnan(one.percent) ? theme.tinted(theme.muted, 0.4)
                                                : fills.pixelColor(static_cast<int>(plot.tiles.size()), 0);
    plot.tiles << PlotTile{qt(node.name),
                           one.depth,
                           static_cast<double>(node.bytes),
                           percentOf(study, one.node),
                           fill,
                           qt(node.label()),
                           qt(formatBytes(static_cast<double>(node.bytes))),
                           QString::number(one.node),
                           one.node == study.selected};
  }
  return plot;
}

QString tooltipOfNode(const DataStudy& study, size_t index) {
  const ItemTree::Node& node = (*study.tree)[index];
  const DatasetItem& item = study.dataset->items[node.firstItem];
  const auto size = [](auto bytes) { return formatBytes(static_cast<double>(bytes)); };
  QList<std::pair<QString, QString>> lines{
      node.isItem() ? std::pair{"Type", qt(item.typeAndShape())}
                    : std::pair{"Items", qt(formatCount(node.items))},
      {"Size", qt(size(node.bytes))},
      {"Stored", qt(size(node.storedBytes) + (node.isItem() ? ", as " + item.storedAs : ""))}};
  for (size_t row = 0; row < study.rows.size(); ++row) {
    const DataStudy::Share share = study.shareOf(row, index);
    if (std::isnan(share.value)) continue;
    lines.emplace_back(
        qt(study.rows[row].label()),
        qt((share.isMeasured ? "" : "about ") + size(share.value * static_cast<double>(node.bytes)) +
           ", ratio " + formatNumber(1 / share.value, share.isMeasured ? 4 : 2)));
  }
  const std::string note =
      !node.isItem() ? "Double-click to look inside."
      : item.measuredBytes < item.bytes
          ? "The sample holds " + (item.measuredBytes ? size(item.measuredBytes) : "nothing") + " of it."
          : "";
  return detailsTooltip(qt(node.name), lines, qt(note));
}

}  // namespace packscope
