// Workers are the running program, so these tests need an entry of their own.

#include "server/worker/WorkerMain.h"
#include <gtest/gtest.h>

int main(int argc, char **argv) {
  if (argc == 2 && std::string_view(argv[1]) == "worker")
    return lens::runWorker({});
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
