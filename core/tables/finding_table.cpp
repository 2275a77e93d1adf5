#include "core/tables/finding_table.h"

#include "core/words/finding_words.h"

namespace packscope {

Table findingTable(const std::string& dataset, const Explanation& explanation) {
  std::vector<Finding> findings;
  for (const FindingGroup& group : explanation.groups)
    findings.insert(findings.end(), group.findings.begin(), group.findings.end());
  std::ranges::stable_sort(findings, std::greater(), &Finding::savingBytes);
  using Of = const Finding&;
  return tabulate<Finding>(
      findings,
      {{"dataset", always(dataset), "The input's name"},
       {"item", &Finding::name, "The item's name"},
       {"finding", [](Of finding) { return std::string(finding.kind()); },
        "`narrower-type`, `duplicate`, `constant`, `mostly-missing`, `decimals`, `noise-bits`, `records` or "
        "`already-compressed`"},
       {"detail",
        [&](Of finding) {
          return describe({&finding, 1}, explanation).text();
        },
        "What was found, the evidence, and what to do"},
       {"saving_bytes", &Finding::savingBytes,
        "What that saves of the item as it is stored, besides its other findings. That of `noise-bits` is "
        "lossy."},
       {"stored_bytes", &Finding::storedBytes, "The item's size in the file"},
       {"rests_on_sample", &Finding::restsOnSample, "`false` if it was checked on all of the item"}});
}

}  // namespace packscope
