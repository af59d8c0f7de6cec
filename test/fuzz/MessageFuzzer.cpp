// The reading of messages and of the places in them, on any bytes, in both
// styles of input.

#include "server/lsp/Connection.h"
#include "server/lsp/Convert.h"
#include "llvm/Support/ErrorHandling.h"

using namespace lens;

static void convertPlaces(const Json &params) {
  Text text(params.value("text", ""));
  Converter convert(nameOfUri(params.value("uri", "")), text,
                    negotiateEncoding(params));
  Range range = convert.rangeOf(params.at("range"));
  if (convert.rangeOf(convert.range(range)) != range)
    llvm::reportFatalInternalError("a range has moved in conversion");
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  for (bool isDelimited : {false, true}) {
    std::string bytes(data, size);
    std::FILE *input = fmemopen(bytes.data(), bytes.size(), "r");
    Connection connection(input, llvm::nulls(), {isDelimited});
    while (std::optional<Json> message = connection.read()) {
      try {
        convertPlaces((*message)["params"]);
        connection.reply((*message)["id"], *message);
      } catch (const Json::exception &error) {
        connection.reply((*message)["id"], createStringError(error.what()));
      }
    }
    std::fclose(input);
  }
  return 0;
}
