#include "test/soundness/Generator/Writer.h"
#include "test/differential/Interpreter/Datum.h"

using namespace mlir;

namespace lens::soundness {

static std::string list(ArrayRef<Name> names,
                        function_ref<std::string(const Name &)> print) {
  return llvm::join(llvm::map_range(names, print), ", ");
}

std::string listNames(ArrayRef<Name> names) {
  return list(names, [](const Name &name) { return name.text; });
}

std::string listTypes(ArrayRef<Name> names) {
  return list(names,
              [](const Name &name) { return formatv("{0}", name.type).str(); });
}

std::string listOperands(ArrayRef<Name> names) {
  return names.empty() ? "" : listNames(names) + " : " + listTypes(names);
}

std::string listParameters(ArrayRef<Name> names) {
  return list(names, [](const Name &name) {
    return name.text + ": " + listTypes(name);
  });
}

std::string assign(ArrayRef<Name> results) {
  if (results.empty())
    return "";
  auto [group, number] = StringRef(results.front().text).split('#');
  if (number.empty())
    return listNames(results) + " = ";
  return formatv("{0}:{1} = ", group, results.size());
}

SmallVector<Type> typesOf(ArrayRef<Name> names) {
  return llvm::map_to_vector(names, [](const Name &name) { return name.type; });
}

unsigned Writer::widthOf(Type type) const {
  return type == index ? indexWidth : differential::laneWidth(type);
}

void Writer::line(const Twine &code) {
  written.append(2 * depth(), ' ');
  written += StringRef(code.str()).rtrim().str() + "\n";
}

Name Writer::fresh(Type type, StringRef prefix) {
  return {(prefix + Twine(nameCount++)).str(), type};
}

Names Writer::arguments(ArrayRef<Type> types) {
  Names names;
  for (Type type : types)
    names.push_back(fresh(type, "%a"));
  return names;
}

Names Writer::results(ArrayRef<Type> types) {
  std::string group = fresh({}, "%r").text;
  Names names;
  for (auto [number, type] : llvm::enumerate(types))
    names.push_back(
        {types.size() > 1 ? group + "#" + std::to_string(number) : group,
         type});
  return names;
}

std::string Writer::freshLabel() { return fresh({}, "^bb").text; }

void Writer::offer(ArrayRef<Name> names) {
  for (const Name &name : names) {
    scope.push_back(name);
    if (depth() == 1)
      scope.back().role = AffineRole::Symbol;
  }
}

Name Writer::define(Type type, const Twine &op, bool isSmall) {
  Name name = fresh(type);
  name.isSmall = isSmall;
  line(name.text + " = " + op);
  offer(name);
  return scope.back();
}

Name Writer::constant(Type type, int64_t value) {
  value = llvm::SignExtend64(value, differential::laneWidth(type));
  Name name = fresh(type, "%c");
  name.role = AffineRole::Symbol;
  if (type == index && chance(10))
    line(formatv("{0} = index.constant {1}", name, value));
  else if (type == boolean)
    line(formatv("{0} = {1} {2}", name,
                 pick({"arith.constant", "index.bool.constant"}), value != 0));
  else
    line(formatv("{0} = arith.constant {1} : {2}", name, value, type));
  return name;
}

std::optional<Name> Writer::recall(function_ref<bool(const Name &)> isFit) {
  SmallVector<const Name *> fit;
  for (const Name &name : llvm::reverse(scope))
    if (isFit(name))
      fit.push_back(&name);
  if (fit.empty())
    return std::nullopt;
  if (fit.size() > 3 && chance(65))
    fit.truncate(3);
  return *pickFrom(fit);
}

void Writer::open(const Twine &header, ArrayRef<Name> arguments) {
  line(header + " {");
  regions.push_back({scope.size()});
  offer(arguments);
}

void Writer::reopen(StringRef keyword) {
  scope.resize(regions.pop_back_val().outerScopeSize);
  open("} " + keyword);
}

void Writer::close(ArrayRef<Name> results) {
  scope.resize(regions.pop_back_val().outerScopeSize);
  line("}");
  offer(results);
}

void Writer::closeTo(unsigned outerDepth) {
  while (depth() > outerDepth)
    close();
}

void Writer::startBlock(StringRef label, size_t visible,
                        ArrayRef<Name> arguments) {
  scope.resize(visible);
  written.append(2 * (depth() - 1), ' ');
  written += label;
  if (!arguments.empty())
    written += "(" + listParameters(arguments) + ")";
  written += ":\n";
  offer(arguments);
}

} // namespace lens::soundness
