#include "lib/Graph/Dot.h"
#include "lib/Graph/Graph.h"
#include "lib/Syntax/Functions.h"
#include "lib/Trace/Lineage.h"
#include "server/cli/Console.h"
#include "server/cli/Flags.h"
#include "server/workspace/FactsCache.h"
#include "server/workspace/Files.h"
#include "server/workspace/ValueTypes.h"
#include "llvm/Support/Path.h"

namespace lens {

constexpr StringLiteral overview =
    R"(Draws the dataflow or the control flow of a function, in any dialect.
FILE is text or bytecode, or - for standard input.

Example:
  mlir-lens graph examples/matmul.mlir --function matmul -o matmul.svg
)";

/// Sets the function and the centre. `line` is 0 if none was given.
static Error chooseSubject(const Listing &listing, StringRef function,
                           unsigned line, GraphRequest &request) {
  if (Error error = findFunction(listing, function).moveInto(request.function))
    return error;
  if (line == 0)
    return Error::success();
  Id op = opAtLineNumber(listing, line - 1);
  for (const FunctionSummary &summary : listFunctions(listing))
    if (summary.holds(op) &&
        (function.empty() || summary.op == request.function)) {
      request.function = summary.op;
      request.centres = {op};
      return Error::success();
    }
  return createStringError(formatv("line {0} has no op of {1} function", line,
                                   function.empty() ? "a" : "that"));
}

int runGraphCommand(Arguments arguments) {
  FileFlags flags;
  cl::opt<std::string> function(
      "function", cl::desc("The function. By default, the first"),
      cl::value_desc("name"), cl::cat(flags.category));
  cl::opt<bool> controlFlow("control-flow",
                            cl::desc("Draw blocks and branches"),
                            cl::cat(flags.category));
  cl::opt<unsigned> around(
      "around", cl::desc("Of a large function, draw what is near this line"),
      cl::value_desc("line"), cl::cat(flags.category));
  cl::opt<bool> all("all", cl::desc("Draw a large function in full"),
                    cl::cat(flags.category));
  cl::opt<std::string> output(
      "o", cl::init("-"),
      cl::desc("A .svg, .png or .dot file. By default, DOT is printed"),
      cl::value_desc("file"), cl::cat(flags.category));
  if (!flags.parse("mlir-lens graph", arguments, overview))
    return exitWrongUsage;
  std::string format =
      output == "-" ? "dot"
                    : llvm::sys::path::extension(output).substr(1).lower();
  if (!llvm::is_contained({"svg", "png", "dot"}, format))
    return wrongUsage("the name after -o must end in .svg, .png or .dot");

  Expected<FileFlags::OpenedFile> input = flags.openAsText("graph");
  if (!input)
    return fail(input.takeError());
  WorkerPool &workers = *input->workers;
  const Snapshot &file = *input->snapshot;
  const Listing &listing = file.listing();
  GraphRequest request{.controlFlow = controlFlow, .wantsAll = all};
  if (Error error = chooseSubject(listing, function, around, request))
    return fail(
        createStringError(file.name + ": " + toString(std::move(error))));
  std::optional<Facts> types;
  request.typeOf = [&](Id use) {
    if (!types)
      types = findTypes(
          workers, file,
          file.units().at(listing.ops[request.function].range.begin), {});
    return typeOfValue(listing, *types, use);
  };
  Graph graph = buildGraph(listing, request);

  showProgress("Laying out the graph");
  Expected<std::string> drawing =
      format == "dot" ? graph.dot
                      : workers.convert(LayoutJob{format}, graph.dot, {});
  clearProgress();
  if (!drawing)
    return fail(drawing.takeError());
  if (Error error = writeOutput(output, *drawing))
    return fail(std::move(error));

  if (std::vector<FunctionSummary> functions = listFunctions(listing);
      function.empty() && around == 0 && functions.size() > 1)
    llvm::errs() << formatv("Drew '{0}', the first of {1:N} functions. Choose "
                            "another with --function.\n",
                            functions.front().name, functions.size());
  if (!graph.hidden.empty())
    llvm::errs() << graph.hidden
                 << " See others with --around LINE, or --all.\n";
  if (std::string shrinking = describeShrinking(*drawing); !shrinking.empty())
    llvm::errs() << shrinking << "\n";
  return exitDone;
}

} // namespace lens
