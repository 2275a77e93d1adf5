#include "writers/zarr_store/output_folder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>

#include "core/base/error.h"
#include "core/base/text.h"

namespace packscope::zarr {
namespace {

[[noreturn]] void throwNotWritten(const std::string& name) {
  throwSystemError(fmt::format("cannot write '{}' in the output", printable(name)));
}

}  // namespace

bool isSafeName(std::string_view name) {
  const std::string_view part = name.substr(0, name.find('/'));
  if (part.empty() || part == "." || part == ".." || part.size() > NAME_MAX || part.find('\0') != part.npos)
    return false;
  return part == name || isSafeName(name.substr(part.size() + 1));
}

OutputFolder::OutputFolder(const std::filesystem::path& path) {
  if (path.empty()) return;
  if (mkdir(path.c_str(), 0777) == 0 || errno == EEXIST)
    folder_ = Descriptor(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!folder_) throwSystemError("cannot create the output");
}

void OutputFolder::writeAt(const std::string& name, uint64_t offset, std::span<const uint8_t> bytes) {
  bytes_ += bytes.size();
  if (!folder_) return;
  if (!file_ || name != fileName_) openFile(name);
  while (!bytes.empty()) {
    const ssize_t written =
        TEMP_FAILURE_RETRY(pwrite(file_.number(), bytes.data(), bytes.size(), static_cast<off_t>(offset)));
    if (written < 0) throwNotWritten(name);
    bytes = bytes.subspan(written);
    offset += written;
  }
}

void OutputFolder::copy(Source& source, const reader_protocol::NamedSize& file) {
  if (!folder_) return void(bytes_ += file.bytes);
  const FileView old = source.open(file.name).value();
  for (uint64_t done = 0; done == 0 || done < old.size(); done += MiB) {
    writeAt(file.name, done, asBytes(old.text(done, std::min(MiB, old.size() - done))));
    source.keepAlive();
  }
}

void OutputFolder::closeFile() {
  if (file_ && close(file_.release()) != 0) throwNotWritten(fileName_);
}

void OutputFolder::openFile(const std::string& name) {
  closeFile();
  if (!isSafeName(name)) throw Error("'{}' is no safe name for a file", printable(name));
  const auto tryToOpen = [&] {
    return Descriptor(openat(folder_.number(), name.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
  };
  if (!(file_ = tryToOpen()) && errno == ENOENT) {
    for (size_t slash = name.find('/'); slash != name.npos; slash = name.find('/', slash + 1)) {
      if (mkdirat(folder_.number(), name.substr(0, slash).c_str(), 0777) != 0 && errno != EEXIST)
        throwNotWritten(name);
    }
    file_ = tryToOpen();
  }
  if (!file_) throwNotWritten(name);
  fileName_ = name;
}

}  // namespace packscope::zarr
