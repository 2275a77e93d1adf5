#include "ui/window/export_dialog.h"

#include <QFormLayout>
#include <QSpinBox>

#include "ui/support/widgets.h"

namespace packscope {
namespace {

QSpinBox* makeSide(const QString& name, int pixels) {
  auto* side = named(new QSpinBox, name);
  side->setRange(smallestFigureSide, largestFigureSide);
  side->setSuffix(" px");
  side->setValue(pixels);
  return side;
}

}  // namespace

ExportDialog::ExportDialog(FigureSource source, QWidget* parent)
    : QDialog(parent),
      source_(std::move(source)),
      width_(makeSide("Width", ExportOptions().pixels.width())),
      height_(makeSide("Height", ExportOptions().pixels.height())),
      style_(makeCombo("Style", {"Light", "Dark"})) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle("Export chart");
  auto* form = new QFormLayout(this);
  form->addRow("Width", width_);
  form->addRow("Height", height_);
  form->addRow("Style", style_);
  addDialogButtons(*this, "Save…");
}

Drawing ExportDialog::drawing() const {
  return {source_(style_->currentIndex() == 0 ? Theme::light() : Theme::dark()),
          {{width_->value(), height_->value()}}};
}

}  // namespace packscope
