// The reader of torch.export's files, with libtorch: from a package or a model's JSON to a program.
// Nothing is run, so what the interpreter needs of the rest of the shim is not linked.
#include "../../targets/shim/backend/parts/export/link.h"
#include "../../targets/shim/backend/parts/export/package.h"
#include "../../targets/shim/backend/parts/export/reading.h"
#include "readers.h"

#include <ATen/ops/zeros.h>

namespace atb {

void fuzz::read_program(const Source &source) try {
  using namespace program;
  bool is_package = source.head(2) == "PK";
  Json document =
      parse_json(is_package ? read_documents(source, "model").model : source.head(source.size()));
  std::vector<Member> members{{"weight", Member::kParameter, at::zeros({4, 4})},
                              {"total", Member::kBuffer, at::zeros({4})}};
  if (is_package)
    members = read_members(source, "model", home_device(document), at::kCPU);
  Program read = program::read_program(document, members, {});
  require(is_utf8(graph_text(read.graph)));
  Stack inputs;
  for (const Port &input : read.inputs) {
    require(is_utf8(type_text(read, input)));
    inputs.push_back(input.kind == Port::kTensor   ? at::zeros({6, 4})
                     : input.kind == Port::kNumber ? IValue(3)
                                                   : input.fixed);
  }
  check_inputs(read, inputs, at::kCPU);
} catch (const std::runtime_error &) { // NOLINT(bugprone-empty-catch): a refusal
}

} // namespace atb
