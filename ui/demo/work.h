#pragma once

#include <QImage>
#include <array>

#include "core/scenarios/picture_job.h"
#include "ui/views/view.h"

namespace packscope {

// What the lanes work on: a picture and its filter, or a dataset.
struct Work {
  QString name;  // Short, for the chooser.
  QString description;
  std::filesystem::path source;
  DatasetPtr dataset;
  Treatment treatment = Treatment::Usual;
  std::shared_ptr<const PictureJob> job{};
  std::array<QImage, 2>
      pictures{};  // Of what goes up and of what returns. A dataset's are made for its race.

  uint64_t chunkBytes() const { return job ? 0 : defaultTransferChunk; }
  // Null for the dataset's own.
  std::shared_ptr<const Workload> workload() const;
  // Those of the Transfer view: as things are `ticked` if its dataset is, or else as if it were opened alone.
  std::vector<RowKey> rows(const Catalog& catalog, unsigned threads, Ticked ticked = {}) const;
  bool isOf(const Scene& scene) const;
};

// One work for each filter, or none if it is no picture. Throws an Error if it is one that cannot be read.
std::vector<Work> pictureWorks(const std::filesystem::path& source);
std::vector<Work> datasetWorks(const DatasetPtr& dataset);
// The one or the other. It reads all of the input, and throws Error.
std::vector<Work> readWorks(const std::filesystem::path& source);

// Null if the booth has none. Throws an Error if it cannot be read.
QImage logoOf(const Booth& booth);

}  // namespace packscope
