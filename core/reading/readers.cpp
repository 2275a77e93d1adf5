#include "core/reading/readers.h"

#include "core/os/files.h"
#include "core/os/host.h"

namespace packscope {
namespace {

using reader_protocol::Frame;
using FrameKind = reader_protocol::Kind;

std::filesystem::path programFor(const Format& format) {
  return libraryFolder() / fmt::format("{1}s/{0}-{1}", format.reader, format.role);
}

void sendFile(Channel& channel, const StoredFile* file) {
  if (!file) throw Error("its reader asked for a file that is not there");
  const FilePlace place = file->bytes ? file->open() : FilePlace();
  channel.send(Frame{.kind = FrameKind::File, .offset = place.offset, .bytes = file->bytes}.encode(),
               place.file ? &place.file : nullptr);
}

}  // namespace

std::string whyNoReader(const Format& format) {
  const std::filesystem::path program = programFor(format);
  if (stampOf(program)) return {};
  const std::string note = program.string() + ".missing";
  return fmt::format("its {} is not installed: {}", format.role,
                     stampOf(note) ? readFile(note, KiB) : "build or install Packscope again");
}

Listing Readers::list(const Origin& origin, Spool& spool, uint64_t inputBytes, NewPages newPages,
                      const TimeSlot& time) {
  // It is not noted as open, since it may be a file that is not kept, whose address another gets.
  return open(origin,
              {.kind = FrameKind::List,
               .inputBytes = inputBytes,
               .newPages = newPages,
               .time = time,
               .isStartOnly = origin.file->isStartOnly},
              &spool)
      .listing;
}

std::vector<uint8_t> Readers::read(const Origin& origin, const ListedItem& item, const Box& box) {
  decodingTime_ += std::chrono::microseconds(askAbout(FrameKind::Read, origin, item, box).microseconds);
  std::vector<uint8_t> bytes = receive(processes_[origin.format->reader]);
  if (bytes.size() != arrayBytes(box.size, item.gridUnitBytes()))
    throw Error("its reader gave the wrong number of bytes");
  return bytes;
}

uint64_t Readers::weigh(const Origin& origin, const ListedItem& item, const Box& box) {
  return askAbout(FrameKind::Weigh, origin, item, box).bytes;
}

void Readers::verify(const Origin& origin, const ListedItem& item) {
  askAbout(FrameKind::Verify, origin, item, {});
}

std::string Readers::write(const Origin& origin, std::string request, std::span<const uint8_t> data) {
  Process& process = processes_[origin.format->reader];
  if (!process.child || process.open != origin) open(origin, {FrameKind::Open}, nullptr);
  process.open = origin;
  return ask(process, origin, {FrameKind::Write, std::move(request)}, nullptr, nullptr, data).text;
}

void Readers::verify(const StoredFile& file) {
  if (file.crc32 == 0 || verified_.contains(&file)) return;
  file.verify(limits_.stop);
  verified_.insert(&file);
}

Frame Readers::askAbout(FrameKind kind, const Origin& origin, const ListedItem& item, const Box& box) {
  // Without its lists, which may be long.
  ListedItem brief{Item(item),      item.where, item.offset, item.locator, item.swappedWordBytes,
                   item.storedChunk};
  brief.checksum = item.checksum;
  Process& process = processes_[origin.format->reader];
  if (!process.child || process.open != origin) open(origin, {FrameKind::Open}, nullptr);
  process.open = origin;
  return ask(process, origin, {.kind = kind, .listing = {{std::move(brief)}, {}}, .box = box}, nullptr,
             nullptr);
}

Frame Readers::open(const Origin& origin, Frame request, Spool* spool) {
  Process& process = processes_[origin.format->reader];
  if (!process.child) {
    if (const std::string why = whyNoReader(*origin.format); !why.empty())
      throw Error("it is {}, and {}", origin.format->title, why);
    process.child.emplace(programFor(*origin.format));
    process.role = origin.format->role;
  }
  process.open = {};
  FilePlace place;
  if (origin.format->kind == Format::Kind::Folder) {
    for (const StoredFile& file : origin.tree->under(origin.file->name))
      request.folder.push_back({file.name.substr(origin.file->name.size()), file.bytes});
  } else {
    place = origin.file->open();
    request.offset = place.offset;
    request.bytes = origin.file->bytes;
  }
  return ask(process, origin, request, place.file ? &place.file : nullptr, spool);
}

Frame Readers::ask(Process& process, const Origin& origin, const Frame& request, const Descriptor* file,
                   Spool* spool, std::span<const uint8_t> data) try {
  Channel& channel = process.child->channel();
  channel.send(request.encode(), file);
  if (request.kind == FrameKind::Write) channel.send(data);
  while (true) {
    Frame answer = Frame::decode(receive(process));
    if (answer.kind == FrameKind::Done || answer.kind == FrameKind::Data) return answer;
    if (answer.kind == FrameKind::Failed) throw Error("{}", answer.text);
    if (answer.kind == FrameKind::PastLimit) throw reader_protocol::PastLimit("{}", answer.text);
    if (answer.kind == FrameKind::WantFile) {
      const StoredFile* wanted = origin.tree->find(origin.file->name + answer.text);
      // Chunks and metadata are read whole. Of a larger file it may need only an index.
      if (wanted && wanted->bytes <= (request.kind == FrameKind::Read ? largestStoredChunk : MiB))
        verify(*wanted);
      sendFile(channel, wanted);
    }
    if (answer.kind == FrameKind::WantSpool && spool)
      channel.send(Frame{FrameKind::File}.encode(), &spool->forAppending());
  }
} catch (const Error&) {
  process.child.reset();  // A library that failed may have damaged it for the next file.
  throw;
}

std::vector<uint8_t> Readers::receive(Process& process) {
  const uint64_t memoryBytes = thisMachine().memoryBytes / 2;
  Channel::Received received = process.child->await(limits_.silence, memoryBytes, limits_.stop);
  if (received.event == Channel::Event::Frame) return std::move(received.frame);
  const std::string ending =
      received.event == Channel::Event::Closed ? process.child->finish()
      : received.event == Channel::Event::TimedOut
          ? "hung: it gave no sign of life for " + formatDuration(limits_.silence.count())
      : received.event == Channel::Event::Stopped
          ? "was stopped"
          : "took more than the memory limit of " + formatBytes(static_cast<double>(memoryBytes));
  process.child.reset();
  throw Error("its {} {}", process.role, ending);
}

}  // namespace packscope
