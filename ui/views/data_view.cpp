#include <cmath>

#include "core/base/text.h"
#include "core/runs/repetition.h"
#include "core/tables/item_tables.h"
#include "core/words/cost_words.h"
#include "core/words/run_words.h"
#include "core/worker/installed_codecs.h"
#include "ui/support/text.h"
#include "ui/views/data_plots.h"
#include "ui/views/view.h"

namespace packscope {
namespace {

using DataStudyPtr = std::shared_ptr<const DataStudy>;

// Those within the treemap's group, the largest first.
std::vector<size_t> itemNodesOf(const DataStudy& study) {
  return study.dataset->items.empty() ? std::vector<size_t>() : study.tree->largestItemsOf(study.top);
}

// Tables have only what a row has measured.
std::optional<double> measuredRatio(const DataStudy& study, size_t row, size_t node) {
  const DataStudy::Share share = study.shareOf(row, node);
  return share.isMeasured ? std::optional(1 / share.value) : std::nullopt;
}

Table itemTable(const DataStudy& study) {
  struct Line : DatasetItem {
    std::string spec;
    std::optional<double> ratio;
  };
  std::vector<Line> lines;
  for (const size_t node : itemNodesOf(study)) {
    for (size_t row = 0; row < std::max<size_t>(study.rows.size(), 1); ++row) {
      const std::optional<double> ratio = measuredRatio(study, row, node);
      lines.push_back(
          {study.dataset->items[(*study.tree)[node].firstItem], ratio ? study.rows[row].name() : "", ratio});
    }
  }
  Columns<Line> columns{{"dataset", [&](const Line& /*line*/) { return study.dataset->name; }}};
  for (const TableColumn<Item>& column : itemColumns()) columns.emplace_back(column);
  columns.emplace_back("measured_bytes", &Line::measuredBytes);
  columns.emplace_back("spec", &Line::spec);
  columns.emplace_back("ratio", [](const Line& line) { return line.ratio ? Cell(*line.ratio) : Cell(); });
  return tabulate(lines, columns);
}

// For data without items.
Table partTable(const DataStudy& study) {
  Table table;
  const DataPicture* picture = study.picture.get();
  for (size_t key = 0; picture && picture->along && key < picture->subject.keys.size(); ++key) {
    using Of = const CostsAlong::Part&;
    const CostsAlong& along = *picture->along;
    table.append(tabulate<CostsAlong::Part>(
        along.parts,
        {{"dataset", [&](Of) { return study.dataset->name; }},
         {"offset", &CostsAlong::Part::offset},
         {"bytes", &CostsAlong::Part::bytes},
         {"spec", [&](Of) { return picture->subject.keys[key].name(); }},
         {"ratio", [&](Of part) { return 1 / along.shares[key][&part - along.parts.data()]; }}}));
  }
  return table;
}

Grid itemGrid(const DataStudyPtr& study) {
  using Of = const size_t&;
  const auto item = [study](Of node) -> const Item& {
    return study->dataset->items[(*study->tree)[node].firstItem];
  };
  const auto size = [](double bytes) { return GridCell{qt(formatBytes(bytes)), bytes}; };
  std::vector<ColumnOf<size_t>> columns{
      {{"Item", 170, false}, [=](Of node) { return GridCell{qt(item(node).name)}; }},
      {{"Type", 70, false}, [=](Of node) { return GridCell{qt(item(node).type)}; }},
      {{"Shape", 110, false}, [=](Of node) { return GridCell{qt(shapeText(item(node).dimensions, " × "))}; }},
      {{"Size", 76}, [=](Of node) { return size(static_cast<double>(item(node).bytes)); }},
      {{"Stored", 76}, [=](Of node) { return size(static_cast<double>(item(node).storedBytes)); }}};
  for (size_t row = 0; row < study->rows.size(); ++row) {
    const QString codec = qt(study->rows[row].label());
    columns.push_back({{codec, std::clamp(static_cast<int>(codec.size()) * 8 + 24, 80, 170)}, [=](Of node) {
                         const std::optional<double> ratio = measuredRatio(*study, row, node);
                         return ratio ? size(static_cast<double>(item(node).bytes) / *ratio) : GridCell();
                       }});
    if (study->rows.size() > 1) continue;
    columns.push_back(
        {{"Ratio", 62, true, plainTooltip("Its size over its size under " + codec)}, [=](Of node) {
           const std::optional<double> ratio = measuredRatio(*study, row, node);
           return GridCell{ratio ? qt(formatNumber(*ratio)) : "", ratio};
         }});
  }
  columns.push_back({{"Stored as", 100, false}, [=](Of node) {
                       return GridCell{.text = qt(item(node).storedAs), .color = currentTheme().muted};
                     }});
  return gridOf<size_t>(
      std::make_shared<const std::vector<size_t>>(itemNodesOf(*study)), columns,
      [](Of node) { return QString::number(node); },
      [study](Of node) { return tooltipOfNode(*study, node); });
}

Figure dataFigure(const DataStudyPtr& study, const Theme& theme) {
  Figure figure{.theme = theme, .title = qt(study->dataset->title) + ": where the bits go"};
  if (study->dataset->items.size() > 1) figure.plots << treemapPlot(*study, theme);
  figure.plots << (study->picture ? picturePlot(*study->picture, theme)
                                  : emptyFigure("Looking into the data…").plots[0]);
  figure.columns = static_cast<int>(figure.plots.size());
  figure.mainPlot = figure.plots.size() - 1;
  figure.details = [study](const QString& id) {
    bool isNode = false;
    const size_t node = id.toULongLong(&isNode);
    return isNode ? tooltipOfNode(*study, node) : tooltipOfPlace(*study->picture, id);
  };
  return figure;
}

// The first lossless one, unless the options name others.
template <class Key>
std::vector<Key> chosenAmong(const std::vector<Key>& all, const ViewOptions& options) {
  std::vector<Key> chosen;
  const auto isCalled = [](const RowKey& key, const std::string& name) {
    return key.name() == name || key.spec.text == name;
  };
  for (const std::string& name : {options.codec, options.minus}) {
    const auto found = std::ranges::find_if(all, [&](const RowKey& key) {
      if (!chosen.empty())
        return isCalled(key, name) && key.name() != chosen[0].name() &&
               key.chunkBytes == chosen[0].chunkBytes;
      return name.empty() ? !key.isLossy() && !key.spec.isPlainCopy() : isCalled(key, name);
    });
    if (found == all.end()) break;
    chosen.push_back(*found);
  }
  return chosen;
}

std::vector<RowKey> dataRows(const ViewInput& input) {
  const Ticked& ticked = input.ticked;
  if (!input.dataset) return {};
  return chosenAmong(ticked.loss.addTo(planRows({input.dataset}, ticked.specs, ticked.chunkBytes)),
                     input.options);
}

ViewResult drawData(const ResultsPtr& results, const ViewInput& input) {
  if (!input.dataset) return {"There is no data to look at yet."};
  const Run& run = results->run;
  const DataStudyPtr earlier = studyIn<DataStudy>(input.earlier);
  const DatasetPtr read = earlier && earlier->askedFor == input.dataset
                              ? earlier->dataset
                              : withBytesAgain(input.dataset, input.stop);
  const Dataset& dataset = *read;
  std::vector<Row> rows = chosenAmong(run.rows, input.options);
  for (Row& row : rows) {
    row.dataset = read;  // A row may come from an earlier reading of the same.
    if (dataset.hasBytes()) row.spec = asInstalled(row.spec);
  }
  const auto study = std::make_shared<DataStudy>(read, std::move(rows), input.options.focus, earlier.get());
  study->askedFor = input.dataset;
  if (!input.isGlimpse) study->examine({});

  std::string said = study->hasItsPicture() ? verdictOn(*study->picture) : "";
  if (dataset.items.size() > 1 && study->selected == study->top && !input.options.focus.picture)
    said = verdictOnItems(*study);
  const std::string method = study->picture ? methodOf(*study->picture) : "";
  const std::string absent =
      dataset.isRemote()    ? "Pictures of arrays need the values, which stay on " + dataset.siteName() + '.'
      : !dataset.hasBytes() ? "A saved run keeps sizes, but not the values."
                            : "";
  const QString verdict = said.empty() ? "" : qt(about(dataset) + said);
  const QString notice = qt(dataNotice({input.dataset}) + ' ' + absent).trimmed();
  const QString caption =
      qt(run.rows.empty() ? "Data: " + dataset.label() + " (" + dataset.sizeText() + ")." : captionOf(run));
  const auto figureWith = [=](const QString& text, const Theme& theme) {
    Figure figure = dataFigure(study, theme);
    figure.notice = text;
    figure.caption = caption;
    return figure;
  };
  return {
      .verdict = verdict,
      .figure = std::bind_front(figureWith, QString(verdict + ' ' + qt(method) + ' ' + notice).simplified()),
      .charts = [=](const Theme& theme) { return QList{figureWith(notice, theme)}; },
      .grid = itemGrid(study),
      .selected = QString::number(study->selected),
      .table =
          [study] {
            return study->dataset->items.size() > 1 || study->dataset->isOpened ? itemTable(*study)
                                                                                : partTable(*study);
          },
      .study = DataStudyPtr(study)};
}

}  // namespace

View dataView() {
  return {.name = "data",
          .title = "Data",
          .scope = View::Scope::OneDataset,
          .rows = dataRows,
          .draw = drawData,
          .readsBytes = true};
}

}  // namespace packscope
