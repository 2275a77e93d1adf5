#pragma once

#include <map>
#include <optional>
#include <set>

#include "ui/demo/work.h"
#include "ui/models/workbench.h"

namespace packscope {

// The scenes that can be shown, and their works: the booth's, and the user's latest inputs before them.
class Tour : public QObject {
  Q_OBJECT

 public:
  Tour(Workbench& workbench, QObject* parent);

  void setBooth(Booth booth);
  const Booth& booth() const { return booth_; }
  std::vector<Scene> scenes() const;
  // As far as they have been read.
  std::vector<Work> works() const;
  // Begins with what is new among the scenes, beside the GUI thread.
  void readScenes();
  bool isReading() const;
  // Until it is opened again.
  void leaveOut(const std::filesystem::path& source) { leftOut_.insert(source); }

 signals:
  void changed();
  void joined(const std::filesystem::path& source);

 private:
  void forget(const std::filesystem::path& source);

  Workbench& workbench_;
  Booth booth_ = usualBooth();
  Paths own_;  // The latest first.
  std::set<std::filesystem::path> leftOut_;
  // None while it is being read, and empty for the user's data that is no picture.
  std::map<std::filesystem::path, std::optional<std::vector<Work>>> read_;
};

}  // namespace packscope
