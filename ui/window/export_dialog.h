#pragma once

#include <QDialog>

#include "ui/window/figure_editor.h"
#include "ui/window/figure_source.h"

class QCheckBox;
class QDoubleSpinBox;
class QFormLayout;
class QPushButton;
class QSpinBox;

namespace packscope {

// Asks how a figure should look before it is saved, shows it for editing, and gives the command that repeats
// it.
class ExportDialog : public QDialog {
  Q_OBJECT

 public:
  // It opens on `panel`, counted from 1, or on all for 0.
  ExportDialog(FigureSource source, int panel, QWidget* parent);

  // With the edits that were made here.
  const ViewOptions& options() const { return editor_->options(); }
  // These throw a UsageError while there is no figure, or the text is no size.
  EditedFigure edited() const;
  FigureFormat format() const;
  bool wantsNumbers() const;
  const FigureSource& source() const { return source_; }

 private:
  void layOutFields();
  void fillLinksMenu();
  void applyPreset(int index);
  void redraw();
  void showPreview();
  void showControlsOf(const EditedFigure& edited);
  void showCommand(const EditedFigure& edited);
  void showProblem(const QString& problem);

  FigureSource source_;
  std::optional<ViewResult> drawn_;
  ViewOptions drawnWith_;
  FigureEditor* editor_;
  QFormLayout* form_ = nullptr;
  QComboBox* preset_;
  QComboBox* panel_;
  QPushButton* links_;
  QComboBox* size_;
  QSpinBox* resolution_;
  QDoubleSpinBox* font_;
  QComboBox* style_;
  QCheckBox* hasTitle_;
  QLineEdit* title_;
  QCheckBox* caption_;
  QCheckBox* numbers_;
  QLabel* status_;
  QLineEdit* command_;
  QPushButton* copy_;
  QPushButton* save_ = nullptr;
  Throttle previewer_{this, [this] { showPreview(); }};
};

}  // namespace packscope
