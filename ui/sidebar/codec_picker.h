#pragma once

#include <QWidget>

#include "ui/models/codec_selection.h"

class QComboBox;
class QLabel;
class QLineEdit;
class QTreeWidget;
class QTreeWidgetItem;

namespace packscope {

// The codecs by family, with presets and search. The second column opens a codec's levels.
class CodecPicker : public QWidget {
  Q_OBJECT

 public:
  explicit CodecPicker(CodecSelection& selection);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void listCodecs();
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
};

}  // namespace packscope
