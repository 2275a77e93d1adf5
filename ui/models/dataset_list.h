#pragma once

#include <QAbstractListModel>

#include "core/datasets/loader.h"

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

  // Adds and ticks it. An input that is there already is read again, and measured again if it has changed.
  void open(const std::filesystem::path& input);
  // Adds it unless it is there, without counting it as opened.
  void list(const DatasetChoice& choice);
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
  void dropped(const packscope::Dataset* dataset);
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
  void take(int row, Dataset dataset);

  std::vector<Entry> entries_;
  uint64_t sampleBytes_ = defaultSampleBytes;
};

}  // namespace packscope
