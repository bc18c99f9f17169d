using System;
using System.Threading;

namespace Fracas
{
    /// <summary>A source of threads. Answers never depend on it, and small batches never reach it.</summary>
    public interface IJobSystem
    {
        /// <summary>How many threads can work at once, the calling one included.</summary>
        int Threads { get; }

        /// <summary>A parallel for: runs the job up to count times at once. The kernel waits for any run that is still going.</summary>
        void Run(int count, Job job);
    }

    /// <summary>A share of the kernel's work. Once <see cref="IJobSystem.Run"/> has returned, running it does nothing.</summary>
    public readonly struct Job
    {
        readonly JobGate gate;
        readonly long round;

        internal Job(JobGate gate, long round) => (this.gate, this.round) = (gate, round);

        public void Run() => gate?.Run(round);
    }

    /// <summary>Lets threads into the library's task only while its data is there, whatever a job system does.</summary>
    sealed unsafe class JobGate
    {
        IntPtr task, data;
        long round;
        int inside;

        public Job Open(IntPtr task, IntPtr data)
        {
            (this.task, this.data) = (task, data);
            return new Job(this, Interlocked.Increment(ref round));
        }

        public void Run(long ownRound)
        {
            Interlocked.Increment(ref inside);
            try
            {
                if (Interlocked.Read(ref round) == ownRound) ((delegate* unmanaged[Cdecl]<IntPtr, void>)task)(data);
            }
            finally { Interlocked.Decrement(ref inside); }
        }

        // Yielding, unlike waiting, cannot be interrupted.
        public void Close()
        {
            Interlocked.Increment(ref round);
            while (Volatile.Read(ref inside) > 0) Thread.Yield();
        }
    }

    /// <summary>
    /// Shares large batches with the .NET thread pool. Queueing an item there makes garbage, so a helper keeps its
    /// thread until it has been idle for a fifth of a second, and a running game queues nothing.
    /// </summary>
    public sealed class ThreadPoolJobs : IJobSystem
    {
        const int PatienceMs = 200;

        readonly object gate = new object();
        Job job;
        int helpers, wanted;

        /// <param name="threads">The calling one included. By default, one for each processor.</param>
        public ThreadPoolJobs(int? threads = null) => Threads = threads ?? Environment.ProcessorCount;

        public int Threads { get; }

        public void Run(int count, Job work)
        {
            lock (gate)
            {
                for (; helpers < count - 1; helpers++) ThreadPool.UnsafeQueueUserWorkItem(self => ((ThreadPoolJobs)self).Help(), this);
                (job, wanted) = (work, count - 1);
                Monitor.PulseAll(gate);
            }
            work.Run();
        }

        void Help()
        {
            while (Take(out Job work)) work.Run();
        }

        bool Take(out Job work)
        {
            lock (gate)
            {
                while (wanted == 0 && Monitor.Wait(gate, PatienceMs)) { }
                work = job;
                if (wanted == 0)
                {
                    helpers--;
                    return false;
                }
                wanted--;
                return true;
            }
        }
    }
}
