# What `atenbind show` says of a name that is no function. A key has globs, with spaces between them, of
# Python's names less `torch.`, and of the runtimes' own names. The first that fits is taken.
in_another_form:
  no_grad enable_grad inference_mode autocast no_autocast set_grad_enabled amp.autocast: >-
    Each language has a block for it. See "Gradients" in docs/coming-from-pytorch.md.
  tensor as_tensor from_numpy Tensor.tolist tolist Tensor.numpy Tensor.__getitem__ Tensor.__setitem__: >-
    Each language has its own literals, lists and indices. See docs/coming-from-pytorch.md.
  Tensor.float Tensor.double Tensor.half Tensor.long Tensor.int Tensor.bool Tensor.bfloat16: >-
    Use to_dtype. F# has these methods too.
  Tensor.cuda Tensor.cpu cuda device: >-
    Use to_device, with a device of your language's own type. See docs/coming-from-pytorch.md.
  scope WithScope keep replace unscope free collect: >-
    Each language has its own ways to release a tensor. See docs/memory-and-threads.md.
  from_buffer frombuffer borrow_data to_dlpack from_dlpack utils.dlpack.*: >-
    Each language has its own way to share memory. See "Sharing memory" in its guide.
  nn.Parameter nn.parameter.*: >-
    Use nn.module_add_parameter, or a tensor that requires a gradient as a field of your model.
  autograd.Function*: Use apply_function, which takes the forward and the backward. See docs/gradients.md.
  utils.checkpoint*: Use checkpoint. See docs/gradients.md.
  export export.export export.save: Use export_model, and its method save. See docs/exporting.md.
  export.load _inductor.aoti_load_package: Use load_exported_model. See docs/models.md.
  profiler profiler.*: Use profile. See docs/runtime.md.
  cuda.amp.GradScaler amp.GradScaler: Use optim.new_grad_scaler. See docs/optimisers.md.
  utils.data.Dataset: Use datasets.function_dataset. See docs/data.md.
  nn.Model nn.Layer nn.ModuleOf nn.module_of NN.Model NN.Layer: >-
    Go, F# and Swift make a model of a struct or a class of layers. See docs/layers.md.
  Must Try: Go's Must turns an error into a panic, and Try does the reverse. See docs/go.md.
  Some: Go's Some marks an option as given. See docs/go.md.
  Lookup: Go's Lookup follows keys and indices into a checkpoint. See docs/go.md.
  Loader.forEach Loader.foldM: Each language has its own loop over a loader. See docs/data.md.
  utils.data: Use the namespace datasets. See docs/data.md.
  torchvision.transforms*: Use the namespace vision. See docs/data.md.
  func func.*: Use the namespace autodiff. See docs/autodiff.md.
  distributed all_to_all_single: Use the namespace dist, whose groups have the collectives. See docs/distributed.md.
  DistributedSampler utils.data.DistributedSampler: Give rank and world_size to datasets.DataLoader. See docs/data.md.
  nn.functional: Use the namespace functional, and the operators. See docs/layers.md.
  nn.init: Use nn.init_xavier_uniform and its like. See docs/layers.md.
  nn.utils.parametrizations: Use nn.weight_norm and nn.spectral_norm. See docs/layers.md.
  autograd.set_detect_anomaly: Use set_anomaly_detection.
  backends.*: Use set_cudnn_benchmark and the other switches. See docs/runtime.md.
  testing.assert_close: Use assert_close.
  Size: A shape is a list of integers.

not_offered:
  _inductor.aoti_compile_and_package run_decompositions: Do that in Python, and call load_exported_model. See docs/models.md.
  cond while_loop scan associative_scan: Use your language's own control flow. A model that Python exported may have it.
  "*flex_attention": Use scaled_dot_product_attention, with a mask.
  nn.Container Container nn.RNNBase RNNBase nn.RNNCellBase RNNCellBase: It is a base class. Use nn.new_module.
  nn.CrossMapLRN2d CrossMapLRN2d: Use nn.LocalResponseNorm.
  "*LinearCrossEntropyLoss *linear_cross_entropy": Use nn.Linear and nn.CrossEntropyLoss.
  "*multi_head_attention_forward": Use nn.MultiheadAttention.
  distributed.checkpoint*: Save on rank 0 with save_checkpoint. See docs/distributed.md.
  torchvision.ops.* nms roi_align: Bind torchvision as an extension. See docs/extensions.md.
  onnx onnx.*: Write a .pt2 file with export_model, which Python's torch.onnx.export converts. See docs/exporting.md.
  compile compiler.* _dynamo*: Record the model with export_model, and call its optimize. See docs/optimizing.md.
  jit.script jit.trace* jit.save: PyTorch has removed it. Use export_model. See docs/exporting.md.
  nn.Lazy* Lazy*: Use the layer without Lazy, and give its size.
  nn.DataParallel nn.SyncBatchNorm SyncBatchNorm distributed.fsdp* distributed.tensor* distributed.rpc* multiprocessing*: >-
    Use a process for each device, and dist.new_data_parallel. See docs/distributed.md.
  nn.utils.rnn.* PackedSequence: Give `lengths` to the recurrent layer's forward, and use pad_sequence.
  ao.* quantization*: Call optimize on an exported model, with the precision int8. See docs/optimizing.md.
  distributions*: Use the sampling operators, such as normal, multinomial and bernoulli.
  hub*: Download the weights, and read them with load_pretrained or load_tensors. See docs/weights.md.
  fx*: Record the model with export_model. See docs/exporting.md.
  nested*: Pad the tensors with pad_sequence, and use a mask.
  utils.tensorboard*: Use a logging library of your language.
  utils.cpp_extension*: Build the library with PyTorch, and bind it as an extension. See docs/extensions.md.
