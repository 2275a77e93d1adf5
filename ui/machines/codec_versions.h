#pragma once

#include <QWidget>

#include "core/codecs/catalog.h"

class QLabel;
class QTreeWidget;

namespace packscope {

// Another machine's codecs beside ours, with those that differ first.
class CodecVersions : public QWidget {
 public:
  CodecVersions();

  void compare(const Catalog& here, const QString& host, const Catalog& there);

 private:
  QTreeWidget* codecs_;
  QLabel* summary_;
};

}  // namespace packscope
