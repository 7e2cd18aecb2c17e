# The one type of every layer and model. Its classes are in nn_layers.yaml and the files beside it.
part: nn
namespace: nn
header: parts/nn/nn.h

callbacks:
  - func: ModuleBuilder(Module module) -> ()
    doc: adds the members of a new module and sets its forward. Its handles are in no scope, so the forward may keep them.
    non_escaping: true
  - func: ModuleForward(Tensor input) -> Tensor
    doc: computes the output of a module of one's own.
  - func: ForwardPreHook(Module module, Tensor input) -> Tensor?
    doc: sees a module's first input, and returns another to use in its place, or none.
  - func: ForwardHook(Module module, Tensor input, Tensor output) -> Tensor?
    doc: sees a module's first input and first output, and returns another output, or none.

objects:
  Module:
    doc: holds named parameters, buffers and children, each in the order of their adding. Every layer is one, and so is a model.
    constructors:
      - func: new_module(str name="Module") -> Module
        doc: returns an empty module, to which a model adds its layers. The name is what it prints as.
      - func: define_module(str name, ModuleBuilder build) -> Module
        doc: returns a module whose forward is the program's own, and which goes wherever a layer can. The handle that the builder gets does not keep it alive, so the forward may mention that one.
        tags: calls_back
    methods:
      # Building
      - func: set_forward(Module self, ModuleForward forward) -> ()
        doc: gives a module its forward. It takes only the handle that define_module gave its builder.
        subtype: Module
      - func: add(Module self, str name, Module child) -> Module
        doc: adds a child under a new name, and returns the child.
        same_type: child
      - func: append(Module self, Module child) -> Module
        doc: adds a child whose name is its index, as in a Sequential or a ModuleList, and returns the child.
        same_type: child
      - func: add_parameter(Module self, str name, Tensor tensor, bool requires_grad=True) -> Tensor
        doc: adds a parameter that shares the memory of a tensor, and returns it. A tensor that is a parameter already is tied, and stays frozen if it is. One that was computed with a graph is refused.
      - func: add_buffer(Module self, str name, Tensor tensor, bool persistent=True) -> Tensor
        doc: adds a buffer that shares the memory of a tensor, and returns it. It moves with the module and is not trained. Only a persistent one is saved.
      - func: add_tensor(Module self, str name, Tensor tensor) -> ()
        doc: adds the very tensor, as a parameter if it requires a gradient or is a frozen parameter, and otherwise as a buffer.
      - func: set_child(Module self, str name, Module child) -> Module
        doc: replaces the child at a dotted name, and returns the new one.
        same_type: child
      - func: set_parameter(Module self, str name, Tensor tensor, bool requires_grad=True) -> Tensor
        doc: replaces the parameter at a dotted name, as add_parameter would make it, and returns the new one.
      - func: set_buffer(Module self, str name, Tensor tensor) -> ()
        doc: replaces the buffer at a dotted name.
      - func: tie(Module self, str name, str source) -> ()
        doc: makes the parameter at a dotted name the very same as the one at source.
      - func: deep_copy(Module self) -> Module
        doc: returns a copy with tensors of its own. What was tied or shared is so in the copy.
        tags: heavy
      - func: register_forward_pre_hook(Module self, ForwardPreHook hook) -> Hook
        doc: has a function called before each forward of the module, by any of its methods.
      - func: register_forward_hook(Module self, ForwardHook hook) -> Hook
        doc: has a function called after each forward of the module, by any of its methods.

      # Looking inside
      - func: class_name(Module self) -> str
        doc: returns the name of the module's class, such as Linear.
        property: true
        tags: infallible
      - func: to_text(Module self) -> str
        doc: prints a module and its children as Python does.
        tags: of_models
      - func: child(Module self, str name) -> Module
        doc: returns the module at a dotted name, such as layer1.0.conv1.
      - func: child_at(Module self, int index) -> Module
        doc: returns a child by its place. A negative index counts from the end.
      - func: child_count(Module self) -> int
        doc: counts the module's own children.
        property: true
        tags: infallible
      - func: parameter(Module self, str name) -> Tensor
        doc: returns the parameter at a dotted name, such as head.weight.
      - func: buffer(Module self, str name) -> Tensor
        doc: returns the buffer at a dotted name, such as bn1.running_mean.
      - func: parameters(Module self, bool recurse=True) -> Tensor[]
        doc: lists the parameters in order, a tied one once.
        tags: of_models
      - func: named_parameters(Module self, bool recurse=True) -> (str, Tensor)[]
        doc: lists the parameters with their dotted names, a tied one under its first name only.
        tags: of_models
      - func: buffers(Module self, bool recurse=True) -> Tensor[]
        doc: lists the buffers in order, a shared one once.
      - func: named_buffers(Module self, bool recurse=True) -> (str, Tensor)[]
        doc: lists the buffers with their dotted names, a shared one under its first name only.
      - func: children(Module self) -> Module[]
        doc: lists the module's own children in order, a shared one once.
      - func: named_children(Module self) -> (str, Module)[]
        doc: lists the module's own children with their names, a shared one under its first name only.
      - func: named_modules(Module self) -> (str, Module)[]
        doc: lists the module, whose name is empty, and all below it with their dotted names, each once.

      # Training
      - func: training(Module self) -> bool
        doc: tells whether the module is in training, as it is at first, and not in evaluation.
        property: true
        tags: infallible
      - func: train(Module self, bool mode=True) -> ()
        doc: puts the module and all below it in training, or with mode off in evaluation.
        tags: of_models
      - func: eval(Module self) -> ()
        doc: puts the module and all below it in evaluation, where dropout is off and running statistics are used.
        tags: of_models
      - func: freeze(Module self) -> ()
        doc: stops autograd from computing gradients for the parameters.
        tags: of_models
      - func: unfreeze(Module self) -> ()
        doc: has autograd compute gradients for the parameters again.
        tags: of_models
      - func: zero_grad(Module self, bool set_to_none=True) -> ()
        doc: drops the gradients of the parameters, or with set_to_none off fills them with zeros.
        tags: of_models
      - func: to_device(Module self, Device device) -> ()
        doc: moves the parameters, their gradients and the buffers. Parameters stay the same tensors, so ties and optimisers hold.
        tags: [heavy, of_models]
      - func: to_dtype(Module self, ScalarType dtype) -> ()
        doc: converts the floating-point parameters, their gradients and the buffers. Parameters stay the same tensors.
        tags: [heavy, of_models]

      # State
      - func: state_dict(Module self) -> Dict(str, Tensor)
        doc: returns the parameters and persistent buffers under Python's keys. They share the module's memory.
        tags: of_models
      - func: load_state_dict(Module self, Dict(str, Tensor) state, bool strict=True) -> (str[] missing_keys, str[] unexpected_keys)
        doc: copies a state into the module, or fails and changes nothing. With strict off, keys may be missing or unexpected. A tensor on meta takes the state's device.
        tags: [heavy, fallible, of_models]
      - func: load(Module self, str path) -> ()
        doc: copies the state in any file that load_tensors reads into the module, strictly, or fails and changes nothing.
        tags: [heavy, fallible, of_models]
      - func: load_pretrained(Module self, str path, bool strict=True, str strip_prefix="", str add_prefix="") -> (str[] missing_keys, str[] unexpected_keys)
        doc: is load for a file whose keys may differ from the module's. A module on meta takes the file's tensors, with no second copy.
        tags: [heavy, fallible, of_models]
      - func: save(Module self, str path) -> ()
        doc: writes the state as torch.save does, or as safetensors if the path ends in .safetensors.
        tags: [heavy, fallible, of_models]

      # Running. Each is heavy, since a small input says nothing about the size of the weights.
      # One that has changed a buffer or its input tells the shim, and is not repeated.
      - func: forward(Module self, Tensor input) -> Tensor
        doc: applies a layer of one input and one output, or a Sequential of them.
        tags: [heavy, repeatable]
        subtype: Module
      - func: functional_call(Module self, Tensor[] parameters, Tensor input, str[]? names=None) -> Tensor
        doc: is forward with other tensors in place of the parameters, which come in the order of parameters. The module does not change.
        tags: heavy
        subtype: Module
      - func: with_parameters(Module self, Tensor[] parameters, Block block, str[]? names=None) -> ()
        doc: runs a block in which other tensors stand for the module's parameters, as in functional_call. Other tasks see the module's own.
        tags: calls_back
      - func: forward_pair(Module self, Tensor input1, Tensor input2) -> Tensor
        doc: applies Bilinear, CosineSimilarity or PairwiseDistance.
        tags: [heavy, repeatable]
        subtype: Module
      - func: forward_loss(Module self, Tensor input, Tensor target) -> Tensor
        doc: applies a loss of an input and a target, such as CrossEntropyLoss or MSELoss.
        tags: [heavy, repeatable]
        subtype: LossModule
        alias: forward
      - func: forward_pair_loss(Module self, Tensor input1, Tensor input2, Tensor target) -> Tensor
        doc: applies CosineEmbeddingLoss or MarginRankingLoss.
        tags: [heavy, repeatable]
        subtype: PairLossModule
        alias: forward
      - func: forward_triplet(Module self, Tensor anchor, Tensor positive, Tensor negative) -> Tensor
        doc: applies TripletMarginLoss or TripletMarginWithDistanceLoss.
        tags: [heavy, repeatable]
        subtype: TripletModule
        alias: forward
      - func: forward_gaussian(Module self, Tensor input, Tensor target, Tensor variance) -> Tensor
        doc: applies GaussianNLLLoss.
        tags: [heavy, repeatable]
        subtype: GaussianModule
        alias: forward
      - func: forward_ctc(Module self, Tensor log_probs, Tensor targets, Tensor input_lengths, Tensor target_lengths) -> Tensor
        doc: applies CTCLoss.
        tags: [heavy, repeatable]
        subtype: CtcModule
        alias: forward
      - func: forward_rnn(Module self, Tensor input, Tensor? hidden=None, int[]? lengths=None) -> (Tensor output, Tensor last_hidden)
        doc: runs an RNN or a GRU over sequences, from zeros if there is no state. With lengths, each sequence stops at its own.
        tags: [heavy, repeatable]
        subtype: RnnModule
        alias: forward
      - func: forward_lstm(Module self, Tensor input, Tensor? hidden=None, Tensor? cell=None, int[]? lengths=None) -> (Tensor output, Tensor last_hidden, Tensor last_cell)
        doc: runs an LSTM over sequences, from zeros if there is no state. With lengths, each sequence stops at its own.
        tags: [heavy, repeatable]
        subtype: LstmModule
        alias: forward
      - func: forward_cell(Module self, Tensor input, Tensor? hidden=None) -> Tensor
        doc: takes one step of an RNNCell or a GRUCell, and returns the next state.
        tags: [heavy, repeatable]
        subtype: Module
      - func: forward_lstm_cell(Module self, Tensor input, Tensor? hidden=None, Tensor? cell=None) -> (Tensor next_hidden, Tensor next_cell)
        doc: takes one step of an LSTMCell.
        tags: [heavy, repeatable]
        subtype: LstmCellModule
        alias: forward
      - func: forward_attention(Module self, Tensor query, Tensor key, Tensor value, Tensor? key_padding_mask=None, bool need_weights=True, Tensor? attn_mask=None, bool average_attn_weights=True, bool is_causal=False) -> (Tensor output, Tensor? weights)
        doc: applies MultiheadAttention. It is faster with need_weights off.
        tags: [heavy, repeatable]
        subtype: AttentionModule
        alias: forward
      - func: forward_encoder(Module self, Tensor src, Tensor? mask=None, Tensor? src_key_padding_mask=None, bool? is_causal=None) -> Tensor
        doc: applies a TransformerEncoder or a TransformerEncoderLayer, with masks.
        tags: [heavy, repeatable]
        subtype: Module
      - func: forward_decoder(Module self, Tensor tgt, Tensor memory, Tensor? tgt_mask=None, Tensor? memory_mask=None, Tensor? tgt_key_padding_mask=None, Tensor? memory_key_padding_mask=None, bool? tgt_is_causal=None, bool memory_is_causal=False) -> Tensor
        doc: applies a TransformerDecoder or a TransformerDecoderLayer.
        tags: [heavy, repeatable]
        subtype: DecoderModule
        alias: forward
      - func: forward_transformer(Module self, Tensor src, Tensor tgt, Tensor? src_mask=None, Tensor? tgt_mask=None, Tensor? memory_mask=None, Tensor? src_key_padding_mask=None, Tensor? tgt_key_padding_mask=None, Tensor? memory_key_padding_mask=None, bool? src_is_causal=None, bool? tgt_is_causal=None, bool memory_is_causal=False) -> Tensor
        doc: applies a Transformer.
        tags: [heavy, repeatable]
        subtype: TransformerModule
        alias: forward
      - func: forward_bags(Module self, Tensor input, Tensor? offsets=None, Tensor? per_sample_weights=None) -> Tensor
        doc: applies EmbeddingBag to rows of indices, or to one list of them and the offsets at which its bags start.
        tags: [heavy, repeatable]
        subtype: Module
      - func: forward_with_indices(Module self, Tensor input) -> (Tensor output, Tensor indices)
        doc: applies a max-pooling layer, and also returns where each maximum was.
        tags: [heavy, repeatable]
        subtype: Module
      - func: forward_unpool(Module self, Tensor input, Tensor indices, int[]? output_size=None) -> Tensor
        doc: applies MaxUnpool1d, MaxUnpool2d or MaxUnpool3d.
        tags: [heavy, repeatable]
        subtype: Module
      - func: forward_to_size(Module self, Tensor input, int[] output_size) -> Tensor
        doc: applies a transposed convolution, with the output padding that gives a size.
        tags: [heavy, repeatable]
        subtype: Module
      - func: forward_adaptive(Module self, Tensor input, Tensor target) -> (Tensor output, Tensor loss)
        doc: applies AdaptiveLogSoftmaxWithLoss, and returns the log-probability of each target and the mean loss.
        tags: [heavy, repeatable]
        subtype: AdaptiveModule
        alias: forward
      - func: log_prob(Module self, Tensor input) -> Tensor
        doc: returns the log-probability that an AdaptiveLogSoftmaxWithLoss gives every class.
        tags: [heavy, repeatable]
        subtype: AdaptiveModule
      - func: predict(Module self, Tensor input) -> Tensor
        doc: returns the class that an AdaptiveLogSoftmaxWithLoss finds likeliest.
        tags: [heavy, repeatable]
        subtype: AdaptiveModule
