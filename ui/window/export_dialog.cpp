#include "ui/window/export_dialog.h"

#include <QCheckBox>
#include <QClipboard>
#include <QFormLayout>
#include <QGuiApplication>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QSpinBox>

#include "core/base/error.h"
#include "ui/charts/figure_export.h"

namespace packscope {

ExportDialog::ExportDialog(FigureSource source, int panel, QWidget* parent)
    : QDialog(parent),
      source_(std::move(source)),
      editor_(new FigureEditor(source_.options(), source_.links())),
      preset_(remembered(makeCombo("Figure preset"))),
      panel_(makeCombo("Panel", {"All"})),
      links_(named(new QPushButton, "Links")),
      size_(remembered(makeCombo("Size", {"89 × 70 mm", "183 × 95 mm"}))),
      resolution_(remembered(named(new QSpinBox, "Resolution"))),
      font_(remembered(named(new QDoubleSpinBox, "Font size"))),
      style_(remembered(makeCombo("Style", {"Light", "Dark", "Grayscale"}))),
      hasTitle_(remembered(named(new QCheckBox("Title"), "With title"))),
      title_(named(new QLineEdit, "Title")),
      caption_(remembered(named(new QCheckBox("Caption: data, CPU and libraries"), "Caption"))),
      numbers_(remembered(named(new QCheckBox("Save its numbers and its command too"), "Numbers"))),
      status_(named(makeWrappedLabel({}, "small"), "Figure status")),
      command_(named(new QLineEdit, "Figure command")),
      copy_(named(new QPushButton("Copy command"), "Copy the figure's command")) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle("Export chart");
  layOutFields();
  panel_->addItems(QStringList(panel, QString()));  // Until their names are known.
  panel_->setCurrentIndex(panel);
  save_ = addDialogButtons(*this, "Save…");
  save_->setEnabled(false);
  findChild<QPushButton*>("Cancel")->setText("Close");  // The edits are kept.
  editor_->showMessage("Drawing…");

  for (QComboBox* box : {preset_, panel_, size_, style_})
    connect(box, &QComboBox::currentTextChanged, &previewer_, &Throttle::request);
  for (QCheckBox* box : {hasTitle_, caption_})
    connect(box, &QCheckBox::toggled, &previewer_, &Throttle::request);
  connect(resolution_, &QSpinBox::valueChanged, &previewer_, &Throttle::request);
  connect(font_, &QDoubleSpinBox::valueChanged, &previewer_, &Throttle::request);
  connect(editor_, &FigureEditor::changed, &previewer_, &Throttle::request);
  connect(editor_, &FigureEditor::titleRefused, hasTitle_, &QCheckBox::toggle);
  connect(editor_, &FigureEditor::captionRefused, caption_, &QCheckBox::toggle);
  connect(title_, &QLineEdit::textEdited, this, [this](const QString& title) {
    hasTitle_->setChecked(true);
    editor_->setTitle(title);
  });
  connect(links_->menu(), &QMenu::aboutToShow, this, &ExportDialog::fillLinksMenu);
  connect(copy_, &QPushButton::clicked, this, [this] {
    QGuiApplication::clipboard()->setText(command_->text());
    copy_->setText("Copied");
  });
  connect(preset_, &QComboBox::activated, this, &ExportDialog::applyPreset);
  applyPreset(0);
  previewer_.request();
}

void ExportDialog::layOutFields() {
  for (const FigurePreset& one : figurePresets()) {
    preset_->addItem(one.name);
    size_->addItem(one.size);
  }
  size_->setEditable(true);
  size_->setInsertPolicy(QComboBox::NoInsert);
  size_->setCompleter(nullptr);
  size_->setToolTip("Width × height, in px, mm, cm or in");
  panel_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  links_->setMenu(named(new QMenu(links_), "Links menu"));
  links_->setToolTip("The links that the figure marks");
  resolution_->setRange(72, 2400);
  resolution_->setSuffix(" dpi");
  font_->setRange(0, 72);
  font_->setDecimals(1);
  font_->setSuffix(" pt");
  font_->setSpecialValueText("to suit the size");
  command_->setReadOnly(true);
  command_->setMaxLength(std::numeric_limits<int>::max());
  copy_->setMinimumWidth(130);
  for (QPushButton* button : {links_, copy_}) button->setAutoDefault(false);

  auto* fields = new QWidget;
  fields->setFixedWidth(320);
  form_ = new QFormLayout(fields);
  form_->addRow("For", preset_);
  for (QWidget* field : std::initializer_list<QWidget*>{panel_, links_, size_, resolution_, font_, style_})
    form_->addRow(field->objectName(), field);
  form_->addRow(hasTitle_, title_);
  for (QWidget* field : std::initializer_list<QWidget*>{caption_, numbers_, status_}) form_->addRow(field);
  form_->setRowVisible(panel_, false);
  form_->setRowVisible(links_, !source_.links().empty());
  auto* layout = new QVBoxLayout(this);
  layout->addLayout(makeRow({fields, editor_}));
  numbers_->setToolTip(
      "A CSV of what is drawn, the run, and a script that draws exactly this figure from that run");
  layout->addLayout(makeRow({command_, copy_}));
  if (source_.isLive())
    layout->addWidget(
        makeLabel("This command measures again, so its speeds will differ. For exactly this figure, save its "
                  "numbers and its command too.",
                  "small"));
}

void ExportDialog::fillLinksMenu() {
  links_->menu()->clear();
  for (const Link& link : source_.links()) {
    QAction* action =
        links_->menu()->addAction(qt(link.title).replace('&', "&&"), this,
                                  [this, name = link.name](bool on) { editor_->markLink(name, on); });
    const bool isTheRoutes = link.name == options().route.link.name;
    action->setCheckable(true);
    action->setChecked(isTheRoutes || std::ranges::count(options().links, link.name) > 0);
    action->setEnabled(!isTheRoutes);
  }
}

void ExportDialog::applyPreset(int index) {
  const FigurePreset& preset = figurePresets()[index];
  size_->setCurrentText(preset.size);
  resolution_->setValue(preset.dotsPerInch);
  font_->setValue(preset.fontPoints);
  hasTitle_->setChecked(preset.use != FigurePreset::Paper);
  caption_->setChecked(preset.use == FigurePreset::Screen);
}

FigureFormat ExportDialog::format() const {
  const FigurePreset& preset = figurePresets()[preset_->currentIndex()];
  FigureFormat format{&preset};
  if (size_->currentText() != preset.size)
    format.size = size_->currentText().replace("×", "x").remove(' ').toStdString();
  if (resolution_->value() != preset.dotsPerInch) format.dotsPerInch = resolution_->value();
  if (font_->value() != preset.fontPoints)
    format.fontPoints = font_->value() > 0 ? std::max(font_->value(), 1.0) : 0;
  return format;
}

EditedFigure ExportDialog::edited() const {
  if (!drawn_ || !drawn_->figure) throw UsageError("Nothing is left to draw.");
  const FigurePreset& preset = *format().preset;
  ViewOptions asked = options();
  // The view has to be drawn again for these.
  asked.hiddenNames = drawnWith_.hiddenNames;
  asked.links = drawnWith_.links;
  asked.dark = style_->currentIndex() == 1;
  asked.gray = style_->currentIndex() == 2;
  asked.edits.panel = panel_->currentIndex();
  if (caption_->isChecked() != (preset.use == FigurePreset::Screen))
    asked.edits.hasCaption = caption_->isChecked();
  EditedFigure edited = source_.edit(*drawn_, asked, preset);
  edited.figure.title = hasTitle_->isChecked() ? edited.ownTitle : QString();
  return edited;
}

bool ExportDialog::wantsNumbers() const { return numbers_->isChecked(); }

void ExportDialog::redraw() {
  save_->setEnabled(false);
  previewer_.compute([source = source_, asked = options()] { return source.draw(asked); },
                     [this, asked = options()](ViewResult drawn) {
                       drawn_ = std::move(drawn);
                       drawnWith_ = asked;
                       previewer_.requestNow();
                     },
                     std::bind_front(&ExportDialog::showProblem, this));
}

void ExportDialog::showPreview() try {
  if (!drawn_ || drawnWith_.hiddenNames != options().hiddenNames || drawnWith_.links != options().links)
    return redraw();
  if (!drawn_->figure) editor_->showMessage(drawn_->whyEmpty);
  const FigureSize size = format().figureSize();
  const auto figure = std::make_shared<const EditedFigure>(edited());
  const Drawing drawing(figure->figure, size);
  const QSizeF inches = QSizeF(size.pixels) / size.dotsPerInch;
  setRole(status_, drawing.warning().isEmpty() ? "small" : "problem");
  status_->setText(QString::asprintf("%d × %d px, %.0f × %.0f mm, %.2f × %.2f in\n", size.pixels.width(),
                                     size.pixels.height(), inches.width() * 25.4, inches.height() * 25.4,
                                     inches.width(), inches.height()) +
                   drawing.warning());
  showControlsOf(*figure);
  showCommand(*figure);
  save_->setEnabled(true);
  const double scale =
      inches.scaled(FigureEditor::previewSize, Qt::KeepAspectRatio).width() / size.pixels.width();
  previewer_.compute([drawing, pixels = scale * devicePixelRatio()] { return drawing.toImage(pixels); },
                     [this, figure, drawing, scale](QImage image) {
                       image.setDevicePixelRatio(devicePixelRatio());
                       editor_->showFigure(figure, image, drawing.parts(), scale * drawing.scale());
                     },
                     std::bind_front(&FigureEditor::showMessage, editor_));
} catch (const UsageError& failure) {
  showProblem(failure.what());
}

void ExportDialog::showControlsOf(const EditedFigure& edited) {
  const QSignalBlocker itIsNoChoice(panel_);
  const int chosen = panel_->currentIndex();
  panel_->clear();
  panel_->addItems(QStringList(format().preset->use == FigurePreset::Slide ? "The main one" : "All") +
                   edited.unnamed.panelNames());
  panel_->setCurrentIndex(chosen < panel_->count() ? chosen : 0);
  form_->setRowVisible(panel_, edited.unnamed.plots.size() > 1);

  QStringList links(qt(options().route.link.title));
  for (const Link& link : source_.links()) {
    if (std::ranges::count(options().links, link.name) > 0) links << qt(link.title);
  }
  links.removeDuplicates();
  links_->setText(links_->fontMetrics().elidedText(links.join(", "), Qt::ElideRight, 160).replace('&', "&&"));
  if (title_->hasFocus() && title_->isModified()) return;
  title_->setText(edited.ownTitle);
  title_->setCursorPosition(0);
}

void ExportDialog::showCommand(const EditedFigure& edited) {
  const QString whyNone = source_.whyNoCommand(edited);
  const std::string liveRun = "figure.json";
  const char* output = format().preset->use == FigurePreset::Paper ? "figure.pdf" : "figure.png";
  command_->setPlaceholderText(whyNone);
  command_->setText(!whyNone.isEmpty()
                        ? QString()
                        : (source_.isLive() ? source_.commandToMeasure(liveRun) + " && " : "") +
                              source_.commandToDraw(edited, format(), liveRun, output));
  command_->setCursorPosition(0);
  copy_->setEnabled(whyNone.isEmpty());
  copy_->setText("Copy command");
}

void ExportDialog::showProblem(const QString& problem) {
  setRole(status_, "problem");
  status_->setText(problem);
  for (QPushButton* button : {save_, copy_}) button->setEnabled(false);
}

}  // namespace packscope
