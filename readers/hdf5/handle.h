#pragma once

#include <hdf5.h>

#include "readers/support/reader.h"

namespace packscope::hdf5 {

// What one of our filters threw, which may not pass through the library.
inline std::exception_ptr filterFailure;

inline std::string lastCause() {
  std::string cause;
  H5Ewalk2(
      H5E_DEFAULT, H5E_WALK_UPWARD,
      [](unsigned depth, const H5E_error2_t* error, void* text) {
        if (depth == 0 && error->desc) *static_cast<std::string*>(text) = error->desc;
        return herr_t{0};
      },
      &cause);
  return cause;
}

[[noreturn]] inline void fail() {
  if (filterFailure) std::rethrow_exception(std::exchange(filterFailure, {}));
  const std::string cause = lastCause();
  if (cause.find("version") != std::string::npos || cause.find("unknown datatype class") != std::string::npos)
    throw Error("it is damaged, or needs a newer HDF5 than {}.{}: {}", H5_VERS_MAJOR, H5_VERS_MINOR, cause);
  throwLibraryError("HDF5", cause);
}

template <class Status>
Status checked(Status status) {
  if (status < 0) fail();
  return status;
}

class Handle {
 public:
  explicit Handle(hid_t id) : id_(checked(id)) {}
  Handle(Handle&& other) noexcept : id_(other.release()) {}
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  operator hid_t() const { return id_; }
  hid_t release() { return std::exchange(id_, -1); }

 private:
  hid_t id_;
};

// Otherwise its elements hold addresses.
inline bool isSelfContained(hid_t type) {
  const H5T_class_t kind = H5Tget_class(type);
  if (kind == H5T_ARRAY) return isSelfContained(Handle(H5Tget_super(type)));
  for (int i = 0; kind == H5T_COMPOUND && i < H5Tget_nmembers(type); ++i) {
    if (!isSelfContained(Handle(H5Tget_member_type(type, i)))) return false;
  }
  return kind != H5T_VLEN && kind != H5T_REFERENCE && H5Tis_variable_str(type) <= 0;
}

}  // namespace packscope::hdf5
