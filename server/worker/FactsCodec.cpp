#include "server/worker/FactsCodec.h"

namespace lens {

// A structured binding must name every member, so none can be forgotten.
template <typename Visit>
static void visitMembers(Cause &cause, Visit &visit) {
  auto &[text, offset] = cause;
  visit(text, offset);
}
template <typename Visit>
static void visitMembers(Bound &bound, Visit &visit) {
  auto &[min, max, equals, relations, stride, remainder, minCauses, maxCauses,
         gap] = bound;
  visit(min, max, equals, relations, stride, remainder, minCauses, maxCauses,
        gap);
}
template <typename Visit>
static void visitMembers(Size &size, Visit &visit) {
  auto &[bound, isDynamic] = size;
  visit(bound, isDynamic);
}
template <typename Visit>
static void visitMembers(ValueFacts &value, Visit &visit) {
  auto &[offset, number, name, type, bound, sizes, isLoopVariable] = value;
  visit(offset, number, name, type, bound, sizes, isLoopVariable);
}
template <typename Visit>
static void visitMembers(UseFacts &use, Visit &visit) {
  auto &[offset, definition, name, bound] = use;
  visit(offset, definition, name, bound);
}
template <typename Visit>
static void visitMembers(AccessFacts &access, Visit &visit) {
  auto &[offset, op, verdict, explanation, causes, definition, name, dim] =
      access;
  visit(offset, op, verdict, explanation, causes, definition, name, dim);
}
template <typename Visit>
static void visitMembers(Facts &facts, Visit &visit) {
  auto &[values, uses, accesses] = facts;
  visit(values, uses, accesses);
}

namespace {

/// Walks the same way in both directions. `copy` moves the bytes of one object.
template <typename Copy>
struct Codec {
  template <typename... Members>
  void operator()(Members &...members) {
    (transfer(members), ...);
  }

  template <typename T>
  void transfer(T &object) {
    if constexpr (std::is_scalar_v<T>) {
      copy(reinterpret_cast<char *>(&object), sizeof(T));
    } else if constexpr (requires { object.has_value(); }) {
      bool isPresent = object.has_value();
      transfer(isPresent);
      if (isPresent)
        transfer(object ? *object : object.emplace());
    } else if constexpr (requires { object.resize(0); }) {
      auto size = static_cast<uint32_t>(object.size());
      transfer(size);
      object.resize(size);
      if constexpr (std::is_same_v<T, std::string>)
        copy(object.data(), size);
      else
        for (auto &element : object)
          transfer(element);
    } else {
      visitMembers(object, *this);
    }
  }

  Copy copy;
};

} // namespace

std::string encodeFacts(Facts facts) {
  std::string bytes;
  Codec{[&](const char *data, size_t size) { bytes.append(data, size); }}(
      facts);
  return bytes;
}

Facts decodeFacts(StringRef bytes) {
  Facts facts;
  Codec{[&](char *data, size_t size) {
    llvm::copy(bytes.take_front(size), data);
    bytes = bytes.substr(size);
  }}(facts);
  return facts;
}

} // namespace lens
