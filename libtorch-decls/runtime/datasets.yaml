# Python's torch.utils.data. An item is a list of tensors, and so is a batch.
part: datasets
namespace: datasets
header: parts/datasets/datasets.h

callbacks:
  - func: ItemFunction(int index) -> Tensor[]
    doc: returns the tensors of one item. A loader's workers call it from several threads at once.

objects:
  Dataset:
    doc: has a fixed number of items, each a list of tensors.
    constructors:
      - func: function_dataset(int length, ItemFunction item) -> Dataset
        doc: returns a dataset whose items a function makes as they are needed.
    methods:
      - func: length(Dataset self) -> int
        doc: counts the items.
        property: true
      - func: item(Dataset self, int index) -> Tensor[]
        doc: returns an item. A negative index counts from the end.
        tags: [calls_back, fallible]
      - func: classes(Dataset self) -> str[]
        doc: returns the name of each label of an ImageFolder. Other datasets have none.
        property: true
  Batches:
    doc: is one pass over a loader. Its workers stop when it is closed or released.
    methods:
      - func: next(Batches self) -> Tensor[]
        doc: returns the next batch, or no tensors once the pass has ended.
        tags: [waits, fallible]
      - func: close(Batches self) -> ()
        doc: ends the pass, and waits for each worker to finish the item that it is making.
        tags: waits
  Loader:
    doc: makes batches of a dataset. Each loop over it is the next epoch.
    methods:
      - func: start(Loader self) -> Batches
        doc: begins the next epoch, or goes on from a state that was loaded. A loop over the loader calls this.
        tags: heavy
      - func: length(Loader self) -> int
        doc: counts the batches in an epoch, for this rank.
        property: true
      - func: epoch(Loader self) -> int
        doc: counts the epochs before the one that is under way or comes next.
        property: true
      - func: set_epoch(Loader self, int epoch) -> ()
        doc: chooses the epoch of the next loop, which otherwise follows the last.
      - func: state_dict(Loader self) -> Dict(str, Any)
        doc: returns the seed, the epoch and how many of its batches have been read, for a checkpoint.
      - func: load_state_dict(Loader self, Dict(str, Any) state) -> ()
        doc: has the next loop go on from a state, with the batches that its loader would have given.
        tags: fallible

classes:
  - func: TensorDataset(Tensor[] tensors) -> Dataset
    doc: makes a dataset whose items are the rows of some tensors.
  - func: Subset(Dataset dataset, int[] indices) -> Dataset
    doc: makes a dataset of some items of another.
  - func: DataLoader(Dataset dataset, int batch_size=1, bool shuffle=False, int? num_workers=None, bool pin_memory=False, bool drop_last=False, int prefetch_factor=2, int? seed=None, int rank=0, int world_size=1, float? padding_value=None) -> Loader
    doc: makes a loader. Its order and its items' random numbers depend only on the seed and the epoch.

functions:
  - func: random_split(Dataset dataset, int[] lengths, Generator? generator=None) -> Dataset[]
    doc: shares a dataset's items out at random, among subsets of given lengths.
    tags: heavy
