module atenbind/torch

go 1.25
