// The process around each reader. It answers the requests of core/items/reader_protocol.h.
#include <cmath>
#include <cstdio>
#include <ctime>

#include "core/os/child_process.h"
#include "readers/support/reader.h"

namespace {

using namespace packscope;
using reader_protocol::Frame;
using reader_protocol::Kind;

class ParentsSource : public Source {
 public:
  explicit ParentsSource(Channel& channel) : channel_(channel) {}

  void keepAlive() override {
    if (Clock::now() - lastSign_ < Seconds(0.2)) return;
    channel_.send(Frame{Kind::Alive}.encode());
    lastSign_ = Clock::now();
  }

 private:
  FileView ask(const Frame& question) {
    channel_.send(question.encode());
    Channel::Received received = channel_.receive();
    const Frame answer = Frame::decode(received.frame);
    return {std::move(received.file), answer.offset, answer.bytes};
  }
  FileView openInFolder(const std::string& name) override { return ask({Kind::WantFile, name}); }
  Descriptor openSpool() override { return ask({Kind::WantSpool}).descriptor().duplicate(); }

  Channel& channel_;
  Clock::time_point lastSign_ = Clock::now();
};

class Server {
 public:
  void run() {
    for (Channel::Received request; (request = channel_.receive()).event == Channel::Event::Frame;) {
      const Frame reply = answer(Frame::decode(request.frame), std::move(request.file));
      channel_.send(reply.encode());
      if (reply.kind == Kind::Data) channel_.send(data_);
    }
  }

 private:
  Frame answer(Frame request, Descriptor file) try {
    if (request.kind == Kind::Open || request.kind == Kind::List) {
      reader_.reset();
      source_.emplace(channel_);
      source_->file = {std::move(file), request.offset, request.bytes};
      source_->folder = std::move(request.folder);
      source_->inputBytes = request.inputBytes;
      source_->newPages = request.newPages;
      source_->time = request.time;
      source_->isStartOnly = request.isStartOnly;
      reader_ = makeReader(*source_);
      if (request.kind == Kind::List) reader_->list();
      return {.listing = std::move(source_->listing)};
    }
    if (request.kind == Kind::Write) return {.text = reader_->write(request.text, channel_.receive().frame)};
    const ListedItem& item = request.listing.items.at(0);
    if (request.kind == Kind::Weigh) return {.bytes = storedBytesOf(item, request.box)};
    if (request.kind == Kind::Verify) {
      reader_->verify(item);
      return {};
    }
    data_.resize(arrayBytes(request.box.size, item.gridUnitBytes()));
    const std::clock_t before = std::clock();
    reader_->read(item, request.box, data_);
    return {.kind = Kind::Data, .microseconds = static_cast<uint64_t>(std::clock() - before)};
  } catch (const reader_protocol::PastLimit& failure) {
    return {Kind::PastLimit, failure.what()};
  } catch (const std::bad_alloc&) {
    return {Kind::Failed, "it asks for more memory than there is"};
  } catch (const std::exception& failure) {
    return {Kind::Failed, failure.what()};
  }

  // A part of a chunk gets its share.
  uint64_t storedBytesOf(const ListedItem& item, const Box& box) {
    const Dimensions grid = item.grid();
    double bytes = 0;
    forEachCell(box, item.storedChunk, [&](const Dimensions& position, const Box& part) {
      const Box chunk = boxOfCells({position, Dimensions(grid.size(), 1)}, grid, item.storedChunk);
      bytes += static_cast<double>(reader_->storedBytesOfChunk(item, position)) *
               static_cast<double>(part.count()) / static_cast<double>(chunk.count());
      source_->keepAlive();
    });
    return std::llround(bytes);
  }

  Channel channel_ = attachToParent();
  std::optional<ParentsSource> source_;
  std::unique_ptr<Reader> reader_;
  std::vector<uint8_t> data_;
};

}  // namespace

int main() try {
  Server().run();
  return statusWithoutChannel;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "a reader of Packscope: %s\n", failure.what());
  return 1;
}
