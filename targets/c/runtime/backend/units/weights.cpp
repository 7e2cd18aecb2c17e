// The optional part that reads and writes weights.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "../parts/weights/archives.cpp"
#include "../parts/weights/folders.cpp"
#include "../parts/weights/items.cpp"
#include "../parts/weights/literals.cpp"
#include "../parts/weights/load.cpp"
#include "../parts/weights/names.cpp"
#include "../parts/weights/npy.cpp"
#include "../parts/weights/numpy.cpp"
#include "../parts/weights/pickle.cpp"
#include "../parts/weights/pickle_size.cpp"
#include "../parts/weights/rebuild_torch.cpp"
#include "../parts/weights/save.cpp"
#include "../parts/weights/storage_ids.cpp"
#include "../parts/weights/torch_formats.cpp"
#include "../parts/weights/values.cpp"
// NOLINTEND(bugprone-suspicious-include)
