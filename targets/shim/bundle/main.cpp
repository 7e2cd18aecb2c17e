// atenbind-bundle: gathers this shim and the libraries that it loads, for other machines.
#include "../system/running.h"
#include "commands.h"

#include <iostream>

constexpr char kUsage[] =
    "usage: atenbind-bundle [--cpu] PROGRAM FOLDER\n"
    "       atenbind-bundle --runtime [--license FILE]... FOLDER\n"
    "The first gathers a program and all that it loads into FOLDER, which must be new. PROGRAM is\n"
    "an executable, or a folder such as 'dotnet publish' makes. --cpu leaves the accelerators'\n"
    "libraries out.\n"
    "The second writes an archive of the shim and libtorch's CPU libraries into FOLDER, with a\n"
    "checksum. --license gives a licence of libraries that pip did not install.\n";

int main(int argc, char **argv) try {
  std::vector<std::string> operands, licenses;
  bool cpu_only = false, is_runtime = false, is_wrong = false;
  for (int i = 1; i < argc; i++) {
    char room[LONGEST_PATH];
    std::string word = sys_argument(argv, i, room);
    if (word == "-h" || word == "--help") {
      std::cout << kUsage;
      return 0;
    }
    if (word == "--cpu")
      cpu_only = true;
    else if (word == "--runtime")
      is_runtime = true;
    else if (word == "--license" && i + 1 < argc)
      licenses.emplace_back(sys_argument(argv, ++i, room));
    else if (word.rfind("--", 0) == 0)
      is_wrong = true;
    else
      operands.push_back(word);
  }
  if (is_wrong || operands.size() != (is_runtime ? 1 : 2) || (!is_runtime && !licenses.empty())) {
    std::cerr << kUsage;
    return 2;
  }
  if (is_runtime)
    atb::bundle::make_runtime(operands[0], licenses);
  else
    atb::bundle::make_bundle(operands[0], operands[1], cpu_only);
  return 0;
} catch (const std::exception &error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
