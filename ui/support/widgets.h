#pragma once

#include <QBoxLayout>
#include <QComboBox>
#include <QDialog>
#include <QFrame>
#include <QLabel>
#include <QTabBar>
#include <QToolButton>

// Small builders. A role picks a rule of resources/theme.qss; a name serves screen readers and tests.
#include "core/base/units.h"

namespace packscope {

template <class Widget>
Widget* named(Widget* widget, const QString& name) {
  widget->setObjectName(name);
  widget->setAccessibleName(name);
  return widget;
}

// The window comes back with the value of such a control. Its name is the key in the stored layout.
constexpr const char* rememberedProperty = "remembered";
template <class Widget>
Widget* remembered(Widget* widget) {
  widget->setProperty(rememberedProperty, true);
  return widget;
}

// Never reads its text as HTML.
QLabel* makeLabel(const QString& text = {}, const char* role = "");
QLabel* makeWrappedLabel(const QString& text = {}, const char* role = "");
QComboBox* makeCombo(const QString& name, const QStringList& items = {});
QToolButton* makeButton(const QString& text, const QString& tooltip);
QToolButton* makeToggle(const QString& text, const QString& tooltip);
// A toggle that shows `panel`, which starts hidden and is named after it.
QToolButton* makeDisclosure(const QString& text, const QString& tooltip, QWidget* panel,
                            const QString& name = {});
// A choice of parts, each with a title and a tooltip. It is remembered.
QTabBar* makePills(const QString& name, const QList<std::pair<QString, QString>>& parts = {});
QFrame* makeCard(QWidget* content, int margin = 4);

// A null widget stands for stretch.
QHBoxLayout* makeRow(std::initializer_list<QWidget*> widgets, int spacing = 6);

QWidget* makeRowWidget(std::initializer_list<QWidget*> widgets, int spacing = 6);
// A muted word that explains itself as the control after it does.
QLabel* captionFor(const QString& text, const QWidget* control);
// Widgets from top to bottom, with the spare room going to `stretched`.
QWidget* makeColumn(std::initializer_list<QWidget*> widgets, QWidget* stretched, int spacing = 0);

void setRole(QWidget* widget, const char* role);

// Adds Cancel and, unless `acceptText` is empty, a button that accepts, which it returns.
QPushButton* addDialogButtons(QDialog& dialog, const QString& acceptText);

// One line that gives way when there is no room, and then shows its whole text as a tooltip.
class ElidedLabel : public QLabel {
 public:
  explicit ElidedLabel(const char* role = "");

 protected:
  void paintEvent(QPaintEvent* event) override;
  QSize minimumSizeHint() const override;
};

// A view's answer. One that is early looks it.
class VerdictLabel : public QLabel {
 public:
  VerdictLabel();
  void answer(const QString& text, bool isEarly = false);
};

// A card that shows one of several parts, chosen by the pills above them. Two pills may share a part.
class Switcher : public QFrame {
 public:
  struct Part {
    QString title;
    QString tooltip;
    QWidget* widget;
  };
  Switcher(const QString& name, const QList<Part>& parts);
  QTabBar* pills() const { return pills_; }
  // `lead` then starts their row, and they end it, after `trail`.
  void setBesidePills(QWidget* lead, QWidget* trail);

 private:
  QTabBar* pills_;
};

constexpr std::array<uint64_t, 6> usualChunkSizes{4 * KiB, 16 * KiB, 64 * KiB, 256 * KiB, MiB, 4 * MiB};

// Offers common sizes and takes any other that is typed.
class SizeBox : public QComboBox {
  Q_OBJECT

 public:
  SizeBox(const QString& name, uint64_t bytes);

  uint64_t bytes() const { return bytes_; }
  void setBytes(uint64_t bytes);
  // As if the user had finished typing.
  void takeText();

 signals:
  void bytesChanged(uint64_t bytes);
  void refused(const QString& message);

 private:
  uint64_t bytes_ = 0;
};

}  // namespace packscope
