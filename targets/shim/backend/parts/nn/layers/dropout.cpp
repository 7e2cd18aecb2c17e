// Dropout, of values and of whole channels.
#include "../layer.h"

#include <ATen/ops/alpha_dropout.h>
#include <ATen/ops/dropout.h>
#include <ATen/ops/feature_alpha_dropout.h>
#include <ATen/ops/feature_dropout.h>

namespace atb::nn {
namespace {

void build_dropout(Layer &self, const ClassArguments &) {
  self.probability("p");
}

Tensor run_dropout(const Layer &self, Input x) {
  double p = self.real("p");
  Drawing drawing(self.training);
  return self.flag("inplace") ? at::dropout_(x, p, self.training)
                              : at::dropout(x, p, self.training);
}

Tensor run_channel_dropout(const Layer &self, Input x) {
  int64_t batched = self.dims + 2;
  if (self.dims == 1)
    self.require_dims(x, 2, 3);
  else if (x.dim() != batched && x.dim() != batched - 1)
    warn({self.name, " is meant for ", batched - 1, " or ", batched,
          " dimensions, and PyTorch has deprecated others; the input has the shape ", x.sizes()});
  else if (self.dims == 2 && x.dim() == 3)
    warn({"Dropout2d takes an input of 3 dimensions for a batch of sequences, as Dropout1d does"});
  bool lacks_batch = self.dims != 2 && x.dim() != batched;
  Tensor batch = lacks_batch ? x.unsqueeze(0) : x;
  double p = self.real("p");
  Drawing drawing(self.training);
  Tensor y = self.flag("inplace") ? at::feature_dropout_(batch, p, self.training)
                                  : at::feature_dropout(batch, p, self.training);
  return lacks_batch ? y.squeeze(0) : y;
}

// As in Python, the two alpha dropouts never work in place.
constexpr Class kDropouts[] = {
    {"Dropout", "p inplace", run_dropout, build_dropout},
    {"Dropout#d", "p inplace", run_channel_dropout, build_dropout},
    {"AlphaDropout", "p inplace",
     [](const Layer &self, Input x) {
       Drawing drawing(self.training);
       return at::alpha_dropout(x, self.real("p"), self.training);
     },
     build_dropout},
    {"FeatureAlphaDropout", "p inplace",
     [](const Layer &self, Input x) {
       Drawing drawing(self.training);
       return at::feature_alpha_dropout(x, self.real("p"), self.training);
     },
     build_dropout},
};

} // namespace

Classes dropout_classes() {
  return kDropouts;
}

} // namespace atb::nn
