#include "ui/report/repeat_command.h"

#include <map>

#include "core/base/units.h"
#include "ui/models/command_line.h"

namespace packscope {
namespace {

// A dash in front would make it an option.
std::string asFile(const std::string& name) {
  return name.starts_with('-') && name != "-" ? "./" + name : name;
}

std::string inputOf(const Dataset& dataset) {
  const std::string item =
      dataset.asked.isEachAlone && !dataset.items.empty() ? '/' + dataset.items[0].name : "";
  const std::string& name = dataset.inputName();
  return asFile(name.ends_with(item) ? name.substr(0, name.size() - item.size()) : name);
}

// For a run that does not tell.
uint64_t likelySampleOf(const Run& run) {
  uint64_t bytes = defaultSampleBytes;
  for (const DatasetPtr& dataset : run.datasets()) {
    if (dataset->isSample()) return dataset->measuredBytes;
    if (dataset->measuredBytes > defaultSampleBytes) bytes = wholeInput;
  }
  return bytes;
}

// All but the input, for rows of one dataset.
QString optionsFor(const std::vector<RowKey>& keys, const std::string& baseline, uint64_t likelySample) {
  const Dataset& dataset = *keys[0].dataset;
  const Dataset::Asked& asked = dataset.asked;
  CommandLine command("");
  command.addIf(asked.opensAll, "--contents").addIf(asked.isEachAlone, "--each");
  for (const std::string& pattern : asked.patterns) command.add("--select", pattern);
  const bool layAsItWas = !asked.opensUnasked && !asked.opensAll && !dataset.isOpened && !dataset.isTrace();
  if (!asked.type.empty() || layAsItWas) command.add("--type", asked.type.empty() ? untyped : asked.type);
  for (const std::string& word : flagsFor(dataset.cutting)) command.add(word);
  if (dataset.base) command.add("--base", asFile(dataset.base->name));
  command.addSample(asked.sampleBytes ? asked.sampleBytes : likelySample);
  command.addSpecs(keys).addSweeps(keys);
  for (const CodecPtr& codec : codecsOf(keys)) {
    if (codec->isPlugin) command.add("--plugin", "./" + codec->module.filename().string());
  }
  for (const std::string& build : distinct(keys, [](const RowKey& key) {
         return key.spec.codec->name.substr(key.spec.codec->plainName().size());
       })) {
    if (!build.empty()) command.add("--library", build.substr(1) + "=PREFIX");
  }
  if (!baseline.empty()) command.add("--baseline", baseline);
  return command.text();
}

}  // namespace

QString commandToRepeat(const Run& run, const Route& route, const std::vector<Link>& links) {
  if (run.isImported()) return {};
  const auto groupOf = [](const RowKey& key) { return std::pair(key.dataset, key.contexts > 0); };
  std::map<std::pair<DatasetPtr, bool>, std::vector<RowKey>> groups;
  for (const Row& row : run.rows) groups[groupOf(row)].push_back(row.key());
  const uint64_t likelySample = likelySampleOf(run);
  const auto paired = std::ranges::find_if(
      run.rows, [](const Row& row) { return !row.baseline.empty() && !row.isPairedWithTwin; });
  const std::string baseline = paired == run.rows.end() ? "" : paired->baseline;

  // Inputs that were read and measured alike share a line.
  QStringList options;
  std::vector<std::vector<std::string>> inputs;
  for (const auto& group : distinct(run.rows, groupOf)) {
    const QString wanted = optionsFor(groups[group], baseline, likelySample);
    if (!options.contains(wanted)) options << wanted;
    inputs.resize(options.size());
    inputs[options.indexOf(wanted)].push_back(inputOf(*group.first));
  }
  QStringList lines;
  CommandLine plot("packscope plot");
  for (qsizetype i = 0; i < options.size(); ++i) {
    const std::string saved = options.size() == 1 ? "run.json" : "run-" + std::to_string(i + 1) + ".json";
    CommandLine bench("packscope-cli bench");
    for (const std::string& input : distinct(inputs[i], std::identity())) bench.add(input);
    lines << bench.text() + options[i] + CommandLine("").add("--json", saved).text();
    plot.add(saved);
  }
  return (lines << plot.add("-o", "report.html").add(route, links).text()).join('\n');
}

}  // namespace packscope
