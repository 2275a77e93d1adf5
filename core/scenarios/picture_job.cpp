#include "core/scenarios/picture_job.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/datasets/dataset_builder.h"

namespace packscope {
namespace {

constexpr int blurRadius = 4;
constexpr int blurSide = 2 * blurRadius + 1;

}  // namespace

Picture grayscale(const Picture& rgb) {
  if (rgb.channels == 1) return rgb;
  Picture gray{rgb.width, rgb.height, 1, std::vector<uint8_t>(rgb.pixels.size() / 3)};
  for (size_t i = 0; i < gray.pixels.size(); ++i) {
    gray.pixels[i] = (77 * rgb.pixels[3 * i] + 150 * rgb.pixels[3 * i + 1] + 29 * rgb.pixels[3 * i + 2]) >> 8;
  }
  return gray;
}

Picture boxBlur(const Picture& picture) {
  Picture blurred = picture;
  const size_t rowBytes = static_cast<size_t>(picture.width) * picture.channels;
  std::vector<int> columns(rowBytes);
  for (int y = 0; y < picture.height; ++y) {
    std::ranges::fill(columns, 0);
    for (int dy = -blurRadius; dy <= blurRadius; ++dy) {
      const uint8_t* row = &picture.pixels[std::clamp(y + dy, 0, picture.height - 1) * rowBytes];
      for (size_t i = 0; i < rowBytes; ++i) columns[i] += row[i];
    }
    for (size_t i = 0; i < rowBytes; ++i) {
      const int x = static_cast<int>(i) / picture.channels;
      int sum = 0;
      for (int dx = -blurRadius; dx <= blurRadius; ++dx) {
        sum += columns[std::clamp(x + dx, 0, picture.width - 1) * picture.channels + i % picture.channels];
      }
      blurred.pixels[y * rowBytes + i] = sum / (blurSide * blurSide);
    }
  }
  return blurred;
}

PictureJob::PictureJob(const std::string& name, const Picture& original, Kernel filter)
    : filtered(filter == Kernel::Blur ? boxBlur(original) : grayscale(original)) {
  // A large picture has more of them, so that many threads can work on it.
  const auto wanted = static_cast<int>(std::clamp<uint64_t>(original.pixels.size() / (64 * KiB), 20, 256));
  const int strips = std::clamp(original.height / blurSide, 1, wanted);
  // A blurred row needs the rows below it, so the strips that come back lag behind.
  const int lag = filter == Kernel::Blur ? blurRadius : 0;
  std::vector<int> rowsUp;
  for (int strip = 1; strip <= strips; ++strip) {
    rowsUp.push_back(original.height * strip / strips);
    rowsBack.push_back(rowsUp.back() - (strip < strips ? lag : 0));
  }

  std::vector<uint8_t> bytes;
  std::vector<Message> messages;
  const auto addStrips = [&](const Picture& picture, const std::vector<int>& ends) {
    bytes.insert(bytes.end(), picture.pixels.begin(), picture.pixels.end());
    const Shape shape{PACKSCOPE_INT8, static_cast<uint32_t>(picture.channels),
                      static_cast<uint32_t>(picture.width)};
    for (int strip = 0; strip < strips; ++strip) {
      messages.push_back({static_cast<uint64_t>(ends[strip] - (strip ? ends[strip - 1] : 0)) * picture.width *
                              picture.channels,
                          shape});
    }
  };
  addStrips(original, rowsUp);
  addStrips(filtered, rowsBack);
  dataset = std::make_shared<const Dataset>(datasetFromMemory(name, bytes, messages));

  // The measured times include a wait for the kernel, which a stream does not pay for each strip.
  const double pixels = static_cast<double>(original.width) * original.height;
  Workload job = workloadOf(*dataset, 0);
  job.steps = {{.kind = Step::Kind::Stream,
                .count = static_cast<size_t>(strips),
                .kernelSeconds = std::max(h100Bus().launchSeconds, kernelSeconds(filter, pixels) / strips)}};
  workload = std::make_shared<const Workload>(std::move(job));
}

}  // namespace packscope
