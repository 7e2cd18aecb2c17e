"""A check in the conformance kit's manner, which takes too long for the kit."""

from checks.threads import megabytes


def test_a_million_calls_half_of_them_failing(b):
    x, wrong, freed = b.ones([2]), b.ones([3]), b.ones([2])
    b.act("free", object=freed)
    sizes = []
    for _ in range(100):
        for count, other in ((5000, x), (4500, freed), (500, wrong)):
            b.expect(len(b.join(b.start(count, "add.Tensor", x, other))[1]), int(other != x))
        b.settle()
        sizes.append(megabytes(b, "VmRSS"))
    b.require(sizes[-1] - sizes[20] >= 16 and f"memory grew: {sizes}")
