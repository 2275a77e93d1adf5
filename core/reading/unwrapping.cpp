#include "core/reading/unwrapping.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/text.h"

namespace packscope {
namespace {

using reader_protocol::PastLimit;
using Where = ListedItem::Where;

std::string folderOf(const std::string& name) { return name.substr(0, name.rfind('/') + 1); }

// "data.nc.gz" holds "data.nc".
std::string unwrappedName(const std::string& name) { return std::filesystem::path(name).stem(); }

void checkWithin(const ListedItem& item, uint64_t fileBytes) {
  if (item.offset <= fileBytes && item.bytes <= fileBytes - item.offset) return;
  throw Error("it is cut short: '{}' needs {} bytes from byte {}, but its file ends at {}", item.name,
              formatCount(item.bytes), formatCount(item.offset), formatCount(fileBytes));
}

// Items that share their bytes would make a small file look endless.
void checkPlaces(const Listing& listing, uint64_t fileBytes) {
  uint64_t left = fileBytes;
  for (const ListedItem& item : listing.items) {
    if (item.where != Where::InFile || !item.locator.empty() || item.bytes == 0) continue;
    checkWithin(item, fileBytes);
    if (item.bytes > left) throw Error("it is damaged: its items overlap");
    left -= item.bytes;
  }
}

// What a library would decode from the start of a file cannot be trusted.
void keepStartOf(Listing& listing, uint64_t fileBytes) {
  std::erase_if(listing.items,
                [](const ListedItem& item) { return item.where != Where::InFile || !item.locator.empty(); });
  for (ListedItem& item : listing.items) item.keepStart(fileBytes - std::min(item.offset, fileBytes));
}

uint64_t storedBytesOf(const auto& items) {
  uint64_t bytes = 0;
  for (const Item& item : items) bytes += item.storedBytes;
  return bytes;
}

// Sorts them too. A member is replaced by adding another of its name.
void keepLastOfEachName(Listing& members) {
  std::vector<ListedItem>& items = members.items;
  std::ranges::reverse(items);
  std::ranges::stable_sort(items, {}, &Item::name);
  const auto earlier =
      std::unique(items.begin(), items.end(), [](const Item& a, const Item& b) { return a.name == b.name; });
  if (earlier != items.end()) {
    members.notes.push_back(fmt::format("left out: {} that a later one of the same name replaces",
                                        counted(items.end() - earlier, "member", "members")));
  }
  items.erase(earlier, items.end());
}

}  // namespace

void Unwrapper::Yield::take(Yield other, const std::string& name) {
  for (FoundItem& item : other.items) {
    if (!name.empty()) item.name = item.name.empty() ? name : name + '/' + item.name;
    for (ItemAxis& axis : item.axes) {
      for (std::string* named : {&axis.coordinate, &axis.latitudes}) {
        if (!name.empty() && !named->empty()) named->insert(0, name + '/');
      }
    }
    items.push_back(std::move(item));
  }
  for (const std::string& note : other.notes) notes.push_back(name.empty() ? note : name + ": " + note);
  for (const std::string& problem : other.problems)
    problems.push_back(name.empty() ? problem : name + ": " + problem);
}

// Items that are decoded get the mean of their files.
void Unwrapper::Level::addWrapping(Yield& yield, std::span<const StoredFile> own) const {
  if (wrapping.empty()) return;
  std::set<const StoredFile*> files(yield.claimed.begin(), yield.claimed.end());
  for (size_t i = 0; yield.claimed.empty() && i < own.size(); ++i) files.insert(&own[i]);
  double stored = 0;
  double bytes = 0;
  std::string method = "raw";
  for (const StoredFile* file : files) {
    const ListedItem& member = wrapping[file - tree.files.data()];
    stored += static_cast<double>(member.storedBytes);
    bytes += static_cast<double>(member.bytes);
    if (member.storedAs != "raw") method = member.storedAs;
  }
  for (FoundItem& item : yield.items) {
    if (method == "raw") return;
    if (item.where == Where::InFile && item.origin.tree == &tree) {
      item.takeShareOf(wrapping[item.origin.file - tree.files.data()], item.offset);
    } else {
      item.storedPerFileByte *= stored / std::max(bytes, 1.0);
      item.storedBytes = std::llround(static_cast<double>(item.storedBytes) * stored / std::max(bytes, 1.0));
    }
    item.storedAs = item.storedAs.starts_with("raw") ? method + item.storedAs.substr(3)
                                                     : item.storedAs + ", then " + method;
  }
}

void Unwrapper::listFile(const FileTree& lone, const TimeSlot& time) {
  time_ = time;
  lone_ = &lone;
  keep(fromFile({lone}, lone.files[0]));
}

void Unwrapper::listFolder(const FileTree& tree, const std::vector<bool>& isAlias, const TimeSlot& time) {
  time_ = time;
  keep(fromTree({tree}, isAlias));
}

void Unwrapper::keep(Yield yield) {
  const std::filesystem::path path =
      (std::filesystem::absolute(contents_.path) / "").lexically_normal().parent_path();
  for (FoundItem& item : yield.items) {
    if (item.name.empty()) item.name = yield.format ? path.stem() : path.filename();
  }
  contents_.format = yield.format;
  contents_.items = std::move(yield.items);
  contents_.notes = std::move(yield.notes);
  contents_.problems = std::move(yield.problems);
}

Unwrapper::Yield Unwrapper::plain(const Level& level, const StoredFile& file) const {
  if (file.bytes == 0) return {};
  FoundItem item{ListedItem::bytesAt("", 0, file.bytes), {nullptr, &level.tree, &file}};
  if (!contents_.options.type.empty()) item.type = contents_.options.type;
  return {{std::move(item)}};
}

bool Unwrapper::opens(const Format& format, const std::string& name) const {
  const OpeningOptions& options = contents_.options;
  if (options.opensAll || !options.type.empty()) return options.opensAll;
  if (options.unasked != OpeningOptions::Unasked::FiveEndings)
    return options.unasked == OpeningOptions::Unasked::AllButTars && !format.isTar();
  static const std::set<std::string> endings{".npy", ".safetensors", ".png", ".jpg", ".jpeg"};
  return endings.contains(lowercase(std::filesystem::path(name).extension().string()));
}

void Unwrapper::noteBytesInNoItem(Yield& yield, uint64_t fileBytes, uint64_t storedBytes) {
  const auto whole = static_cast<double>(fileBytes);
  const double rest = whole - static_cast<double>(storedBytes);
  constexpr size_t mostNamed = 5;
  if (contents_.isPartial || !isMuchInNoItem(rest, whole) || ++filesWithMuchInNoItem_ > mostNamed) return;
  yield.notes.push_back(
      fmt::format("{} of its {} are in no item, and are not measured: headers, attributes, free space or "
                  "what is left out",
                  formatBytes(rest), formatBytes(whole)));
}

void Unwrapper::noteUnopened(const std::string& name, const Format& format) {
  if (contents_.unopened.count++ == 0) contents_.unopened = {1, name, &format};
}

Unwrapper::Yield Unwrapper::fromFile(const Level& level, const StoredFile& file, bool mayBeIndex) {
  const OpeningOptions& options = contents_.options;
  if (file.bytes == 0 || (!options.opensAll && !options.type.empty())) return plain(level, file);
  const std::string start = file.start(signatureBytes);
  if (isGitLfsPointer(start))
    throw Error("it is a Git LFS pointer, not the data; 'git lfs pull' gets the file");
  const Format* format = formatOfFile(file.name, start);
  if (!format)
    format = formatBehindUserBlock(file.bytes, [&](uint64_t offset) { return file.textAt(offset, 8); });
  if (!format) return plain(level, file);
  if (!opens(*format, file.name)) {
    noteUnopened(file.name, *format);
    return plain(level, file);
  }
  if (format->kind == Format::Kind::Index && !mayBeIndex) throw Error("it is another index");
  return fromReader(level, {format, &level.tree, &file});
}

Unwrapper::Yield Unwrapper::fromReader(const Level& level, const Origin& origin) {
  hasAskedReader_ = true;
  // What a wrapper holds needs time too.
  Listing listing = readers_.list(origin, contents_.spool, contents_.inputBytes, contents_.options.newPages,
                                  time_.first(origin.format->kind == Format::Kind::Wrapper ? 0.7 : 1));
  contents_.isOpened = true;
  contents_.isPartial |= listing.isPartial;
  if (origin.file->isStartOnly) keepStartOf(listing, origin.file->bytes);
  if ((listed_ += listing.items.size()) > 2 * mostItems)
    throw PastLimit("it holds more than the limit of {} items", formatCount(mostItems));
  if (origin.format->kind == Format::Kind::Index) return fromIndex(level, origin, listing);
  checkPlaces(listing, origin.file->bytes);
  if (origin.format->kind == Format::Kind::Wrapper) return fromWrapper(level, origin, std::move(listing));

  Yield yield{.notes = std::move(listing.notes), .format = origin.format};
  for (size_t i = 0; i < listing.items.size(); ++i) {
    if (listing.items[i].bytes == 0) continue;
    FoundItem& item = yield.items.emplace_back(FoundItem{std::move(listing.items[i]), origin});
    if (item.name.empty() && listing.items.size() > 1) item.name = std::to_string(i);
    if (item.where == Where::InFile && !item.locator.empty()) {
      item.origin.file = yield.claimed.emplace_back(&sibling(origin, item.locator));
      checkWithin(item, item.origin.file->bytes);
    }
  }
  std::set<const StoredFile*> files(yield.claimed.begin(), yield.claimed.end());
  files.insert(origin.file);
  if (origin.format->kind == Format::Kind::Folder) {
    for (const StoredFile& file : level.tree.under(origin.file->name)) files.insert(&file);
  }
  uint64_t fileBytes = 0;
  for (const StoredFile* file : files) fileBytes += file->bytes;
  noteBytesInNoItem(yield, fileBytes, storedBytesOf(yield.items));
  return yield;
}

const StoredFile& Unwrapper::sibling(const Origin& origin, const std::string& name) {
  const std::string confined = confinedName(name);
  if (origin.tree == lone_ && !origin.file->spool) {
    const bool isKnown = !contents_.looseFiles.empty() && contents_.looseFiles.back().name == confined;
    return isKnown ? contents_.looseFiles.back()
                   : contents_.looseFiles.emplace_back(fileBeside(origin.file->path, confined));
  }
  const StoredFile* found = origin.tree->find(folderOf(origin.file->name) + confined);
  if (!found) throw Error("it needs the file '{}', which is not there", name);
  return *found;
}

Unwrapper::Yield Unwrapper::fromIndex(const Level& level, const Origin& origin, const Listing& shards) {
  Yield yield{.format = origin.format};
  for (const ListedItem& shard : shards.items) {
    const StoredFile& file = *yield.claimed.emplace_back(&sibling(origin, shard.locator));
    try {
      if (file.bytes == 0) throw Error("it is empty");
      if (shard.bytes == 0) {
        yield.take(fromFile(level, file, false), "");
      } else {
        checkWithin(shard, file.bytes);
        const StoredFile& part = contents_.looseFiles.emplace_back(
            StoredFile{file.name, file.path, file.spool, file.offset + shard.offset, shard.bytes});
        yield.take(fromFile(level, part, false), shard.name);
      }
    } catch (const PastLimit&) {
      throw;
    } catch (const Error& failure) {
      throw Error("its shard {}: {}", shard.locator, failure.what());
    }
  }
  return yield;
}

Unwrapper::Yield Unwrapper::fromWrapper(const Level& level, const Origin& origin, Listing members) {
  if (level.depth == deepestNesting)
    throw PastLimit("it is nested past the limit of {} levels", deepestNesting);
  const bool isLone = members.items.size() == 1 && members.items[0].name.empty();
  for (ListedItem& member : members.items) {
    if (member.name.starts_with("./")) member.name.erase(0, 2);
    if (member.name.empty()) member.name = unwrappedName(origin.file->name);
  }
  keepLastOfEachName(members);
  const uint64_t storedBytes = storedBytesOf(members.items);
  FileTree& tree = contents_.trees.emplace_back();
  for (const ListedItem& member : members.items) {
    const StoredFile& outer = *origin.file;
    tree.files.push_back(
        member.where == Where::InSpool
            ? StoredFile{member.name, {}, &contents_.spool, member.offset, member.bytes}
            : StoredFile{member.name, outer.path, outer.spool, outer.offset + member.offset, member.bytes});
    tree.files.back().crc32 = member.checksum.value;
    tree.files.back().isStartOnly = member.isStartOnly;
  }
  const Level inner{tree, level.depth + 1, std::move(members.items)};
  Yield yield = isLone ? fromFile(inner, tree.files[0]) : fromTree(inner, {});
  if (isLone) {
    // The wrapper may know which array its plain bytes are.
    if (const Item& array = inner.wrapping[0]; array.type != untyped && !yield.format && !yield.items.empty())
      std::tie(yield.items[0].type, yield.items[0].dimensions, yield.items[0].elementBytes) =
          std::tie(array.type, array.dimensions, array.elementBytes);
    inner.addWrapping(yield, tree.files);
  }
  yield.claimed.clear();
  if (members.isPartial) yield.problems.clear();  // They may come of what is missing.
  std::ranges::move(members.notes, std::back_inserter(yield.notes));
  noteBytesInNoItem(yield, origin.file->bytes, storedBytes);
  if (!yield.format) yield.format = origin.format;
  return yield;
}

Unwrapper::Yield Unwrapper::fromTree(const Level& level, const std::vector<bool>& isAlias) {
  const std::vector<StoredFile>& files = level.tree.files;
  std::vector<Origin> stores = storesIn(level.tree);
  std::erase_if(stores, [this](const Origin& store) {
    if (opens(*store.format, store.file->name)) return false;
    if (contents_.options.type.empty()) noteUnopened(store.file->name, *store.format);
    return true;
  });
  // A store that is all there is counts as the file or folder itself.
  if (stores.size() == 1 && level.tree.under(stores[0].file->name).size() == files.size()) {
    Yield yield = fromReader(level, stores[0]);
    level.addWrapping(yield, files);
    return yield;
  }
  contents_.hasSeveralFiles = true;

  std::vector<std::pair<const StoredFile*, Yield>> yields;
  std::set<const StoredFile*> claimed;
  auto store = stores.begin();
  const TimeSlot time = time_.rest();
  double allBytes = 0;
  for (const StoredFile& file : files) allBytes += static_cast<double>(file.bytes);
  double seenBytes = 0;
  for (size_t i = 0; i < files.size();) {
    if (stop_.stop_requested()) throw Error("reading it was stopped");
    const bool isStore = store != stores.end() && files[i].name.starts_with(store->file->name);
    const Origin entry = isStore ? *store++ : Origin{nullptr, &level.tree, &files[i]};
    const std::span<const StoredFile> own =
        isStore ? level.tree.under(entry.file->name) : std::span(&files[i], 1);
    const bool counts = isStore || isAlias.empty() || !isAlias[i];
    i += own.size();
    for (const StoredFile& file : own) seenBytes += static_cast<double>(file.bytes);
    time_ = time.forWork(std::max(seenBytes / std::max(allBytes, 1.0),
                                  static_cast<double>(i) / static_cast<double>(files.size())));
    const bool isSkipped = counts && time_.hasPassed() && !yields.empty();
    contents_.isPartial |= isSkipped;
    if (!counts || isSkipped) continue;
    Yield& yield = yields.emplace_back(entry.file, unlessItFails(level, entry)).second;
    level.addWrapping(yield, own);
    for (const StoredFile* other : yield.claimed) {
      if (other != entry.file) claimed.insert(other);
    }
  }

  const bool isNpz = level.depth > 0 && std::ranges::all_of(files, [](const StoredFile& file) {
                       return file.name.ends_with(".npy");
                     });
  Yield all;
  for (auto& [file, yield] : yields) {
    if (claimed.contains(file)) continue;
    // A model's tensors have their names whichever shard holds them.
    std::string name =
        yield.format && yield.format->kind == Format::Kind::Index ? folderOf(file->name) : file->name;
    name.resize(name.size() - (isNpz ? 4 : name.ends_with('/') ? 1 : 0));
    all.take(std::move(yield), name);
  }
  return all;
}

Unwrapper::Yield Unwrapper::unlessItFails(const Level& level, const Origin& entry) {
  const uint64_t spooled = contents_.spool.size();
  try {
    return entry.format ? fromReader(level, entry) : fromFile(level, *entry.file);
  } catch (const Error& failure) {
    if (stop_.stop_requested() || (level.depth > 0 && dynamic_cast<const PastLimit*>(&failure))) throw;
    contents_.spool.shrinkTo(spooled);
    return {.problems = {failure.what()}};
  }
}

// The outermost folders that a reader takes whole.
std::vector<Origin> Unwrapper::storesIn(const FileTree& tree) {
  std::map<std::string, const Format*> marked;
  for (const StoredFile& file : tree.files) {
    const std::string folder = folderOf(file.name);
    for (const Format& format : formats()) {
      if (format.kind != Format::Kind::Folder ||
          std::ranges::count(format.names, file.name.substr(folder.size())) == 0)
        continue;
      // Many programs call a file data.pkl. PyTorch's has the format's version beside it.
      if (!file.name.ends_with(".pkl") || tree.find(folder + "version") ||
          tree.find(folder + ".data/version"))
        marked.emplace(folder, &format);
    }
  }
  std::vector<Origin> stores;
  for (const auto& [folder, format] : marked) {
    if (stores.empty() || !folder.starts_with(stores.back().file->name))
      stores.push_back({format, &tree, &contents_.looseFiles.emplace_back(StoredFile{folder})});
  }
  return stores;
}

}  // namespace packscope
