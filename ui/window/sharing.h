#pragma once

#include "core/base/table.h"
#include "core/runs/host_aliases.h"
#include "ui/models/workbench.h"
#include "ui/views/edited_figure.h"

// What others get to see names no host.
namespace packscope {

inline HostAliases aliasesIn(const Workbench& workbench) {
  HostAliases aliases;
  for (const Host& host : workbench.machines.hosts()) aliases.add(host.name);
  for (const OpenRun& open : workbench.runs.all()) aliases.add(datasetsOf(open.run.keys()));
  return aliases;
}

inline Table toShare(Table table, const HostAliases& aliases) {
  for (std::string& heading : table.columns) heading = aliases.hiddenIn(heading);
  for (std::vector<Cell>& row : table.rows) {
    for (Cell& cell : row) cell.text = aliases.hiddenIn(cell.text);
  }
  return table;
}

}  // namespace packscope
