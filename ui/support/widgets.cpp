#include "ui/support/widgets.h"

#include <QDialogButtonBox>
#include <QLineEdit>
#include <QPainter>
#include <QPushButton>
#include <QStackedLayout>
#include <QStyledItemDelegate>

#include "core/base/error.h"
#include "core/datasets/loader.h"
#include "ui/support/text.h"

namespace packscope {

QLabel* makeLabel(const QString& text, const char* role) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  label->setProperty("role", role);
  return label;
}

QLabel* makeWrappedLabel(const QString& text, const char* role) {
  QLabel* label = makeLabel(text, role);
  label->setWordWrap(true);
  label->setMinimumWidth(1);  // A long path must not widen the window.
  return label;
}

QComboBox* makeCombo(const QString& name, const QStringList& items) {
  auto* combo = named(new QComboBox, name);
  combo->setItemDelegate(new QStyledItemDelegate(combo));
  combo->setMaxVisibleItems(24);
  combo->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  combo->addItems(items);
  return combo;
}

QToolButton* makeButton(const QString& text, const QString& tooltip) {
  auto* button = named(new QToolButton, text);
  button->setText(text);
  button->setToolTip(tooltip);
  return button;
}

QToolButton* makeToggle(const QString& text, const QString& tooltip) {
  QToolButton* button = makeButton(text, tooltip);
  button->setCheckable(true);
  return button;
}

QToolButton* makeDisclosure(const QString& text, const QString& tooltip, QWidget* panel,
                            const QString& name) {
  QToolButton* toggle = named(makeToggle(text, tooltip), name.isEmpty() ? text : name);
  named(panel, toggle->objectName() + " panel")->hide();
  QObject::connect(toggle, &QToolButton::toggled, panel, &QWidget::setVisible);
  return toggle;
}

QFrame* makeCard(QWidget* content, int margin) {
  auto* card = new QFrame;
  card->setProperty("role", "card");
  auto* layout = new QVBoxLayout(card);
  layout->setContentsMargins(margin, margin, margin, margin);
  layout->addWidget(content);
  return card;
}

QHBoxLayout* makeRow(std::initializer_list<QWidget*> widgets, int spacing) {
  auto* row = new QHBoxLayout;
  row->setContentsMargins({});
  row->setSpacing(spacing);
  for (QWidget* widget : widgets) {
    if (widget) {
      row->addWidget(widget);
    } else {
      row->addStretch();
    }
  }
  return row;
}

QWidget* makeRowWidget(std::initializer_list<QWidget*> widgets, int spacing) {
  auto* row = new QWidget;
  row->setLayout(makeRow(widgets, spacing));
  return row;
}

QLabel* captionFor(const QString& text, const QWidget* control) {
  QLabel* caption = makeLabel(text, "muted");
  caption->setToolTip(control->toolTip());
  return caption;
}

QWidget* makeColumn(std::initializer_list<QWidget*> widgets, QWidget* stretched, int spacing) {
  auto* column = new QWidget;
  auto* layout = new QVBoxLayout(column);
  layout->setContentsMargins({});
  layout->setSpacing(spacing);
  for (QWidget* widget : widgets) layout->addWidget(widget, widget == stretched ? 1 : 0);
  return column;
}

void setRole(QWidget* widget, const char* role) {
  if (widget->property("role") == role) return;
  widget->setProperty("role", role);
  widget->style()->unpolish(widget);
  widget->style()->polish(widget);
}

QPushButton* addDialogButtons(QDialog& dialog, const QString& acceptText) {
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  named(buttons->button(QDialogButtonBox::Cancel), "Cancel")->setIcon({});
  QPushButton* accept = acceptText.isEmpty()
                            ? nullptr
                            : named(buttons->addButton(acceptText, QDialogButtonBox::AcceptRole), acceptText);
  dialog.layout()->addWidget(buttons);
  if (accept) accept->setDefault(true);
  // Wrapped labels ask for the height of a narrow column, which would leave gaps.
  if (const int width = dialog.minimumWidth(); width > 0)
    dialog.resize(width, dialog.layout()->totalHeightForWidth(width));
  QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  return accept;
}

ElidedLabel::ElidedLabel(const char* role) {
  setTextFormat(Qt::PlainText);
  setProperty("role", role);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
  const QString shown = fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width() + 1);
  const QString whole = accessibleDescription().isEmpty() ? text() : accessibleDescription();
  setToolTip(shown == whole ? QString() : plainTooltip(whole));
  QPainter(this).drawText(contentsRect(), static_cast<int>(alignment()) | Qt::TextSingleLine, shown);
}

QSize ElidedLabel::minimumSizeHint() const { return {0, QLabel::minimumSizeHint().height()}; }

VerdictLabel::VerdictLabel() {
  setTextFormat(Qt::PlainText);
  setWordWrap(true);
  setMinimumWidth(1);
  answer({}, true);
}

void VerdictLabel::answer(const QString& text, bool isEarly) {
  setText(text);
  setRole(this, isEarly ? "early" : "verdict");
}

QTabBar* makePills(const QString& name, const QList<std::pair<QString, QString>>& parts) {
  QTabBar* pills = remembered(named(new QTabBar, name));
  pills->setProperty("role", "pills");
  pills->setDrawBase(false);
  pills->setExpanding(false);
  pills->setUsesScrollButtons(false);
  for (const auto& [title, tooltip] : parts) pills->setTabToolTip(pills->addTab(title), tooltip);
  return pills;
}

Switcher::Switcher(const QString& name, const QList<Part>& parts) : pills_(makePills(name)) {
  setProperty("role", "card");
  auto* layout = new QVBoxLayout(this);
  auto* stack = new QStackedLayout;
  layout->setContentsMargins(4, 4, 4, 4);
  layout->setSpacing(0);
  layout->addWidget(pills_);
  layout->addLayout(stack, 1);
  for (const Part& part : parts) {
    pills_->setTabToolTip(pills_->addTab(part.title), part.tooltip);
    if (stack->indexOf(part.widget) < 0) stack->addWidget(part.widget);
  }
  connect(pills_, &QTabBar::currentChanged, stack,
          [stack, parts](int index) { stack->setCurrentWidget(parts[index].widget); });
}

void Switcher::setBesidePills(QWidget* lead, QWidget* trail) {
  layout()->removeWidget(pills_);
  static_cast<QBoxLayout*>(layout())->insertLayout(0, makeRow({lead, nullptr, trail, pills_}));
}

SizeBox::SizeBox(const QString& name, uint64_t bytes) {
  named(this, name);
  setEditable(true);
  setCompleter(nullptr);
  setInsertPolicy(NoInsert);
  addItem(qt(chunkText(0)));
  for (const uint64_t size : usualChunkSizes) addItem(qt(chunkText(size)));
  setToolTip("Chunks are compressed independently. Pick a size or type one.");
  setBytes(bytes);
  connect(this, &QComboBox::activated, this, &SizeBox::takeText);
  connect(lineEdit(), &QLineEdit::editingFinished, this, &SizeBox::takeText);
}

void SizeBox::setBytes(uint64_t bytes) {
  const QString text = qt(chunkText(bytes));
  setCurrentIndex(findText(text));
  setEditText(text);
  if (std::exchange(bytes_, bytes) != bytes) emit bytesChanged(bytes);
}

void SizeBox::takeText() {
  try {
    setBytes(parseChunkSize(currentText().toStdString()));
  } catch (const UsageError& wrong) {
    setBytes(bytes_);
    emit refused(accessibleName() + ": " + wrong.what());
  }
}

}  // namespace packscope
