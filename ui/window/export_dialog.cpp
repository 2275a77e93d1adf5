#include "ui/window/export_dialog.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

#include "ui/support/widgets.h"

namespace packscope {
namespace {

constexpr QSize previewSize(640, 400);

struct ExportPreset {
  const char* name;
  ExportOptions options;
};

// The columns are 3.5 and 7.16 inches wide, as in IEEE's journals.
const std::array exportPresets{ExportPreset{"Screen", {}}, ExportPreset{"Slide", {{1920, 1080}, 144, 12}},
                               ExportPreset{"One column", {{2100, 1700}, 600, 6}},
                               ExportPreset{"Two columns", {{4296, 2200}, 600, 8}}};

QSpinBox* makeNumber(const QString& name, int least, int most, const QString& suffix) {
  auto* box = named(new QSpinBox, name);
  box->setRange(least, most);
  box->setSuffix(suffix);
  return box;
}

}  // namespace

ExportDialog::ExportDialog(FigureSource source, QWidget* parent)
    : QDialog(parent),
      source_(std::move(source)),
      width_(makeNumber("Width", smallestFigureSide, largestFigureSide, " px")),
      height_(makeNumber("Height", smallestFigureSide, largestFigureSide, " px")),
      resolution_(makeNumber("Resolution", 72, 2400, " dpi")),
      font_(named(new QDoubleSpinBox, "Font size")),
      title_(named(new QLineEdit(source_(Theme::light()).title), "Title")),
      style_(makeCombo("Style", {"Light", "Dark", "Grayscale"})),
      caption_(named(new QCheckBox("Data, CPU and libraries"), "Caption")),
      printSize_(makeLabel({}, "small")),
      preview_(named(makeLabel(), "Preview")) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle("Export chart");
  caption_->setChecked(true);
  QComboBox* preset = remembered(makeCombo("Figure preset"));
  for (const ExportPreset& one : exportPresets) preset->addItem(one.name);
  font_->setRange(0, 72);
  font_->setDecimals(1);
  font_->setSuffix(" pt");
  font_->setSpecialValueText("to suit the size");
  title_->setMinimumWidth(220);
  title_->setCursorPosition(0);
  preview_->setFixedSize(previewSize);
  preview_->setAlignment(Qt::AlignCenter);

  auto* fields = new QWidget;
  auto* form = new QFormLayout(fields);
  form->addRow("For", preset);
  for (QWidget* field :
       std::initializer_list<QWidget*>{width_, height_, resolution_, font_, title_, caption_, style_})
    form->addRow(field->objectName(), field == title_ ? field : remembered(field));
  form->addRow("", printSize_);
  (new QVBoxLayout(this))->addLayout(makeRow({fields, preview_}));
  addDialogButtons(*this, "Save…");

  for (QSpinBox* box : {width_, height_, resolution_})
    connect(box, &QSpinBox::valueChanged, &previewer_, &Throttle::request);
  connect(caption_, &QCheckBox::toggled, &previewer_, &Throttle::request);
  connect(font_, &QDoubleSpinBox::valueChanged, &previewer_, &Throttle::request);
  connect(title_, &QLineEdit::textChanged, &previewer_, &Throttle::request);
  connect(style_, &QComboBox::currentIndexChanged, &previewer_, &Throttle::request);
  connect(preset, &QComboBox::activated, this, &ExportDialog::applyPreset);
  applyPreset(0);
}

void ExportDialog::applyPreset(int index) {
  const ExportOptions& options = exportPresets.at(index).options;
  width_->setValue(options.pixels.width());
  height_->setValue(options.pixels.height());
  resolution_->setValue(static_cast<int>(options.dotsPerInch));
  font_->setValue(options.fontPoints);
}

Drawing ExportDialog::drawing() const {
  Figure figure =
      source_(*std::array{&Theme::light(), &Theme::dark(), &Theme::grayscale()}.at(style_->currentIndex()));
  figure.title = title_->text();
  if (!caption_->isChecked()) figure.caption.clear();
  return {figure,
          {{width_->value(), height_->value()}, static_cast<double>(resolution_->value()), font_->value()}};
}

void ExportDialog::showPreview() {
  const QSizeF pixels(width_->value(), height_->value());
  printSize_->setText(QString::asprintf("%.2f × %.2f inches in print", pixels.width() / resolution_->value(),
                                        pixels.height() / resolution_->value()));
  const double scale =
      pixels.scaled(previewSize, Qt::KeepAspectRatio).width() / pixels.width() * devicePixelRatio();
  previewer_.compute([figure = drawing(), scale] { return figure.toImage(scale); },
                     [this](QImage image) {
                       image.setDevicePixelRatio(devicePixelRatio());
                       preview_->setPixmap(QPixmap::fromImage(image));
                     },
                     [this](const QString& message) { preview_->setText(message); });
}

}  // namespace packscope
