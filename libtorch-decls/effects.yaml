# What a schema does not tell of an operator. Each name is a glob.

# The operators that are not pure, although they write to no argument that their schema marks, take no
# generator and return something. The suite `conformance` runs PyTorch's samples of all
# the others, and fails if one draws a number, changes an argument or is known to give two results.
impure:
  # A libtorch that was read with no native_functions.yaml has no tags to tell of these.
  draws: ["*dropout", "rand*", "normal*", "rrelu", "rrelu_with_noise*", gru, lstm, rnn_relu, rnn_tanh, scaled_dot_product_attention]

  writes_unmarked: ["*batch_norm", "batch_norm_gather_stats*", batch_norm_update_stats, instance_norm]

  # In some of their results, or of their arguments' storage.
  leaves_memory_unwritten: ["empty*", "new_empty*", "resize*", "sparse_resize*", "as_strided*", set, "cudnn_*", "miopen_*", "mkldnn_*",
    "fbgemm_*", embedding_bag, log_sigmoid_forward, linalg_lstsq]

  # They tell of autograd or of memory, which are no part of a value.
  sees_identity: [data, is_leaf, is_inference, is_pinned, is_set_to, output_nr, retains_grad, pin_memory]

  reads_the_world: [from_file]

# The queries that fail only for a released or an absent tensor.
infallible: [dim, numel, is_complex, is_conj, is_floating_point, is_inference, is_leaf, is_neg]
