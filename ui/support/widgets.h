#pragma once

#include <QBoxLayout>
#include <QComboBox>
#include <QDialog>
#include <QFrame>
#include <QLabel>
#include <QToolButton>

// Small builders. A role picks a rule of resources/theme.qss; a name serves screen readers and tests.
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
QFrame* makeCard(QWidget* content, int margin = 4);

// A null widget stands for stretch.
QHBoxLayout* makeRow(std::initializer_list<QWidget*> widgets, int spacing = 6);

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
