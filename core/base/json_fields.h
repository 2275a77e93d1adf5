#pragma once

#include <algorithm>

#include "core/base/json.h"

// A stored type has one list of its fields, which both writes and reads it:
//
//   void listFields(JsonFields& fields, Shard& shard) {
//     fields("index", shard.index);
//     fields.optional("unfinished", shard.isUnfinished);
//     fields.check(shard.index > 0, "there is no shard 0");
//   }
//
// What is read may be anything, and throws an Error that says how it is damaged.
namespace packscope {

class JsonFields {
 public:
  static JsonFields writing(Json& object) { return {&object, &object}; }
  static JsonFields reading(const Json& object) { return {&object, nullptr}; }

  // Only then may a list change its value, which is otherwise a constant one.
  bool isReading() const { return !written_; }

  // A double is an amount, of at least 0.
  template <class Value>
  void operator()(const char* key, Value& value) {
    isReading() ? read(memberAt(*object_, key), value, key) : write((*written_)[key], value);
  }

  // Whether the fields that go with `key` are there: in the object, or else in the value.
  bool has(const char* key, bool isInValue) const { return isReading() ? object_->contains(key) : isInValue; }

  // It is left out where it is empty, false or zero.
  template <class Value>
  void optional(const char* key, Value& value) {
    if constexpr (requires { value.empty(); }) {
      if (has(key, !value.empty())) (*this)(key, value);
    } else {
      if (has(key, static_cast<bool>(value))) (*this)(key, value);
    }
  }

  // For a value that is stored as another.
  template <class Value>
  void as(const char* key, Value& value, auto store, auto restore) try {
    using Stored = std::decay_t<decltype(store(value))>;
    Stored stored = isReading() ? Stored() : store(value);
    (*this)(key, stored);
    if (isReading()) value = restore(stored);
  } catch (const UsageError& wrong) {
    throw Error("it is damaged: {}", wrong.what());
  }

  // The same for each of a list.
  template <class Value>
  void eachAs(const char* key, std::vector<Value>& values, auto store, auto restore) {
    const auto onEach = [](auto convert) {
      return [convert](const auto& list) {
        std::vector<std::decay_t<decltype(convert(list[0]))>> converted(list.size());
        std::ranges::transform(list, converted.begin(), convert);
        return converted;
      };
    };
    as(key, values, onEach(store), onEach(restore));
  }

  // For a value with a text() that `parse` reads.
  template <class Value>
  void asText(const char* key, Value& value, auto parse) {
    as(
        key, value, [](const Value& one) { return one.text(); }, parse);
  }

  // For numbers that may be negative.
  template <class Value>
  void anySign(const char* key, Value& value) {
    isReading() ? void(value = valueAt<Value>(*object_, key)) : void((*written_)[key] = value);
  }

  void hash(const char* key, uint64_t& value) { as(key, value, hashText, parseHash); }

  // Of an object inside this one. They are to be listed before any more of this one's.
  JsonFields within(const char* key) const {
    return isReading() ? reading(memberAt(*object_, key)) : writing((*written_)[key]);
  }

  template <class... Args>
  void check(bool isSound, fmt::format_string<Args...> damage, Args&&... args) const {
    if (isReading() && !isSound)
      throw Error("it is damaged: {}", fmt::format(damage, std::forward<Args>(args)...));
  }

 private:
  JsonFields(const Json* object, Json* written) : object_(object), written_(written) {}

  template <class Value>
  static constexpr bool isPlain =
      std::is_arithmetic_v<Value> || std::is_same_v<Value, Json> || std::is_convertible_v<Value, std::string>;

  template <class Value>
  static void write(Json& json, Value& value) {
    if constexpr (isPlain<Value>) {
      json = value;
    } else if constexpr (requires { value.has_value(); }) {
      write(json, *value);
    } else if constexpr (requires { typename Value::mapped_type; }) {
      json = Json::object();
      for (auto& [name, one] : value) write(json[name], one);
    } else if constexpr (std::ranges::range<Value>) {
      json = Json::array();
      for (auto& one : value) write(json.emplace_back(), one);
    } else {
      JsonFields fields = writing(json = Json::object());
      listFields(fields, value);
    }
  }

  template <class Value>
  static void read(const Json& json, Value& value, const char* key) try {
    const JsonFields checks = reading(json);
    if constexpr (std::is_unsigned_v<Value> && !std::is_same_v<Value, bool>) {
      checks.check(json.is_number_unsigned() && json.get<uint64_t>() <= std::numeric_limits<Value>::max(),
                   "{} must be a whole number of at least 0", key);
    } else if constexpr (std::is_floating_point_v<Value>) {
      checks.check(json.is_number() && json.get<double>() >= 0, "{} must be a number of at least 0", key);
    }
    if constexpr (isPlain<Value>) {
      value = json.get<Value>();
    } else if constexpr (requires { value.has_value(); }) {
      read(json, *(value = typename Value::value_type{}), key);
    } else if constexpr (requires { typename Value::mapped_type; }) {
      for (const auto& [name, one] : json.get_ref<const Json::object_t&>()) read(one, value[name], key);
    } else if constexpr (std::ranges::range<Value>) {
      if constexpr (requires { value.resize(0); }) value.resize(json.size());
      checks.check(json.is_array() && json.size() == std::size(value), "{} is not the list that it must be",
                   key);
      for (size_t i = 0; i < json.size(); ++i) read(json[i], value[i], key);
    } else {
      JsonFields fields = checks;
      listFields(fields, value);
    }
  } catch (const Json::type_error& wrong) {
    throw Error("it is damaged: for {}, the {}", key, reasonOf(wrong));
  }

  const Json* object_;
  Json* written_;
};

// `object` may have fields already.
template <class Value>
Json writeFields(const Value& value, Json object = Json::object()) {
  JsonFields fields = JsonFields::writing(object);
  listFields(fields, const_cast<Value&>(value));
  return object;
}

// `value` may have what its list needs to know.
template <class Value>
Value readFields(const Json& object, Value value = {}) {
  JsonFields fields = JsonFields::reading(object);
  listFields(fields, value);
  return value;
}

}  // namespace packscope
