// The types of arguments that only C# needs.
#nullable enable

using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using Microsoft.FSharp.Core;

namespace Atenbind.CSharp;

/// <summary>Sizes, dimensions or other integers. Pass <c>[2, 3]</c>, an array, or one number for all.</summary>
[CollectionBuilder(typeof(Sizes), nameof(Of))]
public readonly struct Sizes : IEnumerable<long>
{
    private readonly long[]? items;
    private readonly bool isRepeated;

    private Sizes(long[]? items, bool isRepeated = false) => (this.items, this.isRepeated) = (items, isRepeated);

    /// <summary>Copies the numbers.</summary>
    public static Sizes Of(ReadOnlySpan<long> items) => new(items.ToArray());

    /// <summary>Lets one number stand for as many as the function needs.</summary>
    public static implicit operator Sizes(long item) => new([item], isRepeated: true);

    /// <summary>Lets an array stand for it.</summary>
    public static implicit operator Sizes(long[] items) => new(items);

    /// <summary>Lets an array stand for it.</summary>
    public static implicit operator Sizes(int[] items) => new(items?.Select(item => (long)item).ToArray());

    /// <summary>Goes through the numbers.</summary>
    public IEnumerator<long> GetEnumerator() => (items ?? []).AsEnumerable().GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    internal Ints ToInts(int count) => isRepeated && count > 1 ? Enumerable.Repeat(items![0], count).ToArray() : items;
}

/// <summary>
/// Is Python's <c>*</c>: the parameters after it are given by name. Without it, C# would take the 0 of
/// <c>x.sum(0)</c> for a dtype.
/// </summary>
public readonly struct ByName;

/// <summary>From C#'s null to F#'s ways of saying that there is no value.</summary>
internal static class Conversions
{
    public static FSharpOption<T> Some<T>(T value) => FSharpOption<T>.Some(value);

    public static FSharpOption<T>? Option<T>(T? value)
        where T : class => value is null ? null : Some(value);

    public static FSharpOption<T>? Option<T>(T? value)
        where T : struct => value is { } given ? Some(given) : null;

    public static Optional<T> OrNone<T>(FSharpOption<T>? value) =>
        value is null ? Optional<T>.None : Optional<T>.NewSome(value.Value);
}
