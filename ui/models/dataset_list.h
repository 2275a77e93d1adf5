#pragma once

#include <QAbstractItemModel>
#include <map>

#include "core/results/error_bound.h"
#include "ui/models/dataset_loader.h"
#include "ui/models/messages.h"
#include "ui/models/waiting_inputs.h"
#include "ui/support/paths.h"

namespace packscope {

// A bound and a volume are said of some data, and must not pass to other data unnoticed.
struct Terms {
  std::vector<ErrorBound> bounds{};
  uint64_t volumeBytes = 0;
};

struct DatasetChoice {
  Input source;
  bool ticked = false;
  Reading reading{};  // With one cutting. The list has the size of the sample, and each item its pattern.
  std::set<std::string> tickedItems{};  // Each is a dataset of its own.
  std::string title{};                  // The user's, for views and figures.
  std::optional<Terms> terms{};         // For when it is ticked again. The workbench keeps them.

  bool hasTicks() const { return ticked || !tickedItems.empty(); }
};

// The inputs on offer with their items below them, and which are ticked.
class DatasetList : public QAbstractItemModel {
  Q_OBJECT

 public:
  enum Role { SizeRole = Qt::UserRole, DescriptionRole, HostRole };

  DatasetList(MachineList& machines, Messages& messages);

  Messages& messages() const { return messages_; }

  // Adds and ticks them, by default as their contents. An input that is there already is read again, and
  // measured again if it has changed.
  void open(const Inputs& inputs, const std::optional<Reading>& reading = {});
  // The same, in place of what is ticked. That comes back if none of them can be read.
  void openAlone(const Inputs& inputs, const std::optional<Reading>& reading = {});
  // The same for a part of one of its datasets, which is listed below its input and read in the same way.
  void openPart(const DatasetPtr& of, const Part& part);

  // Adds those that are not there, without counting them as opened.
  void list(const std::vector<DatasetChoice>& choices);
  std::vector<DatasetChoice> choices() const;
  // Ticks those that are ticked in `choices`, and no others.
  void setTicks(const std::vector<DatasetChoice>& choices);
  void tickOnly(const std::vector<DatasetPtr>& datasets);
  void tickOnly(const QModelIndex& index);
  void remove(int row);
  // Calls that machine again, for the inputs that wait for it.
  void retry(const std::string& host) { waiting_.retry(host); }
  bool contains(const Input& source) const { return rows_.contains(source); }

  uint64_t sampleBytes() const { return sampleBytes_; }
  void setSampleBytes(uint64_t bytes);
  void setPatience(Seconds time) { loader_.patience = time; }

  // These are of the input, also for one of its items. Without contents it is a trace, or still loading.
  const Input& sourceAt(const QModelIndex& index) const { return entryAt(index).choice.source; }
  std::string nameAt(const QModelIndex& index) const;  // The full name of its dataset.
  QModelIndex indexOf(const DatasetPtr& dataset) const;
  ContentsPtr contentsAt(const QModelIndex& index) const { return entryAt(index).contents; }
  Reading readingOf(const Input& source) const;
  void setReading(const Input& source, const Reading& reading);
  bool isPipe(const Input& source) const { return entries_[rowOf(source)]->isPipe; }
  bool isOneItem(const DatasetPtr& dataset) const;

  std::vector<DatasetPtr> loaded() const { return datasets(false); }
  std::vector<DatasetPtr> ticked() const { return datasets(true); }
  bool isLoading() const;  // One that is ticked.
  // The full names of those that are being read and have at most a preview, or also of those that wait for
  // their machine.
  std::set<std::string> namesLoading(bool withWaiting = false) const;
  // The machine that a ticked input waits for, or nothing.
  std::string awaitedHost() const;

  QModelIndex index(int row, int column = 0, const QModelIndex& parent = {}) const override;
  QModelIndex parent(const QModelIndex& child) const override;
  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& /*parent*/ = {}) const override { return 1; }
  QVariant data(const QModelIndex& index, int role) const override;
  bool setData(const QModelIndex& index, const QVariant& value, int role) override;
  Qt::ItemFlags flags(const QModelIndex& index) const override;

 signals:
  void changed();
  void dropped(const packscope::DatasetPtr& dataset);
  void previewEnded(const packscope::DatasetPtr& preview,
                    const packscope::DatasetPtr& dataset);  // Before it is dropped.
  void picked(const QModelIndex& index);                    // It was added or ticked.
  void opened(const std::filesystem::path& path);
  void couldNotOpen(const packscope::Input& input);  // Its bytes can still be measured.
  void lost();                                       // One that was listed could not be read.

 private:
  using Arrival = DatasetLoader::Arrival;
  struct Slot {
    DatasetPtr dataset{};
    std::string ownTitle{};  // Without its host.
  };

  struct Entry {
    DatasetChoice choice;
    std::string name;      // Of its dataset.
    std::string ownTitle;  // Its name, unless it is bundled.
    bool isPipe;
    ContentsPtr contents{};
    Reading shown{};  // How `contents` and the datasets were read.
    Slot whole{};
    std::map<std::string, Slot> items{};  // Those that have been ticked.
    bool isBeingOpened = false;
    QStringList failures{};  // Since it was last read.
  };

  static int itemRowsOf(const Entry& entry, const ContentsPtr& contents) {
    return contents && !entry.choice.source.isPart() && (contents->isOpened || contents->hasSeveralFiles)
               ? static_cast<int>(contents->items.size())
               : 0;
  }
  int rowOf(const Input& source) const;
  bool isBundled(int row) const { return findBundled(entries_[row]->choice.source.argument()); }
  Entry& entryAt(const QModelIndex& index) const;
  void add(const DatasetChoice& choice, bool isBeingOpened = false);
  std::string nameFor(const Input& source) const;
  void setTicks(Entry& entry, bool ticked, std::set<std::string> items);
  std::vector<DatasetPtr> datasets(bool onlyTicked) const;
  bool isPending(const Entry& entry) const;
  QString sizeTextOf(const Entry& entry) const;

  // In dataset_arrivals.cpp.
  void load(Entry& entry, const std::optional<std::string>& item, bool listsAgain = false);
  void endBatch();
  bool take(Arrival& arrival);
  void takeContents(Entry& entry, ContentsPtr contents);
  bool takeDataset(const Entry& entry, Slot& slot, Dataset dataset);
  static DatasetPtr titled(Dataset dataset, const Entry& entry, const Slot& slot);
  void rename(Entry& entry, std::string title);
  void takeFailure(Entry& entry, const Arrival& arrival);
  void clear(Entry& entry, const std::optional<std::string>& item);

  MachineList& machines_;
  Messages& messages_;
  std::vector<std::unique_ptr<Entry>> entries_;
  std::map<Input, int> rows_;
  std::map<std::string, std::set<std::string>> names_;  // By host.
  std::vector<DatasetChoice> displaced_;  // The ticks before openAlone, until it has brought something.
  uint64_t sampleBytes_ = defaultSampleBytes;
  bool hasNews_ = false;  // In the batch that is arriving.
  DatasetLoader loader_;
  WaitingInputs waiting_{machines_};
};

}  // namespace packscope
