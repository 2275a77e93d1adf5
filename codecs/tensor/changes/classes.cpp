// Takes the changes of elements and sorts them into classes, and the reverse. SPDX-License-Identifier: MIT
#include "codecs/tensor/changes/changes.h"

#include <algorithm>
#include <limits>

#include "codecs/filters/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/tensor/changes/classes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace packscope::tensor::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Of the elements that are worked on together, in the first cache.
template <class T>
constexpr size_t batch = 4096 / sizeof(T);

// `T` is signed. Floats count in their order, away from zero on the base's side.
template <class T>
struct Steps {
  explicit Steps(const ChangeModel& model)
      : shift(static_cast<int>(model.shift)),
        mantissaBits(static_cast<int>(mantissaBitsOf(model.kind))),
        sign(mantissaBits ? std::numeric_limits<T>::min() : 0),
        flipped(static_cast<T>(mantissaBits ? UINT64_MAX << shift & ~sign : 0)),
        top(static_cast<T>(model.topExponent)),
        lastClass(static_cast<T>(model.classes - 1)) {}

  template <class D, class V>
  HWY_INLINE V reflected(D d, V value) const {
    return value ^ (hn::BroadcastSignBit(value) & hn::Set(d, flipped));
  }
  template <class D, class V>
  HWY_INLINE V classOf(D d, V base) const {
    const V exponent = hn::ShiftRightSame(hn::AndNot(hn::Set(d, sign), base), mantissaBits);
    return hn::Min(hn::Max(hn::Set(d, top) - exponent, hn::Zero(d)), hn::Set(d, lastClass));
  }
  template <class D, class V>
  HWY_INLINE V changeOf(D d, V value, V base) const {
    const V to = reflected(d, value ^ (base & hn::Set(d, sign)));
    const V steps = hn::ShiftRightSame(to - hn::AndNot(hn::Set(d, sign), base), shift);
    return (steps + steps) ^ hn::BroadcastSignBit(steps);
  }
  template <class D, class V>
  HWY_INLINE V changed(D d, V change, V base) const {
    const V half = hn::BitCast(d, hn::ShiftRight<1>(hn::BitCast(hn::RebindToUnsigned<D>(), change)));
    const V steps = half ^ (hn::Zero(d) - (change & hn::Set(d, 1)));
    const V to = hn::AndNot(hn::Set(d, sign), base) + hn::ShiftLeftSame(steps, shift);
    return reflected(d, to) ^ (base & hn::Set(d, sign));
  }

  int shift, mantissaBits;
  T sign, flipped, top, lastClass;
};

template <class T>
HWY_INLINE void scatterEach(const T* values, const T* classes, size_t count, uint8_t** cursors) {
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i) {
    uint8_t*& cursor = cursors[classes[i]];
    cursor = put(cursor, values[i]);
  }
}

template <class T>
HWY_INLINE void gatherEach(uint8_t** cursors, const T* classes, size_t count, T* values) {
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i) {
    uint8_t*& cursor = cursors[classes[i]];
    values[i] = load<T>(cursor);
    cursor += sizeof(T);
  }
}

// Highway lacks the instructions that pack and spread lanes of 16 bits, which not every AVX-512 has.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
#define WITH_VBMI2 __attribute__((target(HWY_TARGET_STR ",avx512vbmi2")))

// Four classes hold most elements. The rest are packed, and go round again.
constexpr size_t classesInPass = 4;
static_assert(mostClasses % classesInPass == 0);

template <class T>
WITH_VBMI2 HWY_INLINE size_t pack(hn::Mask512<T> mask, hn::Vec512<T> values, void* to) {
  _mm512_storeu_si512(to, sizeof(T) == 2 ? _mm512_maskz_compress_epi16(mask.raw, values.raw)
                                         : _mm512_maskz_compress_epi32(mask.raw, values.raw));
  return hwy::PopCount(mask.raw);
}

template <class T>
WITH_VBMI2 HWY_INLINE size_t unpack(hn::Mask512<T> mask, const void* from, __m512i& values) {
  __m512i packed = _mm512_loadu_si512(from);
  asm("" : "+v"(packed));  // The form that reads memory itself is many times slower on AMD's processors.
  values = sizeof(T) == 2 ? _mm512_mask_expand_epi16(values, mask.raw, packed)
                          : _mm512_mask_expand_epi32(values, mask.raw, packed);
  return hwy::PopCount(mask.raw);
}

// It overwrites both arrays.
template <class T>
WITH_VBMI2 HWY_NOINLINE void scatterLanes(T* values, T* classes, size_t count, uint8_t** cursors,
                                          size_t first = 0) {
  const hn::Full512<T> d;
  const size_t whole = count / hn::Lanes(d) * hn::Lanes(d);
  uint8_t* next[classesInPass];
  std::copy_n(cursors + first, classesInPass, next);
  size_t left = 0;
  for (size_t i = 0; i < whole; i += hn::Lanes(d)) {
    const auto value = hn::Load(d, values + i), own = hn::Load(d, classes + i);
#pragma GCC unroll 4
    for (size_t c = 0; c < classesInPass; ++c)
      next[c] += pack(own == hn::Set(d, first + c), value, next[c]) * sizeof(T);
    const auto isLater = own > hn::Set(d, first + classesInPass - 1);
    pack(isLater, value, values + left);
    left += pack(isLater, own, classes + left);
  }
  std::copy_n(next, classesInPass, cursors + first);
  if (left) scatterLanes(values, classes, left, cursors, first + classesInPass);
  scatterEach(values + whole, classes + whole, count - whole, cursors);
}

template <class T>
WITH_VBMI2 HWY_NOINLINE void gatherLanes(uint8_t** cursors, const T* classes, size_t count, T* values,
                                         size_t first = 0) {
  const hn::Full512<T> d;
  const size_t whole = count / hn::Lanes(d) * hn::Lanes(d);
  const auto last = hn::Set(d, first + classesInPass - 1);
  alignas(64) T laterClasses[batch<T>], laterValues[batch<T>];
  size_t left = 0;
  for (size_t i = 0; i < whole; i += hn::Lanes(d)) {
    const auto own = hn::Load(d, classes + i);
    left += pack(own > last, own, laterClasses + left);
  }
  if (left) gatherLanes(cursors, laterClasses, left, laterValues, first + classesInPass);
  uint8_t* next[classesInPass];
  std::copy_n(cursors + first, classesInPass, next);
  const T* later = laterValues;
  for (size_t i = 0; i < whole; i += hn::Lanes(d)) {
    const auto own = hn::Load(d, classes + i);
    __m512i value = _mm512_setzero_si512();
    later += unpack(own > last, later, value);
#pragma GCC unroll 4
    for (size_t c = 0; c < classesInPass; ++c)
      next[c] += unpack(own == hn::Set(d, first + c), next[c], value) * sizeof(T);
    _mm512_store_si512(values + i, value);
  }
  std::copy_n(next, classesInPass, cursors + first);
  gatherEach(cursors, classes + whole, count - whole, values + whole);
}

#undef WITH_VBMI2
#endif

template <class T>
HWY_INLINE void scatter(T* values, T* classes, size_t count, uint8_t** cursors) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  if constexpr (sizeof(T) == 2 || sizeof(T) == 4) {
    if (__builtin_cpu_supports("avx512vbmi2")) return scatterLanes(values, classes, count, cursors);
  }
#endif
  scatterEach(values, classes, count, cursors);
}

template <class T>
HWY_INLINE void gather(uint8_t** cursors, const T* classes, size_t count, T* values) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  if constexpr (sizeof(T) == 2 || sizeof(T) == 4) {
    if (__builtin_cpu_supports("avx512vbmi2")) return gatherLanes(cursors, classes, count, values);
  }
#endif
  gatherEach(cursors, classes, count, values);
}

// A short batch is copied, so that whole vectors can be read.
template <class T>
HWY_INLINE const uint8_t* padded(const uint8_t* elements, size_t count, T* room) {
  if (count == batch<T>) return elements;
  std::fill(room + count, room + batch<T>, 0);
  return static_cast<uint8_t*>(std::memcpy(room, elements, count * sizeof(T)));
}

template <class D>
HWY_INLINE hn::Vec<D> loadAt(D d, const uint8_t* elements, size_t index) {
  return hn::LoadU(d, reinterpret_cast<const hn::TFromD<D>*>(elements) + index);
}

// The processor loses track of a stream while a batch is being sorted.
template <class T>
HWY_INLINE void prefetchNextBatch(const uint8_t* elements, size_t index) {
  __builtin_prefetch(elements + (index + batch<T>)*sizeof(T));
}

template <class T>
void sortChangesAs(const ChangeModel& model, const uint8_t* input, const uint8_t* base, size_t count,
                   ClassCursors& cursors) {
  const hn::ScalableTag<T> d;
  const Steps<T> steps(model);
  alignas(64) T changes[batch<T>], classes[batch<T>];
  for (size_t done = 0; done < count; done += batch<T>) {
    const size_t now = std::min(batch<T>, count - done);
    const uint8_t* const values = padded(input + done * sizeof(T), now, changes);
    const uint8_t* const earlier = padded(base + done * sizeof(T), now, classes);
    for (size_t i = 0; i < now; i += hn::Lanes(d)) {
      const auto before = loadAt(d, earlier, i);
      prefetchNextBatch<T>(input, done + i);
      prefetchNextBatch<T>(base, done + i);
      hn::Store(steps.changeOf(d, loadAt(d, values, i), before), d, changes + i);
      hn::Store(steps.classOf(d, before), d, classes + i);
    }
    if (model.classes > 1) {
      scatter(changes, classes, now, cursors.data());
    } else {
      cursors[0] = putBytes(cursors[0], reinterpret_cast<uint8_t*>(changes), now * sizeof(T));
    }
  }
}

template <class T>
void applyChangesAs(const ChangeModel& model, ClassCursors& cursors, const uint8_t* base, size_t count,
                    uint8_t* output) {
  const hn::ScalableTag<T> d;
  const Steps<T> steps(model);
  alignas(64) T changes[batch<T>], classes[batch<T>], room[batch<T>];
  for (size_t done = 0; done < count; done += batch<T>) {
    const size_t now = std::min(batch<T>, count - done);
    const uint8_t* const earlier = padded(base + done * sizeof(T), now, room);
    if (now < batch<T>) std::fill_n(changes, batch<T>, 0);
    if (model.classes > 1) {
      for (size_t i = 0; i < now; i += hn::Lanes(d))
        hn::Store(steps.classOf(d, loadAt(d, earlier, i)), d, classes + i);
      gather(cursors.data(), classes, now, changes);
    } else {
      std::memcpy(changes, cursors[0], now * sizeof(T));
      cursors[0] += now * sizeof(T);
    }
    T* const values = now == batch<T> ? reinterpret_cast<T*>(output) + done : changes;
    for (size_t i = 0; i < now; i += hn::Lanes(d)) {
      hn::StoreU(steps.changed(d, hn::Load(d, changes + i), loadAt(d, earlier, i)), d, values + i);
      prefetchNextBatch<T>(base, done + i);
      prefetchNextBatch<T>(output, done + i);
    }
    if (now < batch<T>) std::memcpy(output + done * sizeof(T), changes, now * sizeof(T));
  }
}

uint64_t changedBits(const uint8_t* input, const uint8_t* base, size_t size) {
  uint64_t bits = 0;
  for (size_t i = 0; i < size / 8; ++i) bits |= load<uint64_t>(input + 8 * i) ^ load<uint64_t>(base + 8 * i);
  for (size_t i = size / 8 * 8; i < size; ++i) bits |= static_cast<uint64_t>(input[i] ^ base[i]) << i % 8 * 8;
  return bits;
}

void sortChanges(const ChangeModel& model, const uint8_t* input, const uint8_t* base, size_t count,
                 ClassCursors& cursors) {
  withElement(widthOf(model.kind), [](auto zero) {
    return &sortChangesAs<std::make_signed_t<decltype(zero)>>;
  })(model, input, base, count, cursors);
}

void applyChanges(const ChangeModel& model, ClassCursors& cursors, const uint8_t* base, size_t count,
                  uint8_t* output) {
  withElement(widthOf(model.kind), [](auto zero) {
    return &applyChangesAs<std::make_signed_t<decltype(zero)>>;
  })(model, cursors, base, count, output);
}

}  // namespace packscope::tensor::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace packscope::tensor {

HWY_EXPORT(changedBits);
HWY_EXPORT(sortChanges);
HWY_EXPORT(applyChanges);

uint64_t changedBits(const uint8_t* input, const uint8_t* base, size_t size) {
  return HWY_DYNAMIC_DISPATCH(changedBits)(input, base, size);
}

void sortChanges(const ChangeModel& model, const uint8_t* input, const uint8_t* base, size_t count,
                 ClassCursors& cursors) {
  HWY_DYNAMIC_DISPATCH(sortChanges)(model, input, base, count, cursors);
}

void applyChanges(const ChangeModel& model, ClassCursors& cursors, const uint8_t* base, size_t count,
                  uint8_t* output) {
  HWY_DYNAMIC_DISPATCH(applyChanges)(model, cursors, base, count, output);
}

}  // namespace packscope::tensor
#endif
