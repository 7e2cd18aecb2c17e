// Prints a module as Python's repr does.
#include "../../functions/helpers.h"
#include "layer.h"

#include <algorithm>

namespace atb::nn {
namespace {

bool is_at_default(const Setting &setting, std::string_view usual) {
  if (setting.kind != Setting::kSizes)
    return setting.spelled() == usual;
  return std::all_of(setting.sizes.begin(), setting.sizes.end(),
                     [&](int64_t size) { return format_text({size}) == usual; });
}

// A word of Class::printed.
std::string print_setting(const Layer &layer, std::string_view word) {
  bool unnamed = word[0] == '$';
  const char *quote = word[0] == '\'' ? "'" : "";
  word.remove_prefix(unnamed || *quote);
  size_t mark = word.find('?');
  std::string_view name = word.substr(0, mark);
  const Setting &setting = layer.setting(name);
  if (mark != std::string_view::npos && is_at_default(setting, word.substr(mark + 1)))
    return "";
  return format_text({unnamed ? "" : name, unnamed ? "" : "=", quote, setting.spelled(), quote});
}

std::string describe_parameter(const Member &member, bool by_class) {
  const Tensor &tensor = member.tensor;
  std::string shape;
  for (int64_t size : tensor.sizes())
    shape += format_text({shape.empty() ? "" : "x", size});
  std::string backend =
      tensor.is_cpu() ? "" : c10::DeviceTypeName(tensor.device().type(), true) + ".";
  std::string type = by_class
                         ? format_text({backend, c10::toString(tensor.scalar_type()), "Tensor"})
                         : runtime::dtype_name(tensor.scalar_type());
  return format_text(
      {"  (", member.name, "): Parameter containing: [torch.", type, " of size ", shape,
       tensor.is_cuda() ? format_text({" (", tensor.device().str(), ")"}) : "", "]"});
}

std::string print_module(const Layer &layer, const std::string &margin) {
  layer.claimed();
  std::string_view kind = layer.kind.name;
  std::vector<std::string> lines;
  if (!layer.summary.empty())
    lines.push_back(layer.summary);
  if (kind == "ParameterList" || kind == "ParameterDict")
    for (const Member &member : layer.parameters)
      lines.push_back(describe_parameter(member, kind == "ParameterDict"));
  if (lines.size() <= 1 && layer.children.empty())
    return format_text({layer.name, "(", lines.empty() ? "" : lines[0].c_str(), ")"});

  std::string inner = margin + "  ";
  std::vector<std::string> texts;
  texts.reserve(layer.children.size());
  for (const Child &child : layer.children)
    texts.push_back(print_module(*child.module, inner));
  for (size_t first = 0, end = 1; first < texts.size(); first = end++) {
    while (kind == "ModuleList" && end < texts.size() && texts[end] == texts[first])
      end++;
    const std::string &name = layer.children[first].name, &last = layer.children[end - 1].name;
    lines.push_back(end - first == 1 ? format_text({"(", name, "): ", texts[first]})
                                     : format_text({"(", name, "-", last, "): ", end - first, " x ",
                                                    texts[first]}));
  }
  std::string body;
  for (const std::string &line : lines)
    body += format_text({inner, line, "\n"});
  return format_text({layer.name, "(\n", body, margin, ")"});
}

} // namespace

std::string summarise(const Layer &layer) {
  std::string summary;
  for (std::string_view rest = layer.kind.printed; !rest.empty();) {
    std::string_view word = rest.substr(0, rest.find(' '));
    rest.remove_prefix(std::min(word.size() + 1, rest.size()));
    std::string item = print_setting(layer, word);
    summary += format_text({summary.empty() || item.empty() ? "" : ", ", item});
  }
  return summary;
}

std::string module_to_text(const Module &self) {
  return print_module(*self, "");
}

} // namespace atb::nn
