#include "core/worker/error_bound_checker.h"

#include <cstring>

#include "codecs/filters/limits.h"
#include "core/worker/coder.h"

namespace packscope {
namespace {

std::string whyBroken(const Shape& shape, const uint8_t* original, const uint8_t* restored) {
  const double was = filters::floatAt(shape.element, original);
  const double is = filters::floatAt(shape.element, restored);
  const double excess = std::abs(is - was) - shape.errorBound();
  const bool mayMove = filters::withFormatOf(shape.element, [&]<class Format>(Format) {
    return filters::RankLimits(shape.element, shape.array->limits).allows(Format::at(original));
  });
  if (!mayMove)
    return fmt::format("the round trip failed: {:g} has to come back bit for bit, but came back as {:.9g}",
                       was, is);
  return fmt::format(
      "it broke the error bound of {:g}: {:.9g} came back as {:.9g}, which is {}", shape.errorBound(), was,
      is, std::isfinite(excess) && excess > 0 ? fmt::format("{:.3g} too far", excess) : "no valid value");
}

// Without items, each message is one.
std::vector<ItemBound> boundsOfMessages(const Job& job, std::span<const uint8_t> data) {
  std::vector<ItemBound> itemBounds;
  for (const auto& [bytes, shape] : *job.messages) {
    ItemBound& itemBound = itemBounds.emplace_back();
    if (isFloat(shape.element)) {
      const bool hasFill = shape.array && shape.array->has_fill;
      filters::SpreadFinder finder(shape.element,
                                   {hasFill ? filters::floatAt(shape.element, shape.array->fill) : NAN});
      finder.take(data.first(bytes));
      itemBound.spread = finder.spread();
      itemBound.bound = job.bound.forRange(itemBound.spread.range());
    }
    data = data.subspan(bytes);
  }
  return itemBounds;
}

}  // namespace

ErrorBoundChecker::ErrorBoundChecker(const Job& job, std::span<const uint8_t> data)
    : data_(data), messages_(job.messages) {
  if (job.coder.steps.rounds && !job.bound) throw UnsupportedInput("round+ needs an error bound");
  if (const packscope_codec codec = loadCodecFor(job.coder);
      codec.flags & PACKSCOPE_NEEDS_ERROR_BOUND && !(job.bound && job.coder.steps.isEmpty()))
    throw UnsupportedInput("{} needs an error bound, and takes no step", codec.name);
  if (!job.bound) return;

  itemBounds_ = job.itemBounds.empty() ? boundsOfMessages(job, data) : job.itemBounds;
  std::vector<Message> messages = *job.messages;
  for (uint32_t item = 0; item < itemBounds_.size(); ++item) {
    const ItemBound& itemBound = itemBounds_[item];
    const std::span parts = std::span(messages).subspan(itemOfMessage_.size(), itemBound.messages);
    itemOfMessage_.resize(itemOfMessage_.size() + parts.size(), item);
    for (auto& [bytes, shape] : itemBound.bound > 0 ? parts : parts.first(0)) {
      const size_t elementBytes = bytesOf(static_cast<packscope_element>(shape.element));
      if (job.chunkBytes < bytes && job.chunkBytes % elementBytes != 0)
        throw UnsupportedInput(
            "chunks of {} would cut floats apart; within a bound, use a multiple of {} bytes",
            chunkText(job.chunkBytes), elementBytes);
      packscope_array array = shape.array ? *shape.array : packscope_array{};
      array.error_bound = itemBound.bound;
      array.limits = itemBound.spread.limits;
      shape = shape.in(array);
    }
  }
  messages_ = std::make_shared<const std::vector<Message>>(std::move(messages));
}

Distortion ErrorBoundChecker::check(const Chunk& chunk, std::span<const uint8_t> restored) const {
  const Shape& shape = chunk.message->shape;
  const std::span original = data_.subspan(chunk.offset, chunk.bytes);
  const size_t elementBytes =
      shape.errorBound() > 0 ? bytesOf(static_cast<packscope_element>(shape.element)) : 0;
  const size_t movable = elementBytes ? chunk.bytes - chunk.bytes % elementBytes : 0;
  if (std::memcmp(original.data() + movable, restored.data() + movable, chunk.bytes - movable) != 0)
    throw Error("the round trip failed: the bytes that came back are wrong");
  if (movable == 0) return {};

  const uint32_t item = itemOfMessage_[chunk.message - messages_->data()];
  const auto halfRange =
      static_cast<double>(itemBounds_[item].spread.range() / 2);  // A whole one could overflow.
  const filters::Movement moved =
      filters::compareFloats(shape, original.data(), restored.data(), movable, halfRange);
  if (const auto index = moved.broken)
    throw Error("{}", whyBroken(shape, &original[*index * elementBytes], &restored[*index * elementBytes]));
  return {moved.furthest, moved.furthest / halfRange / 2, moved.squares / 4, moved.values, item};
}

}  // namespace packscope
