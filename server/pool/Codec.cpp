#include "server/pool/Codec.h"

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
  auto &[offset, number, name, type, bound, sizes, isLoopVariable, lanes] =
      value;
  visit(offset, number, name, type, bound, sizes, isLoopVariable, lanes);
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
template <typename Visit>
static void visitMembers(Provenance &provenance, Visit &visit) {
  auto &[ops, merges, events, words, illegalOp, illegalOpName, isObserved] =
      provenance;
  visit(ops, merges, events, words, illegalOp, illegalOpName, isObserved);
}
template <typename Visit>
static void visitMembers(StepProduct &product, Visit &visit) {
  auto &[text, provenance, bytecode, places] = product;
  visit(text, provenance, bytecode, places);
}
template <typename Visit>
static void visitMembers(Assembly::Supply &supply, Visit &visit) {
  auto &[bytecode, moves] = supply;
  visit(bytecode, moves);
}
template <typename Visit>
static void visitMembers(Assembly &assembly, Visit &visit) {
  auto &[supplies, members] = assembly;
  visit(supplies, members);
}
template <typename Visit>
static void visitMembers(TraceInput &input, Visit &visit) {
  auto &[file, checkpoint] = input;
  visit(file, checkpoint);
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
      if constexpr (std::is_trivially_copyable_v<typename T::value_type>)
        copy(reinterpret_cast<char *>(object.data()),
             size * sizeof(typename T::value_type));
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

template <typename T>
std::string encode(T value) {
  std::string bytes;
  Codec{[&](const char *data, size_t size) { bytes.append(data, size); }}(
      value);
  return bytes;
}

template <typename T>
T decode(StringRef bytes) {
  T value;
  Codec{[&](char *data, size_t size) {
    llvm::copy(bytes.take_front(size), data);
    bytes = bytes.substr(size);
  }}(value);
  return value;
}

template std::string encode(Facts);
template std::string encode(StepProduct);
template std::string encode(TraceInput);
template Facts decode(StringRef);
template StepProduct decode(StringRef);
template TraceInput decode(StringRef);

} // namespace lens
