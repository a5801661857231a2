// How the library reports failure.
#pragma once

#include <optional>
#include <string>
#include <utility>

namespace memprof {

/// A value, or a message that names the file, the place and the cause.
template <typename T> class [[nodiscard]] Result {
public:
  /// A success.
  Result(T Value) : Value(std::move(Value)) {}
  /// A failure.
  Result(std::nullopt_t, std::string Message) : Message(std::move(Message)) {}

  /// Whether the operation succeeded.
  explicit operator bool() const { return Value.has_value(); }
  /// The message of a failure; empty after a success.
  const std::string &error() const { return Message; }

  /// The value, which exists only after a success.
  const T &operator*() const { return *Value; }
  const T *operator->() const { return &*Value; }

private:
  std::optional<T> Value;
  std::string Message;
};

} // namespace memprof
