#include "core/explain/spectrum.h"

#include <fftw3.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <mutex>
#include <numbers>
#include <numeric>

namespace packscope {
namespace {

std::mutex fftwPlanner;  // Only running a plan is safe on several threads.

// Visits the start and the length of each stretch without NaN that lies within a row.
void forEachStretch(std::span<const double> rows, size_t width, auto visit) {
  for (size_t row = 0; row < rows.size(); row += width) {
    for (size_t start = row, end = row; start < row + width; start = ++end) {
      while (end < row + width && !std::isnan(rows[end])) ++end;
      if (end > start) visit(start, end - start);
    }
  }
}

}  // namespace

size_t Spectrum::keptWaves() const {
  size_t kept = 0;
  while (kept < before.size() && std::abs(after[kept] - before[kept]) <= tolerance * before[kept]) ++kept;
  return kept;
}

std::optional<double> Spectrum::shortestKeptWavelength() const {
  const size_t kept = keptWaves();
  return kept ? std::optional(static_cast<double>(length) / static_cast<double>(kept)) : std::nullopt;
}

void SegmentLength::take(std::span<const double> rows, size_t width) {
  runsOfLength_.resize(std::max(runsOfLength_.size(), width + 1));
  forEachStretch(rows, width, [this](size_t /*start*/, size_t length) { ++runsOfLength_[length]; });
}

size_t SegmentLength::chosen() const {
  const auto valuesIn = [this](size_t segment) {
    uint64_t values = 0;
    for (size_t run = 1; run < runsOfLength_.size(); ++run)
      values += runsOfLength_[run] * (run - run % segment);
    return values;
  };
  constexpr size_t shortest = 8;
  const uint64_t all = valuesIn(1);
  for (size_t length = all ? runsOfLength_.size() - 1 : 0; length >= shortest; length /= 2) {
    if (2 * valuesIn(length) >= all) return length;
  }
  return 0;
}

// Of a segment, less its mean and under a Hann window, scaled so that the squares add up to its variance.
class SpectrumMeter::Transform {
 public:
  explicit Transform(size_t length) : window_(length), input_(length), output_(length / 2 + 1) {
    const auto count = static_cast<double>(length);
    for (size_t i = 0; i < length; ++i)
      window_[i] =
          (1 - std::cos(2 * std::numbers::pi * static_cast<double>(i) / count)) / count / std::sqrt(0.75);
    const std::lock_guard lock(fftwPlanner);
    plan_ = fftw_plan_dft_r2c_1d(static_cast<int>(length), input_.data(),
                                 reinterpret_cast<fftw_complex*>(output_.data()), FFTW_ESTIMATE);
  }
  Transform(const Transform&) = delete;
  ~Transform() {
    const std::lock_guard lock(fftwPlanner);
    fftw_destroy_plan(plan_);
  }

  std::span<const std::complex<double>> of(std::span<const double> segment) {
    const double mean = std::reduce(segment.begin(), segment.end()) / static_cast<double>(segment.size());
    for (size_t i = 0; i < segment.size(); ++i) input_[i] = (segment[i] - mean) * window_[i];
    fftw_execute(plan_);
    if (segment.size() % 2 == 0) output_.back() /= std::numbers::sqrt2;  // It has no mirror image.
    return std::span(output_).subspan(1);
  }

 private:
  std::vector<double> window_;
  std::vector<double> input_;
  std::vector<std::complex<double>> output_;
  fftw_plan plan_;
};

SpectrumMeter::SpectrumMeter(size_t length) {
  if (length == 0) return;
  const std::vector<double> zeros(length / 2);
  sums_ = {length, zeros, zeros, zeros};
  ofValues_ = std::make_unique<Transform>(length);
  ofErrors_ = std::make_unique<Transform>(length);
}

SpectrumMeter::~SpectrumMeter() = default;

void SpectrumMeter::take(std::span<const double> before, std::span<const double> errors, size_t width) {
  const size_t length = sums_.length;
  if (length == 0) return;
  const auto squareOf = [](std::complex<double> z) { return z.real() * z.real() + z.imag() * z.imag(); };
  forEachStretch(errors, width, [&](size_t start, size_t count) {
    for (; count >= length; start += length, count -= length, ++segments_) {
      const auto values = ofValues_->of(before.subspan(start, length));
      const auto moves = ofErrors_->of(errors.subspan(start, length));
      for (size_t k = 0; k < values.size(); ++k) {
        sums_.before[k] += squareOf(values[k]);
        sums_.after[k] += squareOf(values[k] + moves[k]);
        sums_.error[k] += squareOf(moves[k]);
      }
    }
  });
}

Spectrum SpectrumMeter::spectrum() const {
  if (segments_ == 0) return {};
  Spectrum means = sums_;
  for (std::vector<double>* variances : {&means.before, &means.after, &means.error}) {
    for (double& variance : *variances) variance /= static_cast<double>(segments_);
  }
  return means;
}

}  // namespace packscope
