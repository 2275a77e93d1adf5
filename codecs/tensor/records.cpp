// The loops are left to the compiler's vectoriser. SPDX-License-Identifier: MIT
#include "codecs/tensor/records.h"

#include <algorithm>

#include "codecs/filters/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/tensor/records.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace packscope::tensor::HWY_NAMESPACE {

template <size_t Width>
void reverseEach(const uint8_t* HWY_RESTRICT from, size_t count, uint8_t* HWY_RESTRICT to) {
  for (size_t i = 0; i < count * Width; i += Width) {
    for (size_t k = 0; k < Width; ++k) to[i + k] = from[i + Width - 1 - k];
  }
}

void reverseNumbers(size_t width, const uint8_t* from, size_t count, uint8_t* to) {
  (width == 2 ? reverseEach<2> : width == 4 ? reverseEach<4> : reverseEach<8>)(from, count, to);
}

}  // namespace packscope::tensor::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace packscope::tensor {
namespace {

HWY_EXPORT(reverseNumbers);

constexpr uint8_t bigEndianFlag = 16;

// Numbers that lie `fromStep` bytes apart, to `toStep` apart.
template <size_t Width, bool Reverses>
void moveEach(const uint8_t* from, size_t fromStep, size_t count, uint8_t* to, size_t toStep) {
#pragma GCC unroll 4
  for (; count; --count, from += fromStep, to += toStep) {
    uint8_t number[Width];
    std::memcpy(number, from, Width);
    for (size_t k = 0; k < Width; ++k) to[k] = number[Reverses ? Width - 1 - k : k];
  }
}

template <bool Reverses>
auto moverFor(size_t width) {
  switch (width) {
    case 1: return moveEach<1, false>;
    case 2: return moveEach<2, Reverses>;
    case 3: return moveEach<3, Reverses>;
    case 4: return moveEach<4, Reverses>;
    default: return moveEach<8, Reverses>;
  }
}

struct Strided {
  size_t start, number, record;  // Where the first number is, and how far on the next ones.
};

void moveField(const Field& field, size_t records, const uint8_t* from, Strided source, uint8_t* to,
               Strided target) {
  from += source.start;
  to += target.start;
  const auto move = field.isBigEndian ? moverFor<true>(field.width) : moverFor<false>(field.width);
  if (field.count < 8) {
    for (size_t i = 0; i < field.count; ++i)
      move(from + i * source.number, source.record, records, to + i * target.number, target.record);
    return;
  }
  for (; records; --records, from += source.record, to += target.record) {
    if (field.width == 3) {
      move(from, source.number, field.count, to, target.number);
    } else if (field.isBigEndian) {
      HWY_DYNAMIC_DISPATCH(reverseNumbers)(field.width, from, field.count, to);
    } else {
      std::memcpy(to, from, field.count * field.width);
    }
  }
}

// Hands `move` each field of as many records as stay in the first cache: their count, and their places among
// the records and in the columns.
void forEachField(std::span<const Field> fields, size_t count, const auto& move) {
  if (fields.size() == 1) {
    const Field all{fields[0].width, fields[0].isBigEndian, fields[0].count * count};
    return move(all, 1, {0, all.width, 0}, {all.widthInColumn() - all.width, all.widthInColumn(), 0});
  }
  const size_t recordBytes = recordBytesOf(fields), atOnce = std::max<size_t>(16384 / recordBytes, 16);
  for (size_t first = 0; first < count; first += atOnce) {
    size_t place = first * recordBytes, column = 0;
    for (const Field& field : fields) {
      const size_t width = field.widthInColumn();
      move(field, std::min(atOnce, count - first), {place, field.width, recordBytes},
           {column + field.columnBytes(first) + width - field.width, width, field.columnBytes(1)});
      place += field.count * field.width;
      column += field.columnBytes(count);
    }
  }
}

}  // namespace

size_t recordBytesOf(std::span<const Field> fields) {
  size_t bytes = 0;
  for (const Field& field : fields) bytes += field.count * field.width;
  return bytes;
}

size_t columnBytesOf(std::span<const Field> fields, size_t records) {
  size_t bytes = 0;
  for (const Field& field : fields) bytes += field.columnBytes(records);
  return bytes;
}

uint8_t* putFields(uint8_t* output, std::span<const Field> fields) {
  output = putVarint(output, fields.size());
  for (const Field& field : fields)
    output =
        putVarint(output, (field.count - 1) << 5 | (field.isBigEndian ? bigEndianFlag : 0) | field.width);
  return output;
}

std::vector<Field> readFields(Reader& reader, size_t size) {
  check(size <= mostRecordsBytes);
  std::vector<Field> fields(reader.varint(mostFields));
  for (Field& field : fields) {
    const size_t packed = reader.varint(size << 5);
    field = {packed & 15, (packed & bigEndianFlag) != 0, (packed >> 5) + 1};
    check((field.width >= 2 && field.width <= 4) || field.width == 8 ||
          (field.width == 1 && !field.isBigEndian));
  }
  check(!fields.empty() && size % recordBytesOf(fields) == 0);
  return fields;
}

void splitRecords(std::span<const Field> fields, const uint8_t* records, size_t count, uint8_t* columns) {
  if (std::ranges::count(fields, 3, &Field::width)) std::memset(columns, 0, columnBytesOf(fields, count));
  forEachField(fields, count, [=](const Field& field, size_t size, Strided inRecords, Strided inColumn) {
    moveField(field, size, records, inRecords, columns, inColumn);
  });
}

void joinRecords(std::span<const Field> fields, const uint8_t* columns, size_t count, uint8_t* records) {
  forEachField(fields, count, [=](const Field& field, size_t size, Strided inRecords, Strided inColumn) {
    moveField(field, size, columns, inColumn, records, inRecords);
  });
}

}  // namespace packscope::tensor
#endif
