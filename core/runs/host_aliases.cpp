#include "core/runs/host_aliases.h"

#include <fmt/format.h>

#include "core/recommend/search.h"
#include "core/runs/merged_datasets.h"

namespace packscope {

void HostAliases::add(const std::string& host) {
  if (!host.empty()) aliases_.try_emplace(host, fmt::format("machine {}", aliases_.size() + 1));
}

void HostAliases::add(const std::vector<DatasetPtr>& datasets) {
  for (const DatasetPtr& dataset : datasets) add(hostOf(*dataset));
}

std::string HostAliases::hiddenIn(std::string_view text) const {
  std::string hidden;
  while (!text.empty()) {
    const bool isAnnounced = hidden == "on " || hidden.ends_with(" on ") || hidden.ends_with(" from ");
    const auto found = std::ranges::find_if(aliases_, [&](const auto& alias) {
      if (!text.starts_with(alias.first)) return false;
      const std::string_view rest = text.substr(alias.first.size());
      const bool endsWord = rest.empty() || !std::isalnum(static_cast<unsigned char>(rest[0]));
      return isAnnounced ? endsWord : rest.starts_with(", now");
    });
    hidden += found == aliases_.end() ? text.substr(0, 1) : found->second;
    text.remove_prefix(found == aliases_.end() ? 1 : found->first.size());
  }
  return hidden;
}

Run HostAliases::hiddenIn(Run run) const {
  std::map<DatasetPtr, DatasetPtr> copies;
  const auto hidden = [&](const DatasetPtr& own) {
    if (hostOf(*own).empty()) return own;
    DatasetPtr& copy = copies[own];
    if (!copy) {
      Dataset dataset = *own;
      const auto alias = aliases_.find(dataset.siteName());
      // A merge may have named the site after its CPU and its host.
      dataset.site = {alias != aliases_.end() ? alias->second : hiddenIn(dataset.siteName()),
                      dataset.machine()};
      dataset.title = hiddenIn(dataset.title);
      copy = std::make_shared<const Dataset>(std::move(dataset));
    }
    return copy;
  };
  for (Row& row : run.rows) {
    if (hostOf(*row.dataset).empty()) continue;
    row.dataset = hidden(row.dataset);
    row.problem = hiddenIn(row.problem);
  }
  for (auto& search : run.searches) {
    SearchRecord copy = search->with(hidden(search->findings.dataset));
    for (Row& row : copy.findings.failed) row.problem = hiddenIn(row.problem);
    search = std::make_shared<const SearchRecord>(std::move(copy));
  }
  return run;
}

}  // namespace packscope
