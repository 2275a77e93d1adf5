#pragma once

#include "ui/models/file_planner.h"
#include "ui/views/view.h"

// A file's plan is no part of a run, so `plot` and the report do not have this view.
namespace packscope {

const View& planView();

// `selected` names the item whose chunk shapes are drawn; by default it is the largest. In that chart the
// planned shape has the item's name as its id, and any other its own text after `tradeIdPrefix`.
ViewResult drawPlan(const FilePlanPtr& plan, const std::string& inputName, uint64_t volumeBytes,
                    const QString& selected);
constexpr const char* tradeIdPrefix = "/chunks/";

const ItemPlan* itemCalled(const FilePlan& plan, const QString& id);
// What a column of the grid lets the user change.
std::optional<FilePlanner::Part> partInColumn(int column);
std::optional<QStringList> offersFor(const ItemPlan& item, FilePlanner::Part part);

}  // namespace packscope
