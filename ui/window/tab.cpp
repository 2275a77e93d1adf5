#include "ui/window/tab.h"

#include <QStackedLayout>
#include <QTabBar>

namespace packscope {

Tab::Tab(Page* page, QWidget* beside)
    : title(page->objectName()), sideControls(beside), stack_(new QStackedLayout(this)) {
  if (sideControls) sideControls->setParent(this);
  stack_->addWidget(page);
  connect(page, &Page::frontWanted, this, &Tab::frontWanted);
}

Tab::Tab(const QString& name, const QString& choiceName, const QList<Page*>& pages, QWidget* beside)
    : title(name), sideControls(beside ? beside : new QWidget), stack_(new QStackedLayout) {
  sideControls->setParent(this);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  std::function<void(int)> choose;
  if (beside) {
    QTabBar* tabs = pills_ = remembered(named(new QTabBar, choiceName));
    tabs->setProperty("role", "pills");
    tabs->setDrawBase(false);
    tabs->setExpanding(false);
    layout->addWidget(tabs);
    for (const Page* page : pages) tabs->addTab(page->objectName());
    connect(tabs, &QTabBar::currentChanged, stack_, &QStackedLayout::setCurrentIndex);
    choose = std::bind_front(&QTabBar::setCurrentIndex, tabs);
  } else {
    QComboBox* combo = remembered(makeCombo(choiceName));
    combo->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    sideControls->setLayout(makeRow({makeLabel(choiceName, "muted"), combo}));
    for (const Page* page : pages) combo->addItem(page->objectName());
    connect(combo, &QComboBox::currentIndexChanged, stack_, &QStackedLayout::setCurrentIndex);
    choose = std::bind_front(&QComboBox::setCurrentIndex, combo);
  }
  for (Page* page : pages) {
    connect(page, &Page::frontWanted, this, [this, choose, index = stack_->addWidget(page)] {
      choose(index);
      emit frontWanted();
    });
  }
  layout->addLayout(stack_, 1);
  connect(stack_, &QStackedLayout::currentChanged, this, [this] { emit front()->wantedRowsChanged(); });
}

Page* Tab::front() const { return static_cast<Page*>(stack_->currentWidget()); }

bool Tab::isCalledFor() const { return stack_->count() > 1 || front()->isCalledFor(); }

void Tab::offerPages() {
  if (!pills_) return;
  const auto isCalledFor = [this](int i) {
    const auto* page = static_cast<Page*>(stack_->widget(i));
    return page->view().scope == View::Scope::SeveralRuns || page->isCalledFor();  // Runs are opened there.
  };
  for (int i = 0; i < pills_->count(); ++i) {
    if (pills_->isTabVisible(i) || !isCalledFor(i)) continue;
    pills_->setTabVisible(i, true);
    if (!isCalledFor(pills_->currentIndex())) pills_->setCurrentIndex(i);
  }
  for (int i = 0; i < pills_->count(); ++i) {
    if (pills_->isTabVisible(i) && i != pills_->currentIndex() && !isCalledFor(i))
      pills_->setTabVisible(i, false);
  }
  pills_->updateGeometry();
}

}  // namespace packscope
