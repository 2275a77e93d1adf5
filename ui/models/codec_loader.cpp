#include "ui/models/codec_loader.h"

#include <QRegularExpression>

#include "core/base/error.h"
#include "core/codecs/presets.h"
#include "core/results/row_key.h"
#include "core/worker/installed_codecs.h"
#include "ui/support/text.h"

namespace packscope {

CodecLoader::CodecLoader(CodecSelection& codecs, Messages& messages)
    : codecs_(codecs), messages_(messages), installed_(std::async(std::launch::async, [] {
        Catalog catalog = installedCodecs();
        presetSpecs("Standard", catalog);  // Throws here if a core codec is broken.
        return catalog;
      })) {}

void CodecLoader::start(std::vector<Build> builds, Paths plugins, std::function<void()> choose) {
  computeInBackground(
      this, [installed = installed_] { return installed.get(); },
      [=, this](Catalog catalog) {
        codecs_.setCatalog(std::move(catalog));
        loadEach(builds, plugins, [this, choose] {
          choose();
          isReady_ = true;
          emit ready();
        });
      },
      messages_.showFailure());
}

void CodecLoader::addBuild(const std::filesystem::path& prefix) {
  // Its name is its folder's, unless another has that.
  const std::vector<Build> known = buildsIn(codecs_.catalog().codecs());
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
  loadEach({build}, {}, [this, build] { codecs_.tickTwinsIn(build); });
}

void CodecLoader::loadEach(std::vector<Build> builds, Paths plugins, const std::function<void()>& then) {
  if (builds.empty() && plugins.empty()) return then();
  const auto describe = [=, installed = installed_] {
    return builds.empty() ? std::vector{describePlugin(plugins.front())}
                          : codecsOf(builds.back(), installed.get());
  };
  const bool isPlugin = builds.empty();
  isPlugin ? void(plugins.erase(plugins.begin())) : builds.pop_back();
  const auto failed = [=, this](const QString& message) {
    emit messages_.failed(message);
    loadEach(builds, plugins, then);
  };
  const auto add = [=, this](std::vector<CodecInfo> found) {
    // The catalog as it is now, since another plug-in may have joined it meanwhile.
    Catalog catalog = codecs_.catalog();
    std::vector<CodecPtr> added;
    try {
      for (CodecInfo& codec : found) {
        std::ranges::move(
            isPlugin ? catalog.addPlugin(std::move(codec)) : std::vector{catalog.add(std::move(codec))},
            std::back_inserter(added));
      }
    } catch (const Error& failure) {
      return failed(qt(failure.what()));
    }
    for (const CodecPtr& codec : added) emit replaced(codec->name);
    codecs_.setCatalog(std::move(catalog));
    if (isPlugin && isReady_) codecs_.setTicked(added, true);
    loadEach(builds, plugins, then);
  };
  computeInBackground(this, describe, add, failed);
}

}  // namespace packscope
