#pragma once

#include <hdf5.h>

#include "readers/support/reader.h"

namespace packscope::hdf5 {

// What one of our filters threw, which may not pass through the library.
inline std::exception_ptr filterFailure;

[[noreturn]] inline void fail() {
  if (filterFailure) std::rethrow_exception(std::exchange(filterFailure, {}));
  std::string cause;
  H5Ewalk2(
      H5E_DEFAULT, H5E_WALK_UPWARD,
      [](unsigned depth, const H5E_error2_t* error, void* text) {
        if (depth == 0 && error->desc) *static_cast<std::string*>(text) = error->desc;
        return herr_t{0};
      },
      &cause);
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
  Handle(const Handle&) = delete;
  ~Handle() { H5Idec_ref(id_); }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

}  // namespace packscope::hdf5
