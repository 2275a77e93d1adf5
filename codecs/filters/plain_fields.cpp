// Rates each type at each place of a record, and takes the cheapest way through. SPDX-License-Identifier: MIT
#include "codecs/filters/plain_fields.h"

#include <algorithm>
#include <array>

namespace packscope::filters {
namespace {

constexpr uint32_t bit = DifferenceCost::bit;
constexpr std::array<PlainNumbers, 9> fieldTypes{
    {{1}, {2}, {3}, {4}, {8}, {2, true}, {3, true}, {4, true}, {8, true}}};

class RecordSample {
 public:
  RecordSample(std::span<const uint8_t> bytes, size_t recordBytes) : recordBytes_(recordBytes) {
    const size_t records = (bytes.size() - 16) / recordBytes - 1;
    const size_t wanted = std::min(records, std::clamp<size_t>(6144 / recordBytes, 20, 96));
    // In runs, so that a field is rated alike at the end of one record and at the start of the next.
    constexpr size_t run = 4;
    for (size_t i = 0; i < wanted; ++i)
      records_.push_back(&bytes[(i / run * run * records / wanted + i % run) * recordBytes]);
  }

  // What a field has to save, since a small sample always shows some gain.
  int32_t fieldPrice() const { return static_cast<int32_t>(bit / 4 + 24 * bit / records_.size()); }

  PlainField rate(PlainNumbers numbers, size_t place) const {
    // A long record has too many places to try the rare types at each.
    const bool isRare = numbers.width == 3 || (numbers.width == 8 && !areFloats(numbers, place));
    if (isRare && recordBytes_ > 64) return {numbers, 16 * bit * numbers.width};
    DifferenceCost cost;
    for (const uint8_t* record : records_)
      cost.add(numbers.at(record + place + recordBytes_) - numbers.at(record + place));
    const uint32_t total = cost.total(numbers.width, 2);
    numbers.isFloat = total && numbers.width >= 4 && areFloats(numbers, place);
    numbers.isUnsigned = !numbers.isFloat;
    return {numbers, static_cast<uint32_t>((total + records_.size() - 1) / records_.size())};
  }

  PlainNumbers refine(PlainNumbers numbers, size_t place, size_t step) const {
    if (numbers.isFloat) return numbers;
    TopBytes tops;
    for (const uint8_t* record : records_) {
      for (size_t at = place; at < place + recordBytes_; at += step) tops.add(numbers.at(record + at));
    }
    return tops.refine(numbers);
  }

  // Whether that byte is a character, and not always the one that pads.
  bool isText(size_t place) const {
    bool hasLetter = false;
    for (const uint8_t* record : records_) {
      if (record[place] > '~' || (record[place] && record[place] < ' ')) return false;
      hasLetter |= record[place] != 0;
    }
    return hasLetter;
  }

 private:
  // One field has few values, so it has to be nearer to 1 than an array.
  bool areFloats(PlainNumbers numbers, size_t place) const {
    size_t odd = 0, zeros = 0;
    for (const uint8_t* record : records_) {
      const uint64_t bits = numbers.at(record + place), top = bits >> 56 & 127;
      zeros += bits == 0;
      odd += bits != 0 && (numbers.width == 4 ? top - 0x30 >= 0x1C : top - 0x3E >= 4);
      if (odd > records_.size() / 16) return false;
    }
    return records_.size() - zeros > 4 * odd;
  }

  size_t recordBytes_;
  std::vector<const uint8_t*> records_;
};

// Noise costs the same however it is cut, so the usual kinds of field are preferred, and fewer of them.
int32_t priceOf(const PlainField& field, int32_t fieldPrice) {
  const PlainNumbers& numbers = field.numbers;
  const auto cost = static_cast<int32_t>(field.cost);
  if (numbers.isFloat) return cost - cost / 10 + fieldPrice;
  const int32_t doubt = numbers.width == 8 ? bit + cost / 16 : numbers.width == 3 ? bit / 4 : 0;
  return cost + (cost ? fieldPrice : 2) + doubt + (numbers.isBigEndian && cost);
}

using Ratings = std::vector<std::array<PlainField, fieldTypes.size()>>;

// A record has one byte order. Returns the price.
int32_t cheapestFields(const Ratings& ratings, size_t offset, bool isBigEndian, int32_t fieldPrice,
                       std::vector<PlainField>& fields) {
  const size_t size = ratings.size();
  std::vector<std::pair<int32_t, const PlainField*>> rests(size + 1, {INT32_MAX, nullptr});
  rests[size].first = 0;
  for (size_t at = size; at-- > 0;) {
    for (const PlainField& field : ratings[(offset + at) % size]) {
      const size_t end = at + field.numbers.width;
      if (end > size || (field.numbers.width > 1 && field.numbers.isBigEndian != isBigEndian)) continue;
      const int32_t price = priceOf(field, fieldPrice) + rests[end].first;
      if (price <= rests[at].first) rests[at] = {price, &field};
    }
  }
  fields.clear();
  for (size_t at = 0; at < size; at += fields.back().numbers.width) fields.push_back(*rests[at].second);
  return rests[0].first;
}

RatedNumbers bestAlike(const Ratings& ratings) {
  RatedNumbers best;
  for (size_t width = 1; width <= 8 && ratings.size() % width == 0; width *= 2) {
    RatedNumbers wider;
    for (size_t type = 0; type < fieldTypes.size(); ++type) {
      for (size_t offset = 0; offset < width && fieldTypes[type].width == width; ++offset) {
        uint32_t cost = 0;
        for (size_t at = offset; at < ratings.size(); at += width) cost += ratings[at][type].cost;
        if (cost < wider.cost - wider.cost / 32) wider = {fieldTypes[type], offset, cost};
      }
    }
    if (wider.cost - wider.cost / 16 <= best.cost) best = wider;
  }
  return best;
}

}  // namespace

PlainFields findFields(std::span<const uint8_t> bytes, size_t recordBytes) {
  const RecordSample sample(bytes, recordBytes);
  Ratings ratings(recordBytes);
  for (size_t place = 0; place < recordBytes; ++place) {
    for (size_t type = 0; type < fieldTypes.size(); ++type)
      ratings[place][type] = sample.rate(fieldTypes[type], place);
  }

  // Strings stay in single bytes.
  constexpr size_t shortestString = 5;
  Ratings choices = ratings;
  for (size_t place = 0, run = 0; place < recordBytes; ++place) {
    run = sample.isText(place) ? run + 1 : 0;
    if (run < shortestString) continue;
    for (size_t at = place + 1 - shortestString; at <= place; ++at) choices[at].fill(ratings[at][0]);
  }

  PlainFields best;
  int32_t least = INT32_MAX;
  std::vector<PlainField> fields;
  // The bytes may start within a field.
  for (size_t offset = 0; offset < std::min<size_t>(recordBytes, 8); ++offset) {
    for (const bool isBigEndian : {false, true}) {
      const int32_t price = cheapestFields(choices, offset, isBigEndian, sample.fieldPrice(), fields);
      if (price >= least) continue;
      least = price;
      best.offset = offset;
      best.fields = fields;
    }
  }
  size_t place = best.offset;
  for (PlainField& field : best.fields) {
    field.numbers = sample.refine(field.numbers, place % recordBytes, recordBytes);
    place += field.numbers.width;
    best.cost += field.cost;
  }
  best.alike = bestAlike(ratings);
  best.alike.numbers = sample.refine(best.alike.numbers, best.alike.offset, best.alike.numbers.width);
  return best;
}

}  // namespace packscope::filters
