// Needs: PACKAGE libblosc-dev CONDA blosc HEADER blosc.h LINK blosc
// Zarr 2 and 3 to the same format. Every file is copied, but for the chunks and the metadata of the arrays
// that get a new layout, and the consolidated metadata that repeats theirs.
#include "readers/zarr/stored_array.h"
#include "writers/zarr_store/json_text.h"
#include "writers/zarr_store/recoding.h"
#include "writers/zarr_store/store_writer.h"

namespace packscope {
namespace {

using namespace zarr;

bool isStock(const Array& array) {
  return std::ranges::all_of(array.codecs, [&](const Codec& codec) { return codec.isStock(array.format); });
}

bool canBeRecoded(const Array& array) {
  return array.problem.empty() && array.elementBytes > 0 && array.isFillKnown;
}

bool isLarge(const Array& array) {
  return !array.shape.empty() && arrayBytes(array.shape, array.elementBytes) >= leastCompressedBytes;
}

WritableArray outlineOf(const std::string& name, const Array& array) {
  const uint64_t checksums = std::ranges::count_if(array.codecs, &Codec::isChecksum);
  return {.name = name,
          .padding = paddingText(array.fill),
          .swappedWordBytes = array.swappedWordBytes(),
          .bytesPerChunk = 4 * checksums + (array.shard.empty() ? 0 : indexEntryBytes),
          .canBeKept = true,
          .isStock = isStock(array)};
}

class ZarrToZarr : public StoreWriter {
 public:
  explicit ZarrToZarr(Source& opened) : StoreWriter(opened) {
    for (const auto& [name, bytes] : source.folder) {
      if (!isSafeName(name)) throw Error("its member '{}' has no safe name for a file", printable(name));
      if (!isMetadata(source, name)) continue;
      source.keepAlive();
      if (name.ends_with("zarr.json")) dialect_ = Dialect::Zarr3;
      const JsonHeader metadata = fileNamed(name).json;
      if (name.ends_with(".zgroup") || textOf(metadata, "node_type") == "group") continue;
      const std::string folder = folderOf(name);
      if (const std::optional<Array> array = about("file", name, [&] { return parseArray(metadata); }))
        arrays_.emplace(folder.substr(0, folder.size() - 1), *array);
    }
  }

  Outline outline() override {
    Outline outline{dialect_};
    for (const auto& [name, array] : arrays_) {
      if (canBeRecoded(array) && isLarge(array)) outline.arrays.push_back(outlineOf(name, array));
    }
    return outline;
  }

  void begin(const std::filesystem::path& path, std::vector<ArrayLayout> layouts, bool withFilters) override {
    OutputFolder& folder = start(path);
    renewed_.clear();
    isOldChunk_.assign(source.folder.size(), false);
    std::map<std::string, Array> others = arrays_;
    for (const ArrayLayout& layout : layouts) {
      laidOut.push_back(about("array", layout.name, [&] { return layOut(folder, layout); }));
      others.erase(layout.name);
    }
    for (const auto& other : others) {
      if (!withFilters && !isStock(other.second) && canBeRecoded(other.second))
        about("array", other.first, [&] { storePlainly(folder, other.first, other.second); });
    }
    for (const auto& [name, text] : renewed_) folder.write(name, asBytes(text));
    for (size_t i = 0; i < source.folder.size(); ++i) {
      if (!isOldChunk_[i] && !renewed_.contains(source.folder[i].name)) copy(folder, source.folder[i]);
    }
  }

 private:
  // Each costs a round trip to Packscope, and a store may have thousands.
  const JsonFile& fileNamed(const std::string& name) {
    return files_.try_emplace(name, source, name).first->second;
  }

  ChunkFiles layOut(OutputFolder& into, const ArrayLayout& layout) {
    const Array& old = arrays_.at(layout.name);
    const std::string folder = folderOfArray(layout.name);
    // A migrated array has both, for the same chunks.
    for (const char* name : {".zarray", "zarr.json"}) {
      if (const std::string text = fileNamed(folder + name).text; !text.empty())
        renewed_[folder + name] = recoded(text, old, layout);
    }
    if (layout.errorBound > 0 && renewed_.contains(folder + ".zarray")) {
      renewed_[folder + ".zattrs"] = withErrorBound(fileNamed(folder + ".zattrs").text, layout.errorBound);
    }
    // Chunks that a shrinking left beyond its end go too, or they might pass for new ones.
    const auto& files = source.folder;
    for (auto file = std::ranges::lower_bound(files, folder, {}, &reader_protocol::NamedSize::name);
         file != files.end() && file->name.starts_with(folder); ++file) {
      if (old.positionOf(file->name.substr(folder.size()))) isOldChunk_[file - files.begin()] = true;
    }
    source.keepAlive();
    return {into, folder, renewed_.at(folder + (old.format == 2 ? ".zarray" : "zarr.json"))};
  }

  // An array that is too small or too empty to get a layout must not need a plug-in either.
  void storePlainly(OutputFolder& into, const std::string& name, const Array& array) {
    StoredArray stored(array, folderOfArray(name), source);
    if (stored.findWritten().numbers.empty()) return void(layOut(into, {name, array.chunk}));
    if (isLarge(array)) return;
    std::vector<uint8_t> bytes(arrayBytes(array.shape, array.elementBytes));
    stored.read(Box::whole(array.shape.empty() ? Dimensions{1} : array.shape), bytes);
    swapWords(bytes, array.swappedWordBytes());
    layOut(into, {name, array.shape}).put(Dimensions(array.shape.size()), bytes);
  }

  void copy(OutputFolder& into, const reader_protocol::NamedSize& file) {
    const std::string& name = file.name;
    const std::string folder = folderOf(name);
    if (!renewed_.empty() && name == folder + ".zmetadata")
      return into.write(name, asBytes(renewedInFormat2(fileNamed(name).text, folder)));
    if (!renewed_.empty() && name == folder + "zarr.json")
      return into.write(name, asBytes(renewedInFormat3(fileNamed(name).text, folder)));
    into.copy(source, file);
  }

  std::string renewedInFormat2(const std::string& consolidated, const std::string& folder) const {
    const std::string list = membersOf(consolidated)["metadata"];
    const JsonMembers entries = membersOf(list);
    JsonMembers changes;
    for (const auto& [name, text] : renewed_) {
      if (!name.starts_with(folder) || name.ends_with("zarr.json")) continue;
      const std::string key = name.substr(folder.size());
      if (entries.contains(folderOf(key) + ".zarray")) changes[key] = trimmed(text);
    }
    return changes.empty() ? consolidated
                           : withMembers(consolidated, {{"metadata", withMembers(list, changes)}});
  }

  // A group's entry may have entries of its own.
  std::string renewedInFormat3(const std::string& group, const std::string& folder) const {
    const std::string consolidated = membersOf(group)["consolidated_metadata"];
    const std::string list = membersOf(consolidated)["metadata"];
    JsonMembers entries = membersOf(list);
    if (entries.empty()) return group;
    for (auto& [key, entry] : entries) {
      const auto found = renewed_.find(folder + key + "/zarr.json");
      entry = found != renewed_.end() ? trimmed(found->second) : renewedInFormat3(entry, folder + key + '/');
    }
    return withMembers(group, {{"consolidated_metadata",
                                withMembers(consolidated, {{"metadata", withMembers(list, entries)}})}});
  }

  Dialect dialect_ = Dialect::Zarr2;
  std::map<std::string, JsonFile> files_;
  std::map<std::string, Array> arrays_;
  std::map<std::string, std::string> renewed_;  // The texts of files of metadata.
  std::vector<bool> isOldChunk_;                // For each of the source's files.
};

}  // namespace

PACKSCOPE_WRITER(ZarrToZarr)

}  // namespace packscope
