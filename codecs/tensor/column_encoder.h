// Codes each field of some records as an array of its own type. SPDX-License-Identifier: MIT
#pragma once

#include "codecs/filters/plain_fields.h"
#include "codecs/tensor/records.h"
#include "codecs/tensor/workspace.h"

namespace packscope::tensor {

constexpr size_t usualRecordsBytes = 2 << 20;  // Of a block.

NumberType typeOf(filters::PlainNumbers numbers);

class ColumnEncoder {
 public:
  // For records of so many bytes in all.
  ColumnEncoder(Workspace& workspace, std::span<const filters::PlainField> found, size_t size);

  // Whole records, as many as suit a block.
  size_t partBytes() const;
  // The body of a block of records, valid until the next. It may be larger than they are.
  std::span<const uint8_t> encode(std::span<const uint8_t> records);

 private:
  uint8_t* encodeColumn(size_t index, const uint8_t* column, size_t records, uint8_t* output);

  Workspace& workspace_;
  std::vector<Field> fields_;
  std::vector<filters::PlainField> kinds_;  // Of each of those.
};

}  // namespace packscope::tensor
