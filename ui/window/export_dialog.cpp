#include "ui/window/export_dialog.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

#include "core/base/error.h"
#include "ui/support/widgets.h"
#include "ui/views/view_options.h"

namespace packscope {
namespace {

constexpr QSize previewSize(640, 400);

}  // namespace

ExportDialog::ExportDialog(const std::function<Figure(const Theme&)>& source, QWidget* parent)
    : QDialog(parent),
      styles_{source(Theme::light()), source(Theme::dark()), source(Theme::grayscale())},
      panel_(makeCombo("Panel", QStringList("All") + styles_[0].panelNames())),
      size_(remembered(makeCombo("Size", {"89 × 70 mm", "183 × 95 mm"}))),
      resolution_(remembered(named(new QSpinBox, "Resolution"))),
      font_(remembered(named(new QDoubleSpinBox, "Font size"))),
      style_(remembered(makeCombo("Style", {"Light", "Dark", "Grayscale"}))),
      hasTitle_(remembered(named(new QCheckBox("Title"), "With title"))),
      title_(named(new QLineEdit(styles_[0].title), "Title")),
      caption_(remembered(named(new QCheckBox("Caption: data, CPU and libraries"), "Caption"))),
      numbers_(remembered(named(new QCheckBox("A CSV of what is drawn, beside it"), "Numbers"))),
      status_(named(makeWrappedLabel({}, "small"), "Figure status")),
      preview_(named(makeLabel(), "Preview")) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle("Export chart");
  QComboBox* preset = remembered(makeCombo("Figure preset"));
  for (const FigurePreset& one : figurePresets()) {
    preset->addItem(one.name);
    size_->addItem(one.size);
  }
  size_->setEditable(true);
  size_->setInsertPolicy(QComboBox::NoInsert);
  size_->setCompleter(nullptr);
  size_->setToolTip("Width × height, in px, mm, cm or in");
  panel_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  resolution_->setRange(72, 2400);
  resolution_->setSuffix(" dpi");
  font_->setRange(0, 72);
  font_->setDecimals(1);
  font_->setSuffix(" pt");
  font_->setSpecialValueText("to suit the size");
  title_->setCursorPosition(0);
  preview_->setFixedSize(previewSize);
  preview_->setAlignment(Qt::AlignCenter);

  auto* fields = new QWidget;
  fields->setFixedWidth(340);
  auto* form = new QFormLayout(fields);
  form->addRow("For", preset);
  for (QWidget* field : std::initializer_list<QWidget*>{panel_, size_, resolution_, font_, style_})
    form->addRow(field->objectName(), field);
  form->addRow(hasTitle_, title_);
  for (QWidget* field : std::initializer_list<QWidget*>{caption_, numbers_, status_}) form->addRow(field);
  form->setRowVisible(panel_, styles_[0].plots.size() > 1);
  (new QVBoxLayout(this))->addLayout(makeRow({fields, preview_}));
  save_ = addDialogButtons(*this, "Save…");

  for (QComboBox* box : {panel_, size_, style_})
    connect(box, &QComboBox::currentTextChanged, &previewer_, &Throttle::request);
  for (QCheckBox* box : {hasTitle_, caption_})
    connect(box, &QCheckBox::toggled, &previewer_, &Throttle::request);
  connect(resolution_, &QSpinBox::valueChanged, &previewer_, &Throttle::request);
  connect(font_, &QDoubleSpinBox::valueChanged, &previewer_, &Throttle::request);
  connect(title_, &QLineEdit::textChanged, &previewer_, &Throttle::request);
  connect(title_, &QLineEdit::textEdited, this, [this] { hasTitle_->setChecked(true); });
  connect(preset, &QComboBox::activated, this, &ExportDialog::applyPreset);
  applyPreset(0);
}

void ExportDialog::applyPreset(int index) {
  const FigurePreset& preset = figurePresets()[index];
  size_->setCurrentText(preset.size);
  resolution_->setValue(preset.dotsPerInch);
  font_->setValue(preset.fontPoints);
  for (QCheckBox* box : {hasTitle_, caption_}) box->setChecked(!preset.isForAPaper);
}

Figure ExportDialog::figure() const {
  const FigureEdits edits{.panel = static_cast<unsigned>(panel_->currentIndex()),
                          .title = hasTitle_->isChecked() ? title_->text().toStdString() : "",
                          .noCaption = !caption_->isChecked()};
  return edits.appliedTo(styles_.at(style_->currentIndex()));
}

FigureSize ExportDialog::figureSize() const {
  const double dotsPerInch = resolution_->value();
  return {parseFigureSize(size_->currentText(), dotsPerInch), dotsPerInch, font_->value()};
}

bool ExportDialog::wantsNumbers() const { return numbers_->isChecked(); }

void ExportDialog::showPreview() try {
  const FigureSize size = figureSize();
  const Drawing drawing(figure(), size);
  const QSizeF inches = QSizeF(size.pixels) / size.dotsPerInch;
  setRole(status_, drawing.warning().isEmpty() ? "small" : "problem");
  status_->setText(QString::asprintf("%d × %d px, %.0f × %.0f mm, %.2f × %.2f in\n", size.pixels.width(),
                                     size.pixels.height(), inches.width() * 25.4, inches.height() * 25.4,
                                     inches.width(), inches.height()) +
                   drawing.warning());
  save_->setEnabled(true);
  const double scale =
      inches.scaled(previewSize, Qt::KeepAspectRatio).width() / size.pixels.width() * devicePixelRatio();
  previewer_.compute([drawing, scale] { return drawing.toImage(scale); },
                     [this](QImage image) {
                       image.setDevicePixelRatio(devicePixelRatio());
                       preview_->setPixmap(QPixmap::fromImage(image));
                     },
                     [this](const QString& message) { preview_->setText(message); });
} catch (const UsageError& failure) {
  setRole(status_, "problem");
  status_->setText(failure.what());
  save_->setEnabled(false);
}

}  // namespace packscope
