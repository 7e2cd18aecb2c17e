# This repository's own project file. With no `targets`, every bundled target is written.
format: 1
decls: libtorch-decls/2.14.1
output: out
package:
  documentation: ../../docs
