#include "ui/lossy/lossy_page.h"

#include <QSplitter>

#include "core/analysis/chunk_sweep.h"
#include "core/codecs/presets.h"
#include "core/tables/result_tables.h"
#include "core/words/bound_words.h"
#include "core/words/error_words.h"
#include "core/words/run_words.h"
#include "ui/charts/figure_view.h"
#include "ui/lossy/slice_pane.h"
#include "ui/models/command_line.h"
#include "ui/parts/dataset_box.h"
#include "ui/parts/result_grid.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"
#include "ui/tables/grid_view.h"

namespace packscope {

LossyPage::LossyPage(Workbench& workbench)
    : Page("Lossy", workbench),
      measure_(remembered(makeCombo("Error axis", {"Error bound", "Largest error", "PSNR"}))),
      ladder_(remembered(
          makeToggle("Ladder of bounds", "Measure four bounds, a power of ten apart, beside your own"))),
      allLevels_(remembered(named(
          makeToggle("All ticked levels", "In place of each codec's level that is nearest to its default"),
          "All ticked levels within bounds"))),
      tickCodecs_(makeButton("Tick all that take a bound", "Such as tensor 2 and zfp")),
      verdict_(named(new VerdictLabel, "Lossy verdict")),
      allowed_(named(makeWrappedLabel({}, "muted"), "What may move")),
      chart_(named(new FigureView, "Error chart")),
      grid_(mainGrid(new GridView("Lossy results"))),
      slices_(new SlicePane) {
  ladder_->setChecked(true);
  grid_->setSelectionMode(QAbstractItemView::SingleSelection);
  grid_->sortBy("Ratio", Qt::DescendingOrder);
  auto* controls = new QWidget;
  controls->setLayout(makeRow({makeLabel(" Ratio against", "muted"), measure_, ladder_, allLevels_, nullptr,
                               tickCodecs_, new DatasetBox(workbench)}));
  tickCodecs_->hide();
  auto* middle = remembered(named(new QSplitter, "Lossy results splitter"));
  middle->addWidget(makeCard(chart_));
  middle->addWidget(makeCard(grid_));
  middle->setHandleWidth(8);
  middle->setSizes({4400, 5600});
  layOutPage(makeColumn({makeCard(controls, 6), verdict_, allowed_}, nullptr, 8), middle, makeCard(slices_),
             0.52);

  for (QToolButton* toggle : {ladder_, allLevels_})
    connect(toggle, &QToolButton::toggled, this, &Page::wantedRowsChanged);
  connect(measure_, &QComboBox::currentIndexChanged, this, &LossyPage::refreshSoon);
  connect(tickCodecs_, &QToolButton::clicked, &workbench.codecs, &CodecSelection::tickThoseThatTakeBounds);
  connect(chart_, &FigureView::hiddenChanged, this, &LossyPage::refreshSoon);
  connect(chart_, &FigureView::clicked, this, &LossyPage::pick);
  connect(grid_, &GridView::selectedByUser, this, [this](const QStringList& ids) { pick(ids.value(0)); });
}

bool LossyPage::isCalledFor() const {
  return workbench().savedRun() ? hasLossyRows(workbench().savedRun()->keys()) : workbench().hasFloats();
}

bool LossyPage::hasCodecsToOffer() const {
  return !workbench().savedRun() && isCalledFor() &&
         std::ranges::any_of(boundedSpecs(workbench().codecs.offered()), [this](const Spec& bounded) {
           return std::ranges::none_of(workbench().codecs.specs(), [&](const Spec& spec) {
             return spec.codec == bounded.codec && spec.takesBound();
           });
         });
}

// Every ticked codec is measured lossless too, since the best of them is what a loss has to beat.
std::vector<RowKey> LossyPage::wantedRows() const {
  const DatasetPtr dataset = workbench().subject();
  if (workbench().savedRun() || !dataset) return {};
  Loss loss = workbench().loss();
  if (ladder_->isChecked()) loss.bounds = ladderWith(loss.bounds);
  std::vector<RowKey> rows =
      loss.addTo(planRows({dataset}, workbench().codecs.specs(), workbench().chunkBytes()));
  std::vector<Spec> bounded;
  for (const RowKey& row : rows) {
    if (row.isLossy()) bounded.push_back(row.spec);
  }
  if (bounded.empty()) return {};
  if (allLevels_->isChecked()) return rows;
  std::erase_if(rows, [kept = oneLevelEach(bounded)](const RowKey& row) {
    return row.isLossy() && std::ranges::count(kept, row.spec.text, &Spec::text) == 0;
  });
  return rows;
}

QString LossyPage::whyEmpty() const {
  const DatasetPtr dataset = workbench().subject();
  if (!dataset) return workbench().whyEmpty();
  if (shown_ &&
      std::ranges::any_of(
          shown_->sweep.lossy,
          [](const Result& result) { return !result.measured() && !result.caveats.problem.empty(); }) &&
      !workbench().measurer.isRunning())
    return "No codec could keep a bound here. Click a row to see why.";
  if (workbench().savedRun())
    return "This run has no lossy rows of it. 'packscope-cli bench --error 0.1%' measures some.";
  if (!dataset->hasFloats())
    return "Only floats can move within a bound, and this has none. If it is a plain file of them, name "
           "their type in the Data view.";
  if (!ErrorBound{true, 1}.reaches(*dataset)) return qt(whyNoLoss(*dataset));
  if (!workbench().canLose())
    return "No ticked codec takes an error bound. Tick those that do, or put round+ before the others.";
  if (!ladder_->isChecked() && workbench().loss().bounds.empty())
    return "Type a Max error in the sidebar, or measure the ladder of bounds.";
  return workbench().whyEmpty();
}

bool LossyPage::isComplete() const { return Page::isComplete() && !slices_->isWaiting(); }

ErrorMeasure LossyPage::measure() const { return static_cast<ErrorMeasure>(measure_->currentIndex()); }

void LossyPage::refresh() {
  for (QToolButton* toggle : {ladder_, allLevels_}) toggle->setEnabled(!workbench().savedRun());
  tickCodecs_->setVisible(hasCodecsToOffer());
  analyse(
      [stored = shownRun(), dataset = workbench().subject()] {
        Run run = stored.read();
        std::erase_if(run.rows, [&](const Row& row) { return row.dataset != dataset; });
        const std::vector<Result> results = resultsOf(run.rows);
        return std::make_shared<const Analysis>(Analysis{std::move(run), results, ErrorSweep(results)});
      },
      [this](std::shared_ptr<const Analysis> analysis) { present(std::move(analysis)); });
}

void LossyPage::present(std::shared_ptr<const Analysis> analysis) {
  shown_ = std::move(analysis);
  const Grid grid = lossGrid({shown_, &shown_->sweep.lossy});
  Figure figure = hasResults()
                      ? errorFigure(shown_->sweep, shown_->run, measure(), chart_->hidden(), currentTheme())
                      : emptyFigure(whyEmpty());
  figure.details = [grid](const QString& id) { return grid.tooltip(static_cast<int>(grid.ids.indexOf(id))); };
  chart_->setFigure(std::move(figure));
  grid_->setGrid(grid);
  grid_->parentWidget()->setHidden(grid.ids.isEmpty());
  showPicked();
}

void LossyPage::pick(const QString& id) {
  if (!id.isEmpty()) picked_ = {id.toStdString(), workbench().loss().bounds};
  if (shown_) showPicked();
}

// Until the user picks a row, and again once they type other bounds, it is the smallest within their bound.
void LossyPage::showPicked() {
  const ErrorSweep& sweep = shown_->sweep;
  const std::vector<ErrorBound>& given = workbench().loss().bounds;
  const auto picked = std::ranges::find(sweep.lossy, picked_.id, &RowKey::id);
  const bool isPicked = picked != sweep.lossy.end() && picked_.under == given;
  const auto gain = sweep.gainWithin(isPicked                                  ? picked->bound
                                     : given.empty() || workbench().savedRun() ? sweep.middleBound()
                                                                               : given[0]);
  const bool isEarly = std::ranges::count(shown_->results, Status::Pending, &Result::status) > 0;
  verdict_->answer(gain           ? qt(about(*gain->smallest.dataset, isEarly) + verdictOn(*gain))
                   : hasResults() ? "Nothing is measured within that bound."
                                  : "There is nothing lossy to show yet.",
                   isEarly || !gain);

  const bool knowsRanges = gain && gain->smallest.worst.bound > 0;
  allowed_->setVisible(knowsRanges);
  if (const Dataset* data = knowsRanges ? gain->smallest.dataset.get() : nullptr)
    allowed_->setText(qt(describeBound(gain->smallest.bound, *data) + ' ' + describeOutliers(data->items)));

  const Result* row = isPicked ? &*picked : gain ? &gain->smallest : nullptr;
  const QStringList ids = row ? QStringList(qt(row->id())) : QStringList();
  if (row && grid_->selected() != ids) grid_->scrollToRow(ids[0]);
  grid_->setSelected(ids);
  chart_->setSelected(ids);
  if (row && row->measured()) return slices_->showRow(row->key(), {});
  slices_->showRow(
      {}, row ? qt(row->label() + " has nothing to give back: " +
                   (row->caveats.problem.empty() ? "it is not measured yet" : row->caveats.problem) + '.')
              : "A slice of the array shows here as it was, as it comes back, and their difference.");
}

Figure LossyPage::figure(const Theme& theme) const {
  if (!hasResults()) return {theme};
  Figure figure =
      chart_->withZoom(errorFigure(shown_->sweep, shown_->run, measure(), chart_->hidden(), theme));
  const QList<Plot> slices = slices_->plots(theme);
  if (slices.isEmpty()) return figure;
  for (Plot& plot : figure.plots) {
    plot.fillsRow = true;
    plot.heightShare = 1.2;
  }
  figure.plots << slices;
  figure.columns = static_cast<int>(slices.size());
  return figure;
}

LazyTable LossyPage::table() const {
  return [shown = shown_] { return shown ? benchTable(shown->results) : Table(); };
}

QString LossyPage::command() const {
  const OpenRun* saved = workbench().runs.shown();
  if (!saved) return benchCommandFor(workbench(), wantedRows());
  if (saved->path.empty() || !hasResults()) return {};
  CommandLine command("packscope plot");
  command.add(saved->path.string()).add("-o", "figure.png").add("--view", "lossy");
  command.add("--dataset", workbench().subject()->label());
  for (const QString& codec : chart_->hidden()) command.add("--hide", codec.toStdString());
  return command.add("--against", errorMeasureNames[measure_->currentIndex()]).text();
}

}  // namespace packscope
