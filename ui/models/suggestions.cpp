#include "ui/models/suggestions.h"

#include "core/analysis/promising_steps.h"
#include "core/words/analysis_words.h"
#include "ui/support/text.h"

namespace packscope {

Suggestions::Suggestions(Workbench& workbench, QObject* parent)
    : QObject(parent), workbench_(workbench), messages_(workbench.messages) {
  const auto review = [this] {
    offerSteps();
    offerBoundedCodecs();
  };
  connect(&workbench, &Workbench::selectionChanged, this, review);
  connect(&workbench.codecLoader, &CodecLoader::ready, this, review);
  connect(&workbench.datasets, &DatasetList::couldNotOpen, this, &Suggestions::offerItsBytes);
  connect(&workbench.measurer, &Measurer::finished, this, &Suggestions::offerToReadAgain);
  offerToReconnect();
}

void Suggestions::offerItsBytes(const Input& unopened) {
  emit messages_.offered(qt(onHost(unopened.path.filename(), unopened.host)) +
                             " could not be opened, but its bytes can be measured as they are.",
                         "Measure its bytes", [this, unopened] {
                           if (!unopened.isRemote() || workbench_.machines.find(unopened.host))
                             workbench_.datasets.openAlone({unopened}, Reading::ofBytes());
                         });
}

void Suggestions::offerToReconnect() {
  const auto retryText = [](const std::string& host) { return "Connect to " + qt(host); };
  connect(&workbench_.machines, &MachineList::unreachable, this,
          [=, this](const std::string& host, const QString& why) {
            emit messages_.failed(why);
            emit messages_.offered("The datasets on " + qt(host) + " stay in the list, and wait for it.",
                                   retryText(host), [this, host] { workbench_.datasets.retry(host); });
          });
  connect(&workbench_.machines, &MachineList::mended, this,
          [=, this](const std::string& host, const QString& why) {
            emit messages_.mended(why);
            emit messages_.withdrawn(retryText(host));
          });
}

void Suggestions::offerBoundedCodecs() {
  static const QString take = "Tick those that do";
  const bool isLacking = workbench_.codecLoader.isReady() && workbench_.hasFloats() &&
                         !workbench_.savedRun() && !workbench_.loss().bounds.empty() && !workbench_.canLose();
  if (std::exchange(lacksBoundedCodecs_, isLacking) == isLacking) return;
  if (!isLacking) return emit messages_.withdrawn(take);
  emit messages_.offered(
      "No ticked codec takes an error bound, so nothing lossy is measured. With round+, any does.", take,
      [this] { workbench_.codecs.tickThoseThatTakeBounds(); });
}

void Suggestions::offerSteps() {
  static const QString take = "Add those variants";
  const auto isAdded = [this](const Steps& one) {
    return std::ranges::count(workbench_.codecs.specs(), one, &Spec::steps) > 0;
  };
  if (std::ranges::any_of(offeredSteps_, isAdded)) emit messages_.withdrawn(take);
  const DatasetPtr dataset = workbench_.subject();
  if (!workbench_.codecLoader.isReady() ||
      (judgedForSteps_.first.lock() == dataset && judgedForSteps_.second == workbench_.chunkBytes()))
    return;
  judgedForSteps_ = {dataset, workbench_.chunkBytes()};
  emit messages_.withdrawn(take);
  judging_.cancel();
  if (!dataset) return;
  // Nothing else uses a base.
  if (dataset->base) {
    if (!workbench_.codecs.followsData()) workbench_.codecs.addVariants({{.usesEarlier = true}});
    return;
  }
  judging_.start(
      [dataset, chunkBytes = workbench_.chunkBytes()](const std::stop_token& stop) {
        return dataset->isRemote() ? dataset->site->source->promisingSteps(dataset, chunkBytes, stop)
                                   : promisingSteps(*dataset, chunkBytes);
      },
      [this, dataset, isAdded, chunkBytes = workbench_.chunkBytes()](const std::vector<Steps>& steps) {
        if (steps.empty() || std::ranges::any_of(steps, isAdded)) return;
        offeredSteps_ = steps;
        emit messages_.offered(qt(caseFor(steps, *dataset, chunkBytes)), take,
                               [this, steps] { workbench_.codecs.addVariants(steps); });
      },
      [](const QString& /*message*/) {});  // Measuring it names the cause.
}

void Suggestions::offerToReadAgain() {
  std::set<std::filesystem::path> sources;
  for (const DatasetPtr& dataset : workbench_.datasets.ticked()) {
    if (dataset->isRemote() || !sources.insert(dataset->source).second) continue;
    computeInBackground(
        this, [dataset] { return std::pair(changeSinceReading(*dataset), stampOf(dataset->source)); },
        [this, dataset](const std::pair<std::optional<std::string>, std::optional<FileStamp>>& now) {
          const auto [noticed, isNew] = noticedChanges_.try_emplace(dataset->source, dataset->stamp);
          if (std::exchange(noticed->second, now.second) == now.second || !now.first) return;
          emit messages_.offered(qt(*now.first) + '.', "Read it again",
                                 [this, dataset] { workbench_.datasets.open({dataset->source}); });
        },
        messages_.showFailure());
  }
}

}  // namespace packscope
