#pragma once

#include <QWidget>

#include "ui/models/codec_selection.h"

class QComboBox;
class QLabel;
class QLineEdit;
class QToolButton;
class QTreeWidget;
class QTreeWidgetItem;

namespace packscope {

// The best-known codecs or, behind More, all of them by family, with presets, search and steps. The second
// column opens a codec's levels.
class CodecPicker : public QWidget {
  Q_OBJECT

 public:
  CodecPicker(CodecSelection& selection, QWidget* rareControls);

 signals:
  void expanded(bool isExpanded);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void listCodecs();
  void followSelection();
  void showSelection();
  std::vector<CodecPtr> membersOf(const QTreeWidgetItem& family) const;
  void showFamily(QTreeWidgetItem& item);
  void showCodec(QTreeWidgetItem& item);
  void applySearch();
  void tick(const QTreeWidgetItem* item);
  void edit(const QTreeWidgetItem* item);
  CodecPtr codecOf(const QTreeWidgetItem* item) const;

  CodecSelection& selection_;
  QComboBox* preset_;
  QLineEdit* search_;
  QTreeWidget* tree_;
  QLabel* count_;
  QLabel* others_;
  QToolButton* more_ = nullptr;
  std::set<std::string> suited_;  // What the data last had ticked.
  // The short list: the best known, and those that the user has added, even if unticked again.
  std::set<std::string> listed_;
};

}  // namespace packscope
