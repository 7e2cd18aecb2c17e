// From the JSON of torch.export to a program. All of these throw std::invalid_argument.
#pragma once

#include "program.h"
#include "schema.h"

namespace atb::program {

// The device that a model was exported on: the first of its inputs' that is not the CPU.
c10::Device home_device(const Json &document);

// read_graph.cpp. Wherever the graph names `home`, it will use the device that the model is on.
Graph read_graph(const Json &json, c10::Device home, const std::vector<Member> &members);
Operand read_constant(const Json &json);

// read_program.cpp. It also puts the members in the order of the graph's inputs.
Program read_program(const Json &document, std::vector<Member> &members,
                     const runtime::Strings &allowed);

// port_names.cpp. Python's names for the flattened inputs or outputs. Empty if the file has none.
runtime::Strings input_names(const Json &module);
runtime::Strings output_names(const Json &module);

} // namespace atb::program
