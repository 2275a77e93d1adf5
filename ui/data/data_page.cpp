#include "ui/data/data_page.h"

#include <QSlider>

#include "core/words/analysis_words.h"
#include "core/words/run_words.h"
#include "ui/charts/figure_view.h"
#include "ui/models/command_line.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"
#include "ui/tables/grid_view.h"

namespace packscope {
namespace {

bool hasItemsToShow(const DatasetPtr& dataset) {
  return dataset && (dataset->items.size() > 1 || (dataset->items.size() == 1 && dataset->isOpened));
}

}  // namespace

DataPage::DataPage(Workbench& workbench)
    : Page("Data", workbench),
      datasets_(new DatasetBox(workbench)),
      items_(named(makeToggle("Items", "Which items hold the bytes, and how each compresses"), "Items view")),
      entropy_(named(makeToggle("Entropy", "Why the bytes compress"), "Entropy view")),
      element_(makeCombo("Element type", {"as the file says"})),
      width_(makeCombo("Byte planes")),
      codec_(makeCombo("Codec for the parts")),
      plane_(named(new QSlider(Qt::Horizontal), "Slice")),
      byteControls_(new QWidget),
      planeControls_(new QWidget),
      verdict_(named(makeWrappedLabel({}, "verdict"), "Data verdict")),
      chart_(named(new FigureView, "Data chart")),
      grid_(new GridView("Items")) {
  for (const std::string& type : plainTypes()) element_->addItem(qt(type));
  element_->setToolTip("Reads the file as plain elements of this type, which typed codecs then use");
  for (const int width : {2, 4, 8}) width_->addItem(QString::number(width), width);
  plane_->setToolTip("Steps through the array's other dimensions");
  plane_->setFixedWidth(220);
  for (QToolButton* view : {items_, entropy_}) view->setAutoExclusive(true);
  items_->setChecked(true);
  byteControls_->setLayout(
      makeRow({makeLabel(" Read as", "muted"), element_, makeLabel(" Byte planes", "muted"), width_}));
  planeControls_->setLayout(makeRow({makeLabel(" Slice", "muted"), plane_, nullptr}));
  auto* controls = new QWidget;
  controls->setLayout(makeRow({items_, entropy_, byteControls_, makeLabel(" Codec", "muted"), codec_,
                               planeControls_, nullptr, datasets_}));
  layOutPage(makeColumn({makeCard(controls, 6), verdict_}, nullptr, 8), makeCard(chart_), makeCard(grid_),
             0.7);
  showControls();

  connect(items_, &QToolButton::toggled, this, &DataPage::refreshSoon);
  connect(plane_, &QSlider::valueChanged, this, &DataPage::refreshSoon);
  connect(chart_, &FigureView::clicked, this, &DataPage::showItem);
  connect(grid_, &GridView::selectedByUser, this,
          [this](const QStringList& ids) { showItem(ids.value(ids.size() - 1)); });
  connect(codec_, &QComboBox::activated, this, &Page::wantedRowsChanged);
  connect(width_, &QComboBox::activated, this, &DataPage::refreshSoon);
  connect(element_, &QComboBox::activated, this,
          [this](int index) { setType(index ? element_->currentText().toStdString() : ""); });
  connect(&workbench, &Workbench::selectionChanged, this, &DataPage::listChoices);
}

void DataPage::setType(const std::string& type) {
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
  workbench().datasets.setReading(
      Input::of(*dataset),
      {{type.empty() || isWrapped, type}, {}, workbench().datasets.readingOf(Input::of(*dataset)).base});
}

void DataPage::showItem(const QString& id) {
  if (!itemStudy_ || id.isEmpty()) return;
  chosenItem_ = id.toULongLong();
  refreshSoon();
}

bool DataPage::showsItems() const { return items_->isChecked() && hasItemsToShow(workbench().subject()); }

void DataPage::showControls() {
  for (QToolButton* view : {items_, entropy_}) view->setVisible(hasItemsToShow(workbench().subject()));
  byteControls_->setVisible(!itemStudy_);
  grid_->parentWidget()->setVisible(itemStudy_ != nullptr);
  const uint64_t planes =
      itemStudy_ && itemStudy_->slice ? Slice::planesOf(itemStudy_->shares[itemStudy_->shown]) : 0;
  planeControls_->setVisible(planes > 1);
  if (planes) plane_->setMaximum(static_cast<int>(std::min<uint64_t>(planes - 1, INT_MAX)));
}

void DataPage::listChoices() {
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
  chosenItem_.reset();
  plane_->setValue(0);
  const auto type = workbench().datasets.readingOf(Input::of(*dataset)).opening.type;
  element_->setCurrentIndex(std::max(element_->findText(qt(type)), 0));
  const packscope_element typed =
      dataset->items.empty()
          ? PACKSCOPE_UNTYPED
          : elementOfType(std::ranges::max_element(dataset->items, {}, &Item::bytes)->type);
  width_->setCurrentText(QString::number(bytesOf(typed) > 1 ? bytesOf(typed) : 4));
}

std::vector<RowKey> DataPage::wantedRows() const {
  const std::vector<Spec>& specs = workbench().codecs.specs();
  const auto spec = std::ranges::find(specs, codec_->currentText().toStdString(), &Spec::text);
  if (workbench().savedRun() || !workbench().subject() || spec == specs.end()) return {};
  return planRows({workbench().subject()}, {*spec}, 0);
}

void DataPage::refresh() {
  const DatasetPtr dataset = workbench().subject();
  if (!dataset) return present(std::shared_ptr<const DataStudy>());
  std::optional<Row> row;
  for (const Row& other : run().rows) {
    if (other.dataset == dataset && !other.isLossy() && qt(other.spec.text) == codec_->currentText())
      row = other;
  }
  if (showsItems()) {
    return analyse(
        [dataset, row, item = chosenItem_, plane = plane_->value(), before = itemStudy_] {
          return std::make_shared<const ItemStudy>(dataset, row, item, plane, before.get());
        },
        [this](std::shared_ptr<const ItemStudy> study) { present(std::move(study)); });
  }
  const size_t width = width_->currentData().toUInt();
  const bool profiled = study_ && study_->dataset == dataset && study_->profile &&
                        study_->profile->whole.planeEntropies.size() == width;
  analyse(
      [dataset, row, width, known = profiled ? study_->profile : nullptr] {
        return std::make_shared<const DataStudy>(
            dataset,
            known || !dataset->hasBytes() ? known : std::make_shared<const DataProfile>(*dataset, width),
            row);
      },
      [this](std::shared_ptr<const DataStudy> study) { present(std::move(study)); });
}

void DataPage::present(std::shared_ptr<const DataStudy> study) {
  Figure figure = study ? study->figure(currentTheme()) : emptyFigure(workbench().whyEmpty());
  if (study) figure.notice = qt(dataNotice({study->dataset}));
  chart_->setFigure(std::move(figure));
  verdict_->setText(!study           ? "There is no data to look at yet."
                    : study->profile ? qt(about(*study->dataset) + verdictOn(*study->profile))
                    : study->dataset->isRemote()
                        ? qt("Entropy needs the bytes, which stay on " + study->dataset->siteName() + '.')
                        : "A saved run keeps sizes, but not the bytes that entropy needs.");
  study_ = std::move(study);
  itemStudy_.reset();
  showControls();
}

void DataPage::present(std::shared_ptr<const ItemStudy> study) {
  Figure figure = study->figure(currentTheme());
  figure.notice = qt(dataNotice({study->dataset}));
  if (study->dataset->isRemote()) figure.notice = (figure.notice + ' ' + study->whyNoSlice).trimmed();
  chart_->setFigure(std::move(figure));
  verdict_->setText(
      qt(about(*study->dataset) + verdictOn(study->shares, study->spec ? study->spec->label() : "")));
  if (!itemStudy_ || itemStudy_->dataset != study->dataset ||
      itemStudy_->spec.value_or(Spec()).text != study->spec.value_or(Spec()).text)
    grid_->setGrid(itemGrid(study));
  grid_->setSelected({QString::number(study->shares[study->shown].index)});
  itemStudy_ = std::move(study);
  study_.reset();
  showControls();
}

Figure DataPage::figure(const Theme& theme) const {
  if (!study_ && !itemStudy_) return {theme};
  const DatasetPtr& dataset = study_ ? study_->dataset : itemStudy_->dataset;
  Figure figure = chart_->withZoom(study_ ? study_->figure(theme) : itemStudy_->figure(theme));
  figure.notice = verdict_->text() + ' ' + chart_->figure().notice;
  const Run shown = run();
  figure.caption = qt(shown.rows.empty() ? "Data: " + dataset->label() + " (" + dataset->sizeText() + ")."
                                         : captionOf(shown));
  return figure;
}

LazyTable DataPage::table() const {
  return [study = study_, items = itemStudy_] {
    return study ? study->table() : items ? items->table() : Table();
  };
}

QString DataPage::command() const { return benchCommandFor(workbench(), wantedRows()); }

}  // namespace packscope
