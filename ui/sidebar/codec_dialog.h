#pragma once

#include <QDialog>

#include "ui/models/codec_selection.h"

class QFormLayout;
class QLabel;
class QLineEdit;
class QToolButton;

namespace packscope {

// Edits one codec's levels and parameters, and tells the size of the sweep before it starts.
class CodecDialog : public QDialog {
  Q_OBJECT

 public:
  CodecDialog(CodecSelection& selection, CodecPtr codec, QWidget* parent);

 private:
  void addLevels(QFormLayout& form, const std::vector<int>& levels);
  void addParameter(QFormLayout& form, const Parameter& parameter, const QString& value);
  void addAlso(QFormLayout& form, const std::vector<std::string>& specs);
  void toggleLevel(int level);
  CodecChoice typedChoice() const;
  void check();

  CodecSelection& selection_;
  CodecPtr codec_;
  QLineEdit* levels_ = nullptr;
  QLineEdit* also_ = nullptr;
  std::map<int, QToolButton*> chips_;
  std::optional<int> lastClicked_;
  std::map<std::string, QLineEdit*> parameters_;
  QLabel* verdict_;
  QPushButton* ok_;
};

}  // namespace packscope
