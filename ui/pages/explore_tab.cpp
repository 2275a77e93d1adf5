#include <QStandardItemModel>

#include "ui/pages/pages.h"

namespace packscope {
namespace {

struct Variable {
  const char* title;
  const char* tooltip;
  Page* (*makePage)(Workbench&);
};

constexpr std::array<Variable, 7> variables{{
    {"Codec and level", "Ratio against speed", makeExplorePage},
    {"Error", "What allowing some error gains, and does to the values. For data with floats.", makeLossyPage},
    {"Chunk size", "What it costs to compress in small pieces. For data that is not cut into lines.",
     makeChunkPage},
    {"Batch size", "What it gains to wait for more lines. For logs and other text.", makeBatchPage},
    {"Threads", "How speed grows with more cores", makeThreadPage},
    {"Dataset", "Which codec wins on which of the ticked datasets", makeHeatPage},
    {"Run or machine", "What changed. Open a saved run, or add a machine, from the File menu first.",
     makeRunsPage},
}};

constexpr int error = 1;
constexpr int chunkSize = 2;
constexpr int batchSize = 3;

bool canBeCutIntoLines(const DatasetPtr& dataset) {
  return dataset && dataset->canBeMeasured() && !dataset->isTrace() &&
         DataKinds({dataset}, 0).elementTypes.contains(DataKinds::Text);
}

void cutIntoLines(Workbench& workbench) {
  const DatasetPtr subject = workbench.subject();
  if (!canBeCutIntoLines(subject) || subject->cutting.linesPerMessage) return;
  Reading reading = workbench.datasets.readingOf(Input::of(*subject));
  reading.opening.opensAll = true;
  reading.cuttings = {{.linesPerMessage = 1}};
  workbench.datasets.setReading(Input::of(*subject), reading);
}

// The list never changes. What the data does not call for is dimmed, and its page leaves the front: for the
// other sweep of sizes if the same input is only cut anew.
void offerVariables(QComboBox& vary, const QList<Page*>& pages, const Workbench& workbench, Input& last) {
  const DatasetPtr subject = workbench.subject();
  if (!workbench.hasStarted() || workbench.datasets.isLoading() || !subject) return;
  const bool isSameInput = std::exchange(last, Input::of(*subject)) == Input::of(*subject);
  const auto* entries = static_cast<QStandardItemModel*>(vary.model());
  for (int i = 0; i < pages.size(); ++i)
    entries->item(i)->setEnabled(pages[i]->isCalledFor() || (i == batchSize && canBeCutIntoLines(subject)));
  const int front = vary.currentIndex();
  if (pages[front]->isCalledFor()) return;
  const int other = front == chunkSize ? batchSize : front == batchSize ? chunkSize : 0;
  vary.setCurrentIndex(isSameInput && pages[other]->isCalledFor() ? other : 0);
}

}  // namespace

Tab* makeExploreTab(Workbench& workbench) {
  QComboBox* vary = remembered(makeCombo("Vary"));
  vary->setToolTip("What changes from point to point on the chart");
  QList<Page*> pages;
  for (const Variable& variable : variables) {
    vary->addItem(variable.title);
    vary->setItemData(vary->count() - 1, variable.tooltip, Qt::ToolTipRole);
    pages << variable.makePage(workbench);
    QObject::connect(pages.back(), &Page::frontWanted, vary,
                     [vary, index = vary->count() - 1] { vary->setCurrentIndex(index); });
  }
  QTabBar* parts =
      makePills("Error parts", {{"Ratio", "What each codec gains within each bound"},
                                {"Before and after", "What a bound does to a slice, as you move it"},
                                {"Each array", "The bias, the RMS error and the spectrum"}});
  parts->hide();
  Page* evidence = makeEvidencePage(workbench, parts);
  QObject::connect(evidence, &Page::frontWanted, vary, [vary] { vary->setCurrentIndex(error); });
  auto* tab = new Tab("Explore", workbench, pages + QList{evidence},
                      {makeRowWidget({captionFor("Vary", vary), vary, parts})});
  const auto turn = [=] {
    const bool variesError = vary->currentIndex() == error;
    parts->setVisible(variesError);
    tab->setFront(variesError && parts->currentIndex() > 0 ? evidence : pages[vary->currentIndex()]);
  };
  QObject::connect(vary, &QComboBox::currentIndexChanged, tab, turn);
  QObject::connect(parts, &QTabBar::currentChanged, tab, turn);
  QObject::connect(vary, &QComboBox::activated, tab, [&workbench](int index) {
    if (index == batchSize) cutIntoLines(workbench);
  });
  const auto offer = [=, &workbench, last = std::make_shared<Input>()] {
    offerVariables(*vary, pages, workbench, *last);
  };
  QObject::connect(&workbench, &Workbench::selectionChanged, tab, offer);
  QObject::connect(&workbench.codecLoader, &CodecLoader::ready, tab, offer);
  QObject::connect(&workbench.runs, &RunList::changed, tab, offer);
  QObject::connect(&workbench.machines, &MachineList::changed, tab, offer);
  return tab;
}

}  // namespace packscope
