#pragma once

#include <filesystem>
#include <vector>

namespace packscope {

// Loads `library` with local symbols, for good, and finds `symbol` in it or in what it needs.
void* loadSymbol(const std::filesystem::path& library, const char* symbol);

// Loads it so that whatever needs a library of its name gets this one. Throws an Error if that is not so.
void loadInPlaceOfNamesakes(const std::filesystem::path& library);

struct NeededLibrary {
  std::filesystem::path file;
  bool isDirect;
};
// Loads it, and lists what came with it apart from the languages' own, each after what that needs in turn.
std::vector<NeededLibrary> librariesNeededBy(const std::filesystem::path& library);

}  // namespace packscope
