using System;
using static Fracas.Native;

namespace Fracas
{
    public sealed unsafe partial class Kernel
    {
        /// <summary>Gives each request its top-ranked row, as if it were the only one.</summary>
        public void Find(ReadOnlySpan<FracasRequest> requests, Span<FracasAnswer> answers)
        {
            fixed (FracasRequest* asked = &First(requests))
            fixed (FracasAnswer* first = answers)
                Check(fracas_find(Handle, asked, (nuint)requests.Length, first, (nuint)answers.Length));
        }

        /// <summary>Serves the requests in order, so that nobody is cast twice. Mark each cast busy afterwards.</summary>
        public void Pair(ReadOnlySpan<FracasRequest> requests, ulong seed, ulong tick, Span<FracasAnswer> answers)
        {
            fixed (FracasRequest* asked = &First(requests))
            fixed (FracasAnswer* first = answers)
                Check(fracas_pair(Handle, asked, (nuint)requests.Length, seed, tick, first, (nuint)answers.Length));
        }

        /// <returns>How many rows fit. If that is more than the span holds, none was written.</returns>
        public int Ranked(FracasRequest request, Span<FracasAnswer> answers)
        {
            nuint count;
            fixed (FracasAnswer* first = answers) return Counted(fracas_ranked(Handle, &request, first, (nuint)answers.Length, &count), &count);
        }

        /// <returns>How many there are. If that is more than fit, none was written.</returns>
        public int Targets(uint asker, FracasPicker picker, FracasTeams teams, Span<uint> ids)
        {
            nuint count;
            fixed (uint* first = ids) return Counted(fracas_targets(Handle, asker, picker, teams, first, (nuint)ids.Length, &count), &count);
        }

        /// <summary>Lists the ids in each area, one list after another. <paramref name="ends"/> gets where each ends.</summary>
        /// <returns>How many ids there are. If that is more than fit, nothing was written.</returns>
        public int Gather(ReadOnlySpan<FracasArea> areas, Span<uint> ends, Span<uint> ids)
        {
            if (ends.Length < areas.Length) throw new ArgumentException("It needs a place for each area.", nameof(ends));
            nuint count;
            fixed (FracasArea* asked = &First(areas))
            fixed (uint* firstEnd = ends, first = ids)
                return Counted(fracas_gather(Handle, asked, (nuint)areas.Length, firstEnd, first, (nuint)ids.Length, &count), &count);
        }

        /// <summary>Where each role must stand and face. Pass the request's anchor, if it had one.</summary>
        /// <returns>The part of <paramref name="slots"/> that was filled. <see cref="MaxRoles"/> is always enough.</returns>
        public Span<FracasPose> Slots(FracasAnswer answer, Span<FracasPose> slots, FracasPose? anchor = null) =>
            Slots(answer.row, answer.cast, slots, anchor, out _);

        public Span<FracasPose> Slots(FracasRow row, FracasCast cast, Span<FracasPose> slots, FracasPose? anchor, out FracasPose origin)
        {
            FracasPose given = anchor.GetValueOrDefault(), found;
            nuint count;
            fixed (FracasPose* first = slots)
                Check(fracas_slots(Handle, row, &cast, anchor.HasValue ? &given : null, &found, first, (nuint)slots.Length, &count));
            origin = found;
            return slots.Slice(0, (int)count);
        }

        public Span<FracasPose> SlotsAt(FracasAction action, FracasPose anchor, Span<FracasPose> slots)
        {
            nuint count;
            fixed (FracasPose* first = slots) Check(fracas_slots_at(Handle, action, &anchor, null, first, (nuint)slots.Length, &count));
            return slots.Slice(0, (int)count);
        }

        /// <summary>Puts a cast of the game's own through a row's tags, rules, placement and clear slots.</summary>
        public FracasAnswer Check(FracasRow row, FracasCast cast, FracasPose? anchor = null, bool excuseBusy = false)
        {
            FracasPose given = anchor.GetValueOrDefault();
            FracasAnswer answer;
            Check(fracas_check(Handle, row, &cast, anchor.HasValue ? &given : null, excuseBusy, &answer));
            return answer;
        }

        public string ExplainFind(FracasRequest request, FracasStyle style = FracasStyle.Plain) =>
            Text(new[] { request }, (asked, _, text, capacity, count) => fracas_explain_find(Handle, asked, style, text, capacity, count));

        public string ExplainPair(ReadOnlySpan<FracasRequest> requests, ulong seed, ulong tick, int place, FracasStyle style = FracasStyle.Plain) =>
            Text(requests.ToArray(), (asked, length, text, capacity, count) =>
                fracas_explain_pair(Handle, asked, length, seed, tick, checked((nuint)place), style, text, capacity, count));

        /// <summary>A scene file that gives these requests the same answers, to study without the game.</summary>
        public string Capture(ReadOnlySpan<FracasRequest> requests, ulong seed, ulong tick, FracasSyntax syntax = FracasSyntax.Json) =>
            Text(requests.ToArray(), (asked, length, text, capacity, count) =>
                fracas_capture(Handle, asked, length, seed, tick, syntax, text, capacity, count));

        delegate FracasStatus ReportCall(FracasRequest* requests, nuint length, byte* text, nuint capacity, nuint* count);

        string Text(FracasRequest[] requests, ReportCall call) => Text((text, capacity, count) =>
        {
            fixed (FracasRequest* asked = requests) return call(asked, (nuint)requests.Length, text, capacity, count);
        });
    }
}
