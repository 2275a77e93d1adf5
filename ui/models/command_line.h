#pragma once

#include "core/analysis/shortlist.h"
#include "ui/models/workbench.h"

namespace packscope {

// A command for a shell, in which users' text stays text.
class CommandLine {
 public:
  explicit CommandLine(std::string start) : text_(std::move(start)) {}

  CommandLine& add(std::string_view word);
  CommandLine& add(std::string_view option, std::string_view value) { return add(option).add(value); }
  CommandLine& addIf(bool wanted, std::string_view flag) { return wanted ? add(flag) : *this; }
  // Its limits and its top N.
  CommandLine& add(const Shortlist& shortlist);

  // A link that is not among `links` goes by its figures.
  CommandLine& add(const Route& route, const std::vector<Link>& links);
  CommandLine& add(const RouteChoice& choice) { return add(choice.route(), choice.links()); }

  // Its goal, figures, format and rules.
  CommandLine& add(const Question& question, const std::vector<Link>& links);

  // Their configurations and bounds.
  CommandLine& addSpecs(const std::vector<RowKey>& keys);
  // Their chunk sizes and numbers of threads.
  CommandLine& addSweeps(const std::vector<RowKey>& keys);
  CommandLine& addSample(uint64_t bytes);

  QString text() const;

 private:
  std::string text_;
};

std::vector<std::string> flagsFor(const Cutting& cutting);

// Measures `rows` again with the workbench's settings: a line for each machine and each way to read files.
// Empty if there are no rows.
QString benchCommandFor(const Workbench& workbench, const std::vector<RowKey>& rows, Shortlist shortlist = {},
                        const std::optional<Spec>& baseline = {});

// `rows` are of one dataset, at one chunk size.
QString transferCommandFor(const Workbench& workbench, const std::vector<RowKey>& rows,
                           const DatasetPtr& farEnd = nullptr);

QString recommendCommandFor(const Workbench& workbench, const SearchRequest& request);

}  // namespace packscope
