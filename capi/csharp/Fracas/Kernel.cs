using System;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;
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

        const int Disposed = 1 << 30;

        readonly FracasKernel* handle;
        // How many calls are using the handle, and the Disposed bit. Whoever leaves only that bit frees the kernel.
        int uses = Disposed;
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
            uses = 0;
        }

        ~Kernel()
        {
            if (handle == null) callbacks.Free();
            Dispose();
        }

        /// <summary>Frees the kernel, as soon as no call is using it.</summary>
        public void Dispose()
        {
            if (!TryChange(Disposed + 1)) return;
            Leave();
            GC.SuppressFinalize(this);
        }

        // Keeps the kernel from being freed while a call has its handle.
        Lease Use() => TryChange(1) ? new Lease(this) : throw new ObjectDisposedException(nameof(Kernel));

        readonly ref struct Lease
        {
            readonly Kernel owner;

            internal Lease(Kernel owner) => this.owner = owner;

            public static implicit operator FracasKernel*(Lease lease) => lease.owner.handle;

            public void Dispose() => owner.Leave();
        }

        bool TryChange(int by)
        {
            for (int seen = Volatile.Read(ref uses); seen < Disposed; seen = Volatile.Read(ref uses))
            {
                if (Interlocked.CompareExchange(ref uses, seen + by, seen) == seen) return true;
            }
            return false;
        }

        void Leave()
        {
            if (Interlocked.Decrement(ref uses) != Disposed) return;
            fracas_destroy(handle);
            callbacks.Free();
        }

        public static long BytesToReserve(int bodies, int requests) =>
            checked((long)fracas_bytes_to_reserve((nuint)bodies, (nuint)requests));

        public FracasMemory GetMemory()
        {
            using Lease kernel = Use();
            FracasMemory memory;
            Check(fracas_get_memory(kernel, &memory));
            return memory;
        }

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

        delegate FracasStatus TextCall(FracasKernel* kernel, byte* text, nuint capacity, nuint* count);

        string Text(TextCall call)
        {
            using Lease kernel = Use();
            for (var buffer = new byte[256]; ;)
            {
                nuint count;
                int needed;
                fixed (byte* text = buffer) needed = Counted(call(kernel, text, (nuint)buffer.Length, &count), &count);
                if (needed <= buffer.Length) return Encoding.UTF8.GetString(buffer, 0, needed - 1);
                buffer = new byte[needed];
            }
        }
    }
}
