#include "core/reading/stored_file.h"

#include <zlib.h>

#include <algorithm>
#include <numeric>

#include "core/base/error.h"
#include "core/items/item.h"
#include "core/os/files.h"
#include "core/os/memory.h"
#include "core/os/temporary_file.h"

namespace packscope {

namespace fs = std::filesystem;

const Descriptor& Spool::forAppending() {
  if (!file_) file_ = createTemporaryFile();
  return file_;
}

uint64_t Spool::size() const { return file_ ? sizeOf(file_) : 0; }

void Spool::shrinkTo(uint64_t bytes) {
  if (file_) truncate(file_, bytes);
}

void Spool::settle() {
  const uint64_t bytes = size();
  if (bytes > 16 * MiB) return;
  if (bytes > 0) {
    settled_ = std::make_unique<SharedBytes>(bytes);
    const FilePlace place = settled_->open();
    readAt(file_, 0, Mapping::writable(place.file, bytes, place.offset).bytes(), "a temporary file");
  }
  file_ = Descriptor();
}

FilePlace Spool::open() const { return settled_ ? settled_->open() : FilePlace{file_.duplicate()}; }

FilePlace StoredFile::open() const {
  FilePlace place = spool ? spool->open() : FilePlace{InputFile(path).release()};
  place.offset += offset;
  return place;
}

std::string StoredFile::textAt(uint64_t place, uint64_t mostBytes) const {
  std::string text(std::min(bytes - place, mostBytes), '\0');
  const FilePlace opened = open();
  readAt(opened.file, opened.offset + place, {reinterpret_cast<uint8_t*>(text.data()), text.size()}, "it");
  return text;
}

void StoredFile::verify(const std::stop_token& stop) const {
  uLong sum = 0;
  for (uint64_t place = 0; place < bytes; place += MiB) {
    if (stop.stop_requested()) throw Error("reading it was stopped");
    const std::string piece = textAt(place, MiB);
    sum = crc32_z(sum, reinterpret_cast<const Bytef*>(piece.data()), piece.size());
  }
  if (sum != crc32) throw Error("it is damaged: the checksum of '{}' in the zip is wrong", name);
}

const StoredFile* FileTree::find(std::string_view name) const {
  const auto found = std::ranges::lower_bound(files, name, {}, &StoredFile::name);
  return found != files.end() && found->name == name ? &*found : nullptr;
}

std::span<const StoredFile> FileTree::under(std::string_view prefix) const {
  const auto first = std::ranges::lower_bound(files, prefix, {}, &StoredFile::name);
  return {first, std::partition_point(first, files.end(),
                                      [&](const StoredFile& file) { return file.name.starts_with(prefix); })};
}

FolderWalk walkFolder(const fs::path& folder, const std::stop_token& stop) {
  struct Found {
    StoredFile file;
    std::pair<uint64_t, uint64_t> identity;
    bool isLink;
  };
  FolderWalk walk;
  std::vector<Found> found;
  size_t entries = 0;
  const std::string prefix = folder / "";
  forEachEntry(folder, [&](const FolderEntry& entry) {
    if (stop.stop_requested()) throw Error("reading {} was stopped", folder.string());
    if (++entries > mostItems)
      throw Error("{} holds more than the limit of {} files", folder.string(), formatCount(mostItems));
    walk.skipped += entry.kind == FolderEntry::Kind::Other;
    if (entry.kind != FolderEntry::Kind::File) return;
    walk.stamp.add(entry.stamp);
    found.push_back(
        {{entry.name, prefix + entry.name, nullptr, 0, entry.stamp.bytes}, entry.identity, entry.isLink});
  });
  std::vector<Found*> byName;
  for (Found& one : found) byName.push_back(&one);
  std::ranges::sort(byName, [](const Found* a, const Found* b) { return a->file.name < b->file.name; });

  std::vector<size_t> byIdentity(found.size());
  std::iota(byIdentity.begin(), byIdentity.end(), 0);
  std::ranges::stable_sort(byIdentity, {}, [&](size_t i) { return byName[i]->identity; });
  walk.isAlias.assign(found.size(), true);
  size_t chosen = 0;
  for (const size_t& i : byIdentity) {
    const Found& other = *byName[chosen];
    const bool isFirst = &i == byIdentity.data() || byName[i]->identity != other.identity;
    // In a cache the link has the telling name, and its target a hash.
    if (!isFirst && (!byName[i]->isLink || other.isLink || fs::path(other.file.name).has_extension()))
      continue;
    if (!isFirst) walk.isAlias[chosen] = true;
    walk.isAlias[chosen = i] = false;
  }
  walk.tree.files.reserve(found.size());
  for (Found* one : byName) walk.tree.files.push_back(std::move(one->file));
  return walk;
}

std::string confinedName(const std::string& name) {
  const fs::path path(name);
  if (path.is_absolute() || std::ranges::count(path, "..") > 0 || name.find('\0') != std::string::npos)
    throw Error("it names the file '{}', which lies outside its folder", name);
  return path.lexically_normal();
}

StoredFile fileBeside(const fs::path& path, const std::string& name) {
  const fs::path beside = fs::absolute(path).parent_path() / name;
  const uint64_t bytes = InputFile(beside).size();
  // In a model cache both files are links into another folder.
  const auto holdsIt = [real = fs::canonical(beside).string()](const fs::path& folder) {
    return real.starts_with((folder / "").string());
  };
  if (!holdsIt(fs::canonical(fs::absolute(path).parent_path())) &&
      !holdsIt(fs::canonical(path).parent_path()))
    throw Error("it names the file '{}', which is a link to outside its folder", name);
  return {name, beside, nullptr, 0, bytes};
}

}  // namespace packscope
