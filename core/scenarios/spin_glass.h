#pragma once

#include <array>
#include <vector>

namespace packscope {

// A 3D Heisenberg spin glass: unit vectors on a periodic lattice, with Gaussian bonds.
class SpinGlass {
 public:
  using Vector = std::array<float, 3>;

  // Both `side` and `depth` are even.
  SpinGlass(int side, int depth, unsigned seed);

  // Over-relaxation of one colour of the checkerboard: each spin is reflected about its local field.
  void halfSweep(int colour);

  double energy() const;
  const std::vector<Vector>& spins() const { return spins_; }

  // The spins of one colour in one plane: what a neighbouring slab needs after a half-sweep.
  std::vector<Vector> halo(int z, int colour) const;

 private:
  std::size_t site(int x, int y, int z) const;
  Vector field(int x, int y, int z) const;

  int side_;
  int depth_;
  std::vector<Vector> spins_;
  std::vector<Vector> bonds_;  // To the next site along x, y and z.
};

}  // namespace packscope
