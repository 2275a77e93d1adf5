#include "ui/window/file_dialogs.h"

namespace packscope {

QFileDialog* FileDialogs::make(const QString& title, QFileDialog::FileMode mode, const QStringList& filters) {
  auto* dialog = new QFileDialog(window_, title, folder_);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(mode);
  if (!filters.isEmpty()) dialog->setNameFilters(filters);
  connect(dialog, &QDialog::accepted, this, [this, dialog] { folder_ = dialog->directory().path(); });
  QMetaObject::invokeMethod(
      dialog, [dialog] { dialog->open(); }, Qt::QueuedConnection);
  return dialog;
}

}  // namespace packscope
