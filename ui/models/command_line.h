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

  CommandLine& add(const RouteChoice& choice);

  QString text() const;

 private:
  std::string text_;
};

// Measures `rows` again with the workbench's settings: a line for each type that files are read as.
// Empty if there are no rows.
QString benchCommandFor(const Workbench& workbench, const std::vector<RowKey>& rows, Shortlist shortlist = {},
                        const std::optional<Spec>& baseline = {});

// `rows` are of one dataset, at one chunk size.
QString transferCommandFor(const Workbench& workbench, const std::vector<RowKey>& rows);

}  // namespace packscope
