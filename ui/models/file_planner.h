#pragma once

#include <map>

#include "core/reading/contents.h"
#include "core/rewriting/file_plan.h"
#include "ui/support/throttle.h"

namespace packscope {

class Workbench;

using FilePlanPtr = std::shared_ptr<const FilePlan>;

// The plan for a new file in place of the subject's, and what the user has changed in it. It is worked out
// beside the GUI thread, within the workbench's first bound and on its terms of storage.
class FilePlanner : public QObject {
  Q_OBJECT

 public:
  struct Wishes {
    FileFormat format = FileFormat::None;  // With none, no plan is wanted.
    bool withFilters = false;
    std::vector<std::string> readShapes{};

    bool operator==(const Wishes&) const = default;
  };
  enum class Part { Spec, Chunk, Bound };

  FilePlanner(Workbench& workbench, QObject* parent);

  // Whether the subject can be rewritten. Not while the next one is being read, but `formats` stay.
  bool hasInput() const { return contents_ != nullptr; }
  const std::filesystem::path& input() const { return input_; }
  const std::vector<FileFormat>& formats() const { return formats_; }
  bool isOfFolder() const { return contents_ && !contents_->format; }
  std::string inputName() const;

  const Wishes& wishes() const { return draft_.wishes; }
  void setWishes(const Wishes& wishes);
  // Planning takes the cores from whatever is being timed, so it goes on only while someone is looking.
  void setWatched(bool isWatched);
  void setTime(Seconds time) { time_ = time; }
  void follow();  // After the workbench's question has changed.

  // An empty text leaves that part to the search. An edit that cannot be planned is taken back.
  void edit(const std::string& item, Part part, const std::string& text);
  bool isEdited() const { return !draft_.edits.empty() || draft_.isFromFile; }
  void open(const std::filesystem::path& planFile);
  void stop();
  void startAgain();  // Without the edits.

  // The latest, which may be null or for other wishes. An item that is being measured has no `measuredAs`.
  const FilePlanPtr& plan() const { return draft_.plan; }
  bool isReady() const { return contents_ && draft_.plan && draft_.basis == basis() && !draft_.hasNewEdits; }
  bool isPlanning() const { return planning_.isWaiting(); }
  const QString& failure() const { return failure_; }  // Why it is not ready.
  const QString& refusal() const { return refusal_; }  // Why the last edit or file was not taken.
  FilePlan question() const;                           // Without items.

 signals:
  void inputChanged();
  void changed();
  void progressed(double fraction, const QString& what);
  void opened(const packscope::StorageTerms& terms);
  void wanted();  // The user asks to see the plan.

 private:
  // When any of this changes, all but the edits is searched for anew.
  struct Basis {
    Wishes wishes{};
    StorageTerms terms{};
    ErrorBound bound{};
    FileStamp stamp{};

    bool operator==(const Basis&) const = default;
  };
  struct Draft {
    Wishes wishes{};
    std::map<std::string, ItemPlan> edits{};
    FilePlanPtr plan{};
    Basis basis{};  // Of `plan`.
    bool hasNewEdits = false;
    bool isFromFile = false;
  };

  Basis basis() const;
  void followSubject();
  void restart();
  void work();
  void take(FilePlan plan);
  void adopt(const FilePlan& opened);
  void fail(QString message);

  Workbench& workbench_;
  ContentsPtr contents_;
  std::filesystem::path input_;
  std::vector<FileFormat> formats_;
  FileStamp stamp_;
  Draft draft_;
  std::vector<Draft> beforeEdits_;                  // Before each of those that are being measured.
  std::map<std::filesystem::path, Draft> putAway_;  // Of other inputs.
  std::filesystem::path opening_;
  Basis tried_;
  Seconds time_{30};
  bool isWatched_ = false;
  QString failure_;
  QString refusal_;
  Throttle planning_{this, [this] { work(); }};
};

}  // namespace packscope
