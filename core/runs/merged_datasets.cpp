#include "core/runs/merged_datasets.h"

#include "core/base/error.h"
#include "core/base/units.h"

namespace packscope {
namespace {

constexpr std::string_view beforeHost = " on ";

std::string whyBytesDiffer(const Dataset& one, const Dataset& other) {
  if (one.totalBytes != other.totalBytes)
    return fmt::format("it has {} bytes in one and {} in the other", formatCount(one.totalBytes),
                       formatCount(other.totalBytes));
  if (one.measuredBytes != other.measuredBytes) return "they took samples of different sizes";
  if (one.hash != other.hash) return "its contents differ";
  return one.messages != other.messages ? "they read it as different items or types"
                                        : "they have different bases";
}

void checkSameBytes(const std::vector<Run>& runs, const std::vector<std::string>& names) {
  std::map<NameAndCutting, std::pair<DatasetPtr, size_t>> firsts;
  for (size_t i = 0; i < runs.size(); ++i) {
    for (const DatasetPtr& dataset : runs[i].datasets()) {
      const auto& [first, itsRun] = firsts.try_emplace(dataset->nameAndCutting(), dataset, i).first->second;
      if (!first->isSameSample(*dataset))
        throw Error("{} and {} measured different bytes as {}: {}", names[itsRun], names[i], dataset->name,
                    whyBytesDiffer(*first, *dataset));
    }
  }
}

// The first machine that was met of each kind of CPU.
class CpuKinds {
 public:
  size_t add(const Machine& machine) {
    const auto known =
        std::ranges::find_if(firsts_, [&](const Machine& first) { return first.hasCpuOf(machine); });
    if (known == firsts_.end()) {
      firsts_.push_back(machine);
      return firsts_.size() - 1;
    }
    // One that does not tell its model must not join two that do.
    if (known->cpuModel.empty()) known->cpuModel = machine.cpuModel;
    return known - firsts_.begin();
  }

  std::vector<std::string> names() const {
    std::vector<std::string> names;
    for (const Machine& machine : firsts_) {
      std::string& name = names.emplace_back(machine.cpu);
      for (const Machine& other : firsts_) name = std::max(name, machine.cpuBeside(other));
    }
    return names;
  }

 private:
  std::vector<Machine> firsts_;
};

DatasetPtr movedTo(const Site& site, Dataset dataset) {
  if (const std::string old = std::string(beforeHost) + dataset.siteName();
      dataset.site && dataset.title.ends_with(old))
    dataset.title.resize(dataset.title.size() - old.size());
  dataset.site.reset();
  if (!site.name.empty()) {
    dataset.site = site;
    dataset.title += std::string(beforeHost) + site.name;
  }
  return std::make_shared<const Dataset>(std::move(dataset));
}

}  // namespace

std::string hostOf(const Dataset& dataset) {
  if (!dataset.site) return "";
  const std::string& name = dataset.site->name;
  const std::string& cpu = dataset.site->machine.cpu;
  if (!(name + ' ').starts_with(cpu + ' ')) return name;
  const size_t at = name.find(beforeHost, cpu.size());
  return at == name.npos ? "" : name.substr(at + beforeHost.size());
}

MergedDatasets::MergedDatasets(const std::vector<Run>& runs, const std::vector<std::string>& names)
    : machine_(runs.at(0).machine) {
  checkSameBytes(runs, names);
  std::vector<std::tuple<size_t, DatasetPtr, bool>> parts;
  std::set<std::string> hostsOfShards;
  for (size_t i = 0; i < runs.size(); ++i) {
    for (const auto& [dataset, isOfShard] :
         distinct(runs[i].rows, [](const Row& row) { return std::pair(row.dataset, row.place > 0); })) {
      parts.emplace_back(i, dataset, isOfShard);
      if (isOfShard) hostsOfShards.insert(hostOf(*dataset));
    }
  }

  CpuKinds kinds;
  std::vector<std::pair<std::string, size_t>> hostsAndKinds;
  std::map<std::string, std::map<size_t, Machine>> machines;
  for (const auto& [run, dataset, isOfShard] : parts) {
    const Machine& machine = runs[run].machineFor(*dataset);
    const auto& [host, kind] = hostsAndKinds.emplace_back(
        isOfShard && hostsOfShards.size() > 1 ? "" : hostOf(*dataset), kinds.add(machine));
    Machine& kept = machines[host].try_emplace(kind, machine).first->second;
    if (kept.cpuModel.empty()) kept.cpuModel = machine.cpuModel;
  }
  cpus_ = kinds.names();
  if (!machines.empty()) machine_ = machines.begin()->second.begin()->second;

  std::map<std::tuple<std::string, Cutting, std::string>, std::map<size_t, DatasetPtr>> made;
  for (size_t i = 0; i < parts.size(); ++i) {
    const auto& [host, kind] = hostsAndKinds[i];
    const Dataset& dataset = *std::get<DatasetPtr>(parts[i]);
    const bool needsCpu = (host.empty() ? cpus_.size() : machines[host].size()) > 1;
    const std::string name = !needsCpu      ? host
                             : host.empty() ? cpus_[kind]
                                            : cpus_[kind] + std::string(beforeHost) + host;
    std::map<size_t, DatasetPtr>& byKind = made[{dataset.name, dataset.cutting, host}];
    if (!byKind.contains(kind)) byKind[kind] = movedTo({name, machines[host][kind]}, dataset);
    joined_[parts[i]].dataset = byKind[kind];
  }
  for (size_t i = 0; i < parts.size(); ++i) {
    Joined& joined = joined_[parts[i]];
    joined.onAnyCpu =
        made[{joined.dataset->name, joined.dataset->cutting, hostsAndKinds[i].first}].begin()->second;
  }
}

}  // namespace packscope
