#pragma once

#include <map>

#include "readers/hdf5/handle.h"

namespace packscope::hdf5 {

// A reference to an object is its address, which is the same by whatever link it is reached.
hobj_ref_t addressOf(hid_t object);
Handle objectAt(hid_t file, hobj_ref_t address);

// "group", "dataset" or "type"
const char* kindOf(hid_t object);

// Throws an Error for a kind of reference that cannot be carried.
bool holdsReferences(hid_t type);

// The address of the dataset that a fill value refers to, as those of MATLAB's cells do, or else 0. Throws an
// Error for any other reference in a fill value.
hobj_ref_t fillTargetOf(hid_t dataset);

// Visits the numbers, texts and references within elements in memory, however deep, a run at a time.
using VisitField = std::function<void(hid_t type, std::span<uint8_t> values)>;
void forEachField(hid_t type, uint8_t* elements, uint64_t count, const VisitField& visit);

// Makes references lead to the copies of what they led to.
struct Relinker {
  hid_t oldFile;
  hid_t newFile;
  std::map<hobj_ref_t, hobj_ref_t> copies{};

  // `elements` are in memory.
  void relink(hid_t type, uint8_t* elements, uint64_t count) const;

 private:
  void relinkOne(H5R_type_t kind, std::span<uint8_t> reference) const;
};

}  // namespace packscope::hdf5
