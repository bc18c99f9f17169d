using System;
using System.Runtime.InteropServices;
using System.Text;
using static Fracas.Native;

namespace Fracas
{
    /// <summary>A call that failed. A refused request is ordinary gameplay, and is no such thing.</summary>
    public sealed class FracasException : Exception
    {
        public FracasStatus Status { get; }

        internal FracasException(FracasStatus status, string message) : base(message) => Status = status;
    }

    /// <summary>
    /// Definitions, bodies and an index over them, which together answer requests. Each method is the C function of
    /// the same name, which fracas.h describes. Those that neither take nor give a string or a class make no garbage.
    /// </summary>
    public sealed unsafe partial class Kernel : IDisposable
    {
        /// <summary>No body, or no team.</summary>
        public const uint None = FRACAS_NONE;
        public const int MaxRoles = (int)FRACAS_MAX_ROLES;

        FracasKernel* handle;
        readonly Callbacks callbacks = new Callbacks();

        /// <param name="frame">The game's axes and units, such as <see cref="FracasFrame.Unity"/>.</param>
        /// <param name="jobs">With none, all work stays on the calling thread.</param>
        /// <param name="reservedBytes">See <see cref="BytesToReserve"/>.</param>
        public Kernel(FracasFrame frame, IJobSystem jobs = null, long reservedBytes = 0)
        {
            Check(fracas_check_version(FRACAS_ABI_VERSION));
            FracasKernelDef def = fracas_default_kernel_def(frame);
            def.jobs = callbacks.Wrap(jobs);
            def.reserved_bytes = checked((nuint)reservedBytes);
            FracasKernel* created;
            Check(fracas_create(FRACAS_ABI_VERSION, &def, &created));
            handle = created;
        }

        ~Kernel() => Free();

        /// <summary>Frees the kernel. No other thread may be about to use it.</summary>
        public void Dispose()
        {
            Check(Free());
            GC.SuppressFinalize(this);
        }

        FracasStatus Free()
        {
            FracasStatus status = handle == null ? FracasStatus.Ok : fracas_destroy(handle);
            if (status == FracasStatus.Ok)
            {
                handle = null;
                callbacks.Free();
            }
            return status;
        }

        /// <summary>For calling <see cref="Native"/> directly, as from a Burst job.</summary>
        public FracasKernel* Handle => handle != null ? handle : throw new ObjectDisposedException(nameof(Kernel));

        public static long BytesToReserve(int bodies, int requests) =>
            checked((long)fracas_bytes_to_reserve((nuint)bodies, (nuint)requests));

        public FracasMemory GetMemory()
        {
            FracasMemory memory;
            Check(fracas_get_memory(Handle, &memory));
            return memory;
        }

        // Being called after the native function, this also keeps the kernel from being finalised during it.
        void Check(FracasStatus status)
        {
            if (status != FracasStatus.InUse) callbacks.Rethrow();
            if (status != FracasStatus.Ok) throw new FracasException(status, Marshal.PtrToStringUTF8((IntPtr)fracas_message()));
        }

        /// <summary>Gives a count, which is more than the buffer's length if nothing was written.</summary>
        int Counted(FracasStatus status, nuint* count)
        {
            Check(status == FracasStatus.ShortBuffer ? FracasStatus.Ok : status);
            return checked((int)*count);
        }

        // Mono 6 fails to bind a read-only span's own way of being pinned, and its indexer.
        static ref T First<T>(ReadOnlySpan<T> span) => ref MemoryMarshal.GetReference(span);

        delegate FracasStatus TextCall(byte* text, nuint capacity, nuint* count);

        string Text(TextCall call)
        {
            for (var buffer = new byte[256]; ;)
            {
                nuint count;
                int needed;
                fixed (byte* text = buffer) needed = Counted(call(text, (nuint)buffer.Length, &count), &count);
                if (needed <= buffer.Length) return Encoding.UTF8.GetString(buffer, 0, needed - 1);
                buffer = new byte[needed];
            }
        }
    }
}
