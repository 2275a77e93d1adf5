// SPDX-License-Identifier: MIT
#include "recorder/trace_writer.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <mutex>

namespace packscope::recorder {
namespace {

// Keeps errno, and keeps the thread from being cancelled halfway through a call.
class Unobtrusive {
 public:
  Unobtrusive() { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelState_); }
  ~Unobtrusive() {
    pthread_setcancelstate(cancelState_, nullptr);
    errno = error_;
  }

 private:
  int error_ = errno;
  int cancelState_ = 0;
};

// The kernel reads the rows, so a bad address gives EFAULT and not a crash. Returns 0 or errno.
int writeRows(int file, uint64_t offset, const Region& region) {
  std::array<iovec, 128> pieces{};
  for (uint64_t done = 0; done < region.bytes();) {
    size_t used = 0;
    size_t skip = done % region.rowBytes;
    for (size_t row = done / region.rowBytes; row < region.rows * region.layers && used < pieces.size();
         ++row, skip = 0) {
      const uintptr_t address = reinterpret_cast<uintptr_t>(region.start) + skip +
                                row / region.rows * region.layerPitch + row % region.rows * region.rowPitch;
      pieces[used++] = {reinterpret_cast<void*>(address), region.rowBytes - skip};
    }
    const ssize_t written = TEMP_FAILURE_RETRY(
        pwritev(file, pieces.data(), static_cast<int>(used), static_cast<off_t>(offset + done)));
    if (written <= 0) return written < 0 ? errno : ENOSPC;
    done += written;
  }
  return 0;
}

// Opened each time, because a program may close descriptors that it does not know and reuse their numbers.
int writeAt(const char* path, uint64_t offset, const Region& region) {
  if (region.bytes() == 0) return 0;
  // A write past this limit would end the program with SIGXFSZ.
  rlimit fileSize{};
  if (getrlimit(RLIMIT_FSIZE, &fileSize) == 0 && offset + region.bytes() > fileSize.rlim_cur) return EFBIG;
  const int file = TEMP_FAILURE_RETRY(open(path, O_WRONLY | O_CLOEXEC));
  if (file < 0) return errno;
  const int failure = writeRows(file, offset, region);
  return close(file) != 0 && !failure ? errno : failure;
}

}  // namespace

TraceWriter::TraceWriter(const char* ledgerPath) {
  const Unobtrusive unobtrusive;
  const int file = ledgerPath ? open(ledgerPath, O_RDWR | O_CLOEXEC) : -1;
  if (file < 0) return;
  struct stat status {};
  void* memory = MAP_FAILED;
  if (fstat(file, &status) == 0 && static_cast<size_t>(status.st_size) >= sizeof(Ledger))
    memory = mmap(nullptr, sizeof(Ledger), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (memory == MAP_FAILED) return;
  if (static_cast<Ledger*>(memory)->layout != Ledger::thisLayout) {
    munmap(memory, sizeof(Ledger));
    return;
  }
  ledger_ = static_cast<Ledger*>(memory);
  ++ledger_->processes;
}

TraceWriter::~TraceWriter() {
  if (ledger_) munmap(ledger_, sizeof(Ledger));
}

bool TraceWriter::recording() const {
  if (!ledger_) return false;
  const int64_t now = nowNs();
  if (now > ledger_->endNs) ledger_->stop(State::TimeUp);
  return ledger_->state == State::Open && now >= ledger_->startNs;
}

void TraceWriter::copy(Direction direction, const Region& host) {
  if (host.bytes()) append(direction == Direction::HostToDevice ? "h2d" : "d2h", host);
}

void TraceWriter::count(Gap gap) {
  if (ledger_ && ledger_->state == State::Open) ++ledger_->gaps[static_cast<size_t>(gap)];
}

void TraceWriter::append(const char* call, const Region& host) {
  if (!recording()) return;
  const Unobtrusive unobtrusive;
  const std::lock_guard guard(*ledger_);
  if (!recording()) return;
  const int64_t now = nowNs();
  if (ledger_->totals().calls == 0) ledger_->originNs = now;
  appendLocked(call, host, now);
  ledger_->originNs += nowNs() - now;
}

void TraceWriter::appendLocked(const char* call, const Region& host, int64_t returnedNs) {
  Totals totals = ledger_->totals();
  totals.lastEndNs = std::max(totals.lastEndNs, returnedNs - ledger_->originNs);
  // Whole numbers only: the program's locale may have a decimal comma.
  std::array<char, 64> line{};
  const size_t lineBytes =
      std::snprintf(line.data(), line.size(), "%" PRId64 ".%" PRId64 ",%s,%" PRIu64 "\n",
                    totals.lastEndNs / 1000, totals.lastEndNs / 100 % 10, call, host.bytes());
  if (totals.calls >= ledger_->mostCalls) return ledger_->stop(State::CallLimit);
  if (totals.callsFileBytes + lineBytes + totals.payloadBytes + host.bytes() > ledger_->mostBytes)
    return ledger_->stop(State::SizeLimit);

  int failure = writeAt(ledger_->payloadPath.data(), totals.payloadBytes, host);
  if (failure == EFAULT) return count(Gap::UnreadableCopy);
  if (!failure) failure = writeAt(ledger_->callsPath.data(), totals.callsFileBytes, {line.data(), lineBytes});
  if (failure) {
    ledger_->writeError = failure;
    return ledger_->stop(State::WriteFailed);
  }
  if (totals.calls == 0 && ledger_->durationNs) ledger_->endNs = returnedNs + ledger_->durationNs;
  ++totals.calls;
  totals.copies += host.bytes() != 0;
  totals.callsFileBytes += lineBytes;
  totals.payloadBytes += host.bytes();
  ledger_->commit(totals);
}

}  // namespace packscope::recorder
