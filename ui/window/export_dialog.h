#pragma once

#include <QDialog>

#include "ui/charts/figure_export.h"
#include "ui/support/throttle.h"

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace packscope {

// Asks how a figure should look before it is saved, and shows it.
class ExportDialog : public QDialog {
  Q_OBJECT

 public:
  using FigureSource = std::function<Figure(const Theme&)>;

  ExportDialog(FigureSource source, QWidget* parent);

  Drawing drawing() const;

 private:
  void applyPreset(int index);
  void showPreview();

  FigureSource source_;
  QSpinBox* width_;
  QSpinBox* height_;
  QSpinBox* resolution_;
  QDoubleSpinBox* font_;
  QLineEdit* title_;
  QComboBox* style_;
  QCheckBox* caption_;
  QLabel* printSize_;
  QLabel* preview_;
  Throttle previewer_{this, [this] { showPreview(); }};
};

}  // namespace packscope
