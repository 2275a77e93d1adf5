#include <algorithm>
#include <map>

#include "app/tensor/coding.h"
#include "app/tensor/cutting.h"
#include "app/tensor/in_order.h"
#include "core/base/error.h"
#include "core/datasets/spreads.h"
#include "core/os/large_buffer.h"
#include "core/words/bound_words.h"

namespace packscope::pst {
namespace {

packscope_tensor_type libraryTypeOf(const std::string& type) {
  static const std::map<std::string, packscope_tensor_type> types{
      {untyped, PACKSCOPE_TENSOR_BYTES},       {"int8", PACKSCOPE_TENSOR_INT8},
      {"uint8", PACKSCOPE_TENSOR_UINT8},       {"int16", PACKSCOPE_TENSOR_INT16},
      {"uint16", PACKSCOPE_TENSOR_UINT16},     {"int32", PACKSCOPE_TENSOR_INT32},
      {"uint32", PACKSCOPE_TENSOR_UINT32},     {"int64", PACKSCOPE_TENSOR_INT64},
      {"uint64", PACKSCOPE_TENSOR_UINT64},     {"float16", PACKSCOPE_TENSOR_FLOAT16},
      {"bfloat16", PACKSCOPE_TENSOR_BFLOAT16}, {"float32", PACKSCOPE_TENSOR_FLOAT32},
      {"float64", PACKSCOPE_TENSOR_FLOAT64}};
  return types.at(type);
}

std::string whyLossless(const Layout& layout) {
  if (std::ranges::any_of(layout.arrays,
                          [](const Item& array) { return isFloat(elementOfType(array.type)); }))
    return "its finite values have no range";
  if (std::ranges::all_of(layout.arrays, [](const Item& array) { return array.bytes == 0; }))
    return "its array is empty";
  if (layout.contents == untyped)
    return "--error needs an .npy, a safetensors file, or a file of nothing but floats with their --type";
  return "--error applies to floats, and it holds " + layout.contents;
}

void require(packscope_tensor_status status) {
  if (status) throw Error("{}", packscope_tensor_status_text(status));
}

// What the lanes share.
struct Compression {
  InputStream& input;
  const Settings& settings;
  const Layout& layout;
  const BaseFiles& base;
  Cutter& cutter;
  FrameWriter& frame;
  std::optional<filters::SpreadFinder> finder{};  // Of the lossy array that is being taken in parts.
  double largestBound = 0;
};

class CompressingLane : public Lane {
 public:
  explicit CompressingLane(Compression& shared) : shared_(shared), settings_(shared.settings) {}

  bool take() override {
    pieces_ = shared_.cutter.nextBatch();
    start_ = pieces_[0].offset;
    const size_t wanted = pieces_.back().offset + pieces_.back().bytes - start_;
    const bool isPart = pieces_[0].isPartOfLossyArray();
    bytes_ = original_.reserve(wanted);
    if (isPart && start_ == pieces_[0].array->offset) beginLossyArray(*pieces_[0].array);
    bytes_ = bytes_.first(shared_.input.read(bytes_));
    if (bytes_.size() < wanted) cutShort();
    for (const Piece& piece : pieces_)
      swapWords(bytesOf(piece), piece.array ? piece.array->swappedWordBytes : 0);

    spread_.reset();
    if (isPart && !pieces_.empty() && pieces_[0].array) {
      // A pipe has to go by its values so far.
      if (shared_.finder) {
        shared_.finder->take(bytesOf(pieces_[0]));
        pieces_[0].array->spread = shared_.finder->spread();
      }
      spread_ = pieces_[0].array->spread;
    }
    return bytes_.size() == wanted;
  }

  uint64_t memoryBytes() const override { return 4 * bytes_.size(); }

  void work() override {
    if (settings_.level == 1 && shared_.layout.isCheckpoint &&
        (shared_.layout.hasTensors || !repeatsAcrossCuts(bytes_, start_)))
      pieces_ = cutForCache(pieces_);
    std::vector<std::vector<Extent>> extents;
    size_t room = packscope_tensor_bound(bytes_.size());
    for (const Piece& piece : pieces_) {
      extents.push_back(shared_.base.extentsOf(piece.offset, bytesOf(piece)));
      room += Records::roomBesideStream(extents.back()) + packscope_tensor_bound(0);
    }
    records_ = Records(packed_.reserve(room), settings_.hasChecksum);
    largestBound_ = 0;
    size_t againstBase = 0;
    for (size_t i = 0; i < pieces_.size(); ++i) {
      if (pieces_[i].isLossy) {
        addLossy(pieces_[i]);
      } else if (addExact(pieces_[i], extents[i])) {
        againstBase += pieces_[i].bytes;
      }
    }
    const bool isClearGain = bytes_.size() >= MiB && againstBase > bytes_.size() / 8 * 7 &&
                             records_.bytes().size() < bytes_.size() / 2;
    if (shared_.layout.hasTensors && pieces_.size() > 1 && largestBound_ == 0 && !isClearGain)
      tryAsOnePiece();
  }

  void finish() override {
    shared_.frame.add(records_);
    shared_.largestBound = std::max(shared_.largestBound, largestBound_);
  }

 private:
  std::span<uint8_t> bytesOf(const Piece& piece) const {
    return bytes_.subspan(piece.offset - start_, piece.bytes);
  }

  // A file is read twice.
  void beginLossyArray(Layout::Array& array) {
    shared_.finder = spreadFinderFor(array);
    if (!shared_.input.regular()) return;
    const std::span room = bytes_.first(std::min<size_t>(bytes_.size(), 512 * KiB));
    for (uint64_t done = 0; done < array.bytes; done += room.size()) {
      const size_t got =
          shared_.input.readAt(array.offset + done, room.first(std::min(room.size(), array.bytes - done)));
      const std::span elements = room.first(got - got % pieces_[0].elementBytes());
      swapWords(elements, array.swappedWordBytes);
      shared_.finder->take(elements);
      if (got < room.size()) break;
    }
    array.spread = std::exchange(shared_.finder, std::nullopt)->spread();
  }

  // The stump of an element is plain bytes.
  void cutShort() {
    const uint64_t end = start_ + bytes_.size();
    std::erase_if(pieces_, [&](const Piece& piece) { return piece.offset >= end; });
    if (pieces_.empty()) return;
    Piece& last = pieces_.back();
    const size_t stump = (end - last.offset) % last.elementBytes();
    last.bytes = end - last.offset - stump;
    if (last.bytes == 0) pieces_.pop_back();
    if (stump) pieces_.push_back({end - stump, stump});
  }

  // They are valid until the next call.
  packscope_tensor_options optionsFor(const Piece& piece) {
    packscope_tensor_options options{};
    options.level = settings_.level;
    if (!piece.isTyped) return options;
    options.type = libraryTypeOf(piece.array->type);
    options.fill = piece.array->fill.empty() ? nullptr : piece.array->fill.data();
    dimensions_ = piece.shape.empty() ? Dimensions{1} : piece.shape;
    const uint64_t planeBytes = arrayBytes(dimensions_, piece.elementBytes()) / dimensions_[0];
    dimensions_[0] = (piece.bytes + planeBytes - 1) / planeBytes;
    options.dimension_count = dimensions_.size();
    options.dimensions = dimensions_.data();
    return options;
  }

  // Returns whether it used the base.
  bool addExact(const Piece& piece, std::span<const Extent> extents) {
    const packscope_tensor_options options = optionsFor(piece);
    const std::span bytes = bytesOf(piece), stream = records_.roomForStream(extents);
    const size_t swapped = piece.array ? piece.array->swappedWordBytes : 0;
    size_t written = 0;
    if (extents.empty()) {
      require(packscope_tensor_compress_with(context_.get(), &options, bytes.data(), bytes.size(),
                                             stream.data(), stream.size(), &written));
    } else {
      const std::span base = spare_.reserve(std::max(bytes.size(), usualPieceBytes)).first(bytes.size());
      shared_.base.read(extents, base);
      swapWords(base, swapped);
      require(packscope_tensor_compress_against(context_.get(), &options, base.data(), bytes.data(),
                                                bytes.size(), stream.data(), stream.size(), &written));
      if (!packscope_tensor_needs_base(stream.data(), written)) extents = {};
    }
    records_.add(extents, stream.first(written), bytes.size(), swapped);
    return !extents.empty();
  }

  void addLossy(const Piece& piece) {
    const std::span bytes = bytesOf(piece), stream = records_.roomForStream({});
    if (!spread_) {
      filters::SpreadFinder finder = spreadFinderFor(*piece.array);
      finder.take(bytes);
      piece.array->spread = finder.spread();
    }
    const filters::Spread& spread = spread_ ? *spread_ : piece.array->spread;
    const auto limits = std::bit_cast<packscope_tensor_limits>(spread.limits);
    packscope_tensor_options options = optionsFor(piece);
    options.error_bound = settings_.bound.askedOf(*piece.array).forRange(spread.range());
    largestBound_ = std::max(largestBound_, options.error_bound);
    size_t written = 0;
    require(packscope_tensor_compress_within(context_.get(), &options, &limits, false, bytes.data(),
                                             bytes.size(), stream.data(), stream.size(), &written));
    // No checksum of the original could tell later that a lossy piece is right.
    if (size_t unused = 0; options.error_bound > 0) {
      uint8_t* const restored = spare_.reserve(bytes.size()).data();
      require(packscope_tensor_decompress(context_.get(), stream.data(), written, restored, bytes.size(),
                                          &unused));
      require(packscope_tensor_check(&options, &limits, bytes.data(), restored, bytes.size(), &unused));
    }
    records_.add({}, stream.first(written), bytes.size(), piece.array->swappedWordBytes);
  }

  // It finds the tensors that repeat others.
  void tryAsOnePiece() {
    Records whole(spare_.reserve(Records::roomBesideStream({}) + packscope_tensor_bound(bytes_.size())),
                  settings_.hasChecksum);
    const std::span stream = whole.roomForStream({});
    const packscope_tensor_options options{};
    size_t written = 0;
    require(packscope_tensor_compress_with(context_.get(), &options, bytes_.data(), bytes_.size(),
                                           stream.data(), stream.size(), &written));
    whole.add({}, stream.first(written), bytes_.size(), 0);
    if (whole.bytes().size() <= records_.bytes().size()) records_ = whole;
  }

  Compression& shared_;
  const Settings& settings_;
  const Context context_ = createContext();
  LargeBuffer original_, packed_, spare_;

  std::vector<Piece> pieces_;
  uint64_t start_ = 0;
  std::span<uint8_t> bytes_;
  std::optional<filters::Spread> spread_;  // If its piece is only a part of an array.
  Dimensions dimensions_;
  Records records_;
  double largestBound_ = 0;
};

std::vector<DatasetItem> itemsOf(const Layout& layout) {
  return {layout.arrays.begin(), layout.arrays.end()};
}

void noteLength(const Layout& layout, uint64_t length, const Note& note) {
  if (layout.arrays.empty() || layout.arrays.back().bytes == Layout::allTheRest) return;
  const uint64_t end = layout.arrays.back().offset + layout.arrays.back().bytes;
  if (length < end) note(fmt::format("it lacks {} bytes of {}", formatCount(end - length), layout.contents));
  if (length > end)
    note(fmt::format("the {} bytes after its array are kept exactly, as plain bytes",
                     formatCount(length - end)));
}

}  // namespace

Summary compressFrame(InputStream& input, OutputFile& output, const Settings& settings, Base* base,
                      const std::filesystem::path& name, const Note& note) {
  const Needs needs = settings.bound               ? Needs::Certainty
                      : base || settings.level > 1 ? Needs::Tensors
                                                   : Needs::Little;
  Layout layout = layoutOf(input, settings.hints, needs, note);
  try {
    if (!settings.bound.rules.empty()) settings.bound.checkRules(itemsOf(layout));
  } catch (const UsageError& wrong) {
    throw Error("{}", wrong.what());
  }
  const BaseFiles baseFiles = base ? base->match(name, input, layout) : BaseFiles();
  if (base && baseFiles.listed().empty()) note("compressed on its own, as nothing in the base matches it");

  Cutter cutter(layout, settings.bound, settings.level > 1);
  FrameWriter frame(output, settings.hasChecksum, cutter.largestPiece(), baseFiles.listed());
  Compression shared{input, settings, layout, baseFiles, cutter, frame};
  runInOrder(settings.threads, [&] { return std::make_unique<CompressingLane>(shared); });
  baseFiles.checkUnchanged();

  noteLength(layout, input.position(), note);
  if (settings.bound) {
    if (shared.largestBound == 0) note("kept lossless: " + whyLossless(layout));
    if (const std::string outliers = describeOutliers(itemsOf(layout)); !outliers.empty()) note(outliers);
  }
  return frame.finish({settings.level, shared.largestBound, layout.contents});
}

}  // namespace packscope::pst
