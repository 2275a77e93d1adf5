#include "core/datasets/file_contents.h"

#include <algorithm>
#include <map>

#include "core/base/error.h"
#include "core/base/text.h"

namespace packscope {
namespace {

template <class Measure, class Parse>
std::vector<Tensor> readTensors(const std::filesystem::path& path, Measure headerBytes, Parse parse) {
  const InputFile file(path);
  std::vector<uint8_t> start(std::min<uint64_t>(file.size(), tensorPreambleBytes));
  file.read(0, start);
  try {
    start.resize(std::max<uint64_t>(start.size(), headerBytes(start, file.size())));
    file.read(0, start);
    return parse(start, file.size());
  } catch (const Error& failure) {
    throw Error("{}: {}", path.string(), failure.what());
  }
}

// "3 tensors (2 float32, 1 int8), ..."
std::string describeTensors(std::span<const FileContents> files) {
  constexpr size_t mostTypesShown = 16;
  std::map<std::string, size_t> types;
  const Tensor* largest = nullptr;
  size_t count = 0;
  bool isSwapped = false;
  for (const FileContents& file : files) {
    for (const Tensor& tensor : file.tensors()) {
      ++count;
      ++types[types.size() < mostTypesShown || types.contains(tensor.type) ? tensor.type : "other"];
      if (!largest || tensor.extent.bytes > largest->extent.bytes) largest = &tensor;
      isSwapped |= tensor.isBigEndian;
    }
  }
  if (!largest) return {};
  const std::string detail =
      fmt::format("{}{}, {}{}", largest->name.empty() ? "" : "'" + largest->name + "', ", largest->type,
                  largest->shapeText(), largest->isFortranOrder ? ", in Fortran order" : "");
  std::string list;
  for (const auto& [type, tensors] : types)
    list += fmt::format("{}{} {}", list.empty() ? "" : ", ", formatCount(tensors), type);
  const std::string text = count == 1
                               ? fmt::format("1 tensor: {}.", detail)
                               : fmt::format("{} tensors ({}), each compressed on its own. The largest: {}.",
                                             formatCount(count), list, detail);
  return isSwapped ? text + " Big-endian numbers are measured as little-endian." : text;
}

}  // namespace

FileContents::FileContents(const std::filesystem::path& path, uint64_t fileBytes,
                           std::optional<packscope_element> element)
    : path_(path) {
  const std::string extension = element ? "" : lowercase(path.extension().string());
  if (extension == ".npy") {
    tensors_ = readTensors(path, npyHeaderBytes, parseNpyHeader);
  } else if (extension == ".safetensors") {
    tensors_ = readTensors(path, safetensorsHeaderBytes, parseSafetensorsHeader);
  } else if (extension == ".png" || extension == ".jpg" || extension == ".jpeg") {
    image_ = readImage(path);
    whole_ = {
        image_->bytes(),
        {image_->channelBytes == 2 ? PACKSCOPE_INT16 : PACKSCOPE_INT8, image_->channels, image_->width}};
  } else {
    whole_ = {fileBytes, {element.value_or(PACKSCOPE_UNTYPED), 0, 0}};
  }
}

std::vector<Message> FileContents::messages() const {
  if (whole_.bytes) return {whole_};
  std::vector<Message> messages;
  for (const Tensor& tensor : tensors_) messages.push_back({tensor.extent.bytes, tensor.shape()});
  return messages;
}

void FileContents::feed(DatasetBuilder& builder) const {
  if (image_) {
    if (builder.skipIfUnsampled(whole_.bytes)) return;
    std::vector<uint8_t> pixels;
    if (readImage(path_, &pixels) != *image_) throw Error("{} changed while it was read", path_);
    builder.feed(pixels);
    return;
  }
  const InputFile file(path_);
  if (whole_.bytes) builder.feed(file, {0, whole_.bytes});
  for (const Tensor& tensor : tensors_) {
    if (tensor.isBigEndian) {
      builder.feedSwapped(file, tensor.extent, bytesOf(tensor.element));
    } else {
      builder.feed(file, tensor.extent);
    }
  }
}

std::string describeFile(const FileContents& file, std::optional<packscope_element> element) {
  if (element) return fmt::format("A file, read as plain {}.", nameOf(*element));
  if (const auto& image = file.image()) {
    return fmt::format("A {} image as raw pixels: {} × {}, {} of {} bits.", image->format, image->width,
                       image->height, counted(image->channels, "channel", "channels"),
                       8 * image->channelBytes);
  }
  return file.tensors().empty() ? "A file." : describeTensors({&file, 1});
}

std::string describeFolder(const std::vector<FileContents>& files, std::optional<packscope_element> element) {
  std::string text = "A folder of " + counted(files.size(), "file", "files");
  if (element) text += fmt::format(", read as plain {}", nameOf(*element));
  const std::string tensors = describeTensors(files);
  text += tensors.empty() ? ", each compressed on its own." : ", with " + tensors;
  if (const size_t images =
          std::ranges::count_if(files, [](const FileContents& file) { return file.image().has_value(); }))
    text += fmt::format(" {} measured as raw pixels.", counted(images, "image is", "images are"));
  return text;
}

}  // namespace packscope
