using System;
using System.Threading;

namespace Fracas
{
    /// <summary>A source of threads. Answers never depend on it, and small batches never reach it.</summary>
    public interface IJobSystem
    {
        /// <summary>How many threads can work at once, the calling one included.</summary>
        int Threads { get; }

        /// <summary>A parallel for: runs the job up to count times, and returns only when no run is going or still to start.</summary>
        void Run(int count, Job job);
    }

    /// <summary>A share of the kernel's work. It must not be run once <see cref="IJobSystem.Run"/> has returned.</summary>
    public readonly unsafe struct Job
    {
        readonly IntPtr task, data;

        internal Job(IntPtr task, IntPtr data) => (this.task, this.data) = (task, data);

        public void Run()
        {
            if (task != IntPtr.Zero) ((delegate* unmanaged[Cdecl]<IntPtr, void>)task)(data);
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
        int helpers, wanted, running;
        bool isInUse;

        /// <param name="threads">The calling one included. By default, one for each processor.</param>
        public ThreadPoolJobs(int? threads = null) => Threads = threads ?? Environment.ProcessorCount;

        public int Threads { get; }

        public void Run(int count, Job work)
        {
            bool hasHelpers = Offer(count - 1, work);
            work.Run();
            if (!hasHelpers) return;
            lock (gate)
            {
                wanted = 0; // The work is all taken, so a helper that has not woken yet need not.
                while (running > 0) Monitor.Wait(gate);
                isInUse = false;
            }
        }

        // While one kernel has the helpers, another works alone.
        bool Offer(int count, Job work)
        {
            lock (gate)
            {
                if (isInUse) return false;
                for (; helpers < count; helpers++) ThreadPool.UnsafeQueueUserWorkItem(self => ((ThreadPoolJobs)self).Help(), this);
                (isInUse, job, wanted) = (true, work, count);
                Monitor.PulseAll(gate);
                return true;
            }
        }

        void Help()
        {
            while (Take(out Job work))
            {
                work.Run();
                lock (gate)
                {
                    running--;
                    Monitor.PulseAll(gate);
                }
            }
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
                running++;
                return true;
            }
        }
    }
}
