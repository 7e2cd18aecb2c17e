// The rewrites. Each returns how many times it applied, and optimize.cpp has their order.
#pragma once

#include "../program.h"
#include "editor.h"

namespace atb::program::optimizing {

// freeze.cpp. These two come before the example is run.
void inline_blocks(Graph &graph);
// Turns the members that the program never changes into constants of the draft, and returns copies
// of the rest. It moves the places that `program` has for the graph's inputs.
std::vector<Member> freeze(Draft &draft, Program &program, const std::vector<Member> &members);
// Copies the constants that are still the original model's.
size_t own_constants(Editor &editor);

// simplify.cpp
size_t drop_identities(Editor &editor);
size_t undo_in_place_calls(Editor &editor);
size_t merge_equal_calls(Editor &editor);
size_t fold_constants(Editor &editor);
size_t use_standard_layers(Editor &editor);

// activations.cpp
size_t recognise_activations(Editor &editor);
size_t move_activations_before_views(Editor &editor);

size_t fold_scales_and_shifts(Editor &editor); // affine.cpp
size_t join_projections(Editor &editor);       // projections.cpp
size_t choose_kernels(Editor &editor);         // choice.cpp
size_t stay_in_bfloat16(Editor &editor);       // bfloat16.cpp

// fusion.cpp
size_t fuse_into_kernels(Editor &editor);
size_t guard_clamping_kernels(Editor &editor);

// layouts.cpp. The other passes may change how results lie in memory, so no draft runs without it.
size_t restore_layouts(Editor &editor);

// buffers.cpp
size_t reuse_buffers(Editor &editor);
// Has an elementwise node write over its first argument, whenever nothing else holds that.
void work_in_place(Node &node);
bool is_only_holder(const Tensor &tensor);

} // namespace atb::program::optimizing
