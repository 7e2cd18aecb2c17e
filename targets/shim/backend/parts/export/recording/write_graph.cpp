#include "writing.h"

#include <set>

namespace atb::program {
namespace {

using Lines = std::vector<Line>;
using runtime::Strings;

Json arguments_of(const Listing &listing, const Strings &names) {
  Json list = Json::array();
  for (const std::string &name : names)
    list.push_back(listing.argument(name));
  return list;
}

Json graph_of(const Listing &listing, const Strings &inputs, c10::ArrayRef<Line> lines,
              const Strings &outputs) {
  Json graph = {{"inputs", arguments_of(listing, inputs)},
                {"outputs", arguments_of(listing, outputs)},
                {"nodes", Json::array()},
                {"is_single_tensor_return", false}};
  for (const char *table : {"tensor_values", "sym_int_values", "sym_bool_values",
                            "sym_float_values", "custom_obj_values"})
    graph[table] = Json::object();
  auto describe = [&](const Strings &names) {
    for (const std::string &name : names)
      graph[listing.values.at(name).table][name] = listing.values.at(name).meta;
  };
  describe(inputs);
  for (const Line &line : lines) {
    graph["nodes"].push_back(line.node);
    describe(line.defines);
  }
  return graph;
}

// One node that runs the lines as a subgraph. `is_needed` tells which values are read after them.
Line block_of(const Listing &listing, c10::ArrayRef<Line> lines, const std::string &name,
              const char *target, const Json &settings,
              c10::function_ref<bool(const std::string &)> is_needed) {
  Line block{{}, {}, {}, lines[0].modes};
  std::set<std::string> known;
  for (const Line &line : lines) {
    std::copy_if(line.reads.begin(), line.reads.end(), std::back_inserter(block.reads),
                 [&](const std::string &each) { return known.insert(each).second; });
    known.insert(line.defines.begin(), line.defines.end());
    std::copy_if(line.defines.begin(), line.defines.end(), std::back_inserter(block.defines),
                 is_needed);
  }
  if (block.defines.empty()) // Python needs a result, even of a block that only writes
    block.defines = lines.back().defines;
  Json inputs = Json::array();
  for (const Json &setting : settings)
    inputs.push_back(node_input("", setting));
  inputs.push_back(node_input(
      "", variant("as_graph", {{"name", name + "_graph"},
                               {"graph", graph_of(listing, block.reads, lines, block.defines)}})));
  for (const std::string &read : block.reads)
    inputs.push_back(node_input("", listing.argument(read)));
  block.node = node_of(std::string("torch.ops.higher_order.") + target, name, inputs,
                       arguments_of(listing, block.defines));
  block.node["is_hop_single_tensor_return"] = false;
  return block;
}

// `settings_for` gives the first arguments of a block with those modes, or null if none is needed.
Lines in_blocks(const Listing &listing, const Lines &lines, const std::string &stem,
                const char *target, c10::function_ref<Json(atb_modes)> settings_for) {
  std::map<std::string, size_t> last_read;
  for (size_t i = 0; i <= lines.size(); i++)
    for (const std::string &name : i < lines.size() ? lines[i].reads : listing.outputs)
      last_read[name] = i;
  Lines result;
  for (size_t start = 0, end = 0; start < lines.size(); start = end) {
    while (end < lines.size() && lines[end].modes == lines[start].modes)
      end++;
    auto run = c10::ArrayRef<Line>(lines).slice(start, end - start);
    if (Json settings = settings_for(run[0].modes); settings.is_null())
      result.insert(result.end(), run.begin(), run.end());
    else
      result.push_back(block_of(listing, run, c10::str(stem, "_block_", start), target, settings,
                                [&](const std::string &name) { return last_read[name] >= end; }));
  }
  return result;
}

} // namespace

Json Listing::argument(const std::string &name) const {
  std::string_view table = values.at(name).table;
  if (table == "tensor_values")
    return variant("as_tensor", variant("name", name));
  return variant(table == "sym_int_values" ? "as_sym_int" : "as_sym_float",
                 variant("as_name", name));
}

Json write_graph(const Listing &listing) {
  Lines lines = listing.lines;
  for (c10::DeviceType type :
       {c10::kCPU, c10::kCUDA, c10::kXPU, c10::kMPS, c10::kHPU, c10::kPrivateUse1}) {
    std::string name = c10::DeviceTypeName(type, true);
    lines =
        in_blocks(listing, lines, name + "_autocast", "wrap_with_autocast", [&](atb_modes modes) {
          at::ScalarType dtype = autocast_dtype_in(modes, type);
          return dtype == at::ScalarType::Undefined
                     ? Json()
                     : Json::array({variant("as_string", name),
                                    variant("as_scalar_type", json_of(dtype)),
                                    variant("as_bool", true), variant("as_bool", false)});
        });
  }
  lines = in_blocks(listing, lines, "no_grad", "wrap_with_set_grad_enabled", [](atb_modes modes) {
    return modes & ATB_MODE_NO_GRAD ? Json::array({variant("as_bool", false)}) : Json();
  });
  return graph_of(listing, listing.inputs, lines, listing.outputs);
}

} // namespace atb::program
