// SPDX-License-Identifier: MIT
#include "codecs/tensor/column_encoder.h"

#include "codecs/tensor/part_encoder.h"

namespace packscope::tensor {

NumberType typeOf(filters::PlainNumbers numbers) {
  const Kind kind = numbers.isBrainFloat ? Kind::BrainFloat
                    : numbers.isFloat    ? Kind::Float
                    : numbers.isUnsigned ? Kind::Unsigned
                                         : Kind::Signed;
  return {kind, std::bit_ceil<size_t>(numbers.width)};
}

ColumnEncoder::ColumnEncoder(Workspace& workspace, std::span<const filters::PlainField> found, size_t size)
    : workspace_(workspace) {
  size_t recordBytes = 0;
  for (const filters::PlainField& field : found) recordBytes += field.numbers.width;
  // Short columns would not pay for their codes, nor for their time, so those that are alike share one.
  const bool merges = std::min(size, usualRecordsBytes) / recordBytes < (found.size() > 32 ? 4096 : 1024);
  for (filters::PlainField kind : found) {
    Field field{kind.numbers.width, kind.numbers.isBigEndian};
    if (merges && kind.cost == 0) {
      field = {.count = field.width};
      kind = {};
    }
    if (merges && !fields_.empty() && fields_.back().width == field.width &&
        (kinds_.back().cost == 0) == (kind.cost == 0) &&
        kinds_.back().numbers.isFloat == kind.numbers.isFloat) {
      fields_.back().count += field.count;
    } else {
      fields_.push_back(field);
      kinds_.push_back(kind);
    }
  }
}

size_t ColumnEncoder::partBytes() const {
  const size_t recordBytes = recordBytesOf(fields_);
  return std::min(usualNumbers, usualRecordsBytes / recordBytes) * recordBytes;
}

std::span<const uint8_t> ColumnEncoder::encode(std::span<const uint8_t> records) {
  const size_t count = records.size() / recordBytesOf(fields_), size = columnBytesOf(fields_, count);
  uint8_t* column = workspace_.tile.reserve(size);
  splitRecords(fields_, records.data(), count, column);
  constexpr size_t mostOfAField = 64;  // Beyond its column's bytes.
  uint8_t* const body =
      workspace_.columns.reserve(packscope_tensor_bound(size) + mostOfAField * fields_.size());
  uint8_t* end = putFields(body, fields_);
  for (size_t i = 0; i < fields_.size(); ++i) {
    end = encodeColumn(i, column, count, end);
    column += fields_[i].columnBytes(count);
  }
  return {body, end};
}

uint8_t* ColumnEncoder::encodeColumn(size_t index, const uint8_t* column, size_t records, uint8_t* output) {
  const Field& field = fields_[index];
  const size_t first = field.columnBytes(1), size = field.columnBytes(records);
  if (records > 8 && std::memcmp(column, column + first, size - first) == 0) {
    output = putBytes(putHeader(output, {}, first), column, first);
    return putVarint(putHeader(output, {Treatment::Copy}, size - first), first);
  }
  PartEncoder parts(workspace_, workspace_.columnFinders, {});
  parts.start(column, size, output);
  const size_t strides[] = {1, field.count};
  const Elements elements{column, records * field.count, typeOf(kinds_[index].numbers)};
  constexpr size_t fewestBytes = 1024;  // That are worth the time of a search.
  if (size >= fewestBytes && elements.count <= mostNumbers)
    parts.addNumbers(0, elements, {strides, field.count > 1 ? 2U : 1U});
  return parts.finish();
}

}  // namespace packscope::tensor
