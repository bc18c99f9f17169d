using System;
using System.Runtime.InteropServices;
using static Fracas.Native;

namespace Fracas
{
    public sealed unsafe partial class Kernel
    {
        /// <summary>Gives each request its top-ranked row, as if it were the only one.</summary>
        /// <param name="anchors">If given, each request's fixed place, or null where it has none.</param>
        public void Find(ReadOnlySpan<FracasRequest> requests, Span<FracasAnswer> answers, FracasPose?[] anchors = null)
        {
            using Lease kernel = Use();
            using var batch = new Batch(requests, anchors);
            fixed (FracasRequest* asked = batch)
            fixed (FracasAnswer* first = answers)
                Check(fracas_find(kernel, asked, (nuint)requests.Length, first, (nuint)answers.Length));
        }

        /// <summary>Serves the requests in order, so that nobody is cast twice. Mark each cast busy afterwards.</summary>
        public void Pair(ReadOnlySpan<FracasRequest> requests, ulong seed, ulong tick, Span<FracasAnswer> answers, FracasPose?[] anchors = null)
        {
            using Lease kernel = Use();
            using var batch = new Batch(requests, anchors);
            fixed (FracasRequest* asked = batch)
            fixed (FracasAnswer* first = answers)
                Check(fracas_pair(kernel, asked, (nuint)requests.Length, seed, tick, first, (nuint)answers.Length));
        }

        /// <returns>How many rows fit. If that is more than the span holds, none was written.</returns>
        public int Ranked(FracasRequest request, Span<FracasAnswer> answers, FracasPose? anchor = null)
        {
            using Lease kernel = Use();
            FracasPose given = anchor.GetValueOrDefault();
            request.anchor = anchor.HasValue ? &given : null;
            nuint count;
            fixed (FracasAnswer* first = answers) return Counted(fracas_ranked(kernel, &request, first, (nuint)answers.Length, &count), &count);
        }

        /// <returns>How many there are. If that is more than fit, none was written.</returns>
        public int Targets(uint asker, FracasPicker picker, FracasTeams teams, Span<uint> ids)
        {
            using Lease kernel = Use();
            nuint count;
            fixed (uint* first = ids) return Counted(fracas_targets(kernel, asker, picker, teams, first, (nuint)ids.Length, &count), &count);
        }

        /// <summary>Lists the ids in each area, one list after another. <paramref name="ends"/> gets where each ends.</summary>
        /// <returns>How many ids there are. If that is more than fit, nothing was written.</returns>
        public int Gather(ReadOnlySpan<FracasArea> areas, Span<uint> ends, Span<uint> ids)
        {
            using Lease kernel = Use();
            if (ends.Length < areas.Length) throw new ArgumentException("It needs a place for each area.", nameof(ends));
            nuint count;
            fixed (FracasArea* asked = &First(areas))
            fixed (uint* firstEnd = ends, first = ids)
                return Counted(fracas_gather(kernel, asked, (nuint)areas.Length, firstEnd, first, (nuint)ids.Length, &count), &count);
        }

        /// <summary>Where each role must stand and face. Pass the request's anchor, if it had one.</summary>
        /// <returns>The part of <paramref name="slots"/> that was filled. <see cref="MaxRoles"/> is always enough.</returns>
        public Span<FracasPose> Slots(FracasAnswer answer, Span<FracasPose> slots, FracasPose? anchor = null) =>
            Slots(answer.row, answer.cast, slots, anchor, out _);

        public Span<FracasPose> Slots(FracasRow row, FracasCast cast, Span<FracasPose> slots, FracasPose? anchor, out FracasPose origin)
        {
            using Lease kernel = Use();
            FracasPose given = anchor.GetValueOrDefault(), found;
            nuint count;
            fixed (FracasPose* first = slots)
                Check(fracas_slots(kernel, row, &cast, anchor.HasValue ? &given : null, &found, first, (nuint)slots.Length, &count));
            origin = found;
            return slots.Slice(0, (int)count);
        }

        public Span<FracasPose> SlotsAt(FracasAction action, FracasPose anchor, Span<FracasPose> slots)
        {
            using Lease kernel = Use();
            nuint count;
            fixed (FracasPose* first = slots) Check(fracas_slots_at(kernel, action, &anchor, null, first, (nuint)slots.Length, &count));
            return slots.Slice(0, (int)count);
        }

        /// <summary>Puts a cast of the game's own through a row's tags, rules, placement and clear slots.</summary>
        public FracasAnswer Check(FracasRow row, FracasCast cast, FracasPose? anchor = null, bool excuseBusy = false)
        {
            using Lease kernel = Use();
            FracasPose given = anchor.GetValueOrDefault();
            FracasAnswer answer;
            Check(fracas_check(kernel, row, &cast, anchor.HasValue ? &given : null, excuseBusy, &answer));
            return answer;
        }

        public string ExplainFind(FracasRequest request, FracasStyle style = FracasStyle.Plain, FracasPose? anchor = null) =>
            Report(new[] { request }, new[] { anchor }, (kernel, asked, _, text, capacity, count) =>
                fracas_explain_find(kernel, asked, style, text, capacity, count));

        public string ExplainPair(ReadOnlySpan<FracasRequest> requests, ulong seed, ulong tick, int place, FracasStyle style = FracasStyle.Plain, FracasPose?[] anchors = null) =>
            Report(requests.ToArray(), anchors, (kernel, asked, length, text, capacity, count) =>
                fracas_explain_pair(kernel, asked, length, seed, tick, checked((nuint)place), style, text, capacity, count));

        /// <summary>Shapes for a debug view: where a request looks, each body's verdict, and the slots.</summary>
        /// <param name="row">By default, the one that gives the answer.</param>
        /// <returns>How many there are. If that is more than fit, none was written.</returns>
        public int SketchSearch(FracasRequest request, Span<FracasShape> shapes, FracasRow row = default, FracasPose? anchor = null)
        {
            using Lease kernel = Use();
            FracasPose given = anchor.GetValueOrDefault();
            request.anchor = anchor.HasValue ? &given : null;
            nuint count;
            fixed (FracasShape* first = shapes) return Counted(fracas_sketch_search(kernel, &request, row, first, (nuint)shapes.Length, &count), &count);
        }

        /// <summary>Shapes for an action's anchor and slots, and the way to each from where its member is now.</summary>
        /// <returns>How many there are. If that is more than fit, none was written.</returns>
        public int SketchSlots(FracasAction action, FracasCast cast, FracasPose origin, ReadOnlySpan<FracasPose> slots, Span<FracasShape> shapes)
        {
            using Lease kernel = Use();
            nuint count;
            fixed (FracasPose* given = &First(slots))
            fixed (FracasShape* first = shapes)
                return Counted(fracas_sketch_slots(kernel, action, &cast, &origin, given, (nuint)slots.Length, first, (nuint)shapes.Length, &count), &count);
        }

        /// <summary>A scene file that gives these requests the same answers, to study without the game.</summary>
        public string Capture(ReadOnlySpan<FracasRequest> requests, ulong seed, ulong tick, FracasSyntax syntax = FracasSyntax.Json, FracasPose?[] anchors = null) =>
            Report(requests.ToArray(), anchors, (kernel, asked, length, text, capacity, count) =>
                fracas_capture(kernel, asked, length, seed, tick, syntax, text, capacity, count));

        delegate FracasStatus ReportCall(FracasKernel* kernel, FracasRequest* requests, nuint length, byte* text, nuint capacity, nuint* count);

        string Report(FracasRequest[] requests, FracasPose?[] anchors, ReportCall call) => Text((kernel, text, capacity, count) =>
        {
            using var batch = new Batch(requests, anchors);
            fixed (FracasRequest* asked = batch) return call(kernel, asked, (nuint)requests.Length, text, capacity, count);
        });

        /// <summary>The requests as they are, or with anchors a native copy that points to those.</summary>
        readonly ref struct Batch
        {
            readonly ReadOnlySpan<FracasRequest> requests;
            readonly IntPtr copy;

            public Batch(ReadOnlySpan<FracasRequest> requests, FracasPose?[] anchors)
            {
                this.requests = requests;
                copy = IntPtr.Zero;
                if (anchors == null) return;
                if (anchors.Length < requests.Length) throw new ArgumentException("It needs a place for each request.", nameof(anchors));
                copy = Marshal.AllocHGlobal(checked(requests.Length * (sizeof(FracasPose) + sizeof(FracasRequest))));
                var poses = (FracasPose*)copy;
                var anchored = new Span<FracasRequest>(poses + requests.Length, requests.Length);
                requests.CopyTo(anchored);
                for (int n = 0; n < requests.Length; n++)
                {
                    poses[n] = anchors[n].GetValueOrDefault();
                    anchored[n].anchor = anchors[n].HasValue ? poses + n : null;
                }
                this.requests = anchored;
            }

            public ref FracasRequest GetPinnableReference() => ref First(requests);

            public void Dispose() => Marshal.FreeHGlobal(copy);
        }
    }
}
