#include "ui/views/edited_figure.h"

#include "core/base/error.h"
#include "ui/support/text.h"
#include "ui/views/figure_names.h"
#include "ui/views/run_changes.h"
#include "ui/views/view_list.h"

namespace packscope {
namespace {

// The name of the data that it starts with may have a full stop too.
QString firstSentenceOf(const ViewResult& drawn) {
  qsizetype start = 0;
  for (const DatasetPtr& dataset :
       drawn.results ? drawn.results->run.datasets() : std::vector<DatasetPtr>()) {
    if (const QString title = qt(dataset->title); drawn.verdict.startsWith(title)) start = title.size();
  }
  return drawn.verdict.left((drawn.verdict + ' ').indexOf(". ", start));
}

bool isStillMeasured(const ViewResult& drawn) {
  return drawn.isEarly ||
         (drawn.results && (hasEstimates(drawn.results->run.rows) ||
                            std::ranges::count(drawn.results->run.rows, Status::Pending, &Row::status) > 0));
}

// Views leave such rows out themselves, before they find their frontier or their winner.
bool hidesARow(const ViewResult& drawn, const QString& name) {
  const QSet hidden{name};
  const auto isOfIt = [&](const RowKey& row) { return isHidden(hidden, row); };
  if (const auto changes = studyIn<RunChanges>(drawn.study))
    return std::ranges::any_of(changes->baseline.run.keys(), isOfIt);
  return drawn.results && std::ranges::any_of(drawn.results->run.rows, isOfIt);
}

Options<ViewOptions> keptOptions() {
  return viewOptions().only({"--hide", "--label", "--move"}) +
         Options<ViewOptions>{option({"--link", "NAME", ""}, &ViewOptions::links)};
}

}  // namespace

EditedFigure::EditedFigure(const ViewResult& drawn, const ViewOptions& asked, const FigurePreset& preset,
                           const HostAliases& aliases)
    : figure(drawn.figure(asked.theme())), unnamed{asked.theme()}, fitting(asked) {
  const FigureEdits& edits = asked.edits;
  const bool isSlide = preset.use == FigurePreset::Slide;
  if (figure.conclusion.isEmpty()) figure.conclusion = firstSentenceOf(drawn);
  if (isSlide) figure.notice = figure.notice.remove(drawn.verdict).trimmed();
  figure = zoomed(toShare(std::move(figure), aliases), edits.zooms);
  const auto isMisfit = [this](bool fits, const QString& name) {
    if (!fits) misfits << name;
    return !fits;
  };
  fitting.hiddenNames.removeIf(
      [&](const QString& name) { return isMisfit(hideNamed(figure, name) || hidesARow(drawn, name), name); });
  std::erase_if(fitting.edits.moves,
                [&](const LabelMove& move) { return isMisfit(moveLabel(figure, move), qt(move.name)); });
  unnamed = figure;
  const std::vector<bool> isFound = relabel(figure, edits.labels);
  fitting.edits.labels.clear();
  for (size_t i = 0; i < isFound.size(); ++i) {
    if (!isMisfit(isFound[i], qt(edits.labels[i].first))) fitting.edits.labels.push_back(edits.labels[i]);
  }

  if (edits.panel || isSlide) {
    firstPanel = edits.panel ? edits.panel - 1 : figure.mainPlot;
    figure = figure.withOnlyPanel(firstPanel);
  }
  ownTitle = figure.title;
  if (isSlide && std::ranges::count(edits.labels, unnamed.title.toStdString(), &NewName::first) == 0) {
    for (const QString& conclusion : {figure.conclusion, figure.plots[0].conclusion}) {
      if (!conclusion.isEmpty()) ownTitle = conclusion;
    }
    if (isStillMeasured(drawn) && !ownTitle.contains(" so far")) ownTitle += ", so far";
  }
  presetTitle = preset.use == FigurePreset::Paper ? QString() : ownTitle;
  figure.title = edits.title ? qt(*edits.title) : presetTitle;
  if (!edits.hasCaption.value_or(preset.use == FigurePreset::Screen)) figure.caption.clear();
  if (!isSlide) return;
  figure.caption = (std::exchange(figure.notice, {}) + ' ' + figure.caption).trimmed();
  if (figure.title.startsWith(figure.plots[0].title + ": ")) figure.plots[0].title.clear();
}

ViewOptions EditedFigure::optionsToRepeat() const {
  ViewOptions options = fitting;
  const bool isRetitled = std::erase_if(options.edits.labels, [this](const NewName& names) {
                            return qt(names.first) == unnamed.title;
                          }) > 0;
  options.edits.title.reset();
  if (figure.title != presetTitle || (isRetitled && !figure.title.isEmpty()))
    options.edits.title = figure.title.toStdString();
  return options;
}

Figure toShare(Figure figure, const HostAliases& aliases) {
  figure.forEachText(
      [&](QString& text) { text = QString::fromStdString(aliases.hiddenIn(text.toStdString())); });
  return figure;
}

ViewOptions withKeptEdits(ViewOptions options, const Json& kept) try {
  return kept.contains(options.view) ? keptOptions().fromJson(kept[options.view], options) : options;
} catch (const Error&) {
  return options;  // The next export writes them anew.
}

void keepEdits(const ViewOptions& options, Json& kept) { kept[options.view] = keptOptions().toJson(options); }

}  // namespace packscope
