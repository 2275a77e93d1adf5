#include "ui/session/layout.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QSplitter>
#include <QTabBar>

#include "ui/support/widgets.h"

namespace packscope {
namespace {

bool isKept(const QWidget& widget) { return widget.property(rememberedProperty).toBool(); }

QVariant valueOf(const QWidget& widget) {
  if (const auto* splitter = qobject_cast<const QSplitter*>(&widget))
    return QString(splitter->saveState().toBase64());
  if (const auto* tabs = qobject_cast<const QTabBar*>(&widget)) return tabs->tabText(tabs->currentIndex());
  if (const auto* combo = qobject_cast<const QComboBox*>(&widget)) return combo->currentText();
  if (const auto* button = qobject_cast<const QAbstractButton*>(&widget)) return button->isChecked();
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
  } else {
    widget.setProperty("value", value);
  }
}

}  // namespace

QVariantMap layoutOf(const QWidget& window) {
  QVariantMap layout{{"Window", QString(window.saveGeometry().toBase64())}};
  for (const QWidget* widget : window.findChildren<QWidget*>()) {
    if (isKept(*widget)) layout[widget->objectName()] = valueOf(*widget);
  }
  return layout;
}

void restoreLayout(QWidget& window, const QVariantMap& layout) {
  window.restoreGeometry(QByteArray::fromBase64(layout.value("Window").toByteArray()));
  window.setWindowState(window.windowState() & ~Qt::WindowFullScreen);  // That is the demo's.
  for (QWidget* widget : window.findChildren<QWidget*>()) {
    if (isKept(*widget) && layout.contains(widget->objectName()))
      setValue(*widget, layout[widget->objectName()]);
  }
}

}  // namespace packscope
