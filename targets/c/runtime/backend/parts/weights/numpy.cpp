// NumPy's arrays and scalars: in files of their own, and inside a pickle.
#include "formats.h"
#include "literals.h"
#include "npy.h"

namespace atb::weights {
namespace {

using runtime::Elements;

Optional<Elements> elements_of(const std::string &type, c10::Device device) {
  auto dtype = runtime::dtype_named(dtype_of_numpy(type));
  return dtype ? Elements{*dtype, device, type[0] == '>'} : Optional<Elements>();
}

Tensor copy_array(std::string_view bytes, const Elements &elements, at::IntArrayRef shape,
                  bool is_column_major) {
  Source source(bytes.data(), bytes.size());
  return runtime::dense_view(runtime::load_storage(source, 0, bytes.size(), elements),
                             elements.dtype, shape, is_column_major);
}

// A large array takes over its bytes. Python shares equal small ones, so those are copied.
Tensor array_over(const Loading &loading, const Items &items, size_t index,
                  const Elements &elements, at::IntArrayRef shape, bool is_column_major) {
  std::string_view bytes = items.bytes(index, loading);
  if (bytes.size() < 4096 || !items[index].isTensor() || elements.is_big_endian ||
      elements.dtype == at::kBool || !elements.device.is_cpu())
    return copy_array(bytes, elements, shape, is_column_major);
  return runtime::dense_view(items.tensor(index).storage(), elements.dtype, shape, is_column_major);
}

// The state is a version, the shape, the type, the order and the data.
Optional<IValue> pickled_array(const Recipe &recipe) {
  Items state(recipe.state);
  if (state[4].isList()) // of Python's objects
    return state[4];
  auto elements = elements_of(state.text(2), recipe.loading.device);
  if (!elements)
    return {};
  return IValue(array_over(recipe.loading, state, 4, *elements, state.sizes(1), state.flag(3)));
}

// Protocol 5 gives the data, the type, the shape and the order. With K, an order of axes follows.
Optional<IValue> buffered_array(const Recipe &recipe) {
  const Items &given = recipe.arguments;
  auto elements = elements_of(given.text(1), recipe.loading.device);
  if (!elements)
    return {};
  Tensor array =
      array_over(recipe.loading, given, 0, *elements, given.sizes(2), given.text(3) == "F");
  return IValue(given.size() > 4 && !given[4].isNone() ? array.permute(given.sizes(4)) : array);
}

std::string wide_text(std::string_view bytes, bool is_big_endian) {
  Source source(bytes.data(), bytes.size());
  std::string text;
  for (Cursor cursor(source, 0, bytes.size()); cursor.left();) {
    auto letter = static_cast<uint32_t>(cursor.number(4));
    append_utf8(text, is_big_endian ? __builtin_bswap32(letter) : letter);
  }
  return text;
}

Optional<IValue> pickled_scalar(const Recipe &recipe) {
  const std::string &type = recipe.arguments.text(0);
  if (type.size() < 3)
    return {};
  if (type[1] == 'U')
    return IValue(wide_text(recipe.arguments.bytes(1, recipe.loading), type[0] == '>'));
  if (type[1] == 'u') { // not every libtorch has these
    std::string bytes(recipe.arguments.bytes(1, recipe.loading));
    if (type[0] == '>')
      std::reverse(bytes.begin(), bytes.end());
    std::string digits = to_decimal(bytes + '\0');
    int64_t value = 0;
    return parse_integer(digits, value) ? IValue(value) : IValue(digits);
  }
  auto elements = elements_of(type, at::kCPU);
  if (!elements)
    return {};
  return IValue(copy_array(recipe.arguments.bytes(1, recipe.loading), *elements, {}, false).item());
}

// As a .npy file spells it, such as <f4.
IValue pickled_type(const Recipe &recipe) {
  return (recipe.state.isNone() ? "" : Items(recipe.state).text(1)) + recipe.arguments.text(0);
}

// `type` is set, and nothing is returned, if libtorch has no dtype for it.
Tensor read_array(MemberReader &reader, c10::Device device, std::string &type) {
  NpyHeader header = read_npy_header(reader);
  type = header.type;
  auto elements = elements_of(header.type, device);
  if (!elements)
    return {};
  uint64_t size = runtime::bytes_of_shape(header.shape, elements->dtype);
  if (size > reader.left())
    refuse_content("it is truncated: the shape ", at::IntArrayRef(header.shape), " needs ", size,
                   " bytes, and there are ", reader.left());
  return runtime::dense_view(read_storage(reader, size, *elements), elements->dtype, header.shape,
                             header.is_column_major);
}

} // namespace

Optional<IValue> rebuild_numpy(const Recipe &recipe) {
  if (recipe.maker == "numpy.dtype")
    return pickled_type(recipe);
  if (recipe.maker == "numpy.core.multiarray.scalar")
    return pickled_scalar(recipe);
  if (recipe.maker == "numpy.core.multiarray._reconstruct")
    return pickled_array(recipe);
  if (recipe.maker == "numpy.core.numeric._frombuffer")
    return buffered_array(recipe);
  return {};
}

IValue load_npy(const Source &source, const Loading &loading) {
  MemberReader reader(source, {0, source.size()});
  std::string type;
  Tensor array = read_array(reader, loading.device, type);
  if (!array.defined())
    refuse_content("the array's type is '", type,
                   "', for which libtorch " TORCH_VERSION " has no dtype");
  return array;
}

// Labels and the like often lie beside the numbers, and must not lose them.
IValue load_npz(const Source &source, const Archive &archive, Loading &loading) {
  auto arrays = new_dict();
  for (const std::string &member : archive.names()) {
    std::string name = member.substr(0, member.size() - strlen(".npy")), type;
    try {
      MemberReader reader(source, archive[member]);
      Tensor array = read_array(reader, loading.device, type);
      if (!array.defined() && !dtype_of_numpy(type).empty())
        refuse_content("libtorch " TORCH_VERSION " has no dtype ", dtype_of_numpy(type));
      loading.insert(arrays, name, array.defined() ? IValue(array) : IValue());
    } catch (const std::invalid_argument &problem) {
      refuse_content("at '", name, "': ", problem.what());
    }
  }
  return arrays;
}

} // namespace atb::weights
