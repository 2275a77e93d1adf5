// Undoes each block's treatment. SPDX-License-Identifier: MIT
#include <algorithm>

#include "codecs/filters/filters.h"
#include "codecs/tensor/dictionary.h"
#include "codecs/tensor/records.h"
#include "codecs/tensor/sparse.h"
#include "codecs/tensor/tiles.h"
#include "codecs/tensor/workspace.h"

namespace packscope::tensor {
namespace {

void decodeElements(Workspace& workspace, Tag tag, Reader& reader, size_t count, uint8_t* output) {
  uint8_t* const treated = workspace.treated.bytes;
  switch (tag.treatment) {
    case Treatment::Planes: return workspace.planes.decode(tag.width, reader, count, output);
    case Treatment::Differences: {
      const size_t stride = reader.get<uint8_t>();
      check(stride >= 1 && stride <= longestStride);
      workspace.planes.decode(tag.width, reader, count, treated);
      return filters::undelta(stride, treated, count * tag.width, output);
    }
    case Treatment::Sparse:
      workspace.planes.decode(1, reader, bitmapBytes(count), workspace.bitmap);
      workspace.planes.decode(tag.width, reader, countKept(workspace.bitmap, count), treated);
      return spread(tag.width, 0, workspace.bitmap, treated, count, output);
    case Treatment::Dictionary: {
      Dictionary dictionary;
      dictionary.size = reader.get<uint8_t>() + 1;
      putBytes(dictionary.entries, reader.take(dictionary.size * tag.width), dictionary.size * tag.width);
      workspace.planes.decode(1, reader, count, treated);
      return dictionary.lookUp(tag.width, treated, count, output);
    }
    default: return decodeNumbers(workspace.numbers, workspace.planes, reader, tag.width, count, output);
  }
}

void decodeLz(Workspace& workspace, Reader& reader, size_t size, uint8_t* output) {
  // zstd would also take its obsolete formats, whose decoders are less hardened.
  check(Reader(reader).get<uint32_t>() == ZSTD_MAGICNUMBER);
  const size_t frameSize = ZSTD_findFrameCompressedSize(Reader(reader).take(0), reader.left());
  check(!ZSTD_isError(frameSize));
  check(ZSTD_decompressDCtx(workspace.lzDecoder.get(), output, size, reader.take(frameSize), frameSize) ==
        size);
}

// The source may run into the copy, and then each step doubles what can be copied at once.
void repeat(size_t distance, size_t size, uint8_t* output) {
  check(distance > 0);
  const uint8_t* const source = output - distance;
  for (uint8_t* const end = output + size; output != end;) {
    output = putBytes(output, source, std::min(output - source, end - output));
  }
}

void decodeRun(Workspace& workspace, Reader& reader, uint8_t* output, size_t size, bool isNested,
               const uint8_t* base = nullptr);

void decodeTiles(Workspace& workspace, Reader& reader, size_t size, uint8_t* output) {
  const size_t plane = reader.varint(size), strip = reader.varint(plane);
  check(strip > 0 && size % plane == 0);
  const Tiling tiling{size / plane, plane, strip};
  check(tiling.sizeAt(0) <= mostNumbers * widestElement);
  uint8_t* const tile = workspace.tile.reserve(tiling.sizeAt(0));
  for (size_t start = 0; start < plane; start += strip) {
    decodeRun(workspace, reader, tile, tiling.sizeAt(start), true);
    tiling.scatter(tile, start, output);
  }
}

void decodeRecords(Workspace& workspace, Reader& reader, size_t size, uint8_t* output) {
  const std::vector<Field> fields = readFields(reader, size);
  const size_t count = size / recordBytesOf(fields);
  uint8_t* column = workspace.tile.reserve(columnBytesOf(fields, count));
  for (const Field& field : fields) {
    decodeRun(workspace, reader, column, field.columnBytes(count), true);
    column += field.columnBytes(count);
  }
  joinRecords(fields, workspace.tile.data(), count, output);
}

void decodeRun(Workspace& workspace, Reader& reader, uint8_t* output, size_t size, bool isNested,
               const uint8_t* base) {
  for (size_t done = 0; done < size;) {
    const Tag tag = Tag::of(reader.get<uint8_t>());
    const size_t length = reader.varint(size - done);
    check(length > tag.lead);
    uint8_t* const block = output + done;
    if (tag.byte() == tilesTag) {
      check(!isNested);
      decodeTiles(workspace, reader, length, block);
    } else if (tag.byte() == changesTag) {
      check(base);
      workspace.changes.decode(workspace.planes, reader, base + done, length, block);
    } else if (tag.byte() == recordsTag) {
      check(!isNested);
      decodeRecords(workspace, reader, length, block);
    } else if (tag.treatment == Treatment::Stored) {
      check(tag == Tag());
      putBytes(block, reader.take(length), length);
    } else if (tag.treatment == Treatment::Lz) {
      decodeLz(workspace, reader, length, block);
    } else if (tag.treatment == Treatment::Copy) {
      repeat(reader.varint(done), length, block);
    } else {
      check(length <= blockBytes || tag.treatment == Treatment::Numbers);
      const size_t count = (length - tag.lead) / tag.width, tail = (length - tag.lead) % tag.width;
      decodeElements(workspace, tag, reader, count, putBytes(block, reader.take(tag.lead), tag.lead));
      putBytes(block + length - tail, reader.take(tail), tail);
    }
    done += length;
  }
}

}  // namespace

void decodeBlocks(Workspace& workspace, Reader& reader, uint8_t* output, size_t size, const uint8_t* base) {
  decodeRun(workspace, reader, output, size, false, base);
  check(!reader.left());
}

}  // namespace packscope::tensor
