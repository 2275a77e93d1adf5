#include "core/transfer/hardware.h"

#include <array>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"

namespace packscope {
namespace {

constexpr double MBs = bytesPerMB;
constexpr double us = 1e-6;

template <class Part>
Part findByName(std::span<const Part> parts, std::string_view name, const char* kind) {
  const std::string wanted = lowercase(trimmed(name));
  std::vector<std::string> names;
  for (const Part& part : parts) {
    if (lowercase(part.name) == wanted) return part;
    names.push_back(part.name);
  }
  throw UsageError("unknown {} '{}'; did you mean '{}'? 'packscope-cli links' lists them", kind, name,
                   nearestWord(wanted, names));
}

}  // namespace

std::span<const Link> linkPresets() {
  static const std::string ethernet =
      "1448/1538 of the line rate (wiki.td-er.nl, Ethernet payload datarates)";
  static const std::vector<Link> links{
      {"100mbe", "100 Mb Ethernet", 11.8 * MBs, 100 * us, 0, "rate derived, latency assumed", ethernet},
      {"wifi5", "Wi-Fi 5", 65 * MBs, 1500 * us, 0, "rate measured, latency assumed",
       "2×2 near the access point (gameandtechfocus.com, Wi-Fi 6 against Wi-Fi 5)"},
      {"wifi6", "Wi-Fi 6", 105 * MBs, 1700 * us, 0, "rate measured, latency assumed",
       "Intel AX200 (github.com/geerlingguy/raspberry-pi-pcie-devices/issues/38)"},
      {"1gbe", "1 GbE", 117.7 * MBs, 23 * us, 0, "rate derived, latency measured",
       ethernet + "; latency: NetPIPE (norma.mbg.duth.gr)"},
      {"wan", "1 Gb/s WAN", 117.7 * MBs, 15000 * us, 0, "rate derived, latency assumed",
       "a 30 ms round trip, as in github.com/lupinemachines/lupine/pull/469"},
      {"10gbe", "10 GbE", 1177 * MBs, 15 * us, 0, "rate derived, latency derived for the best case",
       ethernet + "; latency: Cloudflare, How to achieve low latency"},
      {"25gbe", "25 GbE", 2940 * MBs, 11.7 * us, 0, "rate measured, latency derived for the best case",
       "github.com/bookpanda/microvm-networking; github.com/PlatformLab/HomaModule, perf.txt"},
      {"100gbe", "100 GbE", 11770 * MBs, 19.4 * us, 0,
       "rate derived as a ceiling for several streams, latency derived",
       ethernet + "; latency: github.com/PlatformLab/HomaModule, perf.txt"},
      {"apenet", "APEnet+", 4000 * MBs, 6.5 * us, 0,
       "rate derived as the ceiling of its PCIe 2.0 ×8 slot, latency stated", "apegate.roma1.infn.it, 2012"},
      {"ib-qdr", "InfiniBand QDR", 3660 * MBs, 1.3 * us, 0, "rate measured, latency assumed",
       "github.com/ULHPC/tutorials, OSU runs of 2013-11-12"},
      {"ib-fdr", "InfiniBand FDR", 6200 * MBs, 1.25 * us, 0, "both measured",
       "github.com/barbagroup/cloud-repro"},
      {"connect-ib", "Connect-IB", 12400 * MBs, 1.25 * us, 0, "rate derived, latency assumed",
       "two ports of ib-fdr"},
      {"ib-edr", "InfiniBand EDR", 12160 * MBs, 1.02 * us, 0, "both measured",
       "github.com/stackhpc/hpc-tests, OSU runs"},
      {"ib-hdr", "InfiniBand HDR", 24000 * MBs, 1.2 * us, 0, "both stated", "Azure's HBv3 performance page"},
      {"ib-ndr", "InfiniBand NDR", 48800 * MBs, 2 * us, 0, "rate stated, latency stated as a bound",
       "github.com/Azure/azurehpc-health-checks"},
  };
  return links;
}

std::span<const Bus> busPresets() {
  constexpr double launch = 4.12 * us;
  constexpr double copy = 7 * us;
  static const std::string others =
      "; copy cost derived from a Quadro RTX 6000, launch cost assumed to be the H100's";
  static const std::vector<Bus> buses{
      {"h100", "H100, as measured", 42000 * MBs, 5000 * MBs, 10000 * MBs, copy, launch, "all measured",
       "datasets/h100/figures.csv"},
      {"pcie2", "PCIe 2.0", 5770 * MBs, 2310 * MBs, 2310 * MBs, copy, launch, "rates measured" + others,
       "github.com/yarenty/The_CUDA_book"},
      {"pcie3-k40", "PCIe 3.0, K40", 10060 * MBs, 0, 0, copy, launch, "rate measured" + others,
       "rcuda.net, rCUDA Connect-IB performance"},
      {"pcie3", "PCIe 3.0, V100", 13000 * MBs, 4800 * MBs, 4800 * MBs, copy, launch,
       "rates measured" + others, "github.com/pc2/GPUInspector.jl"},
      {"pcie4", "PCIe 4.0, A100", 26100 * MBs, 12700 * MBs, 12700 * MBs, copy, launch,
       "rates measured" + others, "github.com/pc2/GPUInspector.jl"},
      {"pcie5", "PCIe 5.0, H100", 55200 * MBs, 22000 * MBs, 22000 * MBs, copy, launch,
       "rates stated" + others, "bandwidthTest output in a Manning liveBook"},
      {"none", "No GPU: from host to host", HUGE_VAL, HUGE_VAL, HUGE_VAL, 0, 0, "no cost", "none needed"},
  };
  return buses;
}

const Bus& h100Bus() { return busPresets().front(); }

Link findLink(std::span<const Link> links, std::string_view name) { return findByName(links, name, "link"); }

Bus findBus(std::string_view name) { return findByName(busPresets(), name, "bus"); }

Link customLink(double bytesPerSecond, double latencySeconds) {
  return {"custom", formatBitRate(bytesPerSecond), bytesPerSecond, latencySeconds};
}

double kernelSeconds(Kernel kernel, double items) {
  struct Measured {
    double items;
    double microseconds;
  };
  static constexpr std::array<std::array<Measured, 3>, 3> figures{
      {{{{786432, 12.51}, {2073600, 15.68}, {8294400, 40.54}}},
       {{{786432, 51.59}, {2073600, 112.47}, {8294400, 415.19}}},
       {{{262144, 21.10}, {2097152, 76.06}, {16777216, 517.65}}}}};
  const auto& points = figures.at(static_cast<size_t>(kernel));
  const size_t segment = items > points[1].items ? 1 : 0;
  const Measured& low = points.at(segment);
  const Measured& high = points.at(segment + 1);
  return std::lerp(low.microseconds, high.microseconds, (items - low.items) / (high.items - low.items)) * us;
}

}  // namespace packscope
