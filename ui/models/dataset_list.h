#pragma once

#include <QAbstractListModel>
#include <map>

#include "core/datasets/loader.h"
#include "ui/support/paths.h"
#include "ui/support/throttle.h"

namespace packscope {

struct DatasetChoice {
  std::filesystem::path source;
  bool ticked = false;
  std::optional<packscope_element> element{};  // The type that the user has named, if any.
};

// The datasets on offer, and which are ticked. They load beside the GUI thread.
class DatasetList : public QAbstractListModel {
  Q_OBJECT

 public:
  enum Role { SizeRole = Qt::UserRole, DescriptionRole };

  ~DatasetList() override;

  // Adds and ticks them. An input that is there already is read again, and measured again if it has changed.
  void open(const Paths& inputs);
  // Adds those that are not there, without counting them as opened.
  void list(const std::vector<DatasetChoice>& choices);
  std::vector<DatasetChoice> choices() const;
  // Ticks those that are ticked in `choices`, and no others.
  void setTicks(const std::vector<DatasetChoice>& choices);
  void tickOnly(int row) { setTicks({{entries_[row].source, true}}); }
  void remove(int row);
  bool isBundled(int row) const;

  uint64_t sampleBytes() const { return sampleBytes_; }
  void setSampleBytes(uint64_t bytes);

  // The type that the user has named for a file, if any.
  std::optional<packscope_element> elementOf(const std::filesystem::path& source) const;
  void setElement(const std::filesystem::path& source, std::optional<packscope_element> element);

  std::vector<DatasetPtr> loaded() const;
  std::vector<DatasetPtr> ticked() const;
  bool isLoading() const;  // One that is ticked.
  std::set<std::string> namesLoading() const;

  int rowCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  bool setData(const QModelIndex& index, const QVariant& value, int role) override;
  Qt::ItemFlags flags(const QModelIndex& index) const override;

 signals:
  void changed();
  void dropped(const packscope::DatasetPtr& dataset);
  void failed(const QString& message);
  void opened(const std::filesystem::path& path);
  void lost();  // One that was listed could not be read.

 private:
  struct Entry {
    std::filesystem::path source;
    std::string name;
    bool ticked;
    DatasetPtr dataset{};
    std::stop_source loading{};
    std::optional<packscope_element> element{};
    bool isBeingOpened = false;
  };

  int rowOf(const std::filesystem::path& source) const;
  void load(Entry& entry);
  void add(const DatasetChoice& choice);
  void tick(int row, bool ticked);
  void takeArrivals();
  bool take(int row, Dataset dataset);

  std::vector<Entry> entries_;
  std::map<std::filesystem::path, int> rows_;  // By source.
  std::set<std::string> names_;
  uint64_t sampleBytes_ = defaultSampleBytes;
  // Each change has every view plan again, so datasets that are read close together make one.
  std::vector<std::pair<Dataset, std::stop_token>> arrivals_;
  Throttle taker_{this, [this] { takeArrivals(); }};
};

}  // namespace packscope
