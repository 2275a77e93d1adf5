#include "ui/models/command_line.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/base/text.h"
#include "core/words/advice_words.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

std::string withoutSpace(std::string quantity) {
  std::erase(quantity, ' ');
  return quantity;
}

void addModules(CommandLine& command, const std::vector<CodecPtr>& codecs) {
  for (const CodecPtr& codec : codecs) {
    if (codec->isPlugin) command.add("--plugin", codec->module.string());
  }
  for (const Build& build : buildsIn(codecs))
    command.add("--library", build.name + '=' + build.prefix.string());
}

// What has the command line read a dataset where and as the window does.
std::vector<std::string> readingFlags(const Workbench& workbench, const DatasetPtr& dataset) {
  std::vector<std::string> words;
  const OpeningOptions opening = workbench.datasets.readingOf(Input::of(*dataset)).opening;
  if (const KnownMachine* machine = workbench.machines.find(dataset->siteName()))
    words = {"--on", machine->remote->host().text()};
  if (workbench.datasets.isOneItem(dataset)) {
    words.insert(words.end(), {"--each", "--select", patternFor(dataset->items[0].name)});
  } else if (opening.opensAll && dataset->isOpened) {
    words.emplace_back("--contents");
  }
  if (!opening.type.empty()) words.insert(words.end(), {"--type", opening.type});
  std::ranges::move(flagsFor(dataset->cutting), std::back_inserter(words));
  if (dataset->base)
    words.insert(words.end(), {"--base", workbench.datasets.readingOf(Input::of(*dataset)).base});
  return words;
}

void addLimits(CommandLine& command, const EngineSettings& settings, Seconds time) {
  command.add("--time", fmt::format("{}s", time.count()));
  if (settings.timeout != EngineSettings().timeout)
    command.add("--timeout", fmt::format("{}s", settings.timeout.count()));
  if (settings.memoryBytes) command.add("--memory", withoutSpace(formatExactSize(settings.memoryBytes)));
  if (settings.jobs) command.add("--jobs", std::to_string(settings.jobs));
}

std::string volumeText(uint64_t bytes) { return fmt::format("{}GB", static_cast<double>(bytes) / 1e9); }

// The keys are of one machine.
void addMeasuring(CommandLine& command, const Workbench& workbench, std::vector<RowKey> keys) {
  const std::vector<DatasetPtr> datasets = datasetsOf(keys);
  for (const DatasetPtr& dataset : datasets) command.add(Input::of(*dataset).argument());
  // The command would refuse a codec that its machine lacks.
  std::erase_if(keys, [&catalog = workbench.codecs.catalogFor(*datasets[0])](const RowKey& key) {
    const CodecPtr codec = catalog.find(key.spec.codec->name);
    return !codec || !codec->available();
  });
  addModules(command.addSpecs(keys), codecsOf(keys));
  for (const std::string& word : readingFlags(workbench, datasets[0])) command.add(word);
  command.addSample(workbench.datasets.sampleBytes());
  addLimits(command, workbench.measurer.settings, workbench.measurer.settings.refineBudget);
}

}  // namespace

CommandLine& CommandLine::add(std::string_view word) {
  text_ += ' ' + shellWord(word);
  return *this;
}

CommandLine& CommandLine::add(const Shortlist& shortlist) {
  for (const auto& [metric, value] : shortlist.requirements) {
    const MetricInfo& info = infoOf(metric);
    add("--require",
        fmt::format("{}{}{}{}", info.name, info.higherIsBetter() ? ">=" : "<=", value, info.unit()));
  }
  return shortlist.top ? add("--top", std::to_string(shortlist.top)).add("--by", infoOf(shortlist.by).name)
                       : *this;
}

CommandLine& CommandLine::add(const Route& route, const std::vector<Link>& links) {
  const Route usual;
  const auto listed = std::ranges::find(links, route.link.name, &Link::name);
  if (listed != links.end() && listed->bytesPerSecond == route.link.bytesPerSecond) {
    add("--link", route.link.name);
  } else {
    add("--bandwidth", fmt::format("{:.12g}Mb/s", route.link.bytesPerSecond * 8 / 1e6));
    add("--latency", fmt::format("{:.12g}us", route.link.latencySeconds * 1e6));
    if (route.link.messageSeconds > 0)
      add("--message-cost", fmt::format("{:.12g}us", route.link.messageSeconds * 1e6));
  }
  if (route.bus.name != usual.bus.name) add("--bus", route.bus.name);
  addIf(route.pageable, "--pageable");
  if (route.threads != usual.threads) add("--threads", std::to_string(route.threads));
  if (route.schedule != usual.schedule) add("--schedule", nameOf(route.schedule));
  if (route.volumeBytes) add("--volume", volumeText(route.volumeBytes));
  if (route.path != usual.path) add("--path", nameOf(route.path));
  return *this;
}

CommandLine& CommandLine::add(const Question& question, const std::vector<Link>& links) {
  add("--for", nameOf(question.goal));
  if (question.goal == Goal::Storage) {
    const StorageTerms& terms = question.storage;
    if (question.route.volumeBytes) add("--volume", volumeText(question.route.volumeBytes));
    for (const auto& [option, value] : {std::pair{"--months", terms.months},
                                        {"--reads", terms.reads},
                                        {"--storage-price", terms.pricePerTBMonth},
                                        {"--cpu-price", terms.pricePerCoreHour}})
      add(option, fmt::format("{:.12g}", value));
  } else {
    add(question.route, links);
  }
  if (question.format) add("--format", lowercase(titleOf(*question.format)));
  return add(Shortlist{question.requirements});
}

CommandLine& CommandLine::addSpecs(const std::vector<RowKey>& keys) {
  std::set<std::string> seen;
  std::string list;
  for (const RowKey& row : keys) {
    if (row.spec.isPlainCopy() || !seen.insert(row.spec.text).second) continue;
    if (!list.empty()) list += ',';
    list += row.spec.text;
    constexpr size_t wellBelowTheKernelsLimit = 64 * KiB;
    if (list.size() < wellBelowTheKernelsLimit) continue;
    add("-c", list);
    list.clear();
  }
  if (!list.empty()) add("-c", list);
  for (const ErrorBound& bound : distinct(keys, &RowKey::bound)) {
    if (bound) add("--error", bound.text());
  }
  return *this;
}

CommandLine& CommandLine::addSweeps(const std::vector<RowKey>& keys) {
  std::set<uint64_t> sizes;
  for (const RowKey& row : keys) sizes.insert(row.chunkBytes);
  for (const uint64_t bytes : sizes) {
    if (bytes || sizes.size() > 1) add("--chunk", withoutSpace(chunkText(bytes)));
  }
  if (keys[0].contexts)
    add("--threads", fmt::format("{}", fmt::join(distinct(keys, &RowKey::contexts), ",")));
  return *this;
}

CommandLine& CommandLine::addSample(uint64_t bytes) {
  if (bytes == defaultSampleBytes) return *this;
  return add("--sample", bytes == wholeInput ? "all" : withoutSpace(formatExactSize(bytes)));
}

QString CommandLine::text() const { return qt(text_); }

std::vector<std::string> flagsFor(const Cutting& cutting) {
  if (cutting.rewritesPages) return {"--default-pages"};
  if (!cutting.chunkShape.empty() || cutting.writtenAs != FileFormat::None)
    return {"--chunk", cutting.text()};
  if (cutting.linesPerMessage > 1)
    return {"--records", "lines", "--batch", std::to_string(cutting.linesPerMessage)};
  if (cutting.linesPerMessage == 1) return {"--records", "lines"};
  return {};
}

QString benchCommandFor(const Workbench& workbench, const std::vector<RowKey>& rows, Shortlist shortlist,
                        const std::optional<Spec>& baseline) {
  if (shortlist.by == Metric::LinkTime) shortlist.top = 0;  // bench knows no link.
  const std::vector<std::pair<Metric, Metric>> benchFrontier{{Metric::CompressSpeed, Metric::Ratio}};
  std::map<std::vector<std::string>, std::vector<RowKey>> byFlags;
  for (const RowKey& row : rows) byFlags[readingFlags(workbench, row.dataset)].push_back(row);
  QStringList lines;
  for (const auto& [flags, keys] : byFlags) {
    CommandLine command("packscope-cli bench");
    addMeasuring(command, workbench, keys);
    command.addSweeps(keys);
    if (baseline) command.add("--baseline", baseline->text);
    lines << command.add(shortlist).addIf(shortlist.frontiers == benchFrontier, "--frontier").text();
  }
  return lines.join('\n');
}

QString transferCommandFor(const Workbench& workbench, const std::vector<RowKey>& rows,
                           const DatasetPtr& farEnd) {
  if (rows.empty()) return {};
  CommandLine command("packscope-cli transfer");
  addMeasuring(command, workbench, rows);
  command.add(workbench.route);
  if (farEnd) {
    const KnownMachine* machine = workbench.machines.find(farEnd->siteName());
    command.add("--far-end", machine ? machine->remote->host().text() : "here");
    if (const std::string input = Input::of(*farEnd).argument();
        input != Input::of(*rows[0].dataset).argument())
      command.add("--far-input", input);
  }
  return command.add("--chunk", withoutSpace(chunkText(rows[0].chunkBytes))).text();
}

QString recommendCommandFor(const Workbench& workbench, const SearchRequest& request) {
  CommandLine command("packscope-cli recommend");
  command.add(Input::of(*request.dataset).argument());
  for (const std::string& word : readingFlags(workbench, request.dataset)) command.add(word);
  command.add(request.question, workbench.route.links());
  for (const ErrorBound& bound : request.bounds) command.add("--error", bound.text());
  addModules(command, request.catalog.codecs());
  // For some goals the command would take a smaller sample than the window has.
  const uint64_t sample = workbench.datasets.sampleBytes();
  command.add("--sample", request.dataset->isSample() ? withoutSpace(formatExactSize(sample)) : "all");
  addLimits(command, workbench.measurer.settings, request.budget);
  return command.text();
}

}  // namespace packscope
