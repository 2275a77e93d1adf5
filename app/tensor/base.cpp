#include "app/tensor/base.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "app/tensor/drift.h"
#include "core/base/error.h"
#include "core/base/hash.h"

namespace packscope::pst {
namespace {

namespace fs = std::filesystem;

template <class Work>
auto onBase(const fs::path& path, Work work) try {
  return work();
} catch (const Error& failure) {
  throw Error("the base {}: {}", path.string(), failure.what());
}

InputStream openBase(const fs::path& path) {
  return onBase(path, [&] {
    std::error_code ignored;
    if (fs::is_other(path, ignored))
      throw Error("it has to be a file or a folder, as it is read out of order");
    return InputStream(path);
  });
}

// Tells most wrong files at once. Each piece has a checksum of all that it uses.
uint64_t fingerprintOf(const InputStream& file) {
  constexpr uint64_t stretches = 16, stretchBytes = 4 * KiB;
  std::vector<uint8_t> sample(stretches * stretchBytes);
  for (uint64_t i = 0; i < stretches; ++i)
    file.readAt(file.size() / stretches * i, std::span(sample).subspan(i * stretchBytes, stretchBytes));
  return xxh3(sample);
}

bool areAlike(const Layout::Array& one, const Layout::Array& other) {
  return one.type == other.type && one.dimensions == other.dimensions && one.bytes == other.bytes;
}

size_t commonStart(std::string_view one, std::string_view other) {
  return std::ranges::mismatch(one, other).in1 - one.begin();
}

}  // namespace

uint32_t BaseFiles::add(const fs::path& path, const std::string& name) {
  const size_t number = std::ranges::find(paths_, path) - paths_.begin();
  if (number < paths_.size()) return number;
  const InputStream& stream = streams_.emplace_back(openBase(path));
  paths_.push_back(path);
  listed_.push_back({name, stream.size(), onBase(path, [&] { return fingerprintOf(stream); })});
  return number;
}

// Metadata such as the step makes a header longer or shorter, so what follows it is lined up at the end.
void BaseFiles::matchHeader(std::string_view header, uint64_t baseHeaderBytes) {
  std::string earlier(baseHeaderBytes, ' ');
  streams_[0].readAt(0, {reinterpret_cast<uint8_t*>(earlier.data()), earlier.size()});
  const size_t end = header.rfind('}') + 1, earlierEnd = earlier.rfind('}') + 1,
               common = std::min(end, earlierEnd);
  constexpr size_t lengthBytes = 8;
  if (common <= lengthBytes) return;
  const size_t start = lengthBytes + commonStart(header.substr(lengthBytes, common - lengthBytes),
                                                 earlier.substr(lengthBytes));
  matches_.insert(
      matches_.begin(),
      {{0, start, 0, 0}, {end - (common - start), common - start, 0, earlierEnd - (common - start)}});
}

std::vector<Extent> BaseFiles::extentsOf(uint64_t offset, std::span<const uint8_t> bytes) const {
  if (mayDrift_)
    return offset < listed_[0].bytes ? extentsLike(bytes, streams_[0], offset) : std::vector<Extent>();
  std::vector<Extent> extents;
  const uint64_t end = offset + bytes.size();
  const auto addUpTo = [&](uint64_t to, uint32_t file, uint64_t from) {
    append(extents, {file, static_cast<uint32_t>(to - std::exchange(offset, to)), from});
  };
  auto match =
      std::ranges::partition_point(matches_, [&](const Match& m) { return m.offset + m.bytes <= offset; });
  for (; match != matches_.end() && match->offset < end; ++match) {
    addUpTo(std::max(match->offset, offset), Extent::zeros, 0);
    addUpTo(std::min(match->offset + match->bytes, end), match->file,
            match->baseOffset + (offset - match->offset));
  }
  if (!extents.empty()) addUpTo(end, Extent::zeros, 0);
  return extents;
}

void BaseFiles::read(std::span<const Extent> extents, std::span<uint8_t> into) const {
  const auto require = [](bool isPossible) {
    if (!isPossible) throw Error("it is damaged: a piece names bytes that its base cannot have");
  };
  for (const Extent& extent : extents) {
    require(extent.bytes <= into.size());
    const std::span part = into.first(extent.bytes);
    into = into.subspan(extent.bytes);
    if (extent.file == Extent::zeros) {
      std::memset(part.data(), 0, part.size());
      continue;
    }
    require(extent.file < listed_.size() && extent.offset <= listed_[extent.file].bytes &&
            extent.bytes <= listed_[extent.file].bytes - extent.offset);
    onBase(paths_[extent.file], [&] {
      if (streams_[extent.file].readAt(extent.offset, part) < part.size())
        throw Error("it changed while it was being read");
    });
  }
  require(into.empty());
}

void BaseFiles::refuse(std::span<const Extent> extents) const {
  std::vector<std::string> names;
  for (size_t file = 0; file < paths_.size(); ++file) {
    if (std::ranges::count(extents, file, &Extent::file)) names.push_back(paths_[file].string());
  }
  throw Error("wrong base: {} has the size of the file that it was compressed against, but other bytes",
              fmt::join(names, " or "));
}

void BaseFiles::checkUnchanged() const {
  for (size_t file = 0; file < paths_.size(); ++file) {
    if (!streams_[file].isUnchangedAt(paths_[file]))
      throw Error("the base {} changed while it was being read", paths_[file].string());
  }
}

Base::Base(fs::path path) : path_(std::move(path)) {
  std::error_code ignored;
  isFolder_ = fs::is_directory(path_, ignored);
  if (!isFolder_ && path_.extension() == suffix && openBase(path_).peek(magic.size()) == magic)
    throw Error("the base {} is compressed; restore it first", path_.string());
  if (!isFolder_) openBase(path_);
}

bool Base::includes(const fs::path& file, const fs::path& name) const {
  std::error_code ignored;
  if (!isFolder_) return isSameFile(path_, file);
  const fs::path counterpart = pathOf(name);
  if (fs::is_symlink(counterpart, ignored) && !fs::is_symlink(file, ignored) && isSameFile(counterpart, file))
    return true;
  for (fs::path above = fs::weakly_canonical(fs::absolute(file), ignored); above.has_relative_path();) {
    if (fs::equivalent(above = above.parent_path(), path_, ignored)) return true;
  }
  return false;
}

const Base::Contents& Base::contentsOf(const fs::path& name) {
  const std::lock_guard lock(mutex_);
  if (const auto known = shards_.find(name); known != shards_.end()) return known->second;
  InputStream file = openBase(pathOf(name));
  Layout layout = onBase(pathOf(name), [&] { return layoutOf(file, {}, Needs::Tensors, [](auto&) {}); });
  Contents& contents = shards_[name] = {std::move(layout), file.size()};
  contents.byName.reserve(contents.layout.arrays.size());
  for (const Layout::Array& array : contents.layout.arrays) {
    if (contents.layout.hasTensors && array.offset + array.bytes <= contents.bytes)
      contents.byName[array.name] = &array;
  }
  return contents;
}

// The most alike names come first, since a model and its average have the same tensors.
std::vector<fs::path> Base::shardsBeside(const fs::path& name) const {
  if (!isFolder_) return {name};
  std::vector<std::pair<ptrdiff_t, fs::path>> ranked;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(path_ / name.parent_path(), ignored)) {
    const fs::path other = name.parent_path() / entry.path().filename();
    if ((other == name || other.extension() == ".safetensors") && entry.is_regular_file(ignored))
      ranked.emplace_back(-commonStart(other.native(), name.native()), other);
  }
  std::ranges::sort(ranked);
  std::vector<fs::path> names;
  for (const auto& entry : ranked) names.push_back(entry.second);
  return names;
}

void Base::matchTensors(const fs::path& name, InputStream& input, const Layout& layout, BaseFiles& files) {
  struct Shard {
    fs::path name;
    const Contents* contents = nullptr;
    std::optional<uint32_t> number{};
  };
  std::vector<Shard> shards;
  for (const fs::path& other : shardsBeside(name)) shards.push_back({other});
  uint64_t baseHeaderBytes = 0;
  for (const Layout::Array& tensor : layout.arrays) {
    for (Shard& shard : shards) {
      if (!shard.contents) shard.contents = &contentsOf(shard.name);
      const auto found = shard.contents->byName.find(tensor.name);
      if (found == shard.contents->byName.end() || !areAlike(tensor, *found->second)) continue;
      if (!shard.number) shard.number = files.add(pathOf(shard.name), shard.name);
      if (files.matches_.empty()) baseHeaderBytes = shard.contents->layout.arrays[0].offset;
      files.matches_.push_back({tensor.offset, tensor.bytes, *shard.number, found->second->offset});
      break;
    }
  }
  if (baseHeaderBytes) files.matchHeader(input.peek(layout.arrays[0].offset), baseHeaderBytes);
}

BaseFiles Base::match(const fs::path& inputName, InputStream& input, const Layout& layout) {
  const fs::path name = isFolder_ ? inputName : path_.filename();
  BaseFiles files;
  if (layout.hasTensors) matchTensors(name, input, layout, files);
  std::error_code ignored;
  if (!files.matches_.empty() || layout.arrays.empty() || !fs::is_regular_file(pathOf(name), ignored))
    return files;

  // Two arrays are lined up at their starts, with or without a header. Anything else goes byte by byte.
  const Contents& earlier = contentsOf(name);
  if (layout.hasTensors && earlier.layout.hasTensors) return files;
  const bool areArrays = !layout.hasTensors && !earlier.layout.hasTensors;
  const uint64_t start = areArrays ? layout.arrays[0].offset : 0;
  const uint64_t baseStart = areArrays ? earlier.layout.arrays[0].offset : 0;
  if (earlier.bytes <= baseStart) return files;
  files.matches_.push_back({start, earlier.bytes - baseStart, files.add(pathOf(name), name), baseStart});
  files.mayDrift_ = layout.contents == untyped && baseStart == 0;
  return files;
}

BaseFiles Base::open(const std::vector<BaseFile>& listed) const {
  if (!isFolder_ && listed.size() > 1)
    throw Error("it was compressed against {}, so --base has to name their folder", describe(listed));
  BaseFiles files;
  for (const BaseFile& wanted : listed) {
    const fs::path name = wanted.name;
    if (name.is_absolute() || std::count(name.begin(), name.end(), "..") > 0)
      throw Error("it is damaged: it names a base outside the folder");
    const uint32_t number = files.add(pathOf(name), name);
    const BaseFile& found = files.listed_[number];
    if (found.bytes != wanted.bytes) {
      throw Error("wrong base: {} has {} bytes, but it was compressed against {} of {} bytes",
                  pathOf(name).string(), formatCount(found.bytes), wanted.name, formatCount(wanted.bytes));
    }
    if (found.fingerprint != wanted.fingerprint) files.refuse({{{.file = number}}});
  }
  return files;
}

}  // namespace packscope::pst
