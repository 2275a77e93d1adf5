#include "core/worker/allowance.h"

#include "codecs/filters/floats.h"
#include "core/base/text.h"
#include "core/items/extremes.h"
#include "core/worker/coder.h"

namespace packscope {
namespace {

template <class Format>
[[noreturn]] void reportOvershoot(std::span<const uint8_t> original, std::span<const uint8_t> restored,
                                  double bound) {
  size_t broken = 0;
  std::tuple<double, double, double> worst;
  for (size_t i = 0; i < original.size() / Format::bytes; ++i) {
    const double was = Format::valueOf(Format::at(original.data(), i));
    const double is = Format::valueOf(Format::at(restored.data(), i));
    const double error = std::isnan(is) ? HUGE_VAL : std::abs(is - was);
    if (!std::isfinite(was) || error <= bound) continue;
    ++broken;
    worst = std::max(worst, {error, was, is});
  }
  const auto [error, was, is] = worst;
  throw Error("it broke the error bound of {:g} for {} of one block: {:.9g} came back as {:.9g}{}", bound,
              counted(broken, "value", "values"), was, is,
              std::isfinite(error) ? fmt::format(", which is {:.3g} too far", error - bound) : "");
}

template <class Format>
Distortion checkFloats(const Shape& shape, double halfRange, std::span<const uint8_t> original,
                       std::span<const uint8_t> restored) {
  const auto fill = Format::fillOf(shape.array);
  const double bound = shape.errorBound();
  double maxError = 0;
  double squares = 0;
  uint64_t values = 0;
  bool isWithin = true;
  for (size_t i = 0; i < original.size() / Format::bytes; ++i) {
    const auto was = Format::at(original.data(), i);
    const auto is = Format::at(restored.data(), i);
    if (!Format::isFinite(was) || was == fill) {
      if (is == was) continue;
      throw Error("the round trip failed: {}{:g} has to come back bit for bit, but came back as {:.9g}",
                  Format::isFinite(was) ? "the fill value " : "", Format::valueOf(was), Format::valueOf(is));
    }
    const double error = std::abs(Format::valueOf(is) - Format::valueOf(was));
    isWithin &= error <= bound;
    maxError = std::max(maxError, error);
    const double share = error / halfRange / 2;
    squares += share * share;
    ++values;
  }
  if (!isWithin) reportOvershoot<Format>(original, restored, bound);
  if (halfRange == 0) return {maxError};
  return {maxError, maxError / halfRange / 2, squares, values};
}

}  // namespace

Allowance::Allowance(const Job& job, std::span<const uint8_t> data) : data_(data), messages_(job.messages) {
  if (job.coder.steps.rounds && !job.bound) throw UnsupportedInput("round+ needs an error bound");
  if (!job.bound) return;
  std::vector<Message> messages = *job.messages;
  for (size_t first = 0, item = 0; first < messages.size(); ++item) {
    const std::span parts =
        std::span(messages).subspan(first, item < job.messagesOfItems.size() ? job.messagesOfItems[item] : 1);
    first += parts.size();
    Extremes extremes;
    for (const auto& [bytes, shape] : parts) {
      if (isFloat(shape.element)) extremes.take(shape, data.first(bytes));
      data = data.subspan(bytes);
    }
    halfRanges_.resize(first, static_cast<double>(extremes.range() / 2));
    for (auto& [bytes, shape] : parts) {
      if (!isFloat(shape.element)) continue;
      const size_t elementBytes = bytesOf(static_cast<packscope_element>(shape.element));
      if (job.chunkBytes < bytes && job.chunkBytes % elementBytes != 0)
        throw UnsupportedInput(
            "chunks of {} would cut floats apart; within a bound, use a multiple of {} bytes",
            chunkText(job.chunkBytes), elementBytes);
      packscope_array array = shape.array ? *shape.array : packscope_array{};
      array.error_bound = job.bound.forRange(extremes.range());
      shape = shape.in(array);
    }
  }
  messages_ = std::make_shared<const std::vector<Message>>(std::move(messages));
}

Distortion Allowance::check(const Chunk& chunk, std::span<const uint8_t> restored) const {
  const Shape& shape = chunk.message->shape;
  const std::span original = data_.subspan(chunk.offset, chunk.bytes);
  const size_t movable =
      shape.errorBound() > 0
          ? chunk.bytes - chunk.bytes % bytesOf(static_cast<packscope_element>(shape.element))
          : 0;
  if (std::memcmp(original.data() + movable, restored.data() + movable, chunk.bytes - movable) != 0)
    throw Error("the round trip failed: the bytes that came back are wrong");
  if (movable == 0) return {};
  return filters::withFormatOf(shape.element, [&]<class Format>(Format) {
    return checkFloats<Format>(shape, halfRanges_[chunk.message - messages_->data()], original, restored);
  });
}

}  // namespace packscope
