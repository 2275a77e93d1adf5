#include "core/base/text.h"
#include "core/tables/evidence_tables.h"
#include "core/words/evidence_words.h"
#include "core/words/run_words.h"
#include "ui/support/text.h"
#include "ui/views/evidence_plots.h"
#include "ui/views/evidence_study.h"
#include "ui/views/lossy_view.h"

namespace packscope {
namespace {

using StudyPtr = std::shared_ptr<const EvidenceStudy>;

// The codec is one of the run's, but the bound need not be.
std::optional<RowKey> rowToExamine(const ErrorSweep& sweep, const ViewInput& input) {
  const ViewOptions& options = input.options;
  std::optional<RowKey> row = LossyChoice(sweep, input).row;
  for (const Result& lossy : sweep.lossy) {
    if (lossy.name() == options.codec) row = lossy;
    if (lossy.spec.text == options.codec) row = row ? row->with(lossy.spec) : lossy.key();
  }
  return row && options.bound ? row->within(options.bound) : row;
}

// A row's id is its array's name.
Grid arrayGrid(const std::vector<ArrayEvidence>& arrays) {
  const auto table = std::make_shared<const Table>(readableEvidenceTable(arrays));
  Grid grid{.cell =
                [table](int row, int column) {
                  const Cell& cell = table->rows[row][column];
                  return GridCell{qt(cell.text), parseNumber<double>(replaced(cell.text, {{",", ""}}))};
                },
            .tooltip = [table](int row) { return plainTooltip(qt(table->rows[row][0].text)); }};
  constexpr std::array widths{110, 144, 64, 92, 96, 112, 190, 176};
  for (size_t i = 0; i < table->columns.size(); ++i) {
    const bool isNumeric = !arrays.empty() && !table->rows[0][i].isText;
    grid.columns << GridColumn{qt(table->columns[i]), widths.at(i), isNumeric, qt(table->meanings[i])};
  }
  for (const ArrayEvidence& one : arrays) grid.ids << qt(one.item().name);
  return grid;
}

Figure wholeArrayFigure(const StudyPtr& study, const Theme& theme) {
  const uint64_t shown = study->pictures->change().before->slice.number;
  return {.theme = theme,
          .plots = {spectrumPlot(*study->evidence, theme), errorBySlice(*study->evidence, shown, theme)},
          .columns = 2,
          .details = [study](const QString& id) {
            if (!id.startsWith(slicePrefix)) return study->pictures->tooltipOf(id);
            const uint64_t slice = id.sliced(slicePrefix.size()).toULongLong();
            const double share = study->evidence->sliceShares.at(slice);
            return detailsTooltip(QString("Slice %1").arg(slice),
                                  {{"RMS error", qt(formatNumber(100 * share) + "% of its deviation")}});
          }};
}

// The pictures in one row, and what holds for the whole array in the next.
Figure evidenceFigure(const StudyPtr& study, const Run& run, const Theme& theme) {
  Figure figure = wholeArrayFigure(study, theme);
  figure.plots = picturesFigure(study->pictures, study->evidence.get(), theme).plots + figure.plots;
  figure.columns = SliceFigure::pictures;
  figure.mainPlot = SliceFigure::pictures - 1;
  figure.title = qt(study->row.dataset->title + ": what " + study->row.spec.label() + " does to " +
                    study->array->item.name + ", " + allowanceOf(study->row.bound, study->array->item));
  Run ofRow = run;
  ofRow.rows = {
      *std::ranges::find(run.rows, study->row.spec.text, [](const Row& row) { return row.spec.text; })};
  static_cast<RowKey&>(ofRow.rows[0]) = study->row;
  figure.caption = qt(captionOf(ofRow));
  figure.notice = qt(dataNotice({study->row.dataset}));
  return figure;
}

ViewResult drawEvidence(const ResultsPtr& results, const ViewInput& input) {
  const ErrorSweep sweep(results->shortlisted);
  const std::optional<RowKey> row = rowToExamine(sweep, input);
  ViewResult result{.verdict = "There is nothing lossy to show yet.",
                    .isEarly = true,
                    .whyEmpty = whyNothingLossy(sweep, input)};
  Choices measured;
  if (const auto found = std::ranges::find(sweep.lossy, row, &RowKey::key); found != sweep.lossy.end())
    measured = {Choice::of(std::make_shared<const Result>(*found))};
  result.choices = [measured] { return measured; };
  if (!row) return result;

  std::vector<Spec> codecs;
  for (const Result& lossy : sweep.lossy) {
    if (std::ranges::count(codecs, lossy.spec.text, &Spec::text) == 0) codecs.push_back(lossy.spec);
  }
  const auto study = std::make_shared<const EvidenceStudy>(*row, codecs, input);
  result.study = study;
  if (!study->problem.isEmpty()) {
    result.verdict = "There are no values to compare.";
    result.whyEmpty = study->problem;
    return result;
  }
  result.finding = verdictOn(*study->evidence);
  if (study->listed && study->listed->size() < study->places.size())
    result.finding += fmt::format(" The table has the {} largest of {} arrays.", study->listed->size(),
                                  formatCount(study->places.size()));
  result.verdict = qt(result.finding);
  result.isEarly = false;
  result.selected = qt(study->array->item.name);
  result.grid = arrayGrid(study->listed ? *study->listed : std::vector{*study->evidence});
  result.table = [study] { return evidenceTable(study->ofEveryArray()); };
  result.readableTable = [study](const QList<int>& /*order*/) {
    return readableEvidenceTable(study->ofEveryArray());
  };
  result.figure = [=](const Theme& theme) { return evidenceFigure(study, results->run, theme); };
  result.charts = [study](const Theme& theme) {
    return QList{picturesFigure(study->pictures, study->evidence.get(), theme),
                 wholeArrayFigure(study, theme)};
  };
  return result;
}

}  // namespace

View evidenceView() {
  return {.name = "evidence",
          .title = "Evidence",
          .scope = View::Scope::OneDataset,
          .rows = lossyRows,
          .draw = drawEvidence,
          .section = {{ReportTopic::Evidence, 4}},
          .isCalledFor = canBeLossy,
          .readsBytes = true};
}

}  // namespace packscope
