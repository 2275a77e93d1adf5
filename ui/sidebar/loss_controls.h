#pragma once

#include <QWidget>

#include "ui/models/workbench.h"

class QComboBox;
class QLabel;
class QToolButton;

namespace packscope {

// The error bounds and round+. It shows only while the ticked data has floats.
class LossControls : public QWidget {
 public:
  explicit LossControls(Workbench& workbench);

 private:
  void showLoss();
  void takeBounds();

  Workbench& workbench_;
  QComboBox* bounds_;
  QToolButton* round_;
  QLabel* problem_;
  std::optional<std::vector<ErrorBound>> shown_;
};

}  // namespace packscope
