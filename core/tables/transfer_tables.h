#pragma once

#include "core/base/table.h"
#include "core/scenarios/halo_study.h"
#include "core/transfer/study.h"
#include "core/wire/client.h"

namespace packscope {

// The columns that scripts rely on. docs/reference/columns.md is generated from them.
Table transferTable(const Study& study);
Table haloTable(const HaloStudy& study);
Table sendTable(const std::vector<wire::Trial>& trials, const Dataset& dataset,
                const wire::ClientSettings& settings);

// The two parts of transferTable's columns, between which a recommendation has its own.
Columns<Lane> laneColumns(const Study& study);
Columns<Lane> withLastColumns(Columns<Lane> columns, const Study& study);

// For a terminal. A study's comes under its assumptions, and the first of the trials is raw.
std::string reportOn(const Study& study);
Table readableTable(const std::vector<wire::Trial>& trials);

}  // namespace packscope
