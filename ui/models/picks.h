#pragma once

#include <QObject>

#include "core/results/row_key.h"

namespace packscope {

// A selected point. Another view, or other data, may have the same configuration under another id.
struct Pick {
  QString id{};
  std::string name{};  // As RowKey::name.
  std::string input{};

  static Pick of(const RowKey& key) {
    return {QString::fromStdString(key.id()), key.name(), key.dataset->name + '\n' + key.dataset->siteName()};
  }
  bool operator==(const Pick&) const = default;
};

// The one selection that all views share, in the order in which it was made.
class Picks : public QObject {
  Q_OBJECT

 public:
  const std::vector<Pick>& all() const { return picks_; }
  Pick last() const { return picks_.empty() ? Pick() : picks_.back(); }
  void set(std::vector<Pick> picks) {
    if (std::exchange(picks_, picks) != picks) emit changed();
  }

 signals:
  void changed();

 private:
  std::vector<Pick> picks_;
};

}  // namespace packscope
