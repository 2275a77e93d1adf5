#include "ui/models/run_list.h"

#include <algorithm>
#include <set>

#include "core/datasets/loader.h"
#include "core/runs/host_aliases.h"
#include "core/runs/merge.h"
#include "core/runs/run_source.h"
#include "ui/models/input.h"
#include "ui/support/background.h"
#include "ui/support/text.h"

namespace packscope {

QString liveRunName(const std::string& host) { return (host.empty() ? "this machine" : qt(host)) + ", now"; }

std::vector<OpenRun> byMachine(const std::vector<OpenRun>& runs) {
  std::vector<OpenRun> all;
  for (const OpenRun& whole : runs) {
    const std::vector<StoredRun> parts = whole.run.byMachine();
    if (parts.empty()) all.push_back(whole);
    for (const StoredRun& part : parts) {
      const std::string site = part.keys()[0].dataset->siteName();
      const QString name = whole.isLive       ? liveRunName(site)
                           : parts.size() > 1 ? qt(onHost(whole.name.toStdString(), site))
                                              : whole.name;
      all.push_back({name, whole.path, part, whole.isLive});
    }
  }
  return all;
}

std::vector<OpenRun> withoutHosts(std::vector<OpenRun> runs) {
  HostAliases aliases;
  for (const OpenRun& open : runs) aliases.add(datasetsOf(open.run.keys()));
  for (OpenRun& open : runs) {
    open.name = qt(aliases.hiddenIn(open.name.toStdString()));
    open.run = StoredRun(aliases.hiddenIn(open.run.read()));
  }
  return runs;
}

const OpenRun* RunList::shown() const {
  const auto found = std::ranges::find(runs_, shown_, &OpenRun::name);
  return found == runs_.end() ? nullptr : &*found;
}

void RunList::open(const std::filesystem::path& given, Then then) {
  const std::filesystem::path path = locateInput(given);
  ++loading_;
  computeInBackground(
      this,
      [path] {
        Run run = loadRun(path);
        std::optional<uint64_t> plan;
        if (!run.shards.empty() && run.shards.size() < run.shards[0].count) plan = run.shards[0].plan;
        return OpenRun{{}, path, StoredRun(std::move(run)), false, plan};
      },
      [this, path, then](OpenRun run) {
        --loading_;
        std::set<std::string> names;
        for (const OpenRun& other : runs_) {
          if (other.path != path) names.insert(other.name.toStdString());
        }
        run.name = qt(nameInput(path, names));
        if (then == Then::Announce && run.plan) newPlan_ = run.plan;
        add(std::move(run), then != Then::Keep);
        if (then == Then::Announce) emit opened(path);
        announceShards();
      },
      [this](const QString& message) {
        --loading_;
        emit messages_.failed(message);
        announceShards();
      });
}

void RunList::announceShards() {
  if (isLoading() || !newPlan_) return;
  std::vector<OpenRun> shards = runs_;
  std::erase_if(shards,
                [plan = std::exchange(newPlan_, {})](const OpenRun& run) { return run.plan != plan; });
  if (shards.size() > 1) emit shardsOpened(shards);
}

void RunList::merge(const std::vector<OpenRun>& runs) {
  computeInBackground(
      this,
      [runs] {
        std::vector<Run> parts;
        std::vector<std::string> names;
        for (const OpenRun& open : runs) {
          parts.push_back(open.run.read());
          names.push_back(open.name.toStdString());
        }
        MergedRun whole = mergeRuns(std::move(parts), std::move(names));
        QStringList warnings;
        for (const std::string& warning : whole.warnings) warnings << qt(warning);
        return std::pair(StoredRun(std::move(whole.run)), warnings);
      },
      [this](const std::pair<StoredRun, QStringList>& whole) {
        add({mergedRunName, {}, whole.first}, true);
        emit merged(whole.second);
      },
      [this](const QString& message) { emit messages_.failed("The runs cannot be merged: " + message); });
}

void RunList::add(OpenRun run, bool thenShow) {
  if (thenShow) shown_ = run.name;
  std::erase_if(runs_, [&](const OpenRun& other) { return other.name == run.name; });
  runs_.push_back(std::move(run));
  std::ranges::sort(runs_, {}, [](const OpenRun& open) { return std::pair(open.run.created(), open.name); });
  emit changed();
  emit shownChanged();
}

void RunList::show(const OpenRun* run) {
  if (run == shown()) return;
  shown_ = run ? run->name : QString();
  emit shownChanged();
}

void RunList::closeShown() {
  if (std::erase_if(runs_, [this](const OpenRun& open) { return open.name == shown_; }) == 0) return;
  shown_ = runs_.empty() ? QString() : runs_.back().name;
  emit changed();
  emit shownChanged();
}

}  // namespace packscope
