#include "ui/window/figure_editor.h"

#include <QListWidget>
#include <QMenu>
#include <QShortcut>

#include "ui/support/text.h"
#include "ui/support/widgets.h"
#include "ui/views/figure_names.h"

namespace packscope {
namespace {

QString inQuotes(const QString& text) {
  constexpr qsizetype longest = 40;
  return "“" + (text.size() > longest ? text.first(longest - 1) + "…" : text) + "”";
}

void forgetLabel(ViewOptions& options, const std::string& old) {
  std::erase_if(options.edits.labels, [&](const NewName& names) { return names.first == old; });
}

void forgetMove(ViewOptions& options, const LabelMove& move) {
  std::erase_if(options.edits.moves,
                [&](const LabelMove& other) { return other.name == move.name && other.panel == move.panel; });
}

QStringList textsOf(Figure figure) {
  QStringList texts;
  figure.forEachText([&](const QString& text) { texts << text; });
  return texts;
}

}  // namespace

FigureEditor::FigureEditor(ViewOptions options, std::vector<Link> links)
    : options_(std::move(options)),
      links_(std::move(links)),
      preview_(named(new FigurePreview, "Preview")),
      hint_(makeLabel({}, "small")),
      changes_(named(new QListWidget, "Changes")) {
  preview_->setFixedSize(previewSize);
  changes_->setFlow(QListView::LeftToRight);
  changes_->setWrapping(true);
  changes_->setResizeMode(QListView::Adjust);
  changes_->setFixedSize(previewSize.width(), 62);
  changes_->setSelectionMode(QAbstractItemView::NoSelection);
  changes_->viewport()->setCursor(Qt::PointingHandCursor);
  QSizePolicy policy = changes_->sizePolicy();
  policy.setRetainSizeWhenHidden(true);
  changes_->setSizePolicy(policy);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  for (QWidget* widget : std::initializer_list<QWidget*>{preview_, hint_, changes_})
    layout->addWidget(widget);
  listChanges();

  const auto undoCurrent = [this] {
    if (changes_->currentRow() >= 0) change(Change(undos_.at(changes_->currentRow())));
  };
  connect(changes_, &QListWidget::itemClicked, this, undoCurrent);
  for (const Qt::Key key : {Qt::Key_Space, Qt::Key_Delete})
    new QShortcut(key, changes_, this, undoCurrent, Qt::WidgetShortcut);
  new QShortcut(QKeySequence::Undo, this, this, &FigureEditor::undoLast);
  connect(preview_, &FigurePreview::chosen, this, &FigureEditor::offer);
  connect(preview_, &FigurePreview::moved, this, &FigureEditor::moveLabel);
}

void FigureEditor::showFigure(std::shared_ptr<const EditedFigure> edited, const QImage& image,
                              QList<FigurePart> parts, double scale) {
  edited_ = std::move(edited);
  preview_->setFigure(image, std::move(parts), scale);
  listChanges();
}

void FigureEditor::showMessage(const QString& message) {
  edited_.reset();
  preview_->setFigure({}, {}, 1);
  preview_->setText(message);
  listChanges();
}

void FigureEditor::change(const Change& how) {
  history_.push_back(options_);
  isTypingTitle_ = false;
  how(options_);
  emit changed();
}

void FigureEditor::undoLast() {
  if (history_.empty()) return;
  options_ = history_.back();
  history_.pop_back();
  isTypingTitle_ = false;
  emit changed();
}

void FigureEditor::rename(const QString& old, const QString& name) {
  change([&](ViewOptions& options) {
    forgetLabel(options, old.toStdString());
    if (name != old) options.edits.labels.emplace_back(old.toStdString(), name.toStdString());
  });
}

void FigureEditor::setTitle(const QString& title) {
  if (!edited_) return;
  const bool goesOn = isTypingTitle_;
  rename(edited_->unnamed.title, title.isEmpty() ? edited_->unnamed.title : title);
  if (goesOn) history_.pop_back();
  isTypingTitle_ = true;
}

void FigureEditor::markLink(const std::string& name, bool isMarked) {
  change([&](ViewOptions& options) {
    std::erase(options.links, name);
    if (isMarked) options.links.push_back(name);
  });
}

void FigureEditor::hideNamed(const QString& name) {
  const auto link = std::ranges::find(links_, name.toStdString(), &Link::title);
  if (link != links_.end() && link->name != options_.route.link.name) return markLink(link->name, false);
  change([&](ViewOptions& options) { options.hiddenNames << name.toLower(); });
}

void FigureEditor::moveLabel(const FigurePart& part, QPointF offset) {
  const qsizetype panel = edited_->firstPanel + part.panel;
  const LabelMove move{nameToMove(edited_->unnamed.plots[panel], part.owner).toStdString(),
                       static_cast<unsigned>(panel + 1), offset};
  change([&](ViewOptions& options) {
    forgetMove(options, move);
    options.edits.moves.push_back(move);
  });
}

QString FigureEditor::nameBefore(const QString& shown) const {
  Figure renamed = edited_->unnamed;
  relabel(renamed, edited_->fitting.edits.labels);
  return textsOf(edited_->unnamed).value(textsOf(renamed).indexOf(shown), shown);
}

void FigureEditor::offerToRename(QMenu& menu, const FigurePart& part, const QString& old) {
  menu.addAction("Rename…", this, [this, part, old] {
    const auto given = std::ranges::find(options_.edits.labels, old.toStdString(), &NewName::first);
    const bool isPlain = old.startsWith(plainPrefix) && !part.text.startsWith(plainPrefix);
    preview_->askForText(part,
                         given != options_.edits.labels.end()    ? qt(given->second)
                         : part.text.startsWith(old) && !isPlain ? old
                                                                 : part.text,
                         std::bind_front(&FigureEditor::rename, this, old));
  });
}

void FigureEditor::offerToHide(QMenu& menu, const QString& name) {
  if (!name.isEmpty())
    menu.addAction("Hide " + inQuotes(name).replace('&', "&&"), this, [this, name] { hideNamed(name); });
}

void FigureEditor::offerForMark(QMenu& menu, const FigurePart& part) {
  const Figure& figure = edited_->unnamed;
  const Plot& plot = figure.plots[edited_->firstPanel + part.panel];
  const QString label = nameToRelabel(figure, plot, part.owner);
  if (!label.isEmpty()) offerToRename(menu, part, label);
  const bool hasLabel = std::ranges::any_of(preview_->parts(), [&](const FigurePart& other) {
    return other.kind == FigurePart::Label && other.panel == part.panel && other.owner == part.owner;
  });
  if (!hasLabel && !part.text.isEmpty())
    menu.addAction("Show its label", this, [this, part] { moveLabel(part, {0, 1.4}); });
  offerToHide(menu, nameOfMark(figure, plot, part.owner));
  if (part.kind == FigurePart::Label && part.owner.kind != LabelOwner::Note)
    menu.addAction("Hide only the label", this, [this, label] { rename(label, {}); });
}

void FigureEditor::offer(const FigurePart& part, QPoint position) {
  auto* menu = named(new QMenu(this), "Part menu");
  menu->setAttribute(Qt::WA_DeleteOnClose);
  const QString name = nameBefore(part.text);
  const QString& notice = edited_->unnamed.notice;
  switch (part.kind) {
    case FigurePart::Title:
      menu->addAction("Rename…", this, [this, part] {
        preview_->askForText(part, part.text, std::bind_front(&FigureEditor::setTitle, this));
      });
      menu->addAction("Hide the title", this, &FigureEditor::titleRefused);
      break;
    case FigurePart::Notice:
    case FigurePart::Caption:  // On a slide, it begins with the notice.
      if (!notice.isEmpty() && part.text.startsWith(notice.trimmed()))
        menu->addAction("Hide the notice", this, [this] { hideNamed(noticeName); });
      if (part.text.trimmed() != notice.trimmed())
        menu->addAction("Hide the caption", this, &FigureEditor::captionRefused);
      break;
    case FigurePart::Heading:
      offerToRename(*menu, part, name);
      menu->addAction("Hide " + inQuotes(part.text).replace('&', "&&"), this,
                      [this, name] { rename(name, {}); });
      break;
    case FigurePart::Legend:
    case FigurePart::RowName:
      offerToRename(*menu, part, name);
      offerToHide(*menu, name);
      if (part.kind == FigurePart::Legend)
        menu->addAction("Hide the legend", this, [this] { hideNamed(legendName); });
      break;
    case FigurePart::Line:
      offerToHide(*menu, nameOfMark(edited_->unnamed,
                                    edited_->unnamed.plots[edited_->firstPanel + part.panel], part.owner));
      break;
    case FigurePart::Box: offerToHide(*menu, name); break;
    default: offerForMark(*menu, part);
  }
  if (menu->isEmpty()) return menu->deleteLater();
  menu->popup(position);
}

// Edits that this figure has no use for are kept for the others of its view, and not listed.
void FigureEditor::listChanges() {
  changes_->clear();
  undos_.clear();
  const auto add = [this](const QString& what, Change undo) {
    changes_->addItem("↶ " + what + "   ");
    undos_.push_back(std::move(undo));
  };
  const ViewOptions& shown = edited_ ? edited_->fitting : options_;
  QStringList hidden = shown.hiddenNames.values();
  hidden.sort();
  for (const QString& name : std::as_const(hidden))
    add("Hid " + inQuotes(name), [name](ViewOptions& options) { options.hiddenNames.remove(name); });
  for (const NewName& names : shown.edits.labels) {
    const QString old = qt(names.first);
    add(names.second.empty()                       ? "Hid the label " + inQuotes(old)
        : edited_ && old == edited_->unnamed.title ? "Changed the title"
                                                   : "Renamed " + inQuotes(old),
        [names](ViewOptions& options) { forgetLabel(options, names.first); });
  }
  for (const LabelMove& move : shown.edits.moves)
    add("Moved " + inQuotes(qt(move.name)), [move](ViewOptions& options) { forgetMove(options, move); });
  for (const Link& link : links_) {
    if (link.name != shown.route.link.name && std::ranges::count(shown.links, link.name) > 0)
      add("Added " + qt(link.title),
          [name = link.name](ViewOptions& options) { std::erase(options.links, name); });
  }
  if (undos_.size() > 1) {
    add("All of these", [undos = undos_](ViewOptions& options) {
      for (const Change& undo : undos) undo(options);
    });
  }
  hint_->setText(QString("Click anything in the figure to rename or hide it. Drag a label to move it.") +
                 (undos_.empty() ? "" : " Click a change below to undo it."));
  changes_->setHidden(undos_.empty());
}

}  // namespace packscope
