#include "core/worker/coder.h"

#include <algorithm>
#include <array>

#include "codecs/filters/filters.h"
#include "core/base/units.h"

namespace packscope {
namespace {

// No byte twice, so that no filling can pass for it.
constexpr auto guardPattern = [] {
  std::array<uint8_t, Coder::guardBytes> bytes{};
  for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<uint8_t>(0xA5 + 37 * i);
  return bytes;
}();

}  // namespace

packscope_codec loadCodecFor(const CoderSetup& setup) {
  const packscope_codec codec = loadCodec(setup.module, setup.libraries);
  if (setup.values.size() != codec.parameter_count) throw Error("the module has changed since it was listed");
  if (setup.steps.spansMessages()) {
    if (const std::string why = setup.steps.whyNotFor(describeCodec(codec)); !why.empty())
      throw UnsupportedInput("{}", why);
  }
  return codec;
}

Coder::Coder(const CoderSetup& setup, size_t largestBlock, std::span<const uint8_t> dictionary)
    : codec_(loadCodecFor(setup)),
      steps_(setup.steps),
      filter_(findFilter(steps_.filter)),
      passesBound_(codec_.flags & PACKSCOPE_TAKES_ERROR_BOUND && setup.level >= codec_.lowest_bounded_level &&
                   !steps_.rounds && !steps_.narrows && !steps_.usesEarlier) {
  if (codec_.max_input && largestBlock > codec_.max_input) {
    throw UnsupportedInput("{} takes at most {} at once; use chunks, such as 4 MiB, or smaller ones",
                           codec_.name, formatBytes(static_cast<double>(codec_.max_input)));
  }
  if (dictionary.size() > codec_.max_dictionary)
    throw Error("the dictionary is larger than {} takes", codec_.name);
  if (steps_.rounds) rounded_.resize(largestBlock + PACKSCOPE_INPUT_SLACK);
  if (steps_.narrows) narrowing_.emplace(largestBlock);
  if (filter_) filtered_.resize(largestBlock + PACKSCOPE_INPUT_SLACK);
  if (steps_.usesEarlier) difference_.resize(largestBlock + PACKSCOPE_INPUT_SLACK);
  const packscope_settings settings{setup.level,       setup.values.data(),
                                    largestBlock,      dictionary.empty() ? nullptr : dictionary.data(),
                                    dictionary.size(), steps_.isStream};
  if (codec_.create) check(codec_.create(&settings, &context_, &error_), "setting up");
}

Coder::~Coder() {
  if (codec_.destroy) codec_.destroy(context_);
}

void Coder::restart() {
  if (steps_.isStream) check(codec_.restart(context_, &error_), "starting a stream");
  if (steps_.usesEarlier) sent_ = received_ = {};
}

std::string Coder::remark() const {
  const char* text = codec_.remark ? codec_.remark(context_) : nullptr;
  return text ? text : "";
}

const uint8_t* Coder::rounded(const uint8_t* bytes, size_t size, const Shape& shape,
                              std::vector<uint8_t>& room) const {
  if (!steps_.rounds || !bytes || shape.errorBound() == 0) return bytes;
  room.resize(std::max(room.size(), size + PACKSCOPE_INPUT_SLACK));
  filters::roundFloats(shape, bytes, size, room.data());
  return room.data();
}

Shape Coder::shapeForCodec(const Shape& shape) {
  if (filter_) return {};
  if (passesBound_ || shape.errorBound() == 0) return shape;
  withoutBound_ = *shape.array;
  withoutBound_.error_bound = 0;
  Shape exact = shape;
  exact.array = &withoutBound_;
  return exact;
}

size_t Coder::compress(std::span<const uint8_t> input, std::span<uint8_t> output, Shape shape,
                       const uint8_t* base) {
  input = {rounded(input.data(), input.size(), shape, rounded_), input.size()};
  if (narrowing_) {
    const auto inner = narrowing_->narrow(input, shape, output.data());
    return inner.headerBytes + filterAndCompress(inner.bytes, output.subspan(inner.headerBytes), inner.shape);
  }
  if (!steps_.usesEarlier) return filterAndCompress(input, output, shape);
  base = rounded(base, input.size(), shape, roundedBase_);
  if (base && passesBase()) return filterAndCompress(input, output, shape, base);
  // A byte in front says what the rest is the difference from.
  const uint8_t number = output[0] = base ? differencePays(input, base) : sent_.choose(input);
  if (number) xorBytes(input, base ? base : sent_.find(input.size(), number).data(), difference_.data());
  if (!base) sent_.keep(input);
  return 1 + filterAndCompress(number ? std::span<const uint8_t>(difference_).first(input.size()) : input,
                               output.subspan(1), shape);
}

void Coder::decompress(std::span<const uint8_t> input, std::span<uint8_t> output, Shape shape,
                       const uint8_t* base) {
  if (narrowing_) {
    const auto inner = narrowing_->prepare(input, output, shape);
    decompressAndUnfilter(input.subspan(inner.headerBytes), inner.bytes, inner.shape);
    return narrowing_->widen(output);
  }
  if (!steps_.usesEarlier) return decompressAndUnfilter(input, output, shape);
  base = rounded(base, output.size(), shape, roundedBase_);
  if (base && passesBase()) return decompressAndUnfilter(input, output, shape, base);
  if (input.size() < 2) throw Error("a message is cut short");
  decompressAndUnfilter(input.subspan(1), output, shape);
  if (input[0]) xorBytes(output, base ? base : received_.find(output.size(), input[0]).data(), output.data());
  if (!base) received_.keep(output);
}

size_t Coder::filterAndCompress(std::span<const uint8_t> input, std::span<uint8_t> output, const Shape& shape,
                                const uint8_t* base) {
  if (filter_) filter_->forward(filter_->widthFor(shape), input.data(), input.size(), filtered_.data());
  const packscope_block block{filter_ ? filtered_.data() : input.data(),
                              input.size(),
                              output.data(),
                              output.size(),
                              shapeForCodec(shape),
                              base};
  const size_t written = call(codec_.compress, block, "compressing");
  if (written == 0 || written > output.size()) {
    throw Error("the codec says that it wrote {} bytes, into a buffer of {}", written, output.size());
  }
  return written;
}

void Coder::decompressAndUnfilter(std::span<const uint8_t> input, std::span<uint8_t> output,
                                  const Shape& shape, const uint8_t* base) {
  const packscope_block block{input.data(),  input.size(),         filter_ ? filtered_.data() : output.data(),
                              output.size(), shapeForCodec(shape), base};
  const size_t written = call(codec_.decompress, block, "decompressing");
  if (written != output.size())
    throw Error("the round trip failed: {} bytes came back as {}", output.size(), written);
  if (filter_) filter_->backward(filter_->widthFor(shape), filtered_.data(), output.size(), output.data());
}

size_t Coder::call(decltype(packscope_codec::compress) function, const packscope_block& block,
                   const char* action) {
  size_t written = 0;
  if (!isGuarded_) {
    check(function(context_, &block, &written, &error_), action);
    return written;
  }
  // What lies there may be the next chunk's, so it is put back.
  const std::span<uint8_t, guardBytes> guard(block.output + block.output_capacity, guardBytes);
  std::array<uint8_t, guardBytes> covered{};
  std::ranges::copy(guard, covered.begin());
  std::ranges::copy(guardPattern, guard.begin());
  check(function(context_, &block, &written, &error_), action);
  if (!std::ranges::equal(guard, guardPattern))
    throw Error("{} wrote past the end of its output, of {} bytes", action, block.output_capacity);
  std::ranges::copy(covered, guard.begin());
  return written;
}

void Coder::check(packscope_status status, const char* action) {
  if (status == PACKSCOPE_OK) return;
  error_.message[sizeof error_.message - 1] = '\0';
  const char* reason = error_.message[0] ? error_.message : "the codec gave no reason";
  if (status == PACKSCOPE_UNSUPPORTED) throw UnsupportedInput("{}", reason);
  throw Error("{} failed: {}", action, reason);
}

}  // namespace packscope
