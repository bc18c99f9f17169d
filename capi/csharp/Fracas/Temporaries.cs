using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Fracas
{
    /// <summary>Native copies of strings and lists, for the length of one call.</summary>
    sealed unsafe class Temporaries : IDisposable
    {
        readonly List<IntPtr> blocks = new List<IntPtr>();

        public byte* String(string text)
        {
            if (text != null && text.IndexOf('\0') >= 0) throw new ArgumentException("A name cannot hold a zero character.");
            return (byte*)Keep(Marshal.StringToCoTaskMemUTF8(text));
        }

        public FracasNames Names(string[] names) => names == null
            ? default
            : new FracasNames { names = (byte**)Array(names, name => (IntPtr)String(name)), count = (nuint)names.Length };

        public TNative* Array<T, TNative>(T[] items, Func<T, TNative> convert) where TNative : unmanaged
        {
            var first = (TNative*)Keep(Marshal.AllocCoTaskMem(checked(items.Length * sizeof(TNative))));
            for (int n = 0; n < items.Length; n++) first[n] = convert(items[n]);
            return first;
        }

        IntPtr Keep(IntPtr block)
        {
            blocks.Add(block);
            return block;
        }

        public void Dispose() => blocks.ForEach(Marshal.FreeCoTaskMem);
    }
}
