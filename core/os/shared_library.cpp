#include "core/os/shared_library.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/base/error.h"

namespace packscope {
namespace {

void* openLibrary(const std::filesystem::path& library) {
  void* handle = dlopen(std::filesystem::absolute(library).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!handle) throw Error("cannot be loaded: {}", dlerror());
  return handle;
}

const link_map& mapOf(void* handle) {
  link_map* map = nullptr;
  if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &map) != 0)
    throw Error("cannot tell which libraries it uses");
  return *map;
}

std::vector<std::string> namesNeededBy(const link_map& map) {
  static constexpr std::array<std::string_view, 12> runtimes{
      "libc.",     "libm.",    "libdl.", "librt.",   "libpthread.", "libstdc++.",
      "libgcc_s.", "libgomp.", "ld-",    "libasan.", "libubsan.",   "libtsan."};
  ElfW(Addr) texts = 0;
  for (const ElfW(Dyn)* entry = map.l_ld; entry->d_tag != DT_NULL; ++entry) {
    // Not every processor's loader relocates this entry.
    if (entry->d_tag == DT_STRTAB)
      texts = entry->d_un.d_ptr + (entry->d_un.d_ptr < map.l_addr ? map.l_addr : 0);
  }
  std::vector<std::string> names;
  for (const ElfW(Dyn)* entry = map.l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag != DT_NEEDED) continue;
    const std::string name = reinterpret_cast<const char*>(texts + entry->d_un.d_val);
    if (std::ranges::none_of(runtimes, [&](std::string_view start) { return name.starts_with(start); }))
      names.push_back(name);
  }
  return names;
}

}  // namespace

void* loadSymbol(const std::filesystem::path& library, const char* symbol) {
  void* address = dlsym(openLibrary(library), symbol);
  if (!address) throw Error("does not export {}", symbol);
  return address;
}

void loadInPlaceOfNamesakes(const std::filesystem::path& library) {
  void* handle = openLibrary(library);
  if (dlopen(library.filename().c_str(), RTLD_NOW | RTLD_NOLOAD) != handle)
    throw Error("{} would not be used: it calls itself otherwise, or its namesake is loaded first",
                library.string());
}

std::vector<NeededLibrary> librariesNeededBy(const std::filesystem::path& library) {
  const std::vector<std::string> direct = namesNeededBy(mapOf(openLibrary(library)));
  std::vector<NeededLibrary> all;
  std::set<std::string> seen;
  const auto add = [&](const auto& self, const std::string& name) -> void {
    if (!seen.insert(name).second) return;
    const link_map& map = mapOf(dlopen(name.c_str(), RTLD_NOW | RTLD_NOLOAD));
    for (const std::string& deeper : namesNeededBy(map)) self(self, deeper);
    all.push_back({std::filesystem::path(map.l_name).replace_filename(std::filesystem::path(name).filename()),
                   std::ranges::count(direct, name) > 0});
  };
  for (const std::string& name : direct) add(add, name);
  return all;
}

}  // namespace packscope
