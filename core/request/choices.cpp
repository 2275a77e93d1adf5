#include "core/request/choices.h"

#include <functional>

#include "core/analysis/metric.h"
#include "core/base/options.h"
#include "core/codecs/presets.h"
#include "core/corpora/corpus.h"
#include "core/datasets/inputs.h"
#include "core/transfer/user_links.h"
#include "core/worker/installed_codecs.h"

namespace packscope::choices {
namespace {

template <class Items, class Name>
std::vector<std::string> namesOf(const Items& items, Name name) {
  std::vector<std::string> names;
  for (const auto& item : items) names.emplace_back(std::invoke(name, item));
  return names;
}

}  // namespace

std::vector<std::string> inputs() {
  std::vector<std::string> names = bundledDatasets();
  const std::vector<Corpus> corpora = knownCorpora();
  for (const std::string& name : corpusNames(corpora)) {
    if (findCorpus(corpora, name)->isFetched()) names.push_back(name);
  }
  names.emplace_back(anyFile);
  return names;
}

std::vector<std::string> codecs() {
  std::vector<CodecPtr> all = installedCodecs().codecs();
  std::erase_if(all, [](const CodecPtr& codec) { return !codec->available(); });
  return namesOf(all, &CodecInfo::name);
}

std::vector<std::string> presets() { return namesOf(packscope::presets(installedCodecs()), &Preset::name); }
std::vector<std::string> links() { return namesOf(allLinks(), &Link::name); }
std::vector<std::string> buses() { return namesOf(busPresets(), &Bus::name); }
std::vector<std::string> metrics() { return namesOf(packscope::metrics(), &MetricInfo::name); }

}  // namespace packscope::choices
