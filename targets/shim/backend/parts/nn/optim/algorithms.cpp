// The options and the state of each algorithm, and the checks on those options.
#include "optimizer.h"

namespace atb::optim {
namespace {

const std::vector<Algorithm> &algorithms() {
  constexpr Option lr{"lr", Rule::NotNegative}, eps{"eps", Rule::NotNegative},
      betas{"betas", Rule::Betas}, momentum{"momentum", Rule::NotNegative},
      decay{"weight_decay", Rule::NotNegative}, decoupled{"decoupled_weight_decay", Rule::Flag},
      amsgrad{"amsgrad", Rule::Flag}, nesterov{"nesterov", Rule::Flag},
      maximize{"maximize", Rule::Flag}, each{"foreach", Rule::OptionalFlag},
      fused{"fused", Rule::OptionalFlag}, capturable{"capturable", Rule::Unsupported},
      differentiable{"differentiable", Rule::Unsupported};
  constexpr Item step{"step", Form::Scalar}, mean{"exp_avg"}, square{"exp_avg_sq"},
      largest{"max_exp_avg_sq", Form::Buffer, true},
      velocity{"momentum_buffer", Form::Buffer, true};

  // clang-format off
  static const auto &table = *new std::vector<Algorithm>{
    {"SGD", {lr, momentum, {"dampening", Rule::Fraction}, decay, nesterov, maximize, each,
             differentiable, fused},
     {velocity}, kTogether | kTakesSparse | kMixesDtypes, update_sgd},
    {"Adam", {lr, betas, eps, decay, amsgrad, maximize, each, capturable, differentiable, fused,
              decoupled},
     {step, mean, square, largest}, kTogether, update_adam},
    {"AdamW", {lr, betas, eps, decay, amsgrad, maximize, each, capturable, differentiable, fused,
               {decoupled.name, Rule::AlwaysOn}},
     {step, mean, square, largest}, kTogether, update_adam},
    {"RMSprop", {lr, momentum, {"alpha", Rule::Fraction}, eps, {"centered", Rule::Flag}, decay,
                 capturable, each, maximize, differentiable},
     {step, {"square_avg"}, velocity, {"grad_avg", Form::Buffer, true}}, kTogether | kMixesDtypes,
     update_rmsprop},
    {"Adagrad", {lr, {"lr_decay", Rule::NotNegative}, eps, decay,
                 {"initial_accumulator_value", Rule::NotNegative}, each, maximize, differentiable,
                 fused},
     {step, {"sum"}}, kTogether | kTakesSparse | kMixesDtypes, update_adagrad},
    {"Adadelta", {lr, {"rho", Rule::Fraction}, eps, decay, maximize, capturable, each,
                  differentiable},
     {step, {"square_avg"}, {"acc_delta"}}, kTogether | kMixesDtypes, update_adadelta},
    {"Adamax", {lr, betas, eps, decay, each, maximize, differentiable, capturable},
     {step, mean, {"exp_inf"}}, kTogether, update_adamax},
    {"NAdam", {lr, betas, eps, decay, {"momentum_decay", Rule::NotNegative}, decoupled, maximize,
               each, capturable, differentiable},
     {step, {"mu_product", Form::Scalar}, mean, square}, kTogether, update_nadam},
    {"RAdam", {lr, betas, eps, decay, maximize, each, capturable, decoupled, differentiable},
     {step, mean, square}, kTogether, update_radam},
    {"SparseAdam", {{"lr", Rule::Positive}, betas, {"eps", Rule::Positive}, maximize},
     {{"step", Form::Count}, mean, square}, kTakesSparse | kOnlySparse | kOnlyReal,
     update_sparse_adam},
    {"ASGD", {lr, {"lambd", Rule::NotNegative}, {"alpha", Rule::NotNegative}, {"t0", Rule::Number},
              decay, each, maximize, differentiable, capturable},
     {step, {"eta", Form::Scalar}, {"mu", Form::Scalar}, {"ax"}}, kMixesDtypes, update_asgd},
    {"Rprop", {lr, {"etas", Rule::Etas}, {"step_sizes", Rule::Pair}, each, maximize,
               differentiable, capturable},
     {step, {"prev"}, {"step_size"}}, kMixesDtypes, update_rprop},
    {"Adafactor", {lr, {"beta2_decay", Rule::NotPositive}, {"eps", Rule::Epsilons},
                   {"d", Rule::AtLeastOne}, decay, each, maximize},
     {step, {"row_var", Form::Rows, true}, {"col_var", Form::Columns, true},
      {"variance", Form::Buffer, true}}, kOnlyReal, update_adafactor},
    {"Muon", {lr, decay, momentum, nesterov, {"ns_coefficients", Rule::Triple},
              {"eps", Rule::Number}, {"ns_steps", Rule::Count},
              {"adjust_lr_fn", Rule::RateAdjustment}},
     {{velocity.name}}, kOnlyReal | kOnlyMatrices, update_muon},
    {"LBFGS", {lr, {"max_iter", Rule::Count}, {"max_eval", Rule::Count},
               {"tolerance_grad", Rule::Number}, {"tolerance_change", Rule::Number},
               {"history_size", Rule::PositiveCount}, {"line_search_fn", Rule::LineSearch},
               maximize},
     {}, kTakesSparse, nullptr},
  };
  // clang-format on
  return table;
}

IValue check_number(Rule rule, Name what, const IValue &value) {
  double number = to_number(value, what);
  require(rule != Rule::NotNegative || number >= 0, what, "at least 0", value);
  require(rule != Rule::NotPositive || number <= 0, what, "at most 0", value);
  require(rule != Rule::Positive || number > 0, what, "above 0", value);
  require(rule != Rule::AtLeastOne || number >= 1, what, "at least 1", value);
  require(rule != Rule::Fraction || (number >= 0 && number <= 1), what, "from 0 to 1", value);
  return number;
}

IValue check_count(Rule rule, Name what, const IValue &value) {
  int64_t count = to_integer(value, what);
  check_number(rule == Rule::Count ? Rule::NotNegative : Rule::Positive, what, value);
  return count;
}

IValue check_tuple(Rule rule, Name what, const IValue &value) {
  std::vector<IValue> items = to_items(value, what).vec();
  bool is_triple = rule == Rule::Triple;
  require(items.size() == (is_triple ? 3 : 2), what, is_triple ? "three numbers" : "two numbers",
          value);
  for (size_t i = 0; i < items.size(); i++) {
    if (rule == Rule::Epsilons && i == 0 && items[i].isNone())
      continue;
    std::string name = item_name(what, i);
    double number = to_number(items[i], name);
    items[i] =
        check_number(rule == Rule::Epsilons ? Rule::NotNegative : Rule::Number, name, number);
    if (rule == Rule::Betas)
      require(number >= 0 && number < 1, name, "at least 0 and below 1", number);
    if (rule == Rule::Etas)
      require(i ? number > 1 : number > 0 && number < 1, name, i ? "above 1" : "between 0 and 1",
              number);
  }
  return tuple_of(std::move(items));
}

IValue check_choice(Rule rule, Name what, const IValue &value) {
  Name text = value.isString() ? Name(value.toStringRef()) : Name();
  if (rule == Rule::LineSearch)
    require(value.isNone() || text == "strong_wolfe", what, "absent or strong_wolfe", value);
  else
    require(value.isNone() || text == "original" || text == "match_rms_adamw" ||
                text == "spectral_unclamped",
            what, "absent, original, match_rms_adamw or spectral_unclamped", value);
  return value;
}

// Python takes any value for a flag, and programs there often give 0 or 1.
IValue check_flag(Rule rule, Name what, IValue value) {
  if (value.isInt() || value.isDouble())
    value = to_number(value, what) != 0;
  require(value.isBool() || (rule == Rule::OptionalFlag && value.isNone()), what, "true or false",
          value);
  if (rule == Rule::Unsupported && value.toBool())
    refuse(what, "is not supported, and must be false", ATB_KIND_NOT_IMPLEMENTED);
  require(rule != Rule::AlwaysOn || value.toBool(), what, "true for this optimiser", value);
  return value;
}

} // namespace

const Algorithm &find_algorithm(Name name) {
  for (const Algorithm &algorithm : algorithms())
    if (algorithm.name == name)
      return algorithm;
  refuse(name, "is declared, but the shim has no such optimiser", ATB_KIND_NOT_IMPLEMENTED);
}

IValue check_option(Rule rule, Name what, const IValue &value) {
  switch (rule) {
  case Rule::Count:
  case Rule::PositiveCount:
    return check_count(rule, what, value);
  case Rule::Betas:
  case Rule::Etas:
  case Rule::Pair:
  case Rule::Triple:
  case Rule::Epsilons:
    return check_tuple(rule, what, value);
  case Rule::LineSearch:
  case Rule::RateAdjustment:
    return check_choice(rule, what, value);
  case Rule::Flag:
  case Rule::OptionalFlag:
  case Rule::AlwaysOn:
  case Rule::Unsupported:
    return check_flag(rule, what, value);
  default:
    return check_number(rule, what, value);
  }
}

IValue check_saved_option(Rule rule, Name what, const IValue &value) {
  if (rule == Rule::Unsupported)
    return false;
  if (rule == Rule::Flag && value.isNone())
    return false;
  bool is_number = rule == Rule::NotNegative || rule == Rule::Fraction;
  return check_option(is_number ? Rule::Number : rule, what, value);
}

void check_together(const Algorithm &algorithm, const Record &options) {
  if (options.flag("fused") && options.flag("foreach"))
    refuse("fused and foreach", "cannot both be true");
  if (algorithm.update == update_sgd && options.flag("nesterov") &&
      (options.number("momentum") <= 0 || options.number("dampening") != 0))
    refuse("nesterov", "needs a momentum above 0, and no dampening");
  if (algorithm.update == update_rprop) {
    Numbers limits = options.numbers("step_sizes");
    require(0 <= limits[0] && limits[0] <= limits[1], "step_sizes", "at least 0, and in order",
            options.at("step_sizes"));
  }
  if (algorithm.update == update_muon)
    require(options.number("ns_steps") < 100, "ns_steps", "below 100", options.at("ns_steps"));
}

} // namespace atb::optim
