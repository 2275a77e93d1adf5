#pragma once

#include <QDialog>
#include <array>
#include <functional>

#include "ui/charts/figure_export.h"
#include "ui/support/throttle.h"

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QSpinBox;

namespace packscope {

// Asks how a figure should look before it is saved, and shows it. The figure is the one of the moment
// at which it opened, however the measuring goes on.
class ExportDialog : public QDialog {
  Q_OBJECT

 public:
  ExportDialog(const std::function<Figure(const Theme&)>& source, QWidget* parent);

  Figure figure() const;
  // Throws a UsageError while the text is no size.
  FigureSize figureSize() const;
  bool wantsNumbers() const;

 private:
  void applyPreset(int index);
  void showPreview();

  std::array<Figure, 3> styles_;
  QComboBox* panel_;
  QComboBox* size_;
  QSpinBox* resolution_;
  QDoubleSpinBox* font_;
  QComboBox* style_;
  QCheckBox* hasTitle_;
  QLineEdit* title_;
  QCheckBox* caption_;
  QCheckBox* numbers_;
  QLabel* status_;
  QLabel* preview_;
  QPushButton* save_ = nullptr;
  Throttle previewer_{this, [this] { showPreview(); }};
};

}  // namespace packscope
