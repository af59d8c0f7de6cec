#include "server/cli/Flags.h"
#include "server/lsp/Server.h"
#include "llvm/Support/LSP/Logging.h"
#include "llvm/Support/Process.h"
#include <csignal>

using llvm::lsp::Logger;

namespace lens {

constexpr StringLiteral overview =
    R"(A language server and lowering debugger for MLIR.

  mlir-lens               The language server, on standard input and output
  mlir-lens view FILE     Step through a pipeline or a dump log in the browser
  mlir-lens trace FILE    Print the steps of either
  mlir-lens bounds FILE   Print the bounds of every value
  mlir-lens test FILE     Run the RUN lines of a test
  mlir-lens graph FILE    Draw a function

Each command has its own --help. The options below are the language server's.

Example:
  mlir-lens view examples/matmul.mlir
)";

int runServeCommand(Arguments arguments) {
  enum class InputStyle : uint8_t { Standard, Delimited };
  Flags flags;
  ToolOption tool(flags.category);
  cl::opt<InputStyle> inputStyle(
      "input-style", cl::desc("How messages are told apart"),
      cl::values(clEnumValN(InputStyle::Standard, "standard", "By headers"),
                 clEnumValN(InputStyle::Delimited, "delimited",
                            "By '// -----' lines")),
      cl::init(InputStyle::Standard), cl::cat(flags.category));
  cl::opt<Logger::Level> log(
      "log", cl::desc("What to log on standard error"),
      cl::values(clEnumValN(Logger::Level::Error, "error", "Errors"),
                 clEnumValN(Logger::Level::Info, "info", "Each method"),
                 clEnumValN(Logger::Level::Debug, "verbose", "Each message")),
      cl::init(Logger::Level::Error), cl::cat(flags.category));
  cl::opt<bool> pretty("pretty", cl::desc("Indent the JSON"),
                       cl::cat(flags.category));
  cl::opt<bool> litTest("lit-test",
                        cl::desc("Delimited input, indented JSON, a verbose "
                                 "log, and one message at a time"),
                        cl::cat(flags.category));
  cl::opt<bool> noLiveTests(
      "no-live-tests",
      cl::desc("Do not run a test's RUN lines as it is edited"),
      cl::cat(flags.category));
  // Some clients add this to every server's command.
  cl::opt<bool> stdio("stdio", cl::Hidden, cl::cat(flags.category));
  if (!flags.parse("mlir-lens", arguments, overview))
    return exitWrongUsage;

  if (llvm::sys::Process::StandardInIsUserInput())
    llvm::errs() << "mlir-lens is waiting for an editor. For its commands, see "
                    "mlir-lens --help.\n";
  std::signal(SIGPIPE, SIG_IGN);
  Logger::setLogLevel(litTest ? Logger::Level::Debug : log);
  return runLanguageServer(
      {{litTest || inputStyle == InputStyle::Delimited, litTest || pretty},
       flags.limits(),
       flags.tryToolchain(tool),
       litTest,
       !noLiveTests});
}

} // namespace lens
