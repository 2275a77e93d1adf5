#include "ui/support/paths.h"

#include <QUrl>

namespace packscope {

Paths pathsOf(const QStringList& names) {
  Paths paths;
  for (const QString& name : names) paths.emplace_back(name.toStdString());
  return paths;
}

std::filesystem::path pathOf(const QUrl& localFile) {
  return QByteArray::fromPercentEncoding(localFile.path(QUrl::FullyEncoded).toLatin1()).toStdString();
}

}  // namespace packscope
