#pragma once

#include <QObject>
#include <memory>

#include "core/runs/run.h"
#include "ui/models/messages.h"

namespace packscope {

// "this machine, now" or "node7, now".
QString liveRunName(const std::string& host = {});

constexpr const char* mergedRunName = "The merged run";

struct OpenRun {
  QString name;
  std::filesystem::path path;  // Empty if it is in no file of the user's.
  StoredRun run;
  bool isLive = false;
  std::optional<uint64_t> plan{};  // That it holds only some shards of.
};

// Each machine's rows as a run of their own.
std::vector<OpenRun> byMachine(const std::vector<OpenRun>& runs);

// With "machine 1" and so on in place of the hosts of --on.
std::vector<OpenRun> withoutHosts(std::vector<OpenRun> runs);

// The saved runs that are open. One of them may be shown in place of the
// live results.
class RunList : public QObject {
  Q_OBJECT

 public:
  explicit RunList(Messages& messages) : messages_(messages) {}

  // Announcing shows the run too, and emits `opened`.
  enum class Then { Keep, Show, Announce };

  // The oldest first.
  const std::vector<OpenRun>& all() const { return runs_; }
  const OpenRun* shown() const;
  bool isLoading() const { return loading_ > 0; }

  // Reads a run or lzbench's CSV beside the GUI thread. It takes the place of one from the same file.
  void open(const std::filesystem::path& path, Then then);
  void add(OpenRun run, bool thenShow);
  // Beside the GUI thread. The result is shown, and takes the place of the last such.
  void merge(const std::vector<OpenRun>& runs);
  // Null for the live results.
  void show(const OpenRun* run);
  void closeShown();

 signals:
  void changed();
  void shownChanged();

  void opened(const std::filesystem::path& path);
  void shardsOpened(const std::vector<packscope::OpenRun>& shards);  // Several of one plan are now open.
  void merged(const QStringList& warnings);

 private:
  void announceShards();

  Messages& messages_;
  std::vector<OpenRun> runs_;
  QString shown_;  // Its name.
  int loading_ = 0;
  std::optional<uint64_t> newPlan_;  // Of a shard among the runs that are arriving.
};

}  // namespace packscope
