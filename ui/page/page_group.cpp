#include "ui/page/page_group.h"

#include <QComboBox>
#include <QStackedLayout>
#include <QTabBar>

#include "ui/support/widgets.h"

namespace packscope {

PageGroup::PageGroup(const QString& title, const QString& choiceName, Workbench& workbench,
                     const QList<Page*>& pages, QWidget* sideControls)
    : Page(title, workbench),
      stack_(new QStackedLayout),
      sideControls_(sideControls ? sideControls : new QWidget) {
  sideControls_->setParent(this);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  if (sideControls) {
    auto* tabs = remembered(named(new QTabBar, choiceName));
    tabs->setProperty("role", "pills");
    tabs->setDrawBase(false);
    tabs->setExpanding(false);
    layout->addWidget(tabs);
    for (const Page* page : pages) tabs->addTab(page->objectName());
    connect(tabs, &QTabBar::currentChanged, stack_, &QStackedLayout::setCurrentIndex);
    listPages(tabs, pages);
  } else {
    QComboBox* combo = remembered(makeCombo(choiceName));
    combo->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    sideControls_->setLayout(makeRow({makeLabel(choiceName, "muted"), combo}));
    for (const Page* page : pages) combo->addItem(page->objectName());
    connect(combo, &QComboBox::currentIndexChanged, stack_, &QStackedLayout::setCurrentIndex);
    listPages(combo, pages);
  }
  layout->addLayout(stack_, 1);
  connect(stack_, &QStackedLayout::currentChanged, this, &Page::wantedRowsChanged);
}

template <class Choice>
void PageGroup::listPages(Choice* choice, const QList<Page*>& pages) {
  for (Page* page : pages) {
    const int index = stack_->addWidget(page);
    connect(page, &Page::wantedRowsChanged, this, &Page::wantedRowsChanged);
    connect(page, &Page::frontWanted, this, [this, choice, index] {
      choice->setCurrentIndex(index);
      emit frontWanted();
    });
  }
}

Page* PageGroup::front() { return static_cast<Page*>(stack_->currentWidget()); }

}  // namespace packscope
