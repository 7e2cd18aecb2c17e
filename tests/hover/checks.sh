# shellcheck shell=bash

with_ir() {
  "$ATENBIND" ir --no-config >"$SCRATCH/ir.json"
  ATB_IR=$SCRATCH/ir.json "$@"
}

summaries_match_python() {
  use_libtorch
  with_ir "$PYTHON" tests/hover/test_summaries.py
}

options_have_sentences() {
  use_libtorch
  with_ir "$PYTHON" tests/hover/test_options.py
}

# hover LANGUAGE DECLARATION TEXT...: the comment right above that declaration has each text.
hover() {
  local comment text
  comment=$(find "$SCRATCH/$1" -type f -exec cat {} + | awk -v wanted="$2" '
    /^[ {]*(\/\/|--)/ { sub(/^[ {]*[\/-]+ */, ""); comment = comment " " $0; next }
    index($0, wanted) { print comment }
    { comment = "" }')
  for text in "${@:3}"; do
    [[ $comment == *"$text"* ]] || die "in $1, the comment of '$2' lacks '$text': $comment"
  done
}

every_language_shows_a_sentence_and_a_link() {
  local gelu=("each element by the standard normal probability" generated/torch.nn.functional.gelu.html)
  local layer=("a layer that multiplies" generated/torch.nn.Linear.html)
  "$ATENBIND" generate --no-config --only gelu --only gelu_backward -o "$SCRATCH"
  hover c '*atb_gelu(atb_tensor *result' "${gelu[@]}" "approximate='none'"
  hover c 'atb_optional_string approximate;' 'for the exact curve' 'Default: "none"'
  hover c 'typedef atb_handle atb_generator;' 'a source of random numbers'
  hover go 'func Gelu(' "${gelu[@]}" "approximate='none'"
  hover go 'Tensor) Gelu(' "${gelu[@]}" 'approximate = "none"'
  hover go 'func GeluOut(' "${gelu[@]}" "writes into"
  hover go 'func GeluBackward(' "is the operator" "gelu_backward(Tensor grad_output"
  hover go 'func Linear(' "${layer[@]}"
  hover haskell 'gelu ::' "${gelu[@]}" "approximate='none'"
  hover haskell 'geluWith ::' "${gelu[@]}"
  hover haskell 'geluApproximate ::' Default none
  hover haskell 'linear ::' "${layer[@]}"
  hover fsharp 'static member gelu(self: Tensor, ?' "${gelu[@]}" "approximate='none'"
  hover fsharp 'member self.gelu(?' "${gelu[@]}" 'approximate = "none"'
  hover fsharp 'static member Linear' "${layer[@]}"
  hover swift 'func gelu(_ input: Tensor, approximate' "${gelu[@]}"
  hover swift 'func gelu(approximate' "${gelu[@]}"
  hover swift 'static func Linear(' "${layer[@]}"
}
