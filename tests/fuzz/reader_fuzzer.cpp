// Linked with one reader, which must either refuse its input or list items that can be read without a fault.
// An input that starts with the separator is a folder: each file has a separator, its name and a line end.
#include <map>

#include "core/os/memory.h"
#include "core/os/temporary_file.h"
#include "readers/support/reader.h"
#include "tests/fuzz/fuzzing.h"

using namespace packscope;

namespace {

constexpr std::string_view separator = "\n====";

FileView viewOf(std::string_view content) {
  Descriptor file = createSharedMemory(0);
  appendToTemporary(file, asBytes(content));
  return {std::move(file), 0, content.size()};
}

class FuzzSource : public Source {
 public:
  explicit FuzzSource(std::string_view input) {
    file = viewOf(input);
    while (input.starts_with(separator)) {
      input.remove_prefix(separator.size());
      const std::string_view one = input.substr(0, input.find(separator));
      const size_t nameEnd = std::min(one.find('\n'), one.size());
      files_[std::string(one.substr(0, nameEnd))] = one.substr(std::min(nameEnd + 1, one.size()));
      input.remove_prefix(one.size());
    }
    for (const auto& [name, content] : files_) folder.push_back({name, content.size()});
  }

 private:
  FileView openInFolder(const std::string& name) override { return viewOf(files_.at(name)); }
  Descriptor openSpool() override { return createSharedMemory(0); }

  std::map<std::string, std::string_view> files_;
};

void readItsStart(Reader& reader, const ListedItem& item) {
  require(item.elementBytes == 0 || item.bytes <= arrayBytes(item.dimensions, item.elementBytes));
  item.fillText();
  if (item.where != ListedItem::Where::Decoded || item.bytes == 0 || !item.problem.empty() ||
      arrayBytes(item.storedChunk, item.gridUnitBytes()) > 64 * KiB)
    return;
  const Dimensions grid = item.grid();
  for (const Box& box : boxesOf(grid, 0, std::min<uint64_t>(arrayBytes(grid, 1), 200))) {
    std::vector<uint8_t> bytes(box.count() * item.gridUnitBytes());
    reader.read(item, box, bytes);
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  FuzzSource source(textOf(data, size));
  unlessRefused([&] {
    const std::unique_ptr<Reader> reader = makeReader(source);
    reader->list();
    for (const ListedItem& item : source.listing.items) readItsStart(*reader, item);
    return true;
  });
  return 0;
}
