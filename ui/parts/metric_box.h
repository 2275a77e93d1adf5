#pragma once

#include <QComboBox>

#include "core/analysis/metric.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {

// A choice among `offered`, or among all metrics, that the window comes back with.
inline QComboBox* makeMetricBox(const QString& name, const QList<Metric>& offered = {}) {
  QComboBox* box = remembered(makeCombo(name));
  for (const MetricInfo& info : metrics()) {
    if (offered.isEmpty() || offered.contains(info.metric))
      box->addItem(qt(info.title), static_cast<int>(info.metric));
  }
  return box;
}

inline Metric metricIn(const QComboBox& box) { return static_cast<Metric>(box.currentData().toInt()); }

}  // namespace packscope
