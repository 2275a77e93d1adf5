#include "core/reading/stored_file.h"

#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <map>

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
    std::pair<dev_t, ino_t> identity;
    bool isLink;
  };
  FolderWalk walk;
  std::vector<Found> found;
  size_t entries = 0;
  const size_t prefix = (folder / "").string().size();
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (stop.stop_requested()) throw Error("reading {} was stopped", folder.string());
    if (++entries > mostItems)
      throw Error("{} holds more than the limit of {} files", folder.string(), formatCount(mostItems));
    const std::string& path = entry.path().native();
    if (struct stat status{}; stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode)) {
      found.push_back({{path.substr(prefix), path, nullptr, 0, static_cast<uint64_t>(status.st_size)},
                       {status.st_dev, status.st_ino},
                       entry.is_symlink()});
    } else {
      walk.skipped += entry.is_symlink() || !entry.is_directory() ? 1 : 0;
    }
  }
  std::ranges::sort(found, {}, [](const Found& one) -> const std::string& { return one.file.name; });

  // In a cache the link has the telling name, and its target a hash.
  std::map<std::pair<dev_t, ino_t>, size_t> counting;
  for (size_t i = 0; i < found.size(); ++i) {
    size_t& chosen = counting.try_emplace(found[i].identity, i).first->second;
    if (found[i].isLink && !found[chosen].isLink && !fs::path(found[chosen].file.name).has_extension())
      chosen = i;
  }
  for (size_t i = 0; i < found.size(); ++i) {
    walk.isAlias.push_back(counting[found[i].identity] != i);
    walk.tree.files.push_back(std::move(found[i].file));
  }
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
