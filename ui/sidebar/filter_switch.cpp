#include "ui/sidebar/filter_switch.h"

#include <QCheckBox>
#include <QMenu>

#include "core/codecs/filter.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {

QWidget* makeFilterSwitch(CodecSelection& selection) {
  auto* on = named(new QCheckBox("Add filtered variants"), "Add filtered variants");
  on->setToolTip("Shuffles and differences help general codecs with numbers and pictures");
  QToolButton* which = makeButton("Which…", "The filters to add");
  auto* menu = new QMenu(which);
  which->setMenu(menu);
  which->setPopupMode(QToolButton::InstantPopup);
  for (const Filter& filter : allFilters()) {
    QAction* action = menu->addAction(qt(filter.name));
    action->setCheckable(true);
    action->setChecked(filter.name == "shuffle2" || filter.name == "shuffle4" || filter.name == "delta3");
  }
  const auto apply = [on, menu, &selection] {
    std::vector<std::string> filters;
    for (const QAction* action : menu->actions()) {
      if (on->isChecked() && action->isChecked()) filters.push_back(action->text().toStdString());
    }
    selection.setFilters(filters);
  };
  QObject::connect(on, &QCheckBox::clicked, &selection, apply);
  QObject::connect(menu, &QMenu::triggered, &selection, [on, apply] {
    on->setChecked(true);
    apply();
  });
  QObject::connect(&selection, &CodecSelection::changed, on, [on, menu, &selection] {
    on->setChecked(!selection.filters().empty());
    for (QAction* action : menu->actions()) {
      if (on->isChecked())
        action->setChecked(std::ranges::count(selection.filters(), action->text().toStdString()) > 0);
    }
  });
  auto* row = new QWidget;
  row->setLayout(makeRow({on, nullptr, which}));
  return row;
}

}  // namespace packscope
