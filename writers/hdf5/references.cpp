#include "writers/hdf5/references.h"

#include "readers/hdf5/datasets.h"
#include "writers/hdf5/output.h"

namespace packscope::hdf5 {

hobj_ref_t addressOf(hid_t object) {
  hobj_ref_t address = 0;
  checked(H5Rcreate(&address, object, ".", H5R_OBJECT, -1));
  return address;
}

Handle objectAt(hid_t file, hobj_ref_t address) {
  return Handle(H5Rdereference2(file, H5P_DEFAULT, H5R_OBJECT, &address));
}

const char* kindOf(hid_t object) {
  const H5I_type_t kind = H5Iget_type(object);
  return kind == H5I_GROUP ? "group" : kind == H5I_DATASET ? "dataset" : "type";
}

bool holdsReferences(hid_t type) {
  const H5T_class_t kind = H5Tget_class(type);
  if (kind == H5T_ARRAY || kind == H5T_VLEN) return holdsReferences(Handle(H5Tget_super(type)));
  bool holds = kind == H5T_REFERENCE;
  if (holds && H5Tequal(type, H5T_STD_REF_OBJ) <= 0 && H5Tequal(type, H5T_STD_REF_DSETREG) <= 0)
    throw Error("it holds references of the kind that came with HDF5 1.12, which Packscope cannot carry");
  for (int i = 0; kind == H5T_COMPOUND && i < H5Tget_nmembers(type); ++i)
    holds |= holdsReferences(Handle(H5Tget_member_type(type, i)));
  return holds;
}

hobj_ref_t fillTargetOf(hid_t dataset) {
  const Handle type(H5Dget_type(dataset));
  if (!holdsReferences(type)) return 0;
  const std::string fill = fillPropertyOf(Handle(H5Dget_create_plist(dataset)), type);
  if (fill.find_first_not_of('\0') == std::string::npos) return 0;
  if (H5Tequal(type, H5T_STD_REF_OBJ) > 0) {
    const Handle target(H5Rdereference2(dataset, H5P_DEFAULT, H5R_OBJECT, fill.data()));
    if (H5Iget_type(target) == H5I_DATASET && !holdsReferences(Handle(H5Dget_type(target))))
      return addressOf(target);
  }
  throw Error("its fill value refers to something other than a dataset of plain values");
}

void forEachField(hid_t type, uint8_t* elements, uint64_t count, const VisitField& visit) {
  const size_t bytes = H5Tget_size(type);
  const H5T_class_t kind = H5Tget_class(type);
  if (kind == H5T_COMPOUND) {
    for (int member = 0; member < H5Tget_nmembers(type); ++member) {
      const Handle field(H5Tget_member_type(type, member));
      const size_t offset = H5Tget_member_offset(type, member);
      for (uint64_t i = 0; i < count; ++i) forEachField(field, elements + i * bytes + offset, 1, visit);
    }
  } else if (kind == H5T_ARRAY) {
    const Handle inner(H5Tget_super(type));
    forEachField(inner, elements, count * bytes / H5Tget_size(inner), visit);
  } else if (kind == H5T_VLEN) {
    const Handle inner(H5Tget_super(type));
    for (uint64_t i = 0; i < count; ++i) {
      hvl_t sequence;
      std::memcpy(&sequence, elements + i * bytes, sizeof sequence);
      forEachField(inner, static_cast<uint8_t*>(sequence.p), sequence.len, visit);
    }
  } else if (kind == H5T_STRING && H5Tis_variable_str(type) > 0) {
    for (uint64_t i = 0; i < count; ++i) {
      char* text = nullptr;
      std::memcpy(static_cast<void*>(&text), elements + i * bytes, sizeof text);
      if (text) visit(type, {reinterpret_cast<uint8_t*>(text), std::strlen(text)});
    }
  } else {
    visit(type, {elements, count * bytes});
  }
}

void Relinker::relink(hid_t type, uint8_t* elements, uint64_t count) const {
  if (!holdsReferences(type)) return;
  forEachField(type, elements, count, [this](hid_t field, std::span<uint8_t> values) {
    if (H5Tget_class(field) != H5T_REFERENCE) return;
    const H5R_type_t kind = H5Tequal(field, H5T_STD_REF_OBJ) > 0 ? H5R_OBJECT : H5R_DATASET_REGION;
    for (const size_t bytes = H5Tget_size(field); !values.empty(); values = values.subspan(bytes))
      relinkOne(kind, values.first(bytes));
  });
}

void Relinker::relinkOne(H5R_type_t kind, std::span<uint8_t> reference) const {
  if (std::ranges::count(reference, 0) == std::ssize(reference)) return;
  if (kind == H5R_OBJECT) {
    hobj_ref_t address = 0;
    std::memcpy(&address, reference.data(), sizeof address);
    if (const auto copy = copies.find(address); copy != copies.end()) {
      std::memcpy(reference.data(), &copy->second, sizeof address);
      return;
    }
  }
  const hid_t found = H5Rdereference2(oldFile, H5P_DEFAULT, kind, reference.data());
  // What it led to was deleted. Its old address might be that of something else in the copy.
  if (found < 0) return void(std::ranges::fill(reference, 0));
  const auto copy = copies.find(addressOf(Handle(found)));
  if (copy == copies.end()) throw Error("it refers to an object that is in no group");
  const Handle region(H5Rget_region(oldFile, kind, reference.data()));
  written(H5Rcreate(reference.data(), objectAt(newFile, copy->second), ".", kind, region));
}

}  // namespace packscope::hdf5
