#pragma once

#include "ui/models/workbench.h"

namespace packscope {

// Watches the workbench, and offers the step that its state calls for.
class Suggestions : public QObject {
  Q_OBJECT

 public:
  Suggestions(Workbench& workbench, QObject* parent);

 private:
  void offerItsBytes(const Input& unopened);
  void offerToReconnect();
  void offerSteps();
  void offerBoundedCodecs();
  void offerToReadAgain();

  Workbench& workbench_;
  Messages& messages_;
  std::pair<std::weak_ptr<const Dataset>, uint64_t> judgedForSteps_;  // With its chunk size.
  std::vector<Steps> offeredSteps_;
  LatestJob judging_;
  bool lacksBoundedCodecs_ = false;
  std::map<std::filesystem::path, std::optional<FileStamp>> noticedChanges_;
};

}  // namespace packscope
