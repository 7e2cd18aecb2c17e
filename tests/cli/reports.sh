# shellcheck shell=bash
# The form of diff's report. tests/upgrade/checks.sh proves its verdicts.

a_cause_is_one_entry() {
  schemas op{1..40}'(Tensor self) -> Tensor' 'pair(Tensor self) -> (Tensor a, Tensor b)' >old.yaml
  schemas op{1..40}'(Tensor self, bool fast=False) -> Tensor' 'pair(Tensor self) -> (Tensor b, Tensor a)' >new.yaml
  "$ATENBIND" diff old.yaml new.yaml >report
  [ "$(grep -c fast report)" -eq 1 ]
  grep 'new argument fast=False (40): breaks c$' report
  sed -n 2p report | grep '1 change can break callers silently'
  grep -m 1 '^[A-Z].* ([0-9]*):$' report | grep '^Compiles, and means something else'
}

markdown_fits_a_pull_request() {
  local pair
  two_operators >few.yaml
  sed -e 's/^\(operator [^(]*(\)\([A-Za-z]\)/\1int n, \2/' -e '/^operator .* n[,=)].* n[,=)]/d' \
    -e 's/^\(operator \([a-z_]*\)[^(]*(int n\)/\1_\2/' "$ROOT/libtorch-decls/2.14.1/snapshot.txt" >everything.txt
  for pair in '2.10.0 2.14.1' '2.14.1 few.yaml' '2.14.1 everything.txt'; do
    # shellcheck disable=SC2086 # two words
    "$ATENBIND" diff $pair --format markdown >report.md
    [ "$(wc -c <report.md)" -le 65536 ]
    [ "$(grep -c '^<details>' report.md)" -eq "$(grep -c '^</details>' report.md)" ]
    grep -q '^<details>' report.md
  done
  grep 'cut short' report.md
  schemas 'f(str s="a") -> ()' >old.yaml
  schemas 'f(str s="</b>|@me") -> ()' >new.yaml
  gives 0 '"\</b\>\|\@me"' diff old.yaml new.yaml --format markdown
}

diff_follows_the_configuration() {
  schemas 'acme::twist(Tensor x) -> Tensor' >acme.yaml
  mkdir decls
  sed 's/^end$/operator acme::gone(Tensor x) -> Tensor\nend/' "$ROOT/libtorch-decls/2.10.0/snapshot.txt" >decls/snapshot.txt
  printf 'extensions: [acme.yaml]\nonly: ["acme::*", qr]\nnames: {qr: factor}\ntargets: [go]\n' >atenbind.yaml
  gives 0 $'0 added, 3 removed, 0 changed' diff decls 2.14.1
  gives 0 "qr: go Factor" diff decls 2.14.1
  lacks twist "$ATENBIND" diff decls 2.14.1
  echo 'only: [acme::twist]' >>other.yaml
  echo 'yaml: acme.yaml' >>other.yaml
  gives 0 "0 added, 0 removed, 0 changed" diff 2.10.0 2.14.1 --config other.yaml
}

sources_choose_the_changes() {
  mkdir -p 'src/sub folder' src/.hidden
  printf 'import qualified Torch as T\r\nf x = T.matmul x x\r\n' >src/Fine.hs
  echo 'g = T.qr' >src/.hidden/Old.hs
  gives 0 "" generate --decls 2.10.0 --only qr --target haskell -o src/out
  gives 0 "(1 source file): 0 added, 0 removed, 0 changed" diff 2.10.0 2.14.1 --used-in src --fail-on-break
  printf '\xEF\xBB\xBFimport qualified Torch as T\r\n\r\nf qr = T.qr qr\r\n' >'src/sub folder/Broken.hs'
  gives 1 "src/sub folder/Broken.hs:3: qr (breaks)" diff 2.10.0 2.14.1 --used-in src --fail-on-break
  echo 'var kind = torch.Bcomplex32' >src/kind.go
  gives 1 "src/kind.go:1: ScalarType.BComplex32 (breaks)" diff 2.14.1 2.10.0 --used-in src --fail-on-break --target go
  gives 2 "there is no such folder of sources" diff 2.10.0 2.14.1 --used-in nowhere
}
