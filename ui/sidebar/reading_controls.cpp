#include "ui/sidebar/reading_controls.h"

#include <QFormLayout>
#include <QLineEdit>

#include "core/base/text.h"
#include "core/datasets/cutter.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {
namespace {

QString textOf(const Cutting& cutting, uint64_t chunkBytes = 0) {
  if (cutting.isWhole()) return qt(chunkText(chunkBytes));
  return qt(cutting.text() + (chunkBytes ? ", " + chunkText(chunkBytes) : ""));
}

std::pair<Cutting, uint64_t> parsePieces(const std::string& text) {
  std::pair<Cutting, uint64_t> pieces{{}, 0};
  for (const std::string& part : split(lowercase(text), ',')) {
    const bool isSize = !part.empty() && std::isdigit(static_cast<unsigned char>(part[0])) &&
                        !looksLikeShape(part) && part.find("line") == part.npos;
    if (isSize) {
      if (std::exchange(pieces.second, parseSize(part))) throw UsageError("'{}' has two sizes", text);
    } else {
      pieces.first = parseCutting(part);
    }
  }
  return pieces;
}

// By its largest item: lines of a text, or an array's stored chunks, planes and tiles.
QStringList cuttingsFor(const Contents& contents) {
  const FoundItem& item = *std::ranges::max_element(contents.items, {}, &Item::bytes);
  if (!item.parts.empty()) return {textOf({.rewritesPages = true})};
  if (item.dimensions.empty() && appliesTo({{}, 1}, item)) return {"lines", "10 lines", "100 lines"};
  if (item.dimensions.size() < 2 || item.elementBytes == 0) return {};
  Dimensions tiles = item.dimensions;
  for (uint64_t& side : std::span(tiles).last(2))
    side = std::min<uint64_t>(side, tiles.size() > 2 ? 16 : 128);
  QStringList texts;
  for (const Dimensions& shape :
       {item.storedChunk, Dimensions(item.dimensions.end() - 2, item.dimensions.end()), tiles}) {
    if (!shape.empty() && shape != item.dimensions) texts << qt(shapeText(shape));
  }
  texts.removeDuplicates();
  return texts;
}

}  // namespace

ReadingControls::ReadingControls(Workbench& workbench)
    : workbench_(workbench),
      datasets_(workbench.datasets),
      contents_(makeToggle("Contents", "Measure what is inside: its arrays, tensors, columns or files")),
      bytes_(makeToggle("Bytes", "Measure the file unopened")),
      cutting_(makeCombo("Cut into")) {
  cutting_->setEditable(true);
  cutting_->setInsertPolicy(QComboBox::NoInsert);
  cutting_->setCompleter(nullptr);
  cutting_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  cutting_->setToolTip(
      plainTooltip("What is compressed on its own, as your program would: each whole file or array, each "
                   "line, a batch such as "
                   "“50 lines”, or chunks of a size or of a shape such as 17x16x16"));
  auto* form = new QFormLayout(this);
  form->setContentsMargins({});
  form->addRow(makeLabel("Measure", "muted"), makeRowWidget({contents_, bytes_, nullptr}, 4));
  form->addRow(captionFor("Cut into", cutting_), cutting_);
  showFor({});

  for (const auto& [button, reading] :
       {std::pair{contents_, Reading::ofContents()}, {bytes_, Reading::ofBytes()}}) {
    connect(button, &QToolButton::clicked, this, [this, button = button, reading = reading] {
      if (button->isChecked())
        return datasets_.setReading(*source_,
                                    {.opening = reading.opening, .base = datasets_.readingOf(*source_).base});
      button->setChecked(true);
    });
  }
  connect(cutting_, &QComboBox::activated, this, &ReadingControls::takeCutting);
  connect(cutting_->lineEdit(), &QLineEdit::editingFinished, this, &ReadingControls::takeCutting);
}

void ReadingControls::showFor(const QModelIndex& index) {
  ContentsPtr contents = index.isValid() ? datasets_.contentsAt(index) : nullptr;
  if (contents && contents->items.empty()) contents.reset();
  source_ = contents ? std::optional(datasets_.sourceAt(index)) : std::nullopt;
  const Reading reading = source_ ? datasets_.readingOf(*source_) : Reading();
  const bool hasSwitch = contents && (contents->isOpened || contents->unopened.count > 0 ||
                                      contents->options == Reading::ofBytes().opening);
  const bool isBytes =
      hasSwitch && !reading.opening.opensAll && (!reading.opening.type.empty() || !contents->isOpened);
  contents_->setChecked(!isBytes);
  bytes_->setChecked(isBytes);
  static_cast<QFormLayout*>(layout())->setRowVisible(0, hasSwitch && !source_->isPart());
  if (std::exchange(listedFor_, contents).lock() != contents || cutting_->count() == 0) {
    cutting_->clear();
    cutting_->addItem(textOf(Cutting()));
    if (contents && !isBytes) cutting_->addItems(cuttingsFor(*contents));
    for (const uint64_t bytes : usualChunkSizes) cutting_->addItem(textOf({}, bytes));
  }
  shown_ = textOf(reading.cuttings[0], workbench_.chunkBytes());
  if (cutting_->lineEdit()->isModified()) return;
  cutting_->setCurrentIndex(cutting_->findText(shown_));
  cutting_->setEditText(shown_);
}

void ReadingControls::takeCutting() try {
  cutting_->lineEdit()->setModified(false);
  if (cutting_->currentText() == shown_) return;
  const auto [cutting, chunkBytes] = parsePieces(cutting_->currentText().toStdString());
  if (!source_ && !cutting.isWhole()) throw UsageError("this data can only be cut into chunks of a size");
  shown_ = cutting_->currentText();
  if (source_) {
    Reading reading = datasets_.readingOf(*source_);
    reading.opening.opensAll |= !cutting.isWhole();  // As on the command line.
    if (std::exchange(reading.cuttings[0], cutting) != cutting)
      datasets_.setReading(Input(*source_), reading);
  }
  workbench_.setChunkBytes(chunkBytes);
  if (chunkBytes) emit workbench_.chunkChosen(chunkBytes);
} catch (const UsageError& wrong) {
  cutting_->setEditText(shown_);
  emit workbench_.messages.failed("Cut into: " + qt(wrong.what()));
}

}  // namespace packscope
