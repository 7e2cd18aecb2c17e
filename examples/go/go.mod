module examples

go 1.25

require atenbind/torch v0.0.0

replace atenbind/torch => ../../out/go
