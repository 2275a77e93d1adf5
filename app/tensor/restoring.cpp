#include "app/tensor/coding.h"
#include "app/tensor/in_order.h"
#include "core/base/error.h"
#include "core/os/large_buffer.h"

namespace packscope::pst {
namespace {

class RestoringLane : public Lane {
 public:
  RestoringLane(FrameReader& frame, const BaseFiles& base, OutputFile* output, bool onlyChecksBase)
      : frame_(frame), base_(base), output_(output), onlyChecksBase_(onlyChecksBase) {}

  bool take() override {
    records_.clear();
    originalBytes_ = 0;
    const RecordHead* head = frame_.nextPiece();
    if (!head) return false;
    std::span room = packed_.reserve(std::max<size_t>(head->bodyBytes, usualPieceBytes));
    try {
      do {
        originalBytes_ += head->originalBytes;
        const size_t bytes = head->bodyBytes;
        records_.push_back(frame_.takePiece(room));
        room = room.subspan(bytes);
        head = frame_.nextPiece();
      } while (head && head->bodyBytes <= room.size() && records_.size() < mostRecords &&
               originalBytes_ + head->originalBytes <= cachedPieceBytes);
    } catch (const Error&) {
      failure_ = std::current_exception();
    }
    return head && !failure_;
  }

  uint64_t memoryBytes() const override { return 3 * originalBytes_; }

  void work() override try {
    const std::span room = original_.reserve(std::max(originalBytes_, usualPieceBytes));
    restored_ = room.first(0);
    for (const Record& record : records_) {
      restore(record, room.subspan(restored_.size(), record.head.originalBytes));
      restored_ = room.first(restored_.size() + record.head.originalBytes);
    }
  } catch (const Error&) {
    failure_ = std::current_exception();
  }

  // A pipe still gets all that comes before the damage.
  void finish() override {
    if (output_) writeOrStop(*output_, restored_);
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  static constexpr size_t mostRecords = 16384;

  void restore(const Record& record, std::span<uint8_t> piece) {
    const auto [extents, stream] = record.open();
    if (onlyChecksBase_ && extents.empty()) return;
    std::span<uint8_t> base;
    if (!extents.empty()) {
      base = earlier_.reserve(std::max(piece.size(), usualPieceBytes)).first(piece.size());
      base_.read(extents, base);
      swapWords(base, record.head.swappedWordBytes);
    }
    size_t written = 0;
    const auto status = packscope_tensor_decompress_against(context_.get(), base.data(), base.size(),
                                                            stream.data(), stream.size(), piece.data(),
                                                            onlyChecksBase_ ? 0 : piece.size(), &written);
    if (status == PACKSCOPE_TENSOR_OUT_OF_MEMORY) throw std::bad_alloc();
    if (status == PACKSCOPE_TENSOR_WRONG_BASE) base_.refuse(extents);
    if (onlyChecksBase_) return;
    if (status || written != piece.size()) {
      throw Error("it is damaged{}: the piece at byte {} does not decode",
                  status == PACKSCOPE_TENSOR_UNKNOWN_FORMAT ? ", or needs a newer packscope-tensor" : "",
                  formatCount(record.position));
    }
    swapWords(piece, record.head.swappedWordBytes);
  }

  FrameReader& frame_;
  const BaseFiles& base_;
  OutputFile* output_;
  bool onlyChecksBase_;
  const Context context_ = createContext();
  LargeBuffer packed_, original_, earlier_;

  std::vector<Record> records_;
  size_t originalBytes_ = 0;
  std::span<uint8_t> restored_;
  std::exception_ptr failure_;
};

}  // namespace

Summary restoreFrame(InputStream& input, OutputFile* output, const Base* base, unsigned threads) {
  FrameReader frame(input);
  if (!base && !frame.base().empty())
    throw Error("it was compressed against {}, which --base has to name", describe(frame.base()));
  const BaseFiles files = base ? base->open(frame.base()) : BaseFiles();
  // What went into a pipe cannot be taken back.
  if (!frame.base().empty() && output && output->isInPlace() && input.regular()) {
    const uint64_t position = input.position();
    FrameReader ahead = frame;
    runInOrder(threads, [&] { return std::make_unique<RestoringLane>(ahead, files, nullptr, true); });
    input.seek(position);
  }
  runInOrder(threads, [&] { return std::make_unique<RestoringLane>(frame, files, output, false); });
  return frame.finish();
}

}  // namespace packscope::pst
