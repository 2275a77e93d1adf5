// Level 2 on bytes that do not say what they hold. SPDX-License-Identifier: MIT
#include "codecs/filters/plain_layout.h"
#include "codecs/filters/plain_strides.h"
#include "codecs/tensor/column_encoder.h"
#include "codecs/tensor/numbers/grid_runs.h"
#include "codecs/tensor/part_encoder.h"

namespace packscope::tensor {
namespace {

// The search would take longer than all else that is done to a shorter message.
constexpr size_t fewestSearchedBytes = 16384;

// Skips more and more bytes between searches that find nothing.
class Backoff {
 public:
  bool isDue(size_t place) const { return place >= due_; }
  void note(bool hasFound, size_t from, size_t to) {
    wait_ = hasFound ? 0 : 2 * wait_ + to - from;
    due_ = from + wait_;
  }

 private:
  size_t wait_ = 0, due_ = 0;
};

class PlainEncoder {
 public:
  PlainEncoder(Workspace& workspace, const uint8_t* input, size_t size, uint8_t* output)
      : workspace_(workspace), input_(input, size), parts_(workspace, workspace.partFinders, {}) {
    parts_.start(input, size, output);
  }

  uint8_t* encode() {
    std::vector<filters::PlainStretch> stretches;
    if (input_.size() >= fewestSearchedBytes) stretches = filters::findStretches(input_);
    for (const filters::PlainStretch& stretch : stretches) {
      parts_.doubt();
      stretch.fields.empty() ? addNumbers(stretch) : addRecords(stretch.fields, stretch.begin, stretch.end);
    }
    addBytesUpTo(input_.size());
    return parts_.finish();
  }

 private:
  // All that has no layout, since the last part that had one.
  void addBytesUpTo(size_t end) {
    // A header is not worth a look.
    const bool isShort = end - done_ < 4096 && end - done_ < input_.size();
    while (done_ < end && !isShort) {
      const size_t from = done_;
      done_ = endOfPart(from, 4 * usualNumbers, end, 1);
      parts_.addBytes(from, done_);
    }
  }

  void addNumbers(const filters::PlainStretch& stretch) {
    const filters::PlainNumbers& numbers = stretch.numbers;
    const size_t width = numbers.width;
    filters::PlainStrides strides;
    Backoff strideSearch;
    gridSearch_ = {};
    for (size_t from = stretch.begin; from < stretch.end;) {
      const size_t near = endOfPart(from, usualNumbers * width, stretch.end, width) - from;
      if (strideSearch.isDue(from) && !filters::haveStrides(numbers, input_.subspan(from, near), strides)) {
        strides = filters::findStrides(
            numbers, input_.subspan(from, std::min(stretch.end - from, mostNumbers * width)), near);
        strideSearch.note(strides.all.size() > 1, from, from + near);
      }
      // Channels that are alike do as well side by side, where one can be predicted from another.
      const size_t recordBytes = strides.channels * width;
      if (strides.channels && !strides.row() && stretch.end - from >= 2048 * recordBytes &&
          filters::areUnlike(numbers, input_.subspan(from, stretch.end - from), strides.channels)) {
        const size_t size = std::min(stretch.end - from, usualRecordsBytes) / recordBytes * recordBytes;
        addRecords(std::vector(strides.channels, filters::PlainField{numbers, 1}), from, from + size);
        from += size;
        if (stretch.end - from < recordBytes) return;
      } else {
        const size_t to = endOfPart(from, partBytesFor(strides.all.back(), width, false), stretch.end, width);
        // Text and code are about as smooth as bytes without rows.
        from = width == 1 && strides.all.size() == 1
                   ? to
                   : addPart(numbers, from, to, strides.all, to < stretch.end);
      }
    }
  }

  // Returns how far it got.
  size_t addPart(filters::PlainNumbers numbers, size_t from, size_t to, std::span<const size_t> strides,
                 bool goesOn) {
    addBytesUpTo(from);
    const size_t width = numbers.width;
    Elements elements{&input_[from], (to - from) / width, typeOf(numbers)};
    if (numbers.isBigEndian) {
      const Field reversed[] = {{width, true}};
      splitRecords(reversed, elements.bytes, elements.count, workspace_.tile.reserve(to - from));
      elements.bytes = workspace_.tile.data();
    }
    std::vector<size_t> ends;
    if (gridSearch_.isDue(from)) {
      ends = changesOfGrid(elements);
      gridSearch_.note(!ends.empty(), from, to);
    }
    // The last grid may go on in the next part.
    if (!goesOn || ends.empty() || ends.back() < elements.count / 2) ends.push_back(elements.count);
    size_t done = 0;
    for (const size_t end : ends) {
      parts_.addNumbers(from + done * width, {elements.bytes + done * width, end - done, elements.type},
                        strides);
      done = end;
    }
    return done_ = from + done * width;
  }

  void addRecords(std::span<const filters::PlainField> fields, size_t from, size_t end) {
    ColumnEncoder columns(workspace_, fields, end - from);
    addBytesUpTo(from);
    for (Backoff trials; from < end; from = done_) {
      done_ = endOfPart(from, columns.partBytes(), end, 2);
      if (trials.isDue(from))
        trials.note(parts_.addRecords(from, done_, columns.encode(input_.subspan(from, done_ - from))), from,
                    done_);
    }
  }

  Workspace& workspace_;
  std::span<const uint8_t> input_;
  PartEncoder parts_;
  size_t done_ = 0;  // The end of the last part.
  Backoff gridSearch_;
};

}  // namespace

uint8_t* encodePlain(Workspace& workspace, const uint8_t* input, size_t size, uint8_t* output) {
  return PlainEncoder(workspace, input, size, output).encode();
}

}  // namespace packscope::tensor
