#include <QSlider>

#include "ui/pages/pages.h"
#include "ui/views/item_study.h"
#include "ui/views/view_list.h"

namespace packscope {
namespace {

// Where a dataset's bytes are, and why they compress.
class DataPage : public Page {
 public:
  explicit DataPage(Workbench& workbench) : Page(viewCalled("data"), workbench) {
    for (const std::string& type : plainTypes()) element_->addItem(qt(type));
    element_->setToolTip("Reads the file as plain elements of this type, which typed codecs then use");
    for (const int width : {2, 4, 8}) width_->addItem(QString::number(width), width);
    plane_->setToolTip("Steps through the array's other dimensions");
    plane_->setFixedWidth(140);
    for (QToolButton* view : {items_, entropy_}) view->setAutoExclusive(true);
    items_->setChecked(true);
    byteControls_->setLayout(
        makeRow({makeLabel(" Read as", "muted"), element_, makeLabel(" Byte planes", "muted"), width_}));
    planeControls_->setLayout(makeRow({makeLabel(" Slice", "muted"), plane_, nullptr}));
    setControls(
        {items_, entropy_, byteControls_, makeLabel(" Codec", "muted"), codec_, planeControls_, nullptr});
    layOutPage({addVerdict("Data verdict")}, makeCard(addChart("Data chart")), table_, 70);
    showControls();

    connect(this, &Page::picked, this, [this](const QString& id) {
      if (studyIn<ItemStudy>(result().study)) chosenItem_ = id;
      refreshSoon();
    });
    connect(&workbench.picks, &Picks::changed, this,
            [this, &picks = workbench.picks] { codec_->setCurrentText(qt(picks.last().name)); });
    connect(codec_, &QComboBox::textActivated, this, [&picks = workbench.picks](const QString& spec) {
      picks.set({{{}, spec.toStdString()}});
    });
    connect(element_, &QComboBox::activated, this,
            [this](int index) { setType(index ? element_->currentText().toStdString() : ""); });
    connect(&workbench, &Workbench::selectionChanged, this, &DataPage::listChoices);
  }

 private:
  void ask(ViewInput& input) const override {
    input.options.codec = codec_->currentText().toStdString();
    input.options.showsEntropy = !items_->isChecked();
    input.selected = chosenItem_;
    input.earlier = result().study;
    input.bytePlanes = width_->currentData().toUInt();
    input.plane = plane_->value();
  }

  void present() override { showControls(); }

  void showControls() {
    const auto study = studyIn<ItemStudy>(result().study);
    const DatasetPtr& dataset = shownInput().dataset;
    for (QToolButton* view : {items_, entropy_}) view->setVisible(dataset && hasItemsToShow(*dataset));
    byteControls_->setVisible(!study);
    table_->setVisible(study != nullptr);
    const uint64_t planes = study && study->slice ? Slice::planesOf(study->shares[study->shown]) : 0;
    planeControls_->setVisible(planes > 1);
    if (planes) plane_->setMaximum(static_cast<int>(std::min<uint64_t>(planes - 1, INT_MAX)));
  }

  void setType(const std::string& type) {
    const DatasetPtr dataset = workbench().subject();
    // Numbers without a header may come in an archive. Any other file is read as it lies.
    const DatasetList& list = workbench().datasets;
    const auto hasHeader = [&,
                            given = list.readingOf(Input::of(*dataset)).opening.type](const FoundItem& item) {
      // Another machine does not tell an item's format, but only a header gives it a type of its own.
      return dataset->isRemote() ? !item.dimensions.empty() && item.type != given
                                 : item.origin.format != nullptr;
    };
    const ContentsPtr contents = list.contentsAt(list.indexOf(dataset));
    const bool isWrapped = dataset->isOpened && contents && std::ranges::none_of(contents->items, hasHeader);
    workbench().datasets.setReading(Input::of(*dataset),
                                    {.opening = {type.empty() || isWrapped, type},
                                     .base = workbench().datasets.readingOf(Input::of(*dataset)).base});
  }

  void listChoices() {
    QStringList texts;
    if (const StoredRun* saved = workbench().savedRun()) {
      for (const RowKey& row : saved->keys()) {
        if (!row.spec.isPlainCopy() && !row.isLossy()) texts << qt(row.spec.text);
      }
    } else {
      for (const Spec& spec : workbench().codecs.specs()) texts << qt(spec.text);
    }
    texts.removeDuplicates();
    const QString before = codec_->count() ? codec_->currentText() : "zstd:1";
    codec_->clear();
    codec_->addItems(texts);
    codec_->setCurrentText(before);

    const DatasetPtr dataset = workbench().subject();
    element_->setEnabled(dataset && dataset->canBeMeasured() && !dataset->isTrace());
    if (std::exchange(listedFor_, dataset) == dataset || !dataset) return;
    chosenItem_.clear();
    plane_->setValue(0);
    const auto type = workbench().datasets.readingOf(Input::of(*dataset)).opening.type;
    element_->setCurrentIndex(std::max(element_->findText(qt(type)), 0));
    const packscope_element typed =
        dataset->items.empty()
            ? PACKSCOPE_UNTYPED
            : elementOfType(std::ranges::max_element(dataset->items, {}, &Item::bytes)->type);
    width_->setCurrentText(QString::number(bytesOf(typed) > 1 ? bytesOf(typed) : 4));
  }

  QToolButton* items_ = redraws(
      named(makeToggle("Items", "Which items hold the bytes, and how each compresses"), "Items view"));
  QToolButton* entropy_ = named(makeToggle("Entropy", "Why the bytes compress"), "Entropy view");
  QComboBox* element_ = makeCombo("Element type", {"as the file says"});
  QComboBox* width_ = redraws(makeCombo("Byte planes"));
  QComboBox* codec_ = replans(makeCombo("Codec for the parts"));
  QSlider* plane_ = redraws(named(new QSlider(Qt::Horizontal), "Slice"));
  QWidget* byteControls_ = new QWidget;
  QWidget* planeControls_ = new QWidget;
  QWidget* table_ = makeCard(addGrid("Items"));
  DatasetPtr listedFor_;
  QString chosenItem_;
};

}  // namespace

Page* makeDataPage(Workbench& workbench) { return new DataPage(workbench); }

}  // namespace packscope
