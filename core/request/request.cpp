#include "core/request/request.h"

#include "core/request/request_options.h"

namespace packscope {
namespace {

std::vector<std::string> specListsOf(const std::vector<RowKey>& keys) {
  constexpr size_t wellBelowTheKernelsLimit = 64 * KiB;  // For one argument.
  std::vector<std::string> lists;
  for (const std::string& text : distinct(keys, [](const RowKey& key) { return key.spec.text; })) {
    if (text == copyCodec) continue;
    const bool hasRoom = !lists.empty() && lists.back().size() < wellBelowTheKernelsLimit;
    (hasRoom ? lists.back() += ',' : lists.emplace_back()) += text;
  }
  return lists;
}

}  // namespace

CodecSources CodecSources::of(const std::vector<CodecPtr>& codecs) {
  CodecSources sources{{}, buildsIn(codecs)};
  for (const CodecPtr& codec : codecs) {
    if (codec->isPlugin && !codec->module.empty()) sources.add({{codec->module}});
    sources.add({{codec->namesakes.begin(), codec->namesakes.end()}});  // Its name depends on them.
  }
  return sources;
}

void CodecSources::add(const CodecSources& others) {
  for (const std::string& plugin : others.plugins) {
    if (std::ranges::count(plugins, plugin) == 0) plugins.push_back(plugin);
  }
  for (const Build& build : others.builds) {
    if (std::ranges::count(builds, build.name, &Build::name) == 0) builds.push_back(build);
  }
}

Request requestFor(const std::vector<RowKey>& keys, Request request) {
  request.inputs.clear();
  std::set<std::string> seen;
  for (const DatasetPtr& dataset : datasetsOf(keys)) {
    if (!dataset->asked.path.empty() && seen.insert(Json(dataset->asked).dump()).second)
      request.inputs.push_back(dataset->asked);
  }
  request.codecs = specListsOf(keys);
  request.preset.clear();
  if (request.sources == CodecSources()) request.sources = CodecSources::of(codecsOf(keys));
  request.bounds = distinct(keys, &RowKey::bound);
  std::erase(request.bounds, ErrorBound());
  request.chunkSizes = distinct(keys, &RowKey::chunkBytes);
  if (request.chunkSizes == std::vector<uint64_t>{0}) request.chunkSizes.clear();
  request.threadCounts = distinct(keys, &RowKey::contexts);
  std::erase(request.threadCounts, 0);
  return request;
}

}  // namespace packscope
