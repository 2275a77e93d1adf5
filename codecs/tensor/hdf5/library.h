// The HDF5 that called the filter. A process may hold several, as wheels bring their own, and all from 1.10
// on agree on the few calls that are needed. So the filter links none. SPDX-License-Identifier: MIT
#pragma once

#include <dlfcn.h>

#include <cstdint>
#include <stdexcept>
#include <string>

namespace packscope::tensor {

class Hdf5Library {
 public:
  using Id = int64_t;

  // From any address in its code.
  explicit Hdf5Library(const void* address) {
    if (Dl_info found{}; dladdr(address, &found)) handle_ = dlopen(found.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  }
  Hdf5Library(const Hdf5Library&) = delete;
  ~Hdf5Library() {
    if (handle_) dlclose(handle_);
  }

  // Throws if it fails.
  template <class Result = int, class... Arguments>
  Result call(const char* name, Arguments... arguments) const {
    const auto function = reinterpret_cast<Result (*)(Arguments...)>(find(name));
    if (!function) throw std::runtime_error(std::string("tensor cannot write without HDF5's ") + name);
    const Result result = function(arguments...);
    if (static_cast<int64_t>(result) < 0) throw std::runtime_error(name + std::string(" failed"));
    return result;
  }

  // Puts it on HDF5's stack of errors, from which programs take their message.
  void report(const char* cause) const {
    using Push = int (*)(Id, const char*, const char*, unsigned, Id, Id, Id, const char*, ...);
    const auto push = reinterpret_cast<Push>(find("H5Epush2"));
    const auto* group = static_cast<const Id*>(find("H5E_ERR_CLS_g"));
    const auto* major = static_cast<const Id*>(find("H5E_PLINE_g"));
    const auto* minor = static_cast<const Id*>(find("H5E_CANTFILTER_g"));
    if (push && group && major && minor)
      push(0, "packscope", "tensor", 0, *group, *major, *minor, "%s", cause);
  }

 private:
  // There is no handle for an HDF5 that is part of the program itself.
  void* find(const char* name) const { return dlsym(handle_ ? handle_ : RTLD_DEFAULT, name); }

  void* handle_ = nullptr;
};

}  // namespace packscope::tensor
