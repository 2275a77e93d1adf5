// How Workbench adds to the codecs: plug-ins, other builds, and steps that suit the data.
#include <QRegularExpression>

#include "core/analysis/promising_steps.h"
#include "core/words/analysis_words.h"
#include "core/worker/installed_codecs.h"
#include "ui/models/workbench.h"
#include "ui/support/background.h"
#include "ui/support/text.h"

namespace packscope {

void Workbench::loadPlugins(const Paths& paths) {
  loadEach(paths, [] {});
}

void Workbench::loadEach(Paths plugins, const std::function<void()>& then) {
  if (plugins.empty()) return then();
  const std::filesystem::path path = plugins.front();
  plugins.erase(plugins.begin());
  computeInBackground(
      this, [path] { return describePlugin(path); },
      [this, plugins, then](CodecInfo described) {
        try {
          // The catalog as it is now, since another plug-in may have joined it meanwhile.
          Catalog catalog = codecs.catalog();
          const CodecPtr codec = catalog.addPlugin(std::move(described), true);
          measurer.forgetCodec(codec->name);
          codecs.setCatalog(std::move(catalog));
          if (hasCodecs_) codecs.setTicked({codec}, true);
        } catch (const Error& failure) {
          emit failed(qt(failure.what()));
        }
        loadEach(plugins, then);
      },
      [this, plugins, then](const QString& message) {
        emit failed(message);
        loadEach(plugins, then);
      });
}

void Workbench::addBuild(const std::filesystem::path& prefix) {
  // Its name is its folder's, unless another has that.
  const std::vector<Build> known = buildsIn(codecs.catalog().codecs());
  std::string name = qt(prefix.filename().string())
                         .toLower()
                         .replace(QRegularExpression("[^a-z0-9_.]+"), "-")
                         .left(16)
                         .toStdString();
  if (name.empty()) name = "other";
  while (std::ranges::any_of(
      known, [&](const Build& build) { return build.name == name && build.prefix != prefix; }))
    name += '2';
  const Build build{name, prefix};
  loadEach({build}, [this, build] { codecs.tickTwinsIn(build); });
}

void Workbench::loadEach(std::vector<Build> builds, const std::function<void()>& then) {
  if (builds.empty()) return then();
  const Build build = builds.back();
  builds.pop_back();
  computeInBackground(
      this, [build, listing = listing_] { return codecsOf(build, listing.get()); },
      [this, builds, then](std::vector<CodecInfo> found) {
        Catalog catalog = codecs.catalog();
        for (CodecInfo& codec : found) measurer.forgetCodec(catalog.add(std::move(codec))->name);
        codecs.setCatalog(std::move(catalog));
        loadEach(builds, then);
      },
      [this, builds, then](const QString& message) {
        emit failed(message);
        loadEach(builds, then);
      });
}

void Workbench::offerBoundedCodecs() {
  static const QString take = "Tick those that do";
  const bool isLacking = hasCodecs_ && hasFloats_ && !savedRun() && !loss_.bounds.empty() && !canLose();
  if (std::exchange(lacksBoundedCodecs_, isLacking) == isLacking) return;
  if (!isLacking) return emit withdrawn(take);
  emit offered("No ticked codec takes an error bound, so nothing lossy is measured. With round+, any does.",
               take, [this] { codecs.tickThoseThatTakeBounds(); });
}

void Workbench::offerSteps() {
  static const QString take = "Add those variants";
  const auto isAdded = [this](const Steps& one) {
    return std::ranges::count(codecs.variants(), one.text()) > 0;
  };
  if (std::ranges::any_of(offeredSteps_, isAdded)) emit withdrawn(take);
  const DatasetPtr dataset = subject();
  if (!hasCodecs_ || (judgedForSteps_.first.lock() == dataset && judgedForSteps_.second == chunkBytes_))
    return;
  judgedForSteps_ = {dataset, chunkBytes_};
  emit withdrawn(take);
  std::exchange(judging_, {}).request_stop();
  if (!dataset) return;
  // Nothing else uses a base.
  if (dataset->base) return codecs.addVariants({{.usesEarlier = true}});
  computeInBackground(
      this,
      [dataset, chunkBytes = chunkBytes_, stop = judging_.get_token()] {
        return dataset->isRemote() ? dataset->site->source->promisingSteps(dataset, chunkBytes, stop)
                                   : promisingSteps(*dataset, chunkBytes);
      },
      [this, dataset, isAdded, chunkBytes = chunkBytes_](const std::vector<Steps>& steps) {
        if (steps.empty() || dataset != subject() || chunkBytes != chunkBytes_ ||
            std::ranges::any_of(steps, isAdded))
          return;
        offeredSteps_ = steps;
        emit offered(qt(caseFor(steps, *dataset, chunkBytes)), take,
                     [this, steps] { codecs.addVariants(steps); });
      },
      [](const QString& /*message*/) {});  // Measuring it names the cause.
}

}  // namespace packscope
