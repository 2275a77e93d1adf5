// Records of one length, as a column for each field. SPDX-License-Identifier: MIT
#pragma once

#include <span>
#include <vector>

#include "codecs/tensor/format.h"

namespace packscope::tensor {

constexpr size_t mostRecordsBytes = 16 << 20;  // Of a block.
constexpr size_t mostFields = 1024;

// So many numbers, side by side in each record. Its column has them little-endian, record after record.
struct Field {
  size_t width = 1;  // 1, 2, 3, 4 or 8.
  bool isBigEndian = false;
  size_t count = 1;

  // Three bytes become the top of four.
  size_t widthInColumn() const { return std::bit_ceil(width); }
  size_t columnBytes(size_t records) const { return records * count * widthInColumn(); }
};

size_t recordBytesOf(std::span<const Field> fields);
size_t columnBytesOf(std::span<const Field> fields, size_t records);

uint8_t* putFields(uint8_t* output, std::span<const Field> fields);
// They divide `size`.
std::vector<Field> readFields(Reader& reader, size_t size);

// The columns lie end to end.
void splitRecords(std::span<const Field> fields, const uint8_t* records, size_t count, uint8_t* columns);
void joinRecords(std::span<const Field> fields, const uint8_t* columns, size_t count, uint8_t* records);

}  // namespace packscope::tensor
