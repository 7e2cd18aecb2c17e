// NumPy's arrays and scalars: in files of their own, and inside a pickle.
#include "../../../system/compiler.h"
#include "formats.h"
#include "literals.h"
#include "npy.h"

#include <numeric>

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
    append_utf8(text, is_big_endian ? static_cast<uint32_t>(atb_swap_bytes(letter) >> 32) : letter);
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
    return integer_value(to_decimal(bytes + '\0'));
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

// NumPy pickles an array of objects whole. One with no dimensions is how it saves a dict.
IValue read_objects(MemberReader &reader, const NpyHeader &header, Loading &loading) {
  IValue objects = load_plain_pickle(reader, loading);
  return header.shape.empty() && objects.isList() && objects.toListRef().size() == 1
             ? objects.toListRef()[0]
             : objects;
}

// Each field of an array of records is a tensor of its own. One that is not a number is left out.
IValue read_records(MemberReader &reader, const NpyHeader &header, Loading &loading) {
  std::vector<int64_t> shape = header.shape;
  if (header.is_column_major)
    std::reverse(shape.begin(), shape.end());
  auto count = static_cast<int64_t>(runtime::bytes_of_shape(shape, at::kByte));
  int64_t width = 0;
  for (const NpyField &field : header.fields)
    if (atb_add_overflows(width, field.bytes, &width))
      refuse_content("its records are too large");
  uint64_t size = runtime::bytes_of_shape({count, width}, at::kByte);
  if (size > reader.left())
    refuse_content("it is truncated: its records need ", size, " bytes");
  Elements raw{at::kByte, at::kCPU};
  Tensor rows = runtime::dense_view(read_storage(reader, size, raw), at::kByte, {count, width});
  auto fields = new_dict();
  int64_t start = 0;
  for (const NpyField &field : header.fields) {
    Tensor bytes = rows.narrow(1, std::exchange(start, start + field.bytes), field.bytes);
    auto elements = elements_of(field.type, loading.device);
    if (!elements)
      continue;
    bytes = bytes.contiguous();
    std::vector<int64_t> whole = shape, order(shape.size() + field.shape.size());
    whole.insert(whole.end(), field.shape.begin(), field.shape.end());
    std::iota(order.begin(), order.end(), 0);
    if (header.is_column_major)
      std::reverse(order.begin(), order.begin() + static_cast<ptrdiff_t>(shape.size()));
    loading.insert(fields, field.name,
                   copy_array({static_cast<const char *>(bytes.const_data_ptr()), bytes.nbytes()},
                              *elements, whole, false)
                       .permute(order));
  }
  return fields;
}

// `type` is set, and None is returned, if libtorch has no dtype for it.
IValue read_array(MemberReader &reader, Loading &loading, std::string &type) {
  NpyHeader header = read_npy_header(reader);
  type = header.type;
  if (header.has_objects)
    return read_objects(reader, header, loading);
  if (!header.fields.empty())
    return read_records(reader, header, loading);
  auto elements = elements_of(header.type, loading.device);
  if (!elements)
    return {};
  uint64_t size = runtime::bytes_of_shape(header.shape, elements->dtype);
  if (size > reader.left())
    refuse_content("it is truncated: the shape ", at::IntArrayRef(header.shape), " needs ", size,
                   " bytes, and there are ", reader.left());
  return runtime::dense_view(read_storage(reader, size, *elements), elements->dtype, header.shape,
                             header.is_column_major);
}

bool is_array(const Source &source, const Member &member) {
  return member.size >= kNpySign.size() &&
         MemberReader(source, member).take(kNpySign.size()) == kNpySign;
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

IValue load_npy(const Source &source, Loading &loading) {
  MemberReader reader(source, {0, source.size()});
  std::string type;
  IValue array = read_array(reader, loading, type);
  if (array.isNone() && type != "|O")
    refuse_content("the array's type is '", type,
                   "', for which libtorch " TORCH_VERSION " has no dtype");
  return array;
}

// Labels and notes often lie beside the numbers, and must not lose them.
IValue load_npz(const Source &source, const Archive &archive, Loading &loading) {
  auto arrays = new_dict();
  for (const std::string &member : archive.names()) {
    bool has_npy_name = has_ending(member, ".npy");
    std::string name = member.substr(0, member.size() - (has_npy_name ? strlen(".npy") : 0)), type;
    try {
      MemberReader reader(source, archive[member]);
      IValue value = is_array(source, archive[member]) ? read_array(reader, loading, type)
                                                       : loading.bytes(reader.take(reader.left()));
      if (value.isNone() && !dtype_of_numpy(type).empty())
        refuse_content("libtorch " TORCH_VERSION " has no dtype ", dtype_of_numpy(type));
      loading.insert(arrays, name, value);
    } catch (const std::invalid_argument &problem) {
      refuse_content("at '", name, "': ", problem.what());
    }
  }
  return arrays;
}

} // namespace atb::weights
