#include "app/tensor/coding.h"

#include <packscope/tensor.h>

#include <map>
#include <memory>

#include "core/base/error.h"
#include "core/items/extremes.h"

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
  Compressor(InputStream& input, OutputFile& output, const Settings& settings, Layout layout)
      : input_(input),
        settings_(settings),
        layout_(std::move(layout)),
        elementBytes_(bytesOf(elementOfType(layout_.array.type))),
        shape_(pieceShape(layout_.array.dimensions, pieceBytes / elementBytes_)),
        frame_(output, settings.hasChecksum) {}

  Summary run(const Note& note) {
    addPlain(layout_.headerBytes);
    const double bound = addArray();
    const uint64_t found = input_.position() - layout_.headerBytes;
    const uint64_t trailing = addPlain(UINT64_MAX);

    if (layout_.arrayBytes != UINT64_MAX && found < layout_.arrayBytes)
      note(fmt::format("it lacks {} bytes of {}", formatCount(layout_.arrayBytes - found), layout_.contents));
    if (trailing > 0)
      note(fmt::format("the {} bytes after its array are kept exactly, as plain bytes",
                       formatCount(trailing)));
    if (settings_.bound && bound == 0) note("kept lossless: " + whyLossless());
    return frame_.finish({settings_.level, bound, layout_.contents});
  }

 private:
  bool hasFloats() const { return isFloat(elementOfType(layout_.array.type)); }

  std::string whyLossless() const {
    if (hasFloats()) return "its finite values have no range";
    if (layout_.arrayBytes == 0) return "its array is empty";
    if (layout_.array.type == untyped) return "--error needs floats, from an .npy's header or --type";
    return "--error applies to floats, and it holds " + layout_.contents;
  }

  void add(std::span<const uint8_t> bytes, packscope_tensor_options options, size_t swappedWordBytes) {
    if (bytes.empty()) return;
    options.level = settings_.level;
    size_t written = 0;
    if (const auto status = packscope_tensor_compress_with(
            context_.get(), &options, bytes.data(), bytes.size(), packed_.get(), packedCapacity_, &written))
      throw Error("{}", packscope_tensor_status_text(status));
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
    return forEachPiece(most, pieceBytes, [&](std::span<uint8_t> bytes) { add(bytes, {}, 0); });
  }

  // Visits whole little-endian elements, with the stump of one if the input ends within it.
  void forEachPieceOfArray(
      const std::function<void(std::span<uint8_t> elements, std::span<uint8_t> stump)>& visit) {
    forEachPiece(layout_.arrayBytes, arrayBytes(shape_, elementBytes_), [&](std::span<uint8_t> bytes) {
      const std::span elements = bytes.first(bytes.size() - bytes.size() % elementBytes_);
      swapWords(elements, layout_.swappedWordBytes);
      visit(elements, bytes.subspan(elements.size()));
    });
  }

  // Returns the largest bound that a piece was given.
  double addArray() {
    const Item& array = layout_.array;
    const bool needsRange = hasFloats() && settings_.bound.isPercent;
    const Shape floats = array.shapeOf({});
    Extremes extremes;
    if (needsRange && input_.regular()) {
      forEachPieceOfArray([&](auto elements, auto /*stump*/) { extremes.take(floats, elements); });
      input_.seek(layout_.headerBytes);
    }
    packscope_tensor_options options{};
    options.type = libraryTypeOf(array.type);
    options.fill = array.fill.empty() ? nullptr : array.fill.data();
    const uint64_t planeBytes = arrayBytes(shape_, elementBytes_) / shape_[0];
    forEachPieceOfArray([&](std::span<uint8_t> elements, std::span<uint8_t> stump) {
      // The range so far is never more than the whole.
      if (needsRange && !input_.regular()) extremes.take(floats, elements);
      if (hasFloats()) options.error_bound = settings_.bound.forRange(extremes.range());
      Dimensions dimensions = shape_;
      dimensions[0] = (elements.size() + planeBytes - 1) / planeBytes;
      options.dimension_count = dimensions.size();
      options.dimensions = dimensions.data();
      add(elements, options, layout_.swappedWordBytes);
      add(stump, {}, 0);
    });
    return options.error_bound;
  }

  InputStream& input_;
  const Settings& settings_;
  const Layout layout_;
  const size_t elementBytes_;
  const Dimensions shape_;
  const Context context_ = createContext();
  const size_t packedCapacity_ = packscope_tensor_bound(pieceBytes);
  const std::unique_ptr<uint8_t[]> piece_ = createBuffer(pieceBytes);
  const std::unique_ptr<uint8_t[]> packed_ = createBuffer(packedCapacity_);
  FrameWriter frame_;
};

}  // namespace

Summary compressFrame(InputStream& input, OutputFile& output, const Settings& settings, const Note& note) {
  return Compressor(input, output, settings, layoutOf(input, settings.hints, note)).run(note);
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
