#include "core/scenarios/spin_glass.h"

#include <cmath>
#include <random>

namespace packscope {
namespace {

float dot(const SpinGlass::Vector& a, const SpinGlass::Vector& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

}  // namespace

SpinGlass::SpinGlass(int side, int depth, unsigned seed)
    : side_(side), depth_(depth), spins_(static_cast<size_t>(side) * side * depth), bonds_(spins_.size()) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal;
  for (Vector& bond : bonds_) bond = {normal(random), normal(random), normal(random)};
  for (Vector& spin : spins_) {
    spin = {normal(random), normal(random), normal(random)};
    const float length = std::sqrt(dot(spin, spin));
    for (float& part : spin) part /= length;
  }
}

size_t SpinGlass::site(int x, int y, int z) const {
  const auto wrap = [](int at, int size) {
    return static_cast<size_t>(at < 0 ? size - 1 : at == size ? 0 : at);
  };
  return (wrap(z, depth_) * side_ + wrap(y, side_)) * side_ + wrap(x, side_);
}

SpinGlass::Vector SpinGlass::field(int x, int y, int z) const {
  const std::array next{site(x + 1, y, z), site(x, y + 1, z), site(x, y, z + 1)};
  const std::array previous{site(x - 1, y, z), site(x, y - 1, z), site(x, y, z - 1)};
  const Vector& bonds = bonds_[site(x, y, z)];
  Vector sum{};
  for (size_t axis = 0; axis < 3; ++axis) {
    for (size_t i = 0; i < 3; ++i)
      sum[i] +=
          bonds[axis] * spins_[next[axis]][i] + bonds_[previous[axis]][axis] * spins_[previous[axis]][i];
  }
  return sum;
}

void SpinGlass::halfSweep(int colour) {
  for (int z = 0; z < depth_; ++z) {
    for (int y = 0; y < side_; ++y) {
      for (int x = (y + z + colour) % 2; x < side_; x += 2) {
        const Vector local = field(x, y, z);
        Vector& spin = spins_[site(x, y, z)];
        const float along = 2 * dot(local, spin) / dot(local, local);
        for (size_t i = 0; i < 3; ++i) spin[i] = along * local[i] - spin[i];
      }
    }
  }
}

double SpinGlass::energy() const {
  double twice = 0;
  for (int z = 0; z < depth_; ++z) {
    for (int y = 0; y < side_; ++y) {
      for (int x = 0; x < side_; ++x) twice -= dot(field(x, y, z), spins_[site(x, y, z)]);
    }
  }
  return twice / 2;
}

std::vector<SpinGlass::Vector> SpinGlass::halo(int z, int colour) const {
  std::vector<Vector> plane;
  for (int y = 0; y < side_; ++y) {
    for (int x = (y + z + colour) % 2; x < side_; x += 2) plane.push_back(spins_[site(x, y, z)]);
  }
  return plane;
}

}  // namespace packscope
