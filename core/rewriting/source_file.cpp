#include "core/rewriting/source_file.h"

#include <unordered_map>

#include "core/base/text.h"
#include "core/datasets/chunk_shapes.h"
#include "core/datasets/spreads.h"
#include "core/os/draft.h"

namespace packscope {
namespace {

bool hasNamedAxes(const FoundItem& item) {
  return !std::ranges::all_of(item.axes, &std::string::empty, &ItemAxis::name);
}

// One reader has both HDF5 and NetCDF 4, which names its dimensions.
std::vector<FileFormat> formatsForReader(std::string_view reader, bool hasNamedAxes) {
  using enum FileFormat;
  if (reader == "zarr") return {Zarr};
  if (reader == "netcdf" || (reader == "hdf5" && hasNamedAxes)) return {NetCdf, Hdf5, Zarr};
  if (reader == "hdf5") return {Hdf5, NetCdf, Zarr};
  return {};
}

const Format* readerOf(const Contents& contents) {
  return contents.items.empty() ? contents.format : contents.items[0].origin.format;
}

}  // namespace

std::vector<FileFormat> formatsOf(const FoundItem& item) {
  return formatsForReader(item.origin.format && !item.crop ? item.origin.format->reader : "",
                          hasNamedAxes(item));
}

std::vector<FileFormat> formatsOfFile(const Contents& contents) {
  const auto isElsewhere = [&](const FoundItem& item) { return item.origin != contents.items[0].origin; };
  if (!contents.format || contents.whole || !readerOf(contents) ||
      std::ranges::any_of(contents.items, isElsewhere))
    return {};
  return formatsForReader(readerOf(contents)->reader, std::ranges::any_of(contents.items, hasNamedAxes));
}

FileWriter::FileWriter(const Contents& contents, FileFormat format, const std::stop_token& stop)
    : processes_(
          {.silence = Seconds(600), .stop = stop}) {  // A busy file system can hold up one write for long.
  static const Format hdf5{"to become HDF5", "hdf5", nullptr, Format::Kind::Items, {}, "writer"};
  static const Format converting{"to become Zarr", "netcdf_zarr", nullptr, Format::Kind::Items, {}, "writer"};
  static const Format zarr{"a Zarr store", "zarr", nullptr, Format::Kind::Folder, {}, "writer"};
  const bool isStore = readerOf(contents)->kind == Format::Kind::Folder;
  const FileTree& tree = contents.trees[0];
  origin_ = contents.items.empty() ? Origin{nullptr, &tree, isStore ? &root_ : tree.files.data()}
                                   : contents.items[0].origin;
  origin_.format = isStore ? &zarr : format == FileFormat::Zarr ? &converting : &hdf5;
}

Json FileWriter::ask(const Json& request, std::span<const uint8_t> bytes) {
  std::string packed;
  Json::to_cbor(request, packed);
  return Json::from_cbor(processes_.write(origin_, std::move(packed), bytes));
}

void FileWriter::begin(const std::filesystem::path& path, const std::vector<ArrayLayout>& layouts,
                       bool withFilters) {
  ask({{"op", "begin"}, {"path", path}, {"layouts", layouts}, {"withFilters", withFilters}});
}

void FileWriter::put(const std::vector<PutChunk>& chunks, std::span<const uint8_t> bytes) {
  ask({{"op", "put"}, {"chunks", chunks}}, bytes);
}

SourceFile::SourceFile(const std::filesystem::path& path, FileFormat wanted, const std::stop_token& stop)
    : stamp(stampOf(path)), contents(listContents(path, {.opensAll = true}, {.stop = stop})) {
  if (!contents->problems.empty()) throw Error("{}", firstFew(contents->problems, "; ", 3));
  const std::vector<FileFormat> formats = formatsOfFile(*contents);
  if (formats.empty()) {
    throw Error("{} is {}, and only NetCDF, HDF5 and Zarr are rewritten", path.string(),
                contents->format ? contents->format->title : "of no known format");
  }
  if (wanted != FileFormat::None && std::ranges::count(formats, wanted) == 0)
    throw Error("{} is {}, which cannot become {}", path.string(), readerOf(*contents)->title,
                titleOf(wanted));
  try {
    std::unordered_map<std::string, const FoundItem*> byName;
    for (const FoundItem& item : contents->items) {
      if (!item.problem.empty()) throw Error("'{}' cannot be read: {}", item.name, item.problem);
      byName[item.name] = &item;
    }
    // A store that is one array gives it no name.
    if (contents->items.size() == 1) byName[""] = contents->items.data();
    writer = std::make_unique<FileWriter>(*contents, wanted, stop);
    Outline outline = writer->outline();
    dialect = outline.dialect;
    for (WritableArray& array : outline.arrays) {
      const auto found = byName.find(validUtf8(array.name));
      if (found != byName.end())
        arrays.push_back({found->second, std::move(array), asBoundsSeeIt(*found->second)});
    }
  } catch (const Error& failure) {
    throw Error("{}: {}", path.string(), failure.what());
  }
}

FileFormat SourceFile::format() const {
  return dialect == Dialect::Hdf5     ? FileFormat::Hdf5
         : dialect == Dialect::NetCdf ? FileFormat::NetCdf
                                      : FileFormat::Zarr;
}

uint64_t SourceFile::framingOf(const SourceArray& array, uint64_t chunks) const {
  const bool hasIndex = format() != FileFormat::Zarr && chunks > 0;
  return chunks * array.written.bytesPerChunk +
         (hasIndex ? chunkIndexBytes(array.item.dimensions.size(), chunks) : 0);
}

uint64_t otherBytesOf(const SourceFile& source, bool withFilters, const std::stop_token& stop) {
  std::vector<ArrayLayout> layouts;
  for (const SourceArray& array : source.arrays) {
    layouts.push_back(
        {array.written.name, chunkOnGrid(*array.found, Cutting().in(source.format())), {true, "zlib", 1}});
  }
  const Draft empty;
  FileWriter writer(*source.contents, source.format(), stop);
  writer.outline();
  writer.begin(empty.path(), layouts, withFilters);
  writer.end();
  return stampOf(empty.path()).value_or(FileStamp()).bytes;
}

}  // namespace packscope
