#include "mlir-lens/Server.h"
#include "Tally.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  registry.insert<tally::TallyDialect>();
  tally::registerPasses();
  return lens::runMain(argc, argv, registry);
}
