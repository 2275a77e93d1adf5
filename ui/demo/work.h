#pragma once

#include <QImage>

#include "core/scenarios/booth.h"
#include "core/scenarios/picture_job.h"

namespace packscope {

// What the three lanes work on: a picture and its filter, or a dataset.
struct Work {
  QString name;  // Short, for the chooser.
  QString description;
  std::filesystem::path source;
  DatasetPtr dataset;
  Treatment treatment = Treatment::Usual;
  std::shared_ptr<const PictureJob> job{};
  QImage original{};
  QImage filtered{};

  uint64_t chunkBytes() const { return job ? 0 : defaultTransferChunk; }
  // Null for the dataset's own.
  std::shared_ptr<const Workload> workload() const;
  std::vector<Spec> specs(const Catalog& catalog) const;  // Those that race on it.
  bool isOf(const Scene& scene) const;
};

// One work for each filter, or none if it is no picture. Throws an Error if it is one that cannot be read.
std::vector<Work> pictureWorks(const std::filesystem::path& source);
std::vector<Work> datasetWorks(const DatasetPtr& dataset);

// Null if the booth has none. Throws an Error if it cannot be read.
QImage logoOf(const Booth& booth);

}  // namespace packscope
