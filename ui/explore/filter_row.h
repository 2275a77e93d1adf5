#pragma once

#include <QWidget>

#include "core/analysis/shortlist.h"

class QComboBox;
class QDoubleSpinBox;
class QSpinBox;

namespace packscope {

// What a result has to reach to be shown, and how many of the best are.
class FilterRow : public QWidget {
  Q_OBJECT

 public:
  FilterRow();

  Shortlist shortlist() const;

 signals:
  void changed();

 private:
  std::vector<std::pair<Metric, QDoubleSpinBox*>> limits_;
  QSpinBox* top_;
  QComboBox* by_;
};

}  // namespace packscope
