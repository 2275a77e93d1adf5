// Needs: PACKAGE libnetcdf-dev CONDA libnetcdf HEADER netcdf.h LINK netcdf
// NetCDF 3: the classic format, with 64-bit offsets, and with 64-bit data.
#include <netcdf.h>

#include <array>

#include "readers/support/conventions.h"
#include "readers/support/reader.h"

namespace packscope {
namespace {

void check(int status) {
  if (status != NC_NOERR) throwLibraryError("netCDF", nc_strerror(status));
}

// By nc_type, of which NC_CHAR is text.
constexpr std::array typeNames{untyped,   "int8",  untyped,  "int16",  "int32", "float32",
                               "float64", "uint8", "uint16", "uint32", "int64", "uint64"};

uint64_t bytesOfElement(nc_type type) { return std::max<size_t>(bytesOfType(typeNames.at(type)), 1); }
uint64_t padded(uint64_t bytes) { return (bytes + 3) / 4 * 4; }

class NetCdf : public Reader {
 public:
  explicit NetCdf(Source& opened) : Reader(opened) {
    check(nc_open(source.path().c_str(), NC_NOWRITE, &file_));
  }
  ~NetCdf() override { nc_close(file_); }

  void list() override {
    int dimensions = 0;
    int variables = 0;
    int attributes = 0;
    check(nc_inq(file_, &dimensions, &variables, &attributes, &recordDimension_));
    const char version = source.file.text(3, 1)[0];
    countBytes_ = version == 5 ? 8 : 4;
    header_.skip(4 + countBytes_ + 4 + countBytes_);
    for (int i = 0; i < dimensions; ++i) {
      skipName();
      header_.skip(countBytes_);
    }
    skipAttributes();
    header_.skip(4 + countBytes_);
    for (int i = 0; i < variables; ++i) listVariable(i, version == 1 ? 4 : 8);
    checkRecords();
    conventions_.noteReferences("", attributesOf(NC_GLOBAL));
    conventions_.resolveReferences(source.listing.items);
  }

  void read(const ListedItem& item, const Box& box, std::span<uint8_t> into) override {
    check(nc_get_vara(file_, std::stoi(item.locator), box.start.data(), box.size.data(), into.data()));
  }

 private:
  using Name = std::array<char, NC_MAX_NAME + 1>;

  struct RecordVariable {
    uint64_t start;
    uint64_t bytes;  // In one record.
  };

  void listVariable(int id, uint64_t offsetBytes) {
    Name name{};
    std::array<int, NC_MAX_VAR_DIMS> axes{};
    nc_type type = NC_NAT;
    int rank = 0;
    check(nc_inq_varndims(file_, id, &rank));
    if (rank > static_cast<int>(mostDimensions)) throw Error("a variable claims {} dimensions", rank);
    check(nc_inq_var(file_, id, name.data(), &type, nullptr, axes.data(), nullptr));
    Dimensions sizes(rank);
    std::vector<std::string> axisNames;
    for (int i = 0; i < rank; ++i) {
      Name axis{};
      check(nc_inq_dim(file_, axes[i], axis.data(), &sizes[i]));
      axisNames.emplace_back(axis.data());
    }
    ListedItem item = ListedItem::array(name.data(), typeNames.at(type), sizes, bytesOfElement(type));
    item.setDecoded(std::to_string(id), {});
    if (item.elementBytes > 1) item.storedAs += ", big-endian";
    nc_type fillType = NC_NAT;
    size_t fills = 0;
    if (nc_inq_att(file_, id, "_FillValue", &fillType, &fills) == NC_NOERR && fillType == type &&
        fills == 1) {
      item.fill.resize(item.elementBytes);
      check(nc_get_att(file_, id, "_FillValue", item.fill.data()));
    } else {
      addNetCdfDefaultFill(item);
    }
    conventions_.describe(item, attributesOf(id), axisNames);

    // The library makes up zeros past the end of a file, and does not tell where a variable starts.
    skipName();
    header_.skip(countBytes_ * (1 + rank));
    skipAttributes();
    header_.skip(4 + countBytes_);
    const uint64_t start = takeNumber(offsetBytes);
    if (item.bytes > 0 && rank > 0 && axes[0] == recordDimension_) {
      inRecords_.push_back({start, item.bytes / (records_ = sizes[0])});
    } else if (item.bytes > 0) {
      about("variable", item.name, [&] { source.file.need(start, item.bytes); });
    }
    source.add(std::move(item));
  }

  JsonHeader attributesOf(int id) const {
    JsonHeader attributes = JsonHeader::object();
    int count = 0;
    check(nc_inq_varnatts(file_, id, &count));
    for (int i = 0; i < count; ++i) {
      Name name{};
      nc_type type = NC_NAT;
      size_t length = 0;
      check(nc_inq_attname(file_, id, i, name.data()));
      check(nc_inq_att(file_, id, name.data(), &type, &length));
      source.file.need(0, length);
      if (type == NC_CHAR) {
        std::string text(length, '\0');
        check(nc_get_att_text(file_, id, name.data(), text.data()));
        attributes[name.data()] = text.substr(0, text.find('\0'));
      } else {
        std::vector<double> numbers(length);
        check(nc_get_att_double(file_, id, name.data(), numbers.data()));
        attributes[name.data()] = numbers;
      }
    }
    return attributes;
  }

  void checkRecords() const {
    uint64_t recordBytes = 0;
    for (const auto& [start, bytes] : inRecords_)
      recordBytes += inRecords_.size() == 1 ? bytes : padded(bytes);
    for (const auto& [start, bytes] : inRecords_)
      source.file.need(start, arrayBytes({records_ - 1}, recordBytes) + bytes);
  }

  uint64_t takeNumber(uint64_t bytes) { return bigEndian(asBytes(header_.take(bytes))); }

  void skipName() { header_.skip(padded(takeNumber(countBytes_))); }

  void skipAttributes() {
    header_.skip(4);
    for (uint64_t count = takeNumber(countBytes_); count > 0; --count) {
      skipName();
      const uint64_t elementBytes = bytesOfElement(static_cast<nc_type>(takeNumber(4)));
      header_.skip(padded(takeNumber(countBytes_) * elementBytes));
    }
  }

  int file_ = -1;
  int recordDimension_ = -1;
  Cursor header_{source.file};
  uint64_t countBytes_ = 4;
  std::vector<RecordVariable> inRecords_;
  uint64_t records_ = 0;
  Conventions conventions_;
};

}  // namespace

PACKSCOPE_READER(NetCdf)

}  // namespace packscope
