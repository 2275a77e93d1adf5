#pragma once

#include "core/explain/evidence.h"
#include "ui/views/slice_figure.h"
#include "ui/views/view.h"

namespace packscope {

// What a lossy row does to one array, and to one slice of that. Each part is taken from the study before if
// it is still the same, and is null if there is a problem before it.
struct EvidenceStudy {
  // It can take seconds.
  EvidenceStudy(const RowKey& asked, std::vector<Spec> specs, const ViewInput& input);

  // From `listed`, or else worked out. Throws an Error.
  std::vector<ArrayEvidence> ofEveryArray() const;

  RowKey row;                // Its dataset has the values, also if it is a saved run's.
  std::vector<Spec> codecs;  // That could take its place.
  std::vector<ArrayPlace> places;
  ArrayPtr array;
  std::shared_ptr<const RestoredArray> restored;
  std::shared_ptr<const ArrayEvidence> evidence;
  std::shared_ptr<const SliceFigure> pictures;
  std::shared_ptr<const std::vector<ArrayEvidence>> listed;  // The largest, if the input asks for several.
  QString problem;

 private:
  void findArray(const std::string& name, const EvidenceStudy* earlier);
  void drawSlice(std::optional<uint64_t> number, const EvidenceStudy* earlier);

  DatasetPtr askedFor_;
};

}  // namespace packscope
