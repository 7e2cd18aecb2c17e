// Keeps questions about a tensor from being answered about a copy of it.
#pragma once

namespace c10 {
class OperatorHandle;
}

namespace atb {

// Does this operator only describe its arguments, as `is_conj` and `stride` do?
bool is_query(const c10::OperatorHandle &op);

// A conjugate, negated or zero tensor is copied into a plain one for each operator that has no
// kernel for it. Autograd's keys come first and usually spare a query that, but inference mode
// skips them. This registers every query as needing no copy.
void spare_queries_a_copy();

} // namespace atb
