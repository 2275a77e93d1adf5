#include "core/os/shared_library.h"

#include <dlfcn.h>

#include "core/base/error.h"

namespace packscope {

void* loadSymbol(const std::filesystem::path& library, const char* symbol) {
  void* handle = dlopen(std::filesystem::absolute(library).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!handle) throw Error("cannot be loaded: {}", dlerror());
  void* address = dlsym(handle, symbol);
  if (!address) throw Error("does not export {}", symbol);
  return address;
}

}  // namespace packscope
