#pragma once

#include "codecs/support/adapter.h"

// Lets a library whose blocks have a largest size take more. Every piece but the last comes after its
// compressed size in four bytes, so a block of one piece is the library's stream alone. `Limited` is a
// coder that also has
//   size_t pieceSize()
// and that is never given more.
template <class Limited>
class InPieces {
 public:
  explicit InPieces(const Settings& settings) : limited_(settings), piece_(limited_.pieceSize()) {}

  size_t bound(size_t size) {
    return size / piece_ * (sizeof(Length) + limited_.bound(piece_)) + limited_.bound(size % piece_);
  }

  size_t compress(const Block& block) {
    Block rest = block;
    while (rest.input_size > piece_) {
      const Length length = limited_.compress(
          {rest.input, piece_, rest.output + sizeof(Length), limited_.bound(piece_), block.shape});
      std::memcpy(rest.output, &length, sizeof length);
      advance(rest, piece_, sizeof length + length);
    }
    return rest.output - block.output + limited_.compress(rest);
  }

  size_t decompress(const Block& block) {
    Block rest = block;
    while (rest.output_capacity > piece_) {
      Length length;
      require(rest.input_size > sizeof length, "the block is cut short");
      std::memcpy(&length, rest.input, sizeof length);
      advance(rest, sizeof length, 0);
      require(length > 0 && length < rest.input_size, "a piece's size is damaged");
      require(limited_.decompress({rest.input, length, rest.output, piece_, block.shape}) == piece_,
              "a piece has the wrong size");
      advance(rest, length, piece_);
    }
    return rest.output - block.output + limited_.decompress(rest);
  }

 private:
  using Length = uint32_t;

  static void advance(Block& block, size_t read, size_t written) {
    block.input += read;
    block.input_size -= read;
    block.output += written;
    block.output_capacity -= written;
  }

  Limited limited_;
  size_t piece_;
};
