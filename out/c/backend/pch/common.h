// What nearly every file of the backend includes, compiled once.
#include <ATen/Operators.h>
#include <ATen/core/Generator.h>
#include <ATen/core/IListRef.h>
#include <ATen/core/List.h>
#include <ATen/core/Tensor.h>
