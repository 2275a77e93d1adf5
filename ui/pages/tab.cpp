#include "ui/pages/tab.h"

#include <QStackedLayout>

#include "ui/pages/controls.h"

namespace packscope {

Tab::Tab(const QString& name, Workbench& workbench, const QList<Page*>& pages, const Head& head)
    : title(name), workbench_(workbench), stack_(new QStackedLayout) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(8);
  if (head.lead || pages[0]->controls()) {
    QHBoxLayout* row = makeRow({});
    layout->setContentsMargins(10, 8, 10, 10);
    layout->addWidget(datasetRow_ = makeDatasetRow(workbench));
    layout->addLayout(row);
    if (head.lead) row->addWidget(head.lead);
    for (const Page* page : pages) {
      if (page->controls()) row->addWidget(page->controls(), 100);
    }
    row->addStretch(1);
    if (head.trail) row->addWidget(head.trail);
  }
  if (head.below) layout->addWidget(head.below);
  layout->addLayout(stack_, 1);
  for (Page* page : pages) {
    stack_->addWidget(page);
    connect(page, &Page::frontWanted, this, &Tab::frontWanted);
  }
  connect(&workbench, &Workbench::selectionChanged, this, &Tab::showControls);
  showControls();
}

Page* Tab::front() const { return static_cast<Page*>(stack_->currentWidget()); }

void Tab::setFront(Page* page) {
  if (page == front()) return;
  stack_->setCurrentWidget(page);
  showControls();
  emit frontChanged();
}

void Tab::showControls() {
  for (int i = 0; i < stack_->count(); ++i) {
    if (QWidget* controls = static_cast<Page*>(stack_->widget(i))->controls())
      controls->setVisible(i == stack_->currentIndex());
  }
  if (datasetRow_)
    datasetRow_->setVisible(front()->view().hasSubject() && workbench_.shownDatasets().size() > 1);
}

}  // namespace packscope
