#include "signatures.h"

#include "../../functions/helpers.h"

#include <ATen/ops/empty.h>
#include <c10/util/accumulate.h>

#include <random>

namespace atb::dist {
namespace {

struct Signature {
  int64_t kind, op, root, tag, dtype, elements;
  // Of all_to_all: a hash of each piece that the rank sends, less one of each that it expects.
  uint64_t balance;

  auto compared() const { return std::tie(kind, op, root, tag, dtype, elements); }
};

constexpr int64_t kSignatureWords = sizeof(Signature) / sizeof(int64_t);

const Signature &signature_in(const Tensor &words) {
  return *static_cast<const Signature *>(words.const_data_ptr());
}

uint64_t hash_of_piece(size_t from, size_t to, int64_t rows) {
  auto mix = [](uint64_t bits) { return std::mt19937_64(bits)(); };
  return mix(mix(from << 32 | to) + static_cast<uint64_t>(rows));
}

std::string describe_elements(const Signature &signature) {
  return c10::str(signature.elements, " elements of ",
                  runtime::dtype_name(static_cast<at::ScalarType>(signature.dtype)));
}

std::string describe_call(const Signature &signature) {
  constexpr const char *kKinds[] = {"all_reduce", "broadcast", "reduce",         "all_gather",
                                    "gather",     "scatter",   "reduce_scatter", "all_to_all"};
  constexpr const char *kOps[] = {"Sum", "Average", "Product", "Min",
                                  "Max", "BitAnd",  "BitOr",   "BitXor"};
  auto kind = static_cast<Kind>(signature.kind);
  if (kind == Kind::Barrier)
    return "barrier";
  if (kind == Kind::Announcement)
    return c10::str("a data-parallel backward pass (of the form ", signature.tag, ")");
  bool reduces = kind == Kind::AllReduce || kind == Kind::Reduce || kind == Kind::ReduceScatter;
  return c10::str(
      kKinds[signature.kind], " of ", kind == Kind::AllToAll ? "rows of " : "",
      describe_elements(signature), reduces ? " by " : "", reduces ? kOps[signature.op] : "",
      signature.root >= 0 ? c10::str(", with rank ", signature.root, " as its root") : "");
}

} // namespace

Tensor signature_of(const Request &request, int rank) {
  const Tensor &data = request.tensor;
  Signature signature{static_cast<int64_t>(request.kind),
                      static_cast<int64_t>(request.op),
                      request.peer,
                      request.tag,
                      data.defined() ? static_cast<int64_t>(data.scalar_type()) : 0,
                      data.defined() ? data.numel() : 0,
                      0};
  if (request.kind == Kind::AllToAll)
    signature.elements = c10::multiply_integers(data.sizes().slice(1));
  for (size_t other = 0; other < request.input_splits.size(); other++)
    signature.balance += hash_of_piece(rank, other, request.input_splits[other]) -
                         hash_of_piece(other, rank, request.output_splits[other]);
  c10::InferenceMode not_inference(false);
  Tensor words = at::empty({kSignatureWords}, at::kLong);
  memcpy(words.data_ptr(), &signature, sizeof signature);
  return words;
}

void compare_signatures(const std::vector<Tensor> &all) {
  const Signature &first = signature_in(all[0]);
  uint64_t balance = 0;
  for (size_t rank = 0; rank < all.size(); rank++) {
    const Signature &other = signature_in(all[rank]);
    if (other.compared() != first.compared())
      fail(ATB_KIND_RUNTIME,
           c10::str("the ranks are making different calls: rank 0 makes ", describe_call(first),
                    ", and rank ", rank, " makes ", describe_call(other),
                    ". Each rank needs the same calls and sizes, and as many batches"));
    balance += other.balance;
  }
  if (balance)
    fail(ATB_KIND_RUNTIME, "the ranks' split sizes do not fit: each rank's output_split_sizes must "
                           "be the numbers of rows that the others send it");
}

Optional<Tensor> room_if_different(const Tensor &announced, const Tensor &expected) {
  const Signature &sent = signature_in(announced), &wanted = signature_in(expected);
  if (sent.dtype == wanted.dtype && sent.elements == wanted.elements)
    return {};
  return at::empty({sent.elements}, static_cast<at::ScalarType>(sent.dtype));
}

void refuse_message(int source, const Tensor &announced, const Tensor &expected) {
  fail(ATB_KIND_RUNTIME,
       c10::str("rank ", source, " sent ", describe_elements(signature_in(announced)),
                ", and the tensor has ", describe_elements(signature_in(expected))));
}

} // namespace atb::dist
