#pragma once

#include "ui/views/edited_figure.h"
#include "ui/window/figure_preview.h"

class QListWidget;
class QMenu;

namespace packscope {

// A figure's preview, what can be done to its parts, and the list of what was done, where each can be undone.
class FigureEditor : public QWidget {
  Q_OBJECT

 public:
  static constexpr QSize previewSize{720, 420};

  FigureEditor(ViewOptions options, std::vector<Link> links);

  const ViewOptions& options() const { return options_; }
  void showFigure(std::shared_ptr<const EditedFigure> edited, const QImage& image, QList<FigurePart> parts,
                  double scale);
  void showMessage(const QString& message);

  // An empty `name` drops the label.
  void rename(const QString& old, const QString& name);
  // An empty `title` brings back the view's own. Typing on is one step to undo.
  void setTitle(const QString& title);
  void markLink(const std::string& name, bool isMarked);

 signals:
  void changed();
  void titleRefused();
  void captionRefused();

 private:
  using Change = std::function<void(ViewOptions&)>;

  void change(const Change& how);
  void undoLast();
  void hideNamed(const QString& name);
  void moveLabel(const FigurePart& part, QPointF offset);
  void offer(const FigurePart& part, QPoint position);
  void offerForMark(QMenu& menu, const FigurePart& part);
  void offerToRename(QMenu& menu, const FigurePart& part, const QString& old);
  void offerToHide(QMenu& menu, const QString& name);
  QString nameBefore(const QString& shown) const;
  void listChanges();

  ViewOptions options_;
  std::vector<Link> links_;
  std::vector<ViewOptions> history_;
  bool isTypingTitle_ = false;
  std::shared_ptr<const EditedFigure> edited_;  // That the preview shows.
  FigurePreview* preview_;
  QLabel* hint_;
  QListWidget* changes_;
  std::vector<Change> undos_;  // For each of those.
};

}  // namespace packscope
