#pragma once

#include <QDialog>

#include "ui/charts/figure_export.h"

class QComboBox;
class QSpinBox;

namespace packscope {

// Asks how a figure should look before it is saved.
class ExportDialog : public QDialog {
  Q_OBJECT

 public:
  using FigureSource = std::function<Figure(const Theme&)>;

  ExportDialog(FigureSource source, QWidget* parent);

  Drawing drawing() const;

 private:
  FigureSource source_;
  QSpinBox* width_;
  QSpinBox* height_;
  QComboBox* style_;
};

}  // namespace packscope
