#pragma once

#include <QFileDialog>

namespace packscope {

// Dialogs that do not block, and start in the folder where the last one ended.
class FileDialogs : public QObject {
  Q_OBJECT

 public:
  explicit FileDialogs(QWidget* window) : QObject(window), window_(window) {}

  QWidget* window() const { return window_; }
  // It opens once the caller has set it up, and deletes itself.
  QFileDialog* make(const QString& title, QFileDialog::FileMode mode, const QStringList& filters = {});

 private:
  QWidget* window_;
  QString folder_;
};

}  // namespace packscope
