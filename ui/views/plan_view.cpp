#include "ui/views/plan_view.h"

#include "core/tables/plan_tables.h"
#include "core/words/plan_words.h"
#include "ui/support/text.h"
#include "ui/views/lane_plot.h"

namespace packscope {
namespace {

constexpr int firstEditedColumn = 2;

QString planIdOf(const ItemPlan& item) { return qt(item.name); }
QString bytesText(uint64_t bytes) { return qt(formatBytes(static_cast<double>(bytes))); }
QString chunkShapeText(const Dimensions& chunk) { return chunk.empty() ? "none" : qt(shapeText(chunk)); }
QString boundCellText(const ItemPlan& item) {
  return item.bound && *item.bound ? qt(item.bound->text()) : "exact";
}

QString sizeOfProspect(const Prospect& way) { return qt(promiseText(way.bytes, way.intervalBytes)); }
QString readTitle(const FilePlan& plan, size_t read) {
  return "Read " + qt(titleOfRead(plan.readShapes[read]));
}

double secondsOfRead(const Prospect& way, size_t read) {
  return read < way.readSeconds.size() ? way.readSeconds[read] : 0;
}

QString prospectTooltip(const QString& title, const Prospect& way, const FilePlan& plan,
                        const QString& note) {
  QList<std::pair<QString, QString>> rows{
      {"Codec", qt(way.spec)}, {"Chunks", chunkShapeText(way.chunk)}, {"Size", sizeOfProspect(way)}};
  for (size_t read = 0; read < plan.readShapes.size(); ++read) {
    if (const double seconds = secondsOfRead(way, read); seconds > 0)
      rows.emplace_back(readTitle(plan, read), qt(formatDuration(seconds)));
  }
  return detailsTooltip(title, rows, note);
}

Grid planGrid(const FilePlanPtr& plan) {
  const auto editable = [](const ItemPlan& item, const QString& text) {
    return GridCell{.text = text.isEmpty() && !item.measuredAs ? "…" : text, .color = currentTheme().accent};
  };
  const auto figure = [](const ItemPlan& item, const QString& text, double value) {
    return item.measuredAs ? GridCell{text, value} : GridCell{"…"};
  };
  int longestName = 0;
  for (const ItemPlan& item : plan->items)
    longestName = std::max(longestName, static_cast<int>(item.name.size()));
  const QString click = ". Click a cell to change it, and empty it to have the best again.";
  std::vector<ColumnOf<ItemPlan>> columns{
      {{"Variable", std::clamp(7 * longestName, 110, 300), false},
       [](const ItemPlan& item) { return GridCell{qt(item.name)}; }},
      {{"Type and shape", 170, false, {}, true},
       [](const ItemPlan& item) {
         return GridCell{.text = qt(item.item.typeAndShape()), .color = currentTheme().muted};
       }},
      {{"Codec", 180, false, "With its filters; “stored” copies the chunks as they are" + click},
       [=](const ItemPlan& item) { return editable(item, qt(item.spec)); }},
      {{"Chunks", 115, false, "Their shape" + click},
       [=](const ItemPlan& item) {
         return editable(item, item.chunk.empty() && !item.measuredAs ? "" : chunkShapeText(item.chunk));
       }},
      {{"Max error", 80, false,
        "How far a value may move. Click a cell to give that array a bound of its own."},
       [=](const ItemPlan& item) {
         return item.canBeLossy ? editable(item, boundCellText(item))
                                : GridCell{.text = "exact", .color = currentTheme().muted};
       }},
      {{"Now", 72, true, "What it takes in the input"},
       [](const ItemPlan& item) {
         return GridCell{bytesText(item.stored.bytes), item.stored.bytes};
       }},
      {{"Promised", plan->total.intervalBytes ? 116 : 80, true,
        "What it will take, with an interval if a sample was measured"},
       [=](const ItemPlan& item) {
         GridCell cell = figure(item, sizeOfProspect(item.promise), static_cast<double>(item.promise.bytes));
         cell.bold = true;
         return cell;
       }}};
  for (size_t read = 0; read < plan->readShapes.size(); ++read) {
    columns.push_back(
        {{readTitle(*plan, read), 138, true,
          "The time to decompress the chunks that such a read touches, now and as planned"},
         [=](const ItemPlan& item) {
           const double now = secondsOfRead(item.stored, read), then = secondsOfRead(item.promise, read);
           if (then == 0) return GridCell();
           return figure(item, (now > 0 ? qt(formatDuration(now)) + " → " : "") + qt(formatDuration(then)),
                         then);
         }});
  }
  return gridOf(std::shared_ptr<const std::vector<ItemPlan>>(plan, &plan->items), columns, planIdOf,
                [plan](const ItemPlan& item) {
                  return prospectTooltip(qt(item.name) + ", as it is stored now", item.stored, *plan,
                                         qt(item.item.typeAndShape()));
                });
}

PlotAxis sizeAxis() {
  return {.title = "Size",
          .format = [](double bytes) { return withoutTrailingZeros(qt(formatBytes(bytes))); },
          .unit = "B"};
}

// A panel for each read, in which the lower left is best.
Figure tradeFigure(const FilePlanPtr& plan, const ItemPlan& item, const Theme& theme) {
  const QString storedId = QString(tradeIdPrefix) + ' ';
  const auto idOf = [](const Prospect& way) { return tradeIdPrefix + qt(shapeText(way.chunk)); };
  const Marker planned{theme.accent}, other{theme.series(1), 0, true}, stored{theme.muted, 1};
  Figure figure{.theme = theme};
  for (size_t read = 0; read < plan->readShapes.size(); ++read) {
    if (secondsOfRead(item.promise, read) == 0) continue;
    Plot plot{.title = qt(item.name + ": reading " + titleOfRead(plan->readShapes[read])),
              .x = sizeAxis(),
              .y = timeAxis()};
    const auto add = [&](const Prospect& way, const Marker& marker, const QString& label, const QString& id,
                         bool isProminent) {
      if (const double seconds = secondsOfRead(way, read); seconds > 0)
        plot.points << PlotPoint{
            {static_cast<double>(way.bytes), seconds}, marker, label, id, {}, isProminent};
    };
    for (const Prospect& way : item.trade) {
      if (way.chunk != item.promise.chunk) add(way, other, chunkShapeText(way.chunk), idOf(way), false);
    }
    add(item.stored, stored, "now", storedId, true);
    add(item.promise, planned, chunkShapeText(item.promise.chunk), planIdOf(item), true);
    figure.plots << plot;
  }
  figure.columns = static_cast<int>(std::min<qsizetype>(figure.plots.size(), 3));
  figure.legend = {
      {"planned", planned}, {"other chunks: click one to take it", other}, {"as stored now", stored}};
  figure.details = [=, &item](const QString& id) {
    if (id == storedId)
      return prospectTooltip("As it is stored now", item.stored, *plan, "Click to keep it so.");
    const auto way = std::ranges::find(item.trade, id, idOf);
    return way == item.trade.end() ? prospectTooltip("As planned", item.promise, *plan, {})
                                   : prospectTooltip("Other chunks", *way, *plan, "Click to take them.");
  };
  return figure;
}

// The largest items, each now and as planned.
Figure sizesFigure(const FilePlan& plan, const Theme& theme) {
  constexpr size_t mostItems = 8;
  std::vector<const ItemPlan*> largest;
  for (const ItemPlan& item : plan.items) largest.push_back(&item);
  std::ranges::stable_sort(largest, std::greater(), [](const ItemPlan* item) { return item->stored.bytes; });
  largest.resize(std::min(largest.size(), mostItems));
  const QColor now = theme.tinted(theme.muted, 0.3), planned = theme.tinted(theme.accent, 0.8);
  Plot plot{.x = sizeAxis()};
  plot.x.range = {0, 1};
  for (const ItemPlan* item : largest) {
    const auto row = static_cast<double>(-plot.y.names.size());
    const auto was = static_cast<double>(item->stored.bytes),
               willBe = static_cast<double>(item->promise.bytes);
    plot.y.names << Tick{row, qt(item->name)};
    plot.boxes << PlotBox{"now", {0, was}, {row, row + 0.34}, now, {}, planIdOf(*item)}
               << PlotBox{"planned", {0, willBe}, {row - 0.34, row}, planned, {}, planIdOf(*item)};
    plot.x.range->high = std::max(plot.x.range->high, 1.05 * std::max(was, willBe));
  }
  plot.y.range = {0.4 - std::max(static_cast<double>(largest.size()), 3.0), 0.6};
  plot.legend = {{"as stored now", {now}, LegendEntry::Kind::Box},
                 {"planned", {planned}, LegendEntry::Kind::Box}};
  return {.theme = theme, .plots = {plot}};
}

}  // namespace

const View& planView() {
  static const View view{"plan", "Plan", View::Scope::OneDataset,
                         [](const ViewInput& /*input*/) { return std::vector<RowKey>(); }};
  return view;
}

const ItemPlan* itemCalled(const FilePlan& plan, const QString& id) {
  const auto found = std::ranges::find(plan.items, id, planIdOf);
  return found == plan.items.end() ? nullptr : &*found;
}

std::optional<FilePlanner::Part> partInColumn(int column) {
  const int part = column - firstEditedColumn;
  if (part < 0 || part > static_cast<int>(FilePlanner::Part::Bound)) return std::nullopt;
  return static_cast<FilePlanner::Part>(part);
}

std::optional<QStringList> offersFor(const ItemPlan& item, FilePlanner::Part part) {
  if (part == FilePlanner::Part::Bound)
    return item.canBeLossy ? std::optional(QStringList{"exact", "0.01%", "0.1%", "1%"}) : std::nullopt;
  QStringList offers;
  if (part == FilePlanner::Part::Spec) {
    for (const std::string& spec : item.offeredSpecs) offers << qt(spec);
  } else {
    for (const Prospect& way : item.trade) offers << qt(shapeText(way.chunk));
    offers << qt(shapeText(item.stored.chunk)) << qt(shapeText(item.item.dimensions));
  }
  offers.removeAll("");
  offers.removeDuplicates();
  return offers;
}

ViewResult drawPlan(const FilePlanPtr& plan, const std::string& inputName, uint64_t volumeBytes,
                    const QString& selected) {
  ViewResult result{.verdict = qt(inputName + ": " + verdictOn(*plan) + ' ' + lossOf(*plan)).trimmed(),
                    .whyEmpty = "It has no array that is large enough to compress.",
                    .remark = qt(readersOf(*plan) + ' ' + costsOf(*plan, volumeBytes)),
                    .grid = planGrid(plan),
                    .table = [plan] { return planTable(*plan); }};
  if (plan->items.empty()) return result;
  const ItemPlan* item = itemCalled(*plan, selected);
  if (!item) item = largestOf(*plan);
  result.selected = planIdOf(*item);
  result.figure = [=, caption = result.verdict](const Theme& theme) {
    Figure figure = tradeFigure(plan, *item, theme);
    if (figure.plots.isEmpty()) figure = sizesFigure(*plan, theme);
    figure.title = qt(inputName + ": the plan");
    figure.caption = caption;
    return figure;
  };
  return result;
}

}  // namespace packscope
