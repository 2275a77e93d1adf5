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
    {"Chunk size", "What it costs to compress in small pieces. For data that is not cut into lines.", makeChunkPage},
    {"Batch size", "What it gains to wait for more lines. Choose lines under Cut into first.", makeBatchPage},
    {"Threads", "How speed grows with more cores", makeThreadPage},
    {"Dataset", "Which codec wins on which of the ticked datasets", makeHeatPage},
    {"Run or machine", "What changed. Open a saved run, or add a machine, from the File menu first.", makeRunsPage},
}};

// The list never changes. What the data does not call for is dimmed, and its page leaves the front.
void offerVariables(QComboBox& vary, const QList<Page*>& pages, const Workbench& workbench) {
  if (!workbench.hasStarted() || workbench.datasets.isLoading() || workbench.shownDatasets().empty()) return;
  const auto* entries = static_cast<QStandardItemModel*>(vary.model());
  int instead = 0;
  for (int i = 0; i < pages.size(); ++i) {
    const bool isCalledFor = pages[i]->isCalledFor();
    const bool isNeighbour = std::abs(i - vary.currentIndex()) == 1;
    if (isCalledFor && !entries->item(i)->isEnabled() && isNeighbour) instead = i;  // Batches for chunks.
    entries->item(i)->setEnabled(isCalledFor);
  }
  if (!entries->item(vary.currentIndex())->isEnabled()) vary.setCurrentIndex(instead);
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
  auto* tab = new Tab("Explore", workbench, pages, {makeRowWidget({captionFor("Vary", vary), vary})});
  QObject::connect(vary, &QComboBox::currentIndexChanged, tab, [=](int index) { tab->setFront(pages[index]); });
  const auto offer = [=, &workbench] { offerVariables(*vary, pages, workbench); };
  QObject::connect(&workbench, &Workbench::selectionChanged, tab, offer);
  QObject::connect(&workbench.codecLoader, &CodecLoader::ready, tab, offer);
  QObject::connect(&workbench.runs, &RunList::changed, tab, offer);
  QObject::connect(&workbench.machines, &MachineList::changed, tab, offer);
  return tab;
}

}  // namespace packscope
