#pragma once

#include <hdf5.h>

#include "core/base/error.h"

namespace packscope::hdf5 {

[[noreturn]] inline void fail() {
  std::string cause;
  H5Ewalk2(
      H5E_DEFAULT, H5E_WALK_UPWARD,
      [](unsigned depth, const H5E_error2_t* error, void* text) {
        if (depth == 0 && error->desc) *static_cast<std::string*>(text) = error->desc;
        return herr_t{0};
      },
      &cause);
  throw Error("it is cut short or damaged: {}", cause);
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
