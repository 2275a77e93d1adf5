#include "ui/sidebar/reading_controls.h"

#include <QLineEdit>

#include "core/datasets/cutter.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {
namespace {

constexpr const char* uncut = "uncut";

QString textOf(const Cutting& cutting) { return cutting.isWhole() ? uncut : qt(cutting.text()); }

// By its largest item: lines of a text, or an array's stored chunks, planes and tiles.
QStringList cuttingsFor(const Contents& contents) {
  const FoundItem& item = *std::ranges::max_element(contents.items, {}, &Item::bytes);
  if (!item.parts.empty()) return {uncut, textOf({.rewritesPages = true})};
  if (item.dimensions.empty() && appliesTo({{}, 1}, item)) return {uncut, "lines", "10 lines", "100 lines"};
  if (item.dimensions.size() < 2 || item.elementBytes == 0) return {};
  Dimensions tiles = item.dimensions;
  for (uint64_t& side : std::span(tiles).last(2))
    side = std::min<uint64_t>(side, tiles.size() > 2 ? 16 : 128);
  QStringList texts{uncut};
  for (const Dimensions& shape :
       {item.storedChunk, Dimensions(item.dimensions.end() - 2, item.dimensions.end()), tiles}) {
    if (!shape.empty() && shape != item.dimensions) texts << qt(shapeText(shape));
  }
  texts.removeDuplicates();
  return texts;
}

}  // namespace

ReadingControls::ReadingControls(DatasetList& datasets)
    : datasets_(datasets),
      contents_(named(makeToggle("Contents", "Measure what is inside: its arrays, tensors, columns or files"),
                      "Contents")),
      bytes_(named(makeToggle("Bytes", "Measure the file unopened"), "Bytes")),
      label_(makeLabel("Messages", "muted")),
      cutting_(makeCombo("Cut into")) {
  cutting_->setEditable(true);
  cutting_->setInsertPolicy(QComboBox::NoInsert);
  cutting_->setCompleter(nullptr);
  cutting_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  cutting_->setToolTip(
      "What is compressed on its own: whole items, lines, a batch such as “50 lines”, or chunks of a shape "
      "such as 17x16x16");
  QHBoxLayout* row = makeRow({contents_, bytes_, label_, cutting_, nullptr}, 4);
  row->setStretchFactor(cutting_, 100);
  setLayout(row);
  hide();

  for (const auto& [button, reading] :
       {std::pair{contents_, Reading::ofContents()}, {bytes_, Reading::ofBytes()}}) {
    connect(button, &QToolButton::clicked, this, [this, button = button, reading = reading] {
      if (button->isChecked())
        return datasets_.setReading(source_,
                                    {.opening = reading.opening, .base = datasets_.readingOf(source_).base});
      button->setChecked(true);
    });
  }
  connect(cutting_, &QComboBox::activated, this, &ReadingControls::takeCutting);
  connect(cutting_->lineEdit(), &QLineEdit::editingFinished, this, &ReadingControls::takeCutting);
}

void ReadingControls::showFor(const QModelIndex& index) {
  const ContentsPtr contents = index.isValid() ? datasets_.contentsAt(index) : nullptr;
  if (!contents || contents->items.empty()) return hide();
  source_ = datasets_.sourceAt(index);
  const Reading reading = datasets_.readingOf(source_);
  const bool isBytes = !reading.opening.opensAll && (!reading.opening.type.empty() || !contents->isOpened);
  const bool hasSwitch =
      contents->isOpened || contents->unopened.count > 0 || contents->options == Reading::ofBytes().opening;
  contents_->setChecked(!isBytes);
  bytes_->setChecked(isBytes);
  contents_->setVisible(hasSwitch);
  bytes_->setVisible(hasSwitch);
  label_->setHidden(hasSwitch);

  if (std::exchange(listedFor_, contents).lock() != contents) {
    cutting_->clear();
    if (!hasSwitch || !isBytes) cutting_->addItems(cuttingsFor(*contents));
  }
  if (!cutting_->lineEdit()->isModified()) cutting_->setCurrentText(textOf(reading.cuttings[0]));
  cutting_->setVisible(cutting_->count() > 0);
  setVisible(hasSwitch || cutting_->count() > 0);
}

void ReadingControls::takeCutting() {
  cutting_->lineEdit()->setModified(false);
  Reading reading = datasets_.readingOf(source_);
  try {
    const Cutting cutting = parseCutting(cutting_->currentText().toStdString());
    if (!isVisible() || std::exchange(reading.cuttings[0], cutting) == cutting) return;
    reading.opening.opensAll = true;  // As on the command line.
    datasets_.setReading(source_, reading);
  } catch (const UsageError& wrong) {
    cutting_->setCurrentText(textOf(reading.cuttings[0]));
    emit datasets_.messages().failed(qt(wrong.what()));
  }
}

}  // namespace packscope
