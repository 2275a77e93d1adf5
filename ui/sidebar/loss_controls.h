#pragma once

#include <QWidget>

#include "ui/models/workbench.h"

class QComboBox;
class QLabel;

namespace packscope {

// The error bounds. It shows only while the ticked data has floats.
class LossControls : public QWidget {
 public:
  explicit LossControls(Workbench& workbench);

 private:
  void showLoss();
  void takeBounds();

  Workbench& workbench_;
  QComboBox* bounds_;
  QLabel* problem_;
  std::optional<std::vector<ErrorBound>> shown_;
};

// For round+. It shows at the same times.
QWidget* makeRoundSwitch(Workbench& workbench);

}  // namespace packscope
