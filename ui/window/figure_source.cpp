#include "ui/window/figure_source.h"

#include "core/base/text.h"
#include "core/os/host.h"
#include "core/request/request_options.h"
#include "ui/models/command_line.h"
#include "ui/views/advice.h"
#include "ui/views/bandwidth_plot.h"
#include "ui/views/view_list.h"
#include "ui/window/sharing.h"

namespace packscope {
namespace {

// The titles that the user has given to live datasets, which `bench` would not know.
std::vector<NewName> newNamesIn(const Run& run, const Workbench& workbench) {
  std::vector<NewName> names;
  for (const DatasetChoice& choice : workbench.datasets.choices()) {
    for (const DatasetPtr& dataset : run.datasets()) {
      if (!choice.title.empty() && Input::of(*dataset) == choice.source)
        names.emplace_back(dataset->label(), dataset->title);
    }
  }
  return names;
}

// What `plot` is not told, it takes from the question that the run was saved with.
Words argumentsFor(const Question& question, const StoredRun* saved) {
  const std::optional<AdviceRequest> before = saved ? saved->withoutRows().asked : std::nullopt;
  Options<Question> options = questionOptions();
  for (const char* flag : {"--link", "--bus"})
    options.at(flag).isAlwaysPrinted = question.goal != Goal::Storage;
  return options.arguments(question,
                           before && before->question.goal == question.goal ? before->question : Question());
}

}  // namespace

std::string scriptStart() {
  const std::string programs = runningProgram().parent_path().parent_path() / "bin";
  return "#!/bin/sh\nPATH=" + shellWord(programs) + ":$PATH\n";
}

FigureSource::FigureSource(const Page& page, const Workbench& workbench)
    : view_(page.view()),
      input_(page.input()),
      run_(std::make_shared<const Run>(page.run())),
      shown_(page.result()),
      aliases_(aliasesIn(workbench)),
      files_(input_.compared) {
  input_.options = withKeptEdits(input_.options, workbench.figures);
  input_.earlier = shown_.study;
  for (OpenRun& compared : input_.compared) {
    if (compared.isLive) compared.run = StoredRun(compared.run.read());
  }
  if (view_.scope != View::Scope::SeveralRuns)
    files_ = {input_.isLive ? OpenRun{{}, {}, StoredRun(Run()), true} : *workbench.runs.shown()};
  if (input_.advice) question_ = argumentsFor(input_.advice->question, workbench.savedRun());
  if (std::ranges::none_of(files_, &OpenRun::isLive)) return;
  measuring_ =
      benchCommandsFor(workbench, view_.rows(input_), {}, input_.ticked.baseline, usualLinesPerSecond);
  if (input_.advice && input_.advice->search && !page.command().isEmpty()) measuring_ = {page.command()};
  newNames_ = newNamesIn(*run_, workbench);
}

std::vector<Link> FigureSource::links() const {
  return view_.name == "transfer" && !input_.checkedLink ? input_.links : std::vector<Link>();
}

ViewResult FigureSource::draw(const ViewOptions& options) const {
  ViewInput input = input_;
  input.options = options;
  return view_.draw ? view_.of(*run_, input) : shown_;
}

EditedFigure FigureSource::edit(const ViewResult& drawn, const ViewOptions& options,
                                const FigurePreset& preset) const {
  return {drawn, options, preset, aliases_};
}

QString FigureSource::whyNoCommand(const EditedFigure& edited) const {
  const bool hasFiles = std::ranges::all_of(
      files_, [this](const OpenRun& file) { return file.isLive ? isLive() : !file.path.empty(); });
  const bool isMadeUp =
      std::ranges::any_of(run_->datasets(), [](const DatasetPtr& one) { return one->asked.path.empty(); });
  if (!view_.draw || input_.checkedLink || input_.options.route.farEnd || (isLive() && isMadeUp))
    return "Only the window can draw this figure.";
  if (!hasFiles) return "Save the run and open it, and a command can draw this figure.";
  if (!view_.readsBytes &&
      std::ranges::any_of(edited.figure.plots, [](const Plot& plot) { return plot.image.has_value(); }))
    return "This figure shows the data itself, which a saved run does not hold, so no command can draw it.";
  return {};
}

QString FigureSource::commandToMeasure(const std::string& liveRun) const {
  if (measuring_.size() == 1) return qt(commandLine(measuring_[0].toStdString(), {"--json", liveRun}));
  QString command;
  Words parts;
  for (const QString& line : measuring_) {
    parts.push_back(fmt::format("{}.{}", liveRun, parts.size() + 1));
    command += qt(commandLine(line.toStdString(), {"--json", parts.back()})) + " && ";
  }
  return command + qt(commandLine(commandLine("packscope-cli merge", parts), {"--json", liveRun}));
}

QString FigureSource::commandToDraw(const EditedFigure& edited, const FigureFormat& format,
                                    const std::string& liveRun, const std::string& output) const {
  ViewOptions options = edited.optionsToRepeat();
  options.newNames = newNames_;
  if (input_.advice) options.route = {};  // The question has it.
  if (input_.dataset && !isLive()) options.datasets = {input_.dataset->label()};
  // A page's controls can ask for what its run lacks, and `plot` refuses that.
  std::vector<Row> rows = run_->rows;
  std::erase_if(rows, [this](const Row& row) { return !view_.covers(input_.dataset, row.dataset); });
  if (options.chunkBytes) options.chunkBytes = chunkSizeAmong(rows, *options.chunkBytes);
  if (options.codec != Lane().name() && std::ranges::none_of(rows, [&](const Row& row) {
        return (row.name() == options.codec || row.spec.text == options.codec) &&
               row.chunkBytes == options.chunkBytes.value_or(row.chunkBytes);
      }))
    options.codec.clear();
  const Words runs =
      distinct(files_, [&](const OpenRun& file) { return file.isLive ? liveRun : file.path.string(); });
  std::string command = commandLine("packscope plot", runs);
  for (const Words& words :
       {Words{"-o", output}, formatOptions().arguments(format), viewOptions().arguments(options), question_})
    command = commandLine(command, words);
  return qt(command);
}

}  // namespace packscope
