#include "app/tensor/coding.h"

#include <packscope/tensor.h>

#include <algorithm>
#include <map>
#include <memory>

#include "core/base/error.h"
#include "core/datasets/spreads.h"
#include "core/words/bound_words.h"

namespace packscope::pst {
namespace {

constexpr size_t pieceBytes = largestPieceBytes / 2;

using Context = std::unique_ptr<packscope_tensor_context, void (*)(packscope_tensor_context*)>;

Context createContext() {
  Context context(packscope_tensor_create(), packscope_tensor_destroy);
  if (!context) throw std::bad_alloc();
  return context;
}

// Its pages cost nothing until they are used, which matters with many small files.
std::unique_ptr<uint8_t[]> createBuffer(size_t bytes) {
  return std::make_unique_for_overwrite<uint8_t[]>(bytes);
}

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

class Compressor {
 public:
  Compressor(InputStream& input, OutputFile& output, const Settings& settings)
      : input_(input), settings_(settings), frame_(output, settings.hasChecksum) {}

  Summary run(Layout layout, const Note& note) {
    std::vector<DatasetItem> items(layout.arrays.begin(), layout.arrays.end());
    try {
      settings_.bound.checkRules(items);
    } catch (const UsageError& wrong) {
      throw Error("{}", wrong.what());
    }
    double bound = 0;
    for (size_t i = 0; i < items.size(); ++i) {
      Layout::Array& array = layout.arrays[i];
      addPlain(array.offset - std::min(array.offset, input_.position()));
      bound = std::max(bound, addArray(array));
      items[i].spread = array.spread;
    }
    const uint64_t found = input_.position();
    if (!items.empty() && items.back().bytes != Layout::allTheRest) {
      if (const uint64_t end = layout.arrays.back().offset + items.back().bytes; found < end)
        note(fmt::format("it lacks {} bytes of {}", formatCount(end - found), layout.contents));
    }
    if (const uint64_t trailing = addPlain(UINT64_MAX))
      note(fmt::format("the {} bytes after its array are kept exactly, as plain bytes",
                       formatCount(trailing)));
    if (settings_.bound && bound == 0) note("kept lossless: " + whyLossless(layout));
    if (const std::string outliers = describeOutliers(items); !outliers.empty()) note(outliers);
    return frame_.finish({settings_.level, bound, layout.contents});
  }

 private:
  static std::string whyLossless(const Layout& layout) {
    if (std::ranges::any_of(layout.arrays,
                            [](const Item& array) { return isFloat(elementOfType(array.type)); }))
      return "its finite values have no range";
    if (std::ranges::all_of(layout.arrays, [](const Item& array) { return array.bytes == 0; }))
      return "its array is empty";
    if (layout.contents == untyped)
      return "--error needs an .npy, a safetensors file, or a file of nothing but floats with their --type";
    return "--error applies to floats, and it holds " + layout.contents;
  }

  void add(std::span<const uint8_t> bytes, packscope_tensor_options options = {},
           const packscope_tensor_limits& limits = {}, size_t swappedWordBytes = 0) {
    if (bytes.empty()) return;
    const auto check = [](packscope_tensor_status status) {
      if (status) throw Error("{}", packscope_tensor_status_text(status));
    };
    options.level = settings_.level;
    size_t written = 0;
    check(packscope_tensor_compress_within(context_.get(), &options, &limits, false, bytes.data(),
                                           bytes.size(), packed_.get(), packedCapacity_, &written));
    // No checksum of the original could tell later that a lossy piece is right.
    if (size_t unused = 0; options.error_bound > 0) {
      check(packscope_tensor_decompress(context_.get(), packed_.get(), written, restored_.get(), bytes.size(),
                                        &unused));
      check(packscope_tensor_check(&options, &limits, bytes.data(), restored_.get(), bytes.size(), &unused));
    }
    frame_.addPiece({packed_.get(), written}, bytes.size(), swappedWordBytes);
  }

  // Reads up to `most` bytes, and returns how many there were.
  uint64_t forEachPiece(uint64_t most, size_t step, const std::function<void(std::span<uint8_t>)>& visit) {
    uint64_t done = 0;
    while (const size_t got = input_.read({piece_.get(), std::min<uint64_t>(step, most - done)})) {
      visit({piece_.get(), got});
      done += got;
      if (got < step) break;
    }
    return done;
  }

  uint64_t addPlain(uint64_t most) {
    return forEachPiece(most, pieceBytes, [&](std::span<uint8_t> bytes) { add(bytes); });
  }

  // Returns the largest bound that a piece was given.
  double addArray(Layout::Array& array) {
    const size_t elementBytes = bytesOf(elementOfType(array.type));
    const Dimensions shape = pieceShape(array.dimensions, pieceBytes / elementBytes);
    const uint64_t step = arrayBytes(shape, elementBytes);
    // Whole little-endian elements, with the stump of one if the input ends within it.
    const auto forEachPieceOfArray = [&](auto visit) {
      forEachPiece(array.bytes, step, [&](std::span<uint8_t> bytes) {
        const std::span elements = bytes.first(bytes.size() - bytes.size() % elementBytes);
        swapWords(elements, array.swappedWordBytes);
        visit(elements, bytes.subspan(elements.size()));
      });
    };

    const ErrorBound asked = settings_.bound.askedOf(array);
    std::optional<filters::SpreadFinder> finder;
    if (asked) finder = spreadFinderFor(array);
    // A pipe has to go by its values so far.
    const bool isReadTwice = finder && input_.regular() && array.bytes > step;
    if (isReadTwice) {
      forEachPieceOfArray([&](auto elements, auto /*stump*/) { finder->take(elements); });
      input_.seek(array.offset);
    }

    packscope_tensor_options options{};
    options.type = libraryTypeOf(array.type);
    options.fill = array.fill.empty() ? nullptr : array.fill.data();
    const uint64_t planeBytes = step / shape[0];
    double largest = 0;
    forEachPieceOfArray([&](std::span<uint8_t> elements, std::span<uint8_t> stump) {
      if (finder && !isReadTwice) finder->take(elements);
      if (finder) array.spread = finder->spread();
      largest = std::max(largest, options.error_bound = asked.forRange(array.spread.range()));
      Dimensions dimensions = shape;
      dimensions[0] = (elements.size() + planeBytes - 1) / planeBytes;
      options.dimension_count = dimensions.size();
      options.dimensions = dimensions.data();
      add(elements, options, std::bit_cast<packscope_tensor_limits>(array.spread.limits),
          array.swappedWordBytes);
      add(stump);
    });
    return largest;
  }

  InputStream& input_;
  const Settings& settings_;
  const Context context_ = createContext();
  const size_t packedCapacity_ = packscope_tensor_bound(pieceBytes);
  const std::unique_ptr<uint8_t[]> piece_ = createBuffer(pieceBytes);
  const std::unique_ptr<uint8_t[]> packed_ = createBuffer(packedCapacity_);
  const std::unique_ptr<uint8_t[]> restored_ = createBuffer(pieceBytes);
  FrameWriter frame_;
};

}  // namespace

Summary compressFrame(InputStream& input, OutputFile& output, const Settings& settings, const Note& note) {
  Layout layout = layoutOf(input, settings.hints, static_cast<bool>(settings.bound), note);
  return Compressor(input, output, settings).run(std::move(layout), note);
}

Summary restoreFrame(InputStream& input, OutputFile* output) {
  const Context context = createContext();
  const auto buffer = createBuffer(largestPieceBytes);
  return readFrame(input, [&](const RecordHead& head, std::span<const uint8_t> packed) {
    const std::span piece(buffer.get(), head.originalBytes);
    size_t written = 0;
    const auto status = packscope_tensor_decompress(context.get(), packed.data(), packed.size(), piece.data(),
                                                    piece.size(), &written);
    if (status == PACKSCOPE_TENSOR_OUT_OF_MEMORY) throw std::bad_alloc();
    if (status || written != piece.size()) {
      throw Error("it is damaged{}: the piece at byte {} does not decode",
                  status == PACKSCOPE_TENSOR_UNKNOWN_FORMAT ? ", or needs a newer packscope-tensor" : "",
                  formatCount(input.position() - packed.size()));
    }
    if (!output) return;
    swapWords(piece, head.swappedWordBytes);
    writeOrStop(*output, piece);
  });
}

}  // namespace packscope::pst
