#include <fmt/ranges.h>
#include <unistd.h>

#include "app/cli/commands.h"
#include "app/cli/measuring.h"
#include "app/cli/output.h"
#include "core/base/text.h"
#include "core/datasets/trace.h"
#include "core/os/signals.h"
#include "core/os/temporary_file.h"
#include "core/tables/finding_table.h"
#include "core/words/contents_words.h"
#include "core/words/finding_words.h"

namespace packscope {
namespace {

struct Explain {
  Request request;
  std::optional<Seconds> within;
  Output output;

  Table table = findingTable("", {});
  std::string text;
  bool failed = false;

  int run();
  ExplainedItems itemsOf(const InputRequest& input, const ExplainSettings& settings);
  void add(const InputRequest& input, const std::string& name, ExplainSettings settings);
};

std::string commandToTry(const InputRequest& input, const FindingTrial& trial) {
  Request bench{{input}, {fmt::format("{}", fmt::join(trial.specs, ","))}};
  if (trial.bound) bench.bounds = {trial.bound};
  return commandLine("packscope-cli bench", (inputOptions() + codecOptions("")).arguments(bench));
}

std::string paragraphsOn(const Explanation& explanation, const InputRequest& input) {
  std::string text;
  for (const FindingGroup& group : explanation.groups) {
    const FindingWords words = describe(group.findings, explanation);
    text +=
        fmt::format("\n{}.{}\n  {}\n  {}\n", printable(words.claim),
                    words.saving.empty() ? "" : fmt::format(" Saving: {} ({}).", words.saving, words.share),
                    printable(words.evidence), words.advice);
    if (group.trial.isPossible() && !isStream(pathOfInput(input.path)))
      text += "  Try: " + printable(commandToTry(input, group.trial)) + '\n';
  }
  return text;
}

ExplainedItems Explain::itemsOf(const InputRequest& input, const ExplainSettings& settings) {
  const Reading reading = impliedReading(request);
  if (looksLikeTrace(pathOfInput(input.path))) {
    Loaded loaded = loadInput(input.path, reading, {settings.limits});
    return {nullptr, {}, std::make_shared<const Dataset>(std::move(loaded.datasets[0]))};
  }
  const ContentsPtr listed = listInput(input.path, reading, {settings.limits});
  failed |= reportLeftOut(*listed, listed->problems);
  if (listed->unopened.count > 0) printError(hintOn(*listed, reading));
  SelectedItems part = selectPart(listed, reading, settings.limits);
  return {std::move(part.contents), std::move(part.chosen)};
}

void Explain::add(const InputRequest& input, const std::string& name, ExplainSettings settings) {
  // Only someone who watches is told what the wait is for.
  if (isatty(STDERR_FILENO)) {
    settings.onEarly = [&, last = std::string()](const Explanation& early) mutable {
      const std::string line = printable(name + ", so far: " + headlineOf(early));
      if (early.storedBytes > 256 * MiB && std::exchange(last, line) != line) printNote(line);
    };
  }
  const Explanation explanation = explain(itemsOf(input, settings), settings);
  for (const std::string& problem : explanation.problems) printError(input.path + ": " + problem);
  failed |= !explanation.problems.empty();
  table.append(findingTable(name, explanation));
  text += fmt::format("{}{}: {}\n{}", text.empty() ? "" : "\n", printable(name), summaryOf(explanation),
                      paragraphsOn(explanation, input));
}

int Explain::run() {
  const ReaderLimits limits{.stop = stopOnInterrupt()};
  const TimeSlot time = within ? TimeSlot::ofNext(timeLeftOf(*within)) : TimeSlot();
  const std::vector<NamedInput> inputs = Workplace().name(request.inputs, limits.stop);
  for (size_t i = 0; i < inputs.size() && !limits.stop.stop_requested(); ++i) {
    try {
      add({inputs[i].input, {}, request.inputs[0].reading}, inputs[i].name,
          {limits, time.first(static_cast<double>(i + 1) / static_cast<double>(inputs.size()))});
    } catch (const Error& failure) {
      printError(failure.what());
      failed = true;
    }
  }
  failed |= limits.stop.stop_requested();
  return !text.empty() && output.write(table, text) && !failed ? success : somethingFailed;
}

}  // namespace

Command explainCommand() {
  const auto command = std::make_shared<Explain>();
  Options<Request> inputs = inputOptions().only({"INPUT", "--contents", "--type", "--select", "--region"});
  inputs.at("INPUT").kind = Option::RequiredList;
  return {
      "explain",
      "Say why data compresses as it does, and what would save the most",
      "  packscope-cli explain model.pth\n"
      "  packscope-cli explain climate.nc --csv -",
      joined({inputs.storingIn(command->request),
              {{"--within", "TIME", "Stop checking by then; what is left rests on its sample",
                [command](const std::string& text) { command->within = parseDuration(text); }},
               command->output.csvOption()}}),
      [command] { return command->run(); },
  };
}

}  // namespace packscope
