#include "core/worker/narrow_step.h"

#include <cstring>

#include "core/base/error.h"

namespace packscope {

static filters::NumberType numberTypeOf(const Shape& shape) {
  return {shape.element, shape.array && shape.array->sign == PACKSCOPE_UNSIGNED};
}

Shape NarrowStep::narrowShapeOf(Shape shape) {
  array_ = shape.array ? *shape.array : packscope_array{};
  array_.sign = to_->type.isUnsigned ? PACKSCOPE_UNSIGNED : PACKSCOPE_SIGNED;
  array_.has_fill = false;
  array_.error_bound = 0;
  shape.element = to_->type.element;
  shape.array = &array_;
  return shape;
}

NarrowStep::Inner<const uint8_t> NarrowStep::narrow(std::span<const uint8_t> input, const Shape& shape,
                                                    uint8_t* header) {
  from_ = numberTypeOf(shape);
  filters::NarrowingFinder finder(from_, shape.array && shape.array->has_fill ? shape.array->fill : nullptr);
  finder.take(input);
  to_ = input.size() % from_.bytes() == 0 ? finder.best() : std::nullopt;
  header[0] = 0;
  if (!to_) return {1, input, shape};

  header[0] = static_cast<uint8_t>(to_->type.element | to_->type.isUnsigned << 4 | to_->markers.size() << 5);
  header[1] = static_cast<uint8_t>(to_->decimals);
  size_t headerBytes = 2;
  for (const uint64_t marker : to_->markers) {
    std::memcpy(header + headerBytes, &marker, from_.bytes());
    headerBytes += from_.bytes();
  }
  const size_t count = input.size() / from_.bytes();
  filters::narrow(from_, *to_, input.data(), count, room_.data());
  return {headerBytes, std::span(room_).first(count * to_->type.bytes()), narrowShapeOf(shape)};
}

NarrowStep::Inner<uint8_t> NarrowStep::prepare(std::span<const uint8_t> packed, std::span<uint8_t> output,
                                               const Shape& shape) {
  from_ = numberTypeOf(shape);
  to_.reset();
  if (packed[0] == 0) return {1, output, shape};

  const size_t markers = packed[0] >> 5;
  const size_t headerBytes = 2 + markers * from_.bytes();
  if (packed.size() <= headerBytes) throw Error("a message is cut short");
  to_ = {{packed[0] & 15U, (packed[0] & 16) != 0}, packed[1], std::vector<uint64_t>(markers)};
  for (size_t i = 0; i < markers; ++i)
    std::memcpy(&to_->markers[i], &packed[2 + i * from_.bytes()], from_.bytes());
  return {headerBytes, std::span(room_).first(output.size() / from_.bytes() * to_->type.bytes()),
          narrowShapeOf(shape)};
}

void NarrowStep::widen(std::span<uint8_t> output) const {
  if (to_) filters::widen(from_, *to_, room_.data(), output.size() / from_.bytes(), output.data());
}

}  // namespace packscope
