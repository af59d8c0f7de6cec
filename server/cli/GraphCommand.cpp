#include "lib/Graph/Graph.h"
#include "server/cli/Console.h"
#include "server/cli/Files.h"
#include "server/cli/Flags.h"
#include "llvm/Support/Path.h"

namespace lens {

constexpr StringLiteral overview =
    R"(Draws the dataflow or the control flow of a function, in any dialect.
FILE is text or bytecode, or - for standard input.

Example:
  mlir-lens graph examples/matmul.mlir --function matmul -o matmul.svg
)";

int runGraphCommand(Arguments arguments) {
  FileFlags flags;
  cl::opt<std::string> function(
      "function", cl::desc("The function. By default, the first"),
      cl::value_desc("name"), cl::cat(flags.category));
  cl::opt<bool> controlFlow("control-flow",
                            cl::desc("Draw blocks and branches"),
                            cl::cat(flags.category));
  cl::opt<unsigned> page(
      "page", cl::desc("The part of a large function to draw (1)"),
      cl::value_desc("number"), cl::init(1), cl::cat(flags.category));
  cl::opt<std::string> output(
      "o", cl::Required, cl::desc("A .svg, .png or .dot file, or - for DOT"),
      cl::value_desc("file"), cl::cat(flags.category));
  if (!flags.parse("mlir-lens graph", arguments, overview))
    return exitWrongUsage;
  std::string format =
      output == "-" ? "dot"
                    : llvm::sys::path::extension(output).substr(1).lower();
  if (!llvm::is_contained({"svg", "png", "dot"}, format))
    return wrongUsage("the name after -o must end in .svg, .png or .dot");

  WorkerPool workers(flags.limits());
  Expected<SnapshotPtr> input = readInputAsText(flags.file, workers);
  if (!input)
    return fail(input.takeError());
  const Listing &listing = (*input)->listing();
  Expected<GraphPage> graph =
      buildGraph(listing, {function, controlFlow, page});
  if (!graph)
    return fail(
        createStringError((*input)->name + ": " + toString(graph.takeError())));

  showProgress("Laying out the graph");
  Expected<std::string> drawing =
      format == "dot" ? graph->dot
                      : workers.convert(LayoutJob{format}, graph->dot, {});
  clearProgress();
  if (!drawing)
    return fail(drawing.takeError());
  if (Error error = writeOutput(output, *drawing))
    return fail(std::move(error));

  if (std::vector<FunctionSummary> all = listFunctions(listing);
      function.empty() && all.size() > 1)
    llvm::errs() << formatv("Drew '{0}', the first of {1:N} functions. Choose "
                            "another with --function.\n",
                            all.front().name, all.size());
  if (graph->pages > 1)
    llvm::errs() << formatv("{0} Choose among the {1} pages with --page.\n",
                            graph->hidden, graph->pages);
  return exitDone;
}

} // namespace lens
