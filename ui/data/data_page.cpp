#include "ui/data/data_page.h"

#include "core/words/analysis_words.h"
#include "core/words/run_words.h"
#include "ui/charts/figure_view.h"
#include "ui/models/command_line.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {

DataPage::DataPage(Workbench& workbench)
    : Page("Data", workbench),
      datasets_(new DatasetBox(workbench)),
      element_(makeCombo("Element type", {"as the file says"})),
      width_(makeCombo("Byte planes")),
      codec_(makeCombo("Codec for the parts")),
      verdict_(named(makeWrappedLabel({}, "verdict"), "Data verdict")),
      chart_(named(new FigureView, "Data chart")) {
  for (int element = PACKSCOPE_UNTYPED; element <= PACKSCOPE_FLOAT64; ++element)
    element_->addItem(qt(nameOf(static_cast<packscope_element>(element))));
  element_->setToolTip("Reads the file as plain elements of this type, which typed codecs then use");
  for (const int width : {2, 4, 8}) width_->addItem(QString::number(width), width);
  auto* controls = new QWidget;
  controls->setLayout(makeRow({makeLabel(" Read as", "muted"), element_, makeLabel(" Byte planes", "muted"),
                               width_, makeLabel(" Codec", "muted"), codec_, nullptr, datasets_}));
  layOutPage(makeColumn({makeCard(controls, 6), verdict_}, nullptr, 8), makeCard(chart_));

  connect(datasets_, &DatasetBox::chosen, this, &Page::wantedRowsChanged);
  connect(codec_, &QComboBox::activated, this, &Page::wantedRowsChanged);
  connect(width_, &QComboBox::activated, this, &DataPage::refreshSoon);
  connect(element_, &QComboBox::activated, this, [this](int index) {
    this->workbench().datasets.setElement(
        datasets_->dataset()->source,
        index ? std::optional(static_cast<packscope_element>(index - 1)) : std::nullopt);
  });
  connect(&workbench, &Workbench::selectionChanged, this, &DataPage::listChoices);
  connect(datasets_, &DatasetBox::chosen, this, &DataPage::listChoices);
}

void DataPage::listChoices() {
  QStringList texts;
  if (const StoredRun* saved = workbench().savedRun()) {
    for (const RowKey& row : saved->keys()) {
      if (!row.spec.isPlainCopy()) texts << qt(row.spec.text);
    }
  } else {
    for (const Spec& spec : workbench().codecs.specs()) texts << qt(spec.text);
  }
  texts.removeDuplicates();
  const QString before = codec_->count() ? codec_->currentText() : "zstd:1";
  codec_->clear();
  codec_->addItems(texts);
  codec_->setCurrentText(before);

  const DatasetPtr dataset = datasets_->dataset();
  element_->setEnabled(dataset && dataset->hasBytes() && !dataset->isTrace());
  if (std::exchange(listedFor_, dataset) == dataset || !dataset) return;
  const auto element = workbench().datasets.elementOf(dataset->source);
  element_->setCurrentIndex(element ? *element + 1 : 0);
  const auto typed =
      static_cast<packscope_element>(std::ranges::max(dataset->messages, {}, &Message::bytes).shape.element);
  width_->setCurrentText(QString::number(bytesOf(typed) > 1 ? bytesOf(typed) : 4));
}

std::vector<RowKey> DataPage::wantedRows() const {
  const std::vector<Spec>& specs = workbench().codecs.specs();
  const auto spec = std::ranges::find(specs, codec_->currentText().toStdString(), &Spec::text);
  if (workbench().savedRun() || !datasets_->dataset() || spec == specs.end()) return {};
  return planRows({datasets_->dataset()}, {*spec}, 0);
}

void DataPage::refresh() {
  const DatasetPtr dataset = datasets_->dataset();
  if (!dataset) return present(nullptr);
  std::optional<Row> row;
  for (const Row& other : run().rows) {
    if (other.dataset == dataset && qt(other.spec.text) == codec_->currentText()) row = other;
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
  if (study) figure.notice = qt(sampleNotice({study->dataset}));
  chart_->setFigure(std::move(figure));
  verdict_->setText(!study           ? "There is no data to look at yet."
                    : study->profile ? qt(verdictOn(*study->profile))
                                     : "A saved run keeps sizes, but not the bytes that entropy needs.");
  study_ = std::move(study);
}

Figure DataPage::figure(const Theme& theme) const {
  if (!study_) return {theme};
  Figure figure = chart_->withZoom(study_->figure(theme));
  figure.notice = verdict_->text() + ' ' + chart_->figure().notice;
  const Run shown = run();
  figure.caption =
      qt(shown.rows.empty() ? "Data: " + study_->dataset->name + " (" + study_->dataset->sizeText() + ")."
                            : captionOf(shown));
  return figure;
}

LazyTable DataPage::table() const {
  return [study = study_] { return study ? study->table() : Table(); };
}

QString DataPage::command() const { return benchCommandFor(workbench(), wantedRows()); }

}  // namespace packscope
