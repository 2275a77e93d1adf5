#include "ui/window/page_group.h"

#include <QStackedLayout>

#include "ui/support/widgets.h"

namespace packscope {

PageGroup::PageGroup(const QString& title, const QString& choiceName, Workbench& workbench,
                     const QList<Page*>& pages)
    : Page(title, workbench), stack_(new QStackedLayout(this)), sideControls_(new QWidget(this)) {
  QComboBox* choice = makeCombo(choiceName);
  choice->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  sideControls_->setLayout(makeRow({makeLabel(choiceName, "muted"), choice}));
  for (Page* page : pages) {
    stack_->addWidget(page);
    choice->addItem(page->objectName());
    connect(page, &Page::wantedRowsChanged, this, &Page::wantedRowsChanged);
  }
  connect(choice, &QComboBox::currentIndexChanged, stack_, &QStackedLayout::setCurrentIndex);
  connect(stack_, &QStackedLayout::currentChanged, this, &Page::wantedRowsChanged);
}

Page* PageGroup::current() const { return static_cast<Page*>(stack_->currentWidget()); }

}  // namespace packscope
