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
#include <string_view>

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

// A turn at the trace's files. The time that it takes is not the program's.
class Turn {
  const Unobtrusive unobtrusive_;
  Ledger& ledger_;
  const std::lock_guard<Ledger> guard_{ledger_};

 public:
  explicit Turn(Ledger& ledger) : ledger_(ledger) {}
  ~Turn() { ledger_.originNs += nowNs() - startNs; }

  const int64_t startNs = nowNs();
};

const char* callNameOf(Direction direction) { return direction == Direction::HostToDevice ? "h2d" : "d2h"; }

// The kernel reads the rows, so a bad address gives EFAULT and not a crash. Returns 0 or errno.
int writeRows(int file, uint64_t offset, const Region& region) {
  std::array<iovec, 128> pieces{};
  for (uint64_t done = 0; done < region.bytes();) {
    size_t used = 0;
    size_t skip = done % region.rowBytes;
    for (size_t row = done / region.rowBytes; row < region.rows * region.layers && used < pieces.size();
         ++row, skip = 0) {
      const uintptr_t address =
          region.first() + skip + row / region.rows * region.layerPitch + row % region.rows * region.rowPitch;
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

// From the file, because the program may have unmapped the memory that the bytes came from.
std::optional<size_t> hashAt(const char* path, uint64_t offset, uint64_t bytes) {
  const int file = TEMP_FAILURE_RETRY(open(path, O_RDONLY | O_CLOEXEC));
  if (file < 0) return {};
  std::array<char, 16384> block;  // Small: the stack is the program's.
  size_t hash = 0;
  while (bytes) {
    const size_t wanted = std::min<uint64_t>(bytes, block.size());
    const ssize_t found = TEMP_FAILURE_RETRY(pread(file, block.data(), wanted, static_cast<off_t>(offset)));
    if (found != static_cast<ssize_t>(wanted)) break;
    hash = hash * 31 + std::hash<std::string_view>{}({block.data(), wanted});
    offset += wanted;
    bytes -= wanted;
  }
  close(file);
  return bytes ? std::nullopt : std::optional(hash);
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
  if (host.bytes()) append(callNameOf(direction), host);
}

void TraceWriter::count(Gap gap) {
  if (!stopped()) ++ledger_->gaps[static_cast<size_t>(gap)];
}

void TraceWriter::countRefusal(int cuptiError) {
  if (ledger_) ledger_->cuptiError = cuptiError;
  count(Gap::OtherRefusal);
}

void TraceWriter::fail(int error) {
  if (!ledger_) return;
  const Turn turn(*ledger_);
  ledger_->fail(error);
}

std::optional<Place> TraceWriter::keepPlace(Direction direction, const Region& host) {
  if (!host.bytes()) return {};
  const char* name = callNameOf(direction);
  const std::array call{emptyPlace, name[1], name[2], '\0'};
  std::optional<Place> place = append(call.data(), host);
  if (place) place->direction = direction;
  return place;
}

bool TraceWriter::preview(Place& place, const Region& host) {
  if (place.previewHash) return true;
  const Turn turn(*ledger_);
  if (store(place, host))
    place.previewHash = hashAt(ledger_->payloadPath.data(), place.payloadOffset, host.bytes());
  return place.previewHash.has_value();
}

void TraceWriter::fill(const Place& place, const Region& host) {
  const Turn turn(*ledger_);
  if (!store(place, host)) return;
  if (place.previewHash &&
      place.previewHash != hashAt(ledger_->payloadPath.data(), place.payloadOffset, host.bytes()))
    return;
  // One byte, and last, so a crash leaves the place either empty or whole.
  const int failure = writeAt(ledger_->callsPath.data(), place.nameOffset, {callNameOf(place.direction), 1});
  if (failure) ledger_->fail(failure);
}

bool TraceWriter::store(const Place& place, const Region& host) {
  if (ledger_->sealed) return false;
  const int failure = writeAt(ledger_->payloadPath.data(), place.payloadOffset, host);
  if (failure && failure != EFAULT) ledger_->fail(failure);
  return !failure;
}

std::optional<Place> TraceWriter::append(const char* call, const Region& host) {
  if (!recording()) return {};
  const Turn turn(*ledger_);
  if (!recording()) return {};
  Totals totals = ledger_->totals();
  if (totals.calls == 0) ledger_->originNs = turn.startNs;
  totals.lastEndNs = std::max(totals.lastEndNs, turn.startNs - ledger_->originNs);
  // Whole numbers only: the program's locale may have a decimal comma.
  std::array<char, 64> line{};
  const size_t lineBytes =
      std::snprintf(line.data(), line.size(), "%" PRId64 ".%" PRId64 ",%s,%" PRIu64 "\n",
                    totals.lastEndNs / 1000, totals.lastEndNs / 100 % 10, call, host.bytes());
  if (totals.calls >= ledger_->mostCalls) ledger_->stop(State::CallLimit);
  if (totals.callsFileBytes + lineBytes + totals.payloadBytes + host.bytes() > ledger_->mostBytes)
    ledger_->stop(State::SizeLimit);
  if (stopped()) return {};

  int failure = *call == emptyPlace ? 0 : writeAt(ledger_->payloadPath.data(), totals.payloadBytes, host);
  if (!failure) failure = writeAt(ledger_->callsPath.data(), totals.callsFileBytes, {line.data(), lineBytes});
  if (failure) {
    failure == EFAULT ? count(Gap::UnreadableCopy) : ledger_->fail(failure);
    return {};
  }
  const Place place{.nameOffset = totals.callsFileBytes + std::string_view(line.data()).find(',') + 1,
                    .payloadOffset = totals.payloadBytes};
  if (totals.calls == 0 && ledger_->durationNs) ledger_->endNs = turn.startNs + ledger_->durationNs;
  ++totals.calls;
  totals.copies += host.bytes() != 0;
  totals.callsFileBytes += lineBytes;
  totals.payloadBytes += host.bytes();
  ledger_->commit(totals);
  return place;
}

}  // namespace packscope::recorder
