#include "ui/support/remembered.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QLineEdit>
#include <QSplitter>
#include <QTabBar>

#include "ui/support/widgets.h"

namespace packscope {
namespace {

bool isKept(const QWidget& widget, const QWidget& window) {
  return widget.property(rememberedProperty).toBool() && widget.window() == &window;
}

QVariant valueOf(const QWidget& widget) {
  if (const auto* splitter = qobject_cast<const QSplitter*>(&widget))
    return QString(splitter->saveState().toBase64());
  if (const auto* tabs = qobject_cast<const QTabBar*>(&widget)) return tabs->tabText(tabs->currentIndex());
  if (const auto* combo = qobject_cast<const QComboBox*>(&widget)) return combo->currentText();
  if (const auto* button = qobject_cast<const QAbstractButton*>(&widget)) return button->isChecked();
  if (const auto* field = qobject_cast<const QLineEdit*>(&widget)) return field->text();
  return widget.property("value");
}

void setValue(QWidget& widget, const QVariant& value) {
  if (auto* splitter = qobject_cast<QSplitter*>(&widget)) {
    splitter->restoreState(QByteArray::fromBase64(value.toByteArray()));
  } else if (auto* tabs = qobject_cast<QTabBar*>(&widget)) {
    for (int i = 0; i < tabs->count(); ++i) {
      if (tabs->tabText(i) == value.toString()) tabs->setCurrentIndex(i);
    }
  } else if (auto* combo = qobject_cast<QComboBox*>(&widget)) {
    combo->setCurrentText(value.toString());
    if (auto* size = qobject_cast<SizeBox*>(combo)) size->takeText();
  } else if (auto* button = qobject_cast<QAbstractButton*>(&widget)) {
    button->setChecked(value.toBool());
  } else if (auto* field = qobject_cast<QLineEdit*>(&widget)) {
    field->setText(value.toString());
  } else {
    widget.setProperty("value", value);
  }
}

}  // namespace

QVariantMap controlsOf(const QWidget& window) {
  QVariantMap values;
  for (const QWidget* widget : window.findChildren<QWidget*>()) {
    if (isKept(*widget, window)) values[widget->objectName()] = valueOf(*widget);
  }
  return values;
}

void restoreControls(QWidget& window, const QVariantMap& values) {
  for (QWidget* widget : window.findChildren<QWidget*>()) {
    if (isKept(*widget, window) && values.contains(widget->objectName()))
      setValue(*widget, values[widget->objectName()]);
  }
}

}  // namespace packscope
