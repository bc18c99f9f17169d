using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Fracas
{
    /// <summary>Whether the asker may cast a body that has passed the tag tests.</summary>
    public delegate bool CandidateRule(uint asker, uint body);

    /// <summary>Whether a cast may go on to placement.</summary>
    public delegate bool CastRule(uint asker, FracasRow row, FracasAction action, FracasCast cast);

    /// <summary>Higher is better. NaN passes over the body.</summary>
    public delegate float Scorer(uint asker, uint body);

    /// <summary>Whether a body with its feet at a slot would overlap a wall.</summary>
    public delegate bool Walls(FracasPoint slot, float radiusCm);

    /// <summary>
    /// A kernel's delegates, as C functions. An exception must not unwind through the library, so the first is kept and
    /// thrown again when the call has returned.
    /// </summary>
    sealed unsafe class Callbacks
    {
        readonly Dictionary<string, Hook> hooks = new Dictionary<string, Hook>();
        ExceptionDispatchInfo thrown;

        public Hook New(object first, object second = null) => new Hook(this, first, second);

        /// <summary>Keeps a hook in place of the last of its name if the library took it, and frees the other.</summary>
        public FracasStatus Settle(string name, Hook hook, FracasStatus status)
        {
            Hook unused = hook;
            if (status == FracasStatus.Ok)
            {
                hooks.TryGetValue(name, out unused);
                hooks[name] = hook;
            }
            unused?.Free();
            return status;
        }

        public FracasJobs Wrap(IJobSystem jobs) => jobs == null ? default : (hooks["jobs"] = New(jobs, new JobGate())).AsJobs(jobs.Threads);

        public void Rethrow()
        {
            if (thrown != null) Interlocked.Exchange(ref thrown, null)?.Throw();
        }

        public void Free()
        {
            foreach (Hook hook in hooks.Values) hook.Free();
            hooks.Clear();
        }

        public sealed class Hook
        {
            readonly Callbacks owner;
            readonly object first, second;
            // Weak, so that a delegate which refers to its kernel does not keep that alive, yet good in a finaliser.
            GCHandle self;

            public Hook(Callbacks owner, object first, object second) => (this.owner, this.first, this.second) = (owner, first, second);

            public bool IsEmpty => first == null && second == null;

            void* Context => (void*)GCHandle.ToIntPtr(self.IsAllocated ? self : self = GCHandle.Alloc(this, GCHandleType.WeakTrackResurrection));

            public void Free()
            {
                if (self.IsAllocated) self.Free();
            }

            public FracasRule AsRule(bool threadSafe) => new FracasRule
            {
                context = Context,
                allows_candidate = first == null ? null : Pointer(allowsCandidate),
                allows_cast = second == null ? null : Pointer(allowsCast),
                thread_safe = threadSafe,
            };

            public FracasScorer AsScorer(bool threadSafe) => new FracasScorer { context = Context, score = Pointer(score), thread_safe = threadSafe };

            public FracasWalls AsWalls(bool threadSafe) => new FracasWalls { context = Context, blocks = Pointer(blocks), thread_safe = threadSafe };

            public FracasJobs AsJobs(int threads) => new FracasJobs { context = Context, run = Pointer(run), threads = (uint)threads };

            [UnmanagedFunctionPointer(CallingConvention.Cdecl)] delegate byte CandidateFunction(IntPtr context, uint asker, uint body);
            [UnmanagedFunctionPointer(CallingConvention.Cdecl)] delegate byte CastFunction(IntPtr context, uint asker, FracasRow row, FracasAction action, FracasCast* cast);
            [UnmanagedFunctionPointer(CallingConvention.Cdecl)] delegate float ScoreFunction(IntPtr context, uint asker, uint body);
            [UnmanagedFunctionPointer(CallingConvention.Cdecl)] delegate byte WallsFunction(IntPtr context, FracasPoint* slot, float radiusCm);
            [UnmanagedFunctionPointer(CallingConvention.Cdecl)] delegate void RunFunction(IntPtr context, uint count, IntPtr task, IntPtr data);

            // Static, as IL2CPP requires, and kept here so that their native thunks live.
            static readonly CandidateFunction allowsCandidate = AllowsCandidate;
            static readonly CastFunction allowsCast = AllowsCast;
            static readonly ScoreFunction score = Score;
            static readonly WallsFunction blocks = Blocks;
            static readonly RunFunction run = Run;

            static void* Pointer<T>(T function) => (void*)Marshal.GetFunctionPointerForDelegate(function);

            static Hook Of(IntPtr context) => (Hook)GCHandle.FromIntPtr(context).Target;

            static byte Byte(bool flag) => flag ? (byte)1 : (byte)0;

            static byte Keep(IntPtr context, Exception exception)
            {
                Interlocked.CompareExchange(ref Of(context).owner.thrown, ExceptionDispatchInfo.Capture(exception), null);
                return 0;
            }

            [MonoPInvokeCallback(typeof(CandidateFunction))]
            static byte AllowsCandidate(IntPtr context, uint asker, uint body)
            {
                try { return Byte(((CandidateRule)Of(context).first)(asker, body)); }
                catch (Exception exception) { return Keep(context, exception); }
            }

            [MonoPInvokeCallback(typeof(CastFunction))]
            static byte AllowsCast(IntPtr context, uint asker, FracasRow row, FracasAction action, FracasCast* cast)
            {
                try { return Byte(((CastRule)Of(context).second)(asker, row, action, *cast)); }
                catch (Exception exception) { return Keep(context, exception); }
            }

            [MonoPInvokeCallback(typeof(ScoreFunction))]
            static float Score(IntPtr context, uint asker, uint body)
            {
                try { return ((Scorer)Of(context).first)(asker, body); }
                catch (Exception exception) { return Keep(context, exception); }
            }

            [MonoPInvokeCallback(typeof(WallsFunction))]
            static byte Blocks(IntPtr context, FracasPoint* slot, float radiusCm)
            {
                try { return Byte(((Walls)Of(context).first)(*slot, radiusCm)); }
                catch (Exception exception) { return Keep(context, exception); }
            }

            [MonoPInvokeCallback(typeof(RunFunction))]
            static void Run(IntPtr context, uint count, IntPtr task, IntPtr data)
            {
                var gate = (JobGate)Of(context).second;
                try { ((IJobSystem)Of(context).first).Run((int)count, gate.Open(task, data)); }
                catch (Exception exception) { Keep(context, exception); }
                finally { gate.Close(); }
            }
        }

        // Ahead-of-time compilers know it by its name alone.
        [AttributeUsage(AttributeTargets.Method)]
        sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type function) { }
        }
    }
}
