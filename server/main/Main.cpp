#include "server/main/RunCommand.h"

int main(int argc, const char **argv) {
  return lens::runCommand(lens::Arguments(argv, argc));
}
