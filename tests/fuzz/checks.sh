# shellcheck shell=bash

FUZZ=$WORK/fuzz

build_fuzzers() {
  apt_install clang libclang-rt-dev nlohmann-json3-dev zlib1g-dev
  [ -f "$FUZZ/build.ninja" ] || CC=clang CXX=clang++ meson setup "$FUZZ" -Dfuzz=true -Dtests=disabled -Doptimization=1 -Db_lundef=false
  meson compile -C "$FUZZ"
  plant_seeds
}

plant_seeds() {
  local header='{"__metadata__":{"a":"b"},"x":{"dtype":"F16","shape":[1,2],"data_offsets":[0,4]}}'
  mkdir -p "$FUZZ"/corpus/{schema,snapshot,template,safetensors}
  sed -n 's/^operator //p' "libtorch-decls/$RELEASE/snapshot.txt" | awk -v to="$FUZZ/corpus/schema/" 'NR % 30 == 0 { print > (to NR); close(to NR) }'
  { grep -v -e '^ ' -e '^operator' -e '^end' "libtorch-decls/$RELEASE/snapshot.txt" && sed -n 's/^- func: \([a-z]\)/operator \1/p' tests/golden/fixtures/{types,defaults}.yaml && echo end; } >"$FUZZ/corpus/snapshot/seed"
  cp templates/starter/templates/* "$FUZZ/corpus/template"
  printf "\\x$(printf %x ${#header})\\0\\0\\0\\0\\0\\0\\0%sdata" "$header" >"$FUZZ/corpus/safetensors/seed"
}

plant_weights() { "$PYTHON" tests/fuzz/seeds.py "$FUZZ/corpus"; }

# One unit, since libtorch's headers take most of the time. The loader's readers come built already.
build_loader_fuzzer() {
  local file backend=$ROOT/targets/shim/backend
  for file in "$ROOT"/tests/fuzz/{entry,weights}.cpp "$backend"/functions/{file_kinds,files,stored_tensors}.cpp \
    "$backend"/parts/weights/{folders,items,load,names,numpy,rebuild_torch,storage_ids,torch_formats,values}.cpp; do
    echo "#include \"$file\""
  done >"$FUZZ/loader.cpp"
  clang++ -std=c++20 -gline-tables-only -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all \
    -DHARNESS=read_weights -DATB_WITHOUT_SAFETENSORS -Itargets/shim/include -Iout/c/include -isystem "$LIBTORCH/include" \
    -isystem "$LIBTORCH/include/torch/csrc/api/include" "$FUZZ/loader.cpp" "$FUZZ/tests/fuzz/libreaders.a" -lz \
    "$LIBTORCH"/lib/lib{c10,torch_cpu}."$SO" "-Wl,-rpath,$LIBTORCH/lib" -Wl,--allow-shlib-undefined -o "$FUZZ/tests/fuzz/fuzz_weights"
}

fuzz() {
  once fuzzers build_fuzzers
  case $1 in
    schema | snapshot | template) ;;
    *) use_libtorch && once fuzz-seeds plant_weights ;;
  esac
  [ "$1" != weights ] || build_loader_fuzzer
  "$FUZZ/tests/fuzz/fuzz_$1" "$FUZZ/corpus/$1" "-max_total_time=${FUZZ_SECONDS:-180}" -timeout=10 "-artifact_prefix=$FUZZ/$1-" 2>&1 |
    sed 's/^Done /# /'
}
