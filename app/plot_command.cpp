#include "app/plot_command.h"

#include <map>
#include <set>

#include "app/named_files.h"
#include "app/offscreen_application.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/datasets/loader.h"
#include "core/explain/data_study.h"
#include "core/os/output_files.h"
#include "core/request/request_options.h"
#include "core/request/route_options.h"
#include "core/runs/repetition.h"
#include "core/runs/run_source.h"
#include "core/transfer/study.h"
#include "core/transfer/user_links.h"
#include "ui/charts/figure_table.h"
#include "ui/report/report_page.h"
#include "ui/support/text.h"
#include "ui/views/advice.h"
#include "ui/views/edited_figure.h"
#include "ui/views/figure_format.h"
#include "ui/views/run_changes.h"
#include "ui/views/view_list.h"

namespace packscope {
namespace {

struct PlotRequest {
  std::vector<std::string> runPaths;
  std::string figurePath;
  std::string csvPath;
  ViewOptions options;
  Question aim;  // Its route and its rules are among the options.
  FigureFormat format;
  GivenFlags given;

  void writeImage();
  void writeReport() const;

 private:
  const View& view() const { return viewCalled(options.view.empty() ? "explore" : options.view); }
  std::vector<OpenRun> chosenRuns() const;
  std::optional<Question> questionFor(const Run& run) const;
  ViewResult drawOne(const Run& run) const;
  ViewResult draw(const std::vector<OpenRun>& runs) const;
};

std::vector<DatasetPtr> datasetsCalled(const std::string& name, const std::vector<Run>& runs) {
  std::vector<DatasetPtr> found;
  std::vector<std::string> names;
  for (const Run& run : runs) {
    for (const DatasetPtr& dataset : run.datasets()) {
      if (name == dataset->name || name == dataset->label() || name == dataset->title)
        found.push_back(dataset);
      names.push_back(dataset->label());
    }
  }
  if (found.empty())
    throw UsageError("the run has no dataset '{}', but {}", name,
                     firstFew(distinct(names, std::identity()), "; "));
  return found;
}

std::vector<OpenRun> PlotRequest::chosenRuns() const {
  std::vector<Run> runs;
  for (const std::string& path : runPaths) runs.push_back(loadRun(path));
  std::set<DatasetPtr> kept;
  for (const std::string& name : options.datasets)
    std::ranges::copy(datasetsCalled(name, runs), std::inserter(kept, kept.end()));
  // A file's name stands for all its cuts and machines, of which a view of one takes the plain one.
  const auto isNamedInFull = [&](const DatasetPtr& dataset) {
    return std::ranges::count(options.datasets, dataset->label()) > 0;
  };
  if (view().hasSubject() && std::ranges::any_of(kept, isNamedInFull))
    std::erase_if(kept, std::not_fn(isNamedInFull));
  const auto isKept = [&](const DatasetPtr& dataset) {
    return kept.empty() || kept.contains(dataset) ||
           (view().scope == View::Scope::OneInput &&
            std::ranges::any_of(kept, [&](const DatasetPtr& one) { return view().covers(one, dataset); }));
  };
  std::map<DatasetPtr, DatasetPtr> renamed;
  std::map<DatasetPtr, DatasetPtr> withBytes;
  for (const auto& [name, newName] : options.newNames) {
    for (const DatasetPtr& dataset : datasetsCalled(name, runs)) {
      Dataset copy = *dataset;
      copy.title = newName + (name == copy.name ? copy.label().substr(name.size()) : "");
      renamed[dataset] = std::make_shared<const Dataset>(std::move(copy));
    }
  }
  const bool keepsOneBound = options.bound && view().name != "evidence";
  std::set<std::string> names;
  std::vector<OpenRun> chosen;
  for (Run& run : runs) {
    const std::string& runPath = runPaths[chosen.size()];
    if (!keepsOneBound) options.bound.checkRules(run.datasets());
    std::erase_if(run.rows, [&](const Row& row) {
      return !isKept(row.dataset) || (options.chunkBytes && row.chunkBytes != options.chunkBytes) ||
             (keepsOneBound && row.isLossy() && row.bound != options.bound);
    });
    if (keepsOneBound && !hasLossyRows(run.rows))
      throw UsageError("{} has no such rows within {}", runPath, options.bound.text());
    for (Row& row : run.rows) {
      if (renamed.contains(row.dataset)) row.dataset = renamed[row.dataset];
      if (!view().readsBytes) continue;
      DatasetPtr& read = withBytes[row.dataset];
      row.dataset = read = read ? read : withBytesAgain(row.dataset);
    }
    std::string name = nameInput(runPath, names);
    names.insert(name);
    chosen.push_back({qt(name), runPath, StoredRun(std::move(run))});
  }
  return chosen;
}

Options<Question> aimOptions() {
  return questionOptions().only(
      {"--for", "--months", "--reads", "--storage-price", "--cpu-price", "--format"});
}

// The one that the run was saved with, as far as no flag says otherwise. None if no flag asks anything.
std::optional<Question> PlotRequest::questionFor(const Run& run) const {
  if (!questionOptions().isAnyIn(given)) return std::nullopt;
  Question typed = aim;
  typed.route = options.route;
  typed.requirements = options.shortlist.requirements;
  Question question = run.asked ? run.asked->question : Question();
  if (given.contains("--for") && typed.goal != question.goal) question = {};
  if (typed.goal == Goal::Download && question.goal != Goal::Download) question.route.bus = findBus("none");
  if (namesLink(given)) question.route.link = Route().link;
  if (given.contains("--require")) question.requirements.clear();
  for (const OptionOf<Question>& option : questionOptions()) {
    for (const std::string& text : given.contains(option.flag()) ? option.print(typed) : Words())
      option.parse(question, text);
  }
  if (question.goal != Goal::Storage && storageOptions().isAnyIn(given))
    throw UsageError("months, reads and prices go with --for storage");
  question.check();
  return question;
}

ViewResult PlotRequest::drawOne(const Run& run) const {
  const std::vector<DatasetPtr> all = run.datasets();
  if (std::ranges::any_of(all, [&](const DatasetPtr& other) { return !view().covers(all[0], other); }))
    throw UsageError(
        "that view is of one dataset; choose one of the {} with --dataset",
        view().scope == View::Scope::OneInput ? distinct(all, &Dataset::nameAndSite).size() : all.size());
  const std::vector<std::string> codecs = distinct(run.rows, &RowKey::name);
  for (const std::string& name : {options.codec, options.minus}) {
    const auto isSpec = [&](const Row& row) { return row.spec.text == name; };
    if (!name.empty() && name != Lane().name() && std::ranges::count(codecs, name) == 0 &&
        std::ranges::none_of(run.rows, isSpec))
      throw UsageError("the run has no configuration '{}', but {}", name, firstFew(codecs, ", "));
  }
  ViewInput input{options, all.empty() ? nullptr : all[0], {}, allLinks()};
  if (view().name == "advice") {
    input.advice =
        adviceAskedOf(run, input, questionFor(run).value_or(run.asked.value_or(AdviceRequest()).question));
    input.options.shortlist = {};
  }
  ViewResult drawn = view().of(run, input);
  if (const auto study = studyIn<DataStudy>(drawn.study)) study->check(options.focus);
  if (std::ranges::none_of(drawn.results->shortlisted, &Result::measured))
    throw Error("{} has no measured results to plot", runPaths[0]);
  return drawn;
}

// Runs may be of different machines, so no frontier or ranking spans them. The machines of one run are
// compared too if they can be, and get a panel each otherwise.
ViewResult PlotRequest::draw(const std::vector<OpenRun>& runs) const {
  const View& changesView = viewCalled("changes");
  const bool mustCompare = runs.size() > 1 || &view() == &changesView;
  const bool asksForArrows =
      (view().name == "explore" || &view() == &changesView) && options.y == Metric::Ratio &&
      infoOf(options.xMetric()).kind == MetricInfo::Speed && !options.total &&
      !options.fullShortlist().isActive() && !options.yLogarithmic && !options.xLogarithmic;
  if (mustCompare && !asksForArrows)
    throw UsageError(
        "several runs are drawn as arrows from the first, with all rows' ratio against a speed; "
        "for another chart, give one run, or write a report with -o NAME.html");
  if (!mustCompare && (!asksForArrows || !options.view.empty())) return drawOne(runs[0].run.read());

  ViewResult drawn =
      changesView.of(Run(), {options,
                             nullptr,
                             byMachine(runs),
                             {},
                             "It has no dataset, codec and chunk size in common with another run."});
  if (!drawn.figure) return mustCompare ? drawn : drawOne(runs[0].run.read());
  const auto changes = studyIn<RunChanges>(drawn.study);
  for (size_t step = 0; step < changes->later.size(); ++step) {
    if (changes->comparisons[step].matches.empty())
      printNote(printable(changes->later[step].name.toStdString()) +
                " has no row in common with the first run, and is left out.");
  }
  if (!drawn.remark.isEmpty()) printNote(printable(drawn.remark.toStdString()));
  return drawn;
}

void PlotRequest::writeReport() const {
  for (const char* flag : {"--view", "--panel", "--zoom", "--csv", "--preset", "--size", "--dpi", "--font",
                           "--no-caption", "--caption", "--label", "--move"}) {
    if (given.contains(flag))
      throw UsageError("{} is for PNG, SVG and PDF; a report has every view, at the reader's size", flag);
  }
  const std::vector<OpenRun> runs = chosenRuns();
  const OffscreenApplication application;
  ViewInput input{.options = options, .links = allLinks()};
  // A link alone asks nothing new of a run without a question, whose report is for a transfer anyway.
  const Run& last = runs.back().run.withoutRows();
  if (const std::optional<Question> question = questionFor(last);
      question && (last.asked || aimOptions().isAnyIn(given)))
    input.advice = std::make_shared<const AdviceAsked>(AdviceAsked{nullptr, *question});
  Report report(runs, input);
  report.title = options.edits.title.value_or(report.title);
  ReportPage page(std::move(report));
  while (page.drawNext()) {
  }
  page.save(figurePath);
}

void PlotRequest::writeImage() {
  checkFigurePath(figurePath, ", or .html for a report");
  if (view().name != "advice" && aimOptions().isAnyIn(given))
    throw UsageError("a goal, its prices and a format go with --view advice, or with a report");
  const FigureSize image = format.figureSize();
  const std::vector<OpenRun> runs = withoutHosts(chosenRuns());
  const OffscreenApplication application;
  const ViewResult drawn = draw(runs);
  if (!drawn.figure) throw Error("{} has nothing to plot. {}", runPaths[0], drawn.whyEmpty.toStdString());

  const EditedFigure edited(drawn, options, *format.preset);
  for (const Zoom& zoom : options.edits.zooms) {
    if (!zoom.fits(edited.unnamed))
      throw UsageError("--zoom: there is no panel {}, or its log scale cannot show that range", zoom.panel);
  }
  // It is no error, since what a figure draws can change when it is measured again.
  for (const QString& name : edited.misfits)
    printNote("The figure has nothing called '" + name.toStdString() + "'.");
  const Figure& figure = edited.figure;
  const Drawing drawing(figure, image);
  drawing.save(figurePath);
  if (!csvPath.empty()) writeFileAtomically(outputPath(csvPath), toCsv(drawnTable(figure)));
  if (!drawing.warning().isEmpty()) printNote(drawing.warning().toStdString());
}

Options<PlotRequest> imageOptions() {
  return Options<PlotRequest>{
             option({"--csv", "FILE", "Also write the numbers that are drawn; - for standard output"},
                    &PlotRequest::csvPath)
                 .naming(Option::Writes)} +
         formatOptions().within(&PlotRequest::format);
}

}  // namespace

Command plotCommand() {
  const auto plot = std::make_shared<PlotRequest>();
  return {
      "plot",
      "Draw saved runs as PNG, SVG or PDF, or write a report as HTML, with no display",
      "  packscope plot run.json -o report.html --link 10gbe\n"
      "  packscope plot before.json after.json -o changes.png --both-speeds\n"
      "  packscope plot run.json -o figure.pdf\n"
      "  packscope plot run.json -o advice.png --view advice --for storage --volume 40TB --months 60\n"
      "  packscope plot run.json -o figure.png --x link-time --link 10gbe --size 2400x1500\n"
      "  packscope plot run.json -o figure.pdf --both-speeds --preset two-columns --rename "
      "model.bin=Weights\n"
      "  packscope plot run.json -o figure.pdf --view transfer --panel 1 --preset one-column --csv "
      "figure.csv\n"
      "  packscope plot run.json -o slide.png --view transfer --link 10gbe --link 100gbe --preset slide\n"
      "  packscope plot run.json -o figure.pdf --hide memcpy --label 'zstd 3=Today' --move 'zstd 3=1,4,-2'",
      joined(
          {{reading({"RUN", "", "A saved run, or the CSV of lzbench -o4. Others are compared with the first",
                     appendTo(plot->runPaths), Option::RequiredList}),
            writing({"-o,--output", "FIGURE", "A name that ends in .png, .svg, .pdf or .html",
                     storeIn(plot->figurePath), Option::Required})},
           (imageOptions() + viewOptions().within(&PlotRequest::options) +
            aimOptions().within(&PlotRequest::aim))
               .storingIn(*plot, &plot->given)}),
      [plot] {
        isReportPath(plot->figurePath) ? plot->writeReport() : plot->writeImage();
        return success;
      },
  };
}

}  // namespace packscope
