#include "ui/sidebar/dataset_picker.h"

#include <QAction>
#include <QMouseEvent>
#include <QPainter>
#include <QPushButton>
#include <QStyledItemDelegate>
#include <QTreeView>

#include "ui/sidebar/reading_controls.h"
#include "ui/style/theme.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {
namespace {

constexpr int rowHeight = 38;

// A tag before the size. Returns the width that it takes.
int paintHost(QPainter& painter, const QRect& box, const QString& host) {
  if (host.isEmpty()) return 0;
  const Theme& theme = currentTheme();
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setFont(uiFont(11, QFont::DemiBold));
  const QString text = painter.fontMetrics().elidedText(host, Qt::ElideRight, box.width() / 3);
  const QRect tag(box.left(), box.bottom() - 13, painter.fontMetrics().horizontalAdvance(text) + 10, 15);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme.tinted(theme.accent, 0.22));
  painter.drawRoundedRect(tag, 4, 4);
  painter.setPen(theme.text);
  painter.drawText(tag, Qt::AlignCenter, text);
  painter.restore();
  return tag.width() + 5;
}

// The title over the size. A click on the box ticks one more; a click on the text ticks only that one.
// An arrow at the end unfolds the items.
class DatasetDelegate : public QStyledItemDelegate {
 public:
  explicit DatasetDelegate(QTreeView* view) : QStyledItemDelegate(view), view_(view) {}

  QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
    return {100, rowHeight};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    QStyleOptionViewItem bare = option;
    bare.rect.adjust(indentOf(index), 0, 0, 0);
    initStyleOption(&bare, index);
    bare.text.clear();
    option.widget->style()->drawControl(QStyle::CE_ItemViewItem, &bare, painter, option.widget);
    const bool unfolds = index.model()->hasChildren(index);
    const QRect box = bare.rect.adjusted(textIndent, 3, unfolds ? -arrowWidth : -4, -3);
    if (unfolds) {
      QIcon(view_->isExpanded(index) ? ":/icons/down.svg" : ":/icons/right.svg")
          .paint(painter, QRect(box.right() + 6, box.center().y() - 7, 14, 14));
    }
    const int taken = paintHost(*painter, box, index.data(DatasetList::HostRole).toString());
    const auto line = [&](int role, Qt::AlignmentFlag side, int pixels, const QColor& color) {
      QFont font = option.font;
      font.setPixelSize(pixels);
      painter->setFont(font);
      painter->setPen(color);
      painter->drawText(
          box.adjusted(side == Qt::AlignBottom ? taken : 0, 0, 0, 0), side | Qt::TextSingleLine,
          painter->fontMetrics().elidedText(index.data(role).toString(), Qt::ElideMiddle,
                                            box.width() - (side == Qt::AlignBottom ? taken : 0)));
    };
    line(Qt::DisplayRole, Qt::AlignTop, 13, currentTheme().text);
    line(DatasetList::SizeRole, Qt::AlignBottom, 11, currentTheme().muted);
  }

 protected:
  bool editorEvent(QEvent* event, QAbstractItemModel* model, const QStyleOptionViewItem& option,
                   const QModelIndex& index) override {
    const auto* click =
        event->type() == QEvent::MouseButtonRelease ? static_cast<QMouseEvent*>(event) : nullptr;
    if (!click || click->button() != Qt::LeftButton)
      return QStyledItemDelegate::editorEvent(event, model, option, index);
    if (click->pos().x() > option.rect.right() - arrowWidth && model->hasChildren(index)) {
      view_->setExpanded(index, !view_->isExpanded(index));
      return true;
    }
    if (click->pos().x() < option.rect.left() + indentOf(index) + textIndent ||
        click->modifiers() != Qt::NoModifier) {
      return model->setData(index,
                            index.data(Qt::CheckStateRole) == Qt::Checked ? Qt::Unchecked : Qt::Checked,
                            Qt::CheckStateRole);
    }
    static_cast<DatasetList*>(model)->tickOnly(index);
    return true;
  }

 private:
  // A part stands below its input, as the items do.
  int indentOf(const QModelIndex& index) const {
    const auto& list = *static_cast<const DatasetList*>(index.model());
    const Input& source = list.sourceAt(index);
    return source.isPart() && list.contains(source.whole()) ? view_->indentation() : 0;
  }

  static constexpr int textIndent = 28;
  static constexpr int arrowWidth = 26;

  QTreeView* view_;
};

// As high as its rows, where there is room.
class FittedList : public QTreeView {
 public:
  QSize sizeHint() const override { return {QTreeView::sizeHint().width(), maximumHeight()}; }

 protected:
  void resizeEvent(QResizeEvent* event) override {
    QTreeView::resizeEvent(event);
    scrollTo(currentIndex());
  }
};

}  // namespace

DatasetPicker::DatasetPicker(Workbench& workbench, QAction* openFiles, QMenu* moreData)
    : datasets_(workbench.datasets),
      list_(named(new FittedList, "Datasets")),
      reading_(new ReadingControls(workbench)),
      description_(named(new ElidedLabel("small"), "Dataset description")) {
  DatasetList& datasets = datasets_;
  auto* open = named(new QPushButton("Open your own file…"), "Open your own file…");
  open->setProperty("role", "invitation");
  open->setToolTip("Or drop files and folders anywhere on the window. They are only read.");
  connect(open, &QPushButton::clicked, openFiles, &QAction::trigger);
  QToolButton* more =
      named(makeButton("More…", "A folder, other examples, public corpora or another machine"), "More data");
  more->setProperty("role", "quiet");
  more->setMenu(moreData);
  more->setPopupMode(QToolButton::InstantPopup);
  list_->setModel(&datasets);
  list_->setHeaderHidden(true);
  list_->setRootIsDecorated(false);
  list_->setIndentation(12);
  list_->setUniformRowHeights(true);
  list_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
  list_->setExpandsOnDoubleClick(false);
  list_->setItemDelegate(new DatasetDelegate(list_));
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);

  auto* remove = new QAction("Remove from the list", list_);
  remove->setShortcut(QKeySequence::Delete);
  remove->setShortcutContext(Qt::WidgetShortcut);
  remove->setEnabled(false);
  list_->addAction(remove);
  list_->setContextMenuPolicy(Qt::ActionsContextMenu);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addLayout(makeRow({makeLabel("DATA", "heading"), nullptr, more}));
  layout->addWidget(open);
  layout->addWidget(list_);
  layout->addWidget(description_);
  layout->addWidget(reading_);

  auto* only = new QAction("Measure only this one", list_);
  only->setShortcuts({Qt::Key_Return, Qt::Key_Enter});
  only->setShortcutContext(Qt::WidgetShortcut);
  list_->insertAction(remove, only);

  auto* rename = new QAction("Rename", list_);
  rename->setShortcut(Qt::Key_F2);
  rename->setShortcutContext(Qt::WidgetShortcut);
  list_->insertAction(remove, rename);
  list_->setEditTriggers(QAbstractItemView::NoEditTriggers);
  connect(rename, &QAction::triggered, this, [this] {
    const QModelIndex current = list_->currentIndex();
    if (current.isValid()) list_->edit(current.parent().isValid() ? current.parent() : current);
  });
  connect(only, &QAction::triggered, this, [this] {
    if (list_->currentIndex().isValid()) datasets_.tickOnly(list_->currentIndex());
  });
  connect(remove, &QAction::triggered, this, [this] { datasets_.remove(list_->currentIndex().row()); });
  connect(list_->selectionModel(), &QItemSelectionModel::currentChanged, this,
          [this, remove](const QModelIndex& current) {
            remove->setEnabled(current.isValid() && !current.parent().isValid());
            showDescription();
          });
  connect(&datasets, &DatasetList::rowsRemoved, this, &DatasetPicker::fitHeight);
  connect(&datasets, &DatasetList::rowsInserted, this, &DatasetPicker::fitHeight);
  connect(&datasets, &DatasetList::dataChanged, this, &DatasetPicker::showDescription);
  connect(&datasets, &DatasetList::picked, list_, &QTreeView::setCurrentIndex);
  connect(&workbench, &Workbench::selectionChanged, this, [this, &workbench] {
    if (const DatasetPtr subject = workbench.subject();
        subject && !workbench.savedRun() && !list_->currentIndex().isValid())
      list_->setCurrentIndex(datasets_.indexOf(subject));
    showDescription();
  });
  connect(list_, &QTreeView::collapsed, this, &DatasetPicker::fitHeight);
  connect(list_, &QTreeView::expanded, this, [this](const QModelIndex& index) {
    fitHeight();
    list_->scrollTo(index, QAbstractItemView::PositionAtTop);
  });
}

void DatasetPicker::addListAction(QAction* action) { list_->addAction(action); }

void DatasetPicker::showDescription() {
  reading_->showFor(list_->currentIndex());
  const QString text = list_->currentIndex().data(DatasetList::DescriptionRole).toString();
  description_->setText(text);
  description_->setHidden(text.isEmpty());
}

void DatasetPicker::fitHeight() {
  // Half a row shows that there is more.
  constexpr double mostRows = 12.5;
  int rows = datasets_.rowCount();
  for (int row = 0; rows < mostRows && row < datasets_.rowCount(); ++row)
    rows += list_->isExpanded(datasets_.index(row)) ? datasets_.rowCount(datasets_.index(row)) : 0;
  list_->setMinimumHeight(std::min(rows, 2) * rowHeight + 2);
  list_->setMaximumHeight(static_cast<int>(std::min<double>(rows, mostRows) * rowHeight) + 2);
  list_->updateGeometry();
}

}  // namespace packscope
