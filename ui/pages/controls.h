#pragma once

#include <QComboBox>

#include "core/analysis/metric.h"
#include "ui/models/workbench.h"

// The small controls that several pages have.
namespace packscope {

// A choice among `offered`, or among all metrics, that the window comes back with.
QComboBox* makeMetricBox(const QString& name, const QList<Metric>& offered = {});
inline Metric metricIn(const QComboBox& box) { return static_cast<Metric>(box.currentData().toInt()); }
// For pages that show one dataset: picks the workbench's subject.
QWidget* makeDatasetRow(Workbench& workbench);

}  // namespace packscope
