#include "ui/sidebar/variant_switch.h"

#include <QCheckBox>
#include <QMenu>

#include "core/analysis/suited_specs.h"
#include "core/codecs/filter.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {

QWidget* makeVariantSwitch(CodecSelection& selection) {
  auto* on = named(new QCheckBox("Add filters"), "Add variants");
  on->setToolTip(
      "The steps that suit the data: filters for numbers, and a dictionary or a stream for small messages");
  QToolButton* which =
      named(makeButton("Choose…", "The steps to add, each to the codecs that can take it"), "Choose steps…");
  auto* menu = new QMenu(which);
  which->setMenu(menu);
  which->setPopupMode(QToolButton::InstantPopup);
  const auto addStep = [](QMenu* to, const QString& name, const QString& meaning = {}) {
    QAction* action = to->addAction(meaning.isEmpty() ? name : name + '\t' + meaning);
    action->setData(name);
    action->setCheckable(true);
    return action;
  };
  QList<QAction*> steps{addStep(menu, "dict", "a trained dictionary"),
                        addStep(menu, "stream", "one flushed stream"),
                        addStep(menu, "prev", "the difference from an earlier message")};
  menu->addSeparator();
  QMenu* widths = nullptr;
  for (const Filter& filter : allFilters()) {
    if (filter.followsType) {
      widths = menu->addMenu(qt(filter.name));
      steps << addStep(widths, qt(filter.name), "by each item's type");
    } else {
      steps << addStep(widths, qt(filter.name));
    }
  }

  QObject::connect(on, &QCheckBox::clicked, &selection, [menu, which, &selection](bool isOn) {
    const bool anySuits = !suitedSteps(selection.dataKinds()).empty();
    selection.setVariants(std::vector(isOn && anySuits ? 1 : 0, std::string(suitedVariants)));
    if (isOn && !anySuits) menu->popup(which->mapToGlobal(which->rect().bottomLeft()));
  });
  QObject::connect(menu, &QMenu::triggered, &selection, [steps, &selection] {
    std::vector<std::string> variants;
    for (const QAction* action : steps) {
      if (action->isChecked()) variants.push_back(action->data().toString().toStdString());
    }
    selection.setVariants(variants);
  });
  QObject::connect(&selection, &CodecSelection::changed, on, [on, steps, &selection] {
    on->setChecked(!selection.variants().empty());
    const std::vector<Steps> added = selection.stepsOfVariants();
    for (QAction* action : steps)
      action->setChecked(std::ranges::count(added, action->data().toString().toStdString(), &Steps::text) >
                         0);
  });
  auto* row = new QWidget;
  row->setLayout(makeRow({on, nullptr, which}));
  return row;
}

}  // namespace packscope
