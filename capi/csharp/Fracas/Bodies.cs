using System;
using System.Runtime.InteropServices;

namespace Fracas
{
    /// <summary>
    /// Where the game keeps its bodies. Positions and facings are required, and all the columns that are given must be
    /// equally long. <see cref="FracasBodies"/> says what types each can have, and its default.
    /// </summary>
    public ref struct Bodies
    {
        public Column Positions, Facings, Ids, Teams, Flags, Tags, Busy, Targetable, RadiiCm, SecondsToImpact, Targets;
    }

    /// <summary>Picks out a field, as in <c>(ref Soldier it) => ref it.Feet</c>.</summary>
    public delegate ref TField FieldOf<T, TField>(ref T item);

    /// <summary>One value for each body, in the game's own memory.</summary>
    public readonly unsafe ref struct Column
    {
        readonly ReadOnlySpan<byte> bytes;
        readonly int offset, stride, size;
        readonly bool isNumber;

        Column(ReadOnlySpan<byte> bytes, int offset, int stride, int size, Type type)
        {
            this.bytes = bytes;
            (this.offset, this.stride, this.size) = (offset, stride, size);
            isNumber = type == typeof(float) || type == typeof(double);
        }

        /// <summary>A plain array of values.</summary>
        public static Column Array<T>(ReadOnlySpan<T> values) where T : unmanaged =>
            new Column(MemoryMarshal.AsBytes(values), 0, sizeof(T), sizeof(T), typeof(T));

        public static Column Array<T>(Span<T> values) where T : unmanaged => Array((ReadOnlySpan<T>)values);

        public static Column Array<T>(T[] values) where T : unmanaged => Array((ReadOnlySpan<T>)values);

        /// <summary>One field of an array of structs. <paramref name="field"/> is called once, to find its place.</summary>
        public static Column Field<T, TField>(ReadOnlySpan<T> items, FieldOf<T, TField> field)
            where T : unmanaged where TField : unmanaged
        {
            T item = default;
            long offset;
            fixed (TField* place = &field(ref item)) offset = (byte*)place - (byte*)&item;
            if (offset < 0 || offset + sizeof(TField) > sizeof(T)) throw new ArgumentException("It must give a field of its argument.", nameof(field));
            return new Column(MemoryMarshal.AsBytes(items), (int)offset, sizeof(T), sizeof(TField), typeof(TField));
        }

        internal int Count => size == 0 ? 0 : bytes.Length / stride;

        /// <summary>For the <c>fixed</c> statement.</summary>
        public ref readonly byte GetPinnableReference() => ref MemoryMarshal.GetReference(bytes);

        internal FracasColumn At(byte* pinned, int count, string name, bool wantsNumber = false)
        {
            if (size == 0) return default;
            if (isNumber != wantsNumber) throw new ArgumentException($"{name} must {(wantsNumber ? "" : "not ")}be of floats or doubles.");
            if (Count != count) throw new ArgumentException($"{name} has {Count} values, and Positions has {count}.");
            return new FracasColumn { data = pinned + offset, stride = (nuint)stride, size = (nuint)size };
        }
    }
}
