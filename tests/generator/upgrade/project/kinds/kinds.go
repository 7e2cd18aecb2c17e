// Package kinds calls each operator of kinds.txt, as it was. One line is one call.
package kinds

import "atenbind/torch"

func one(*torch.Tensor)                {}
func two(*torch.Tensor, *torch.Tensor) {}

func Kinds(x *torch.Tensor, n int, f float64, i torch.Opt[int], list []*torch.Tensor) {
	one(x.KSymbolic(n))
	two(x.KRenamedResult())
	two(x.KNamedResults())
	two(x.KSwappedResults())
	one(x.KExtraResult())
	one(x.KOptionalResult())
	one(x.KSwappedInts(n, n))
	one(x.KSwappedDefaults(torch.KSwappedDefaultsOptions{A: i, B: i}))
	one(x.KLateSelf(n))
	_, _ = torch.KLateSelf(n, x)
	one(x.KOptionalTensor(x))
	one(x.KOptionalInt(n))
	one(x.KOptionalList(list))
	one(x.KNeededTensor(nil))
	one(x.KRenamedTensor(x))
	one(x.KRenamedInt(n))
	one(x.KRenamedDefault(torch.KRenamedDefaultOptions{N: i}))
	one(x.KKeywordTensor(x))
	one(x.KFirstDefault())
	one(x.KLastDefault(torch.KLastDefaultOptions{N: i}))
	one(x.KEarlyDefault(torch.KEarlyDefaultOptions{N: i}))
	one(x.KOtherDefault())
	one(x.KGainsDefault(n))
	one(x.KLostArgument(torch.KLostArgumentOptions{N: i}))
	one(x.KNewRequired())
	one(x.KIntToScalar(n))
	one(x.KIntToFloat(n))
	one(x.KFloatToInt(f))
	one(x.KTensorToScalar(x))
	one(x.KGone())
	one(x.KElderOld(n))
	one(x.KRicherOld(n))
	one(x.KHeirOld(n))
	one(x.KOwner())
}
