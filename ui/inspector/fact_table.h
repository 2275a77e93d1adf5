#pragma once

#include <QWidget>

#include "ui/views/facts.h"

class QGridLayout;
class QLabel;

namespace packscope {

// The facts of one point, or of two side by side with the surely better one marked.
class FactTable : public QWidget {
 public:
  explicit FactTable(const QString& name);
  void setFacts(const QList<FactList>& ofEach);

 private:
  QGridLayout* grid_;
  QLabel* heading_;
  // They are kept, so that a tooltip outlasts new figures.
  QList<std::array<QLabel*, 3>> lines_;
};

}  // namespace packscope
