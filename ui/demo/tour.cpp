#include "ui/demo/tour.h"

#include "core/datasets/inputs.h"
#include "ui/support/background.h"

namespace packscope {
namespace {

bool isBundledDataset(const std::filesystem::path& source) { return inputFor(source) != source; }

}  // namespace

Tour::Tour(Workbench& workbench, QObject* parent) : QObject(parent), workbench_(workbench) {
  DatasetList& datasets = workbench.datasets;
  connect(&datasets, &DatasetList::picked, this, [this, &datasets](const QModelIndex& index) {
    constexpr size_t mostOwn = 12;  // Each is measured, and a picture takes memory.
    const std::filesystem::path source = datasets.sourceAt(index).path;
    if (datasets.sourceAt(index).isRemote() || isBundledDataset(source)) return;
    leftOut_.erase(source);
    std::erase(own_, source);
    own_.insert(own_.begin(), source);
    if (own_.size() > mostOwn) {
      forget(own_.back());
      own_.pop_back();
    }
    emit joined(source);
  });
  connect(&datasets, &DatasetList::dropped, this, [this](const DatasetPtr& dataset) {
    if (!dataset->isRemote()) forget(dataset->source);
  });
}

void Tour::setBooth(Booth booth) {
  booth_ = std::move(booth);
  leftOut_.clear();
  std::vector<DatasetChoice> inputs;
  for (const Scene& scene : booth_.scenes) {
    if (scene.source.is_absolute() && !isBundledDataset(scene.source))
      inputs.push_back({scene.source, false, Reading::ofContents()});
  }
  workbench_.datasets.list(inputs);
}

std::vector<Scene> Tour::scenes() const {
  const Link& chosen = workbench_.route.route().link;
  const Link ownLink = chosen == Route().link ? findLink(linkPresets(), "100mbe") : chosen;
  std::vector<Scene> all;
  for (const std::filesystem::path& source : own_) {
    if (workbench_.datasets.contains(source) &&
        std::ranges::count(booth_.scenes, source, &Scene::source) == 0)
      all.push_back({source, ownLink, "Your own data: is it worth compressing on the way?"});
  }
  all.insert(all.end(), booth_.scenes.begin(), booth_.scenes.end());
  std::erase_if(all, [this](const Scene& scene) { return leftOut_.contains(scene.source); });
  return all;
}

std::vector<Work> Tour::works() const {
  std::vector<Work> all;
  std::set<std::filesystem::path> sources;
  for (const Scene& scene : scenes()) {
    const auto read = read_.find(scene.source);
    if (read == read_.end() || !read->second) continue;
    if (sources.insert(scene.source).second)
      all.insert(all.end(), read->second->begin(), read->second->end());
  }
  for (const DatasetPtr& dataset : workbench_.datasets.loaded()) {
    if (!dataset->isRemote() && sources.contains(dataset->source) &&
        std::ranges::count(all, dataset->source, &Work::source) == 0)
      std::ranges::move(datasetWorks(dataset), std::back_inserter(all));
  }
  return all;
}

void Tour::readScenes() {
  for (const Scene& scene : scenes()) {
    if (!read_.try_emplace(scene.source).second) continue;
    const auto take = [this, source = scene.source](std::vector<Work> works) {
      forget(source);
      read_[source] = std::move(works);
      emit changed();
    };
    // The tour brings its own data, and leaves the user's list as it is.
    const auto read = isBundledDataset(scene.source) ? readWorks : pictureWorks;
    computeInBackground(
        this, [read, source = scene.source] { return read(source); }, take,
        [this, take](const QString& message) {
          emit workbench_.messages.noticed(message + ". Its bytes race in its place.");
          take({});
        });
  }
}

bool Tour::isReading() const {
  return !workbench_.hasStarted() || !workbench_.datasets.namesLoading().empty() ||
         std::ranges::any_of(read_, [](const auto& read) { return !read.second; });
}

void Tour::forget(const std::filesystem::path& source) {
  const auto read = read_.extract(source);
  if (!read || !read.mapped()) return;
  for (const Work& work : *read.mapped()) workbench_.measurer.forget(work.dataset);
}

}  // namespace packscope
